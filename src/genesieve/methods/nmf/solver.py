"""One solver for the NMF family: a loss, an optional graph, and many runs computed together.

In the paper's terms Xᵀ ≈ UV. Here a run's U is k × genes and its V is k × samples.
"""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from genesieve.methods.graphs import BLOCK_ENTRIES, dense, squared_lengths
from genesieve.methods.nmf import kernels
from genesieve.methods.nmf.layout import Blocks, padded, padded_zeros

SWEEPS = {"mu": 0, "hals": 8}
"""Sweeps of coordinate descent for each product with X, by solver."""
BATCH_COLUMNS = 160
"""Runs × k of one batch: enough to keep the products busy, and a bound on memory."""


class Start(NamedTuple):
    U: np.ndarray
    V: np.ndarray
    alpha: float


class Solution(NamedTuple):
    U: np.ndarray
    V: np.ndarray
    objective: np.ndarray


@dataclass(frozen=True)
class Problem:
    blocks: Blocks
    affinity: sparse.csr_array | None
    """The graph's E; its row sums are the degrees."""
    smoothing: float | None
    """What the L2,1 loss adds under its square root, or None for the squared loss."""
    solver: str
    max_iter: int
    tol: float


def solve(problem: Problem, starts: Iterable[Start], n_runs: int, k: int) -> Iterator[Solution]:
    """Each start's solution, in order. A run stops on its own test, whatever shares its batch."""
    starts = iter(starts)
    batches = math.ceil(n_runs / max(1, BATCH_COLUMNS // k))
    threads = min((library.num_threads for library in _blas().lib_controllers), default=1)
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(batches):
            batch = list(islice(starts, math.ceil(n_runs / batches)))
            yield from _Batch(problem, batch, pool, threads).solve()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _stack(factors: np.ndarray) -> np.ndarray:
    """The padded stack of runs × k × size factors."""
    return padded(factors.reshape(-1, factors.shape[2]), kernels.COMPONENTS_AT_ONCE)


class _Batch:
    """The runs still in progress. U, a stack for each block, has the type of X; V is float64."""

    pull: np.ndarray

    def __init__(self, problem: Problem, starts: list[Start], pool: ThreadPoolExecutor, threads: int) -> None:
        self.problem, self.blocks, self.pool = problem, problem.blocks, pool
        self.threads = min(threads, len(self.blocks.genes))
        self.dtype = self.blocks.X.dtype
        self.floor = np.finfo(self.dtype).tiny ** self.dtype.type(0.4)
        self.sweeps = SWEEPS[problem.solver]
        self.U = [_stack(np.array([s.U[:, g] for s in starts], self.dtype)) for g in self.blocks.genes]
        self.V = np.array([s.V for s in starts], np.float64, order="C")
        self.alpha = np.array([s.alpha for s in starts], np.float64)
        self.weights = np.ones_like(self.V[:, 0])
        if problem.affinity is not None:
            self.degrees = problem.affinity.sum(axis=1)
        # A start has loadings on the genes that the blocks leave out, and they count in its residual.
        left_out = np.setdiff1d(np.arange(self.blocks.X.shape[1]), self.blocks.order)
        unused = np.array([s.U[:, left_out] for s in starts], np.float64)
        residuals = self._residuals(*self._pass_over_genes(update=False))
        self.objective = self._evaluate(residuals + ((unused @ unused.mT @ self.V) * self.V).sum(axis=1))

    def solve(self) -> list[Solution]:
        active = np.arange(len(self.V))
        traces: list[list[float]] = [[] for _ in active]
        solutions = {}
        for iteration in range(1, self.problem.max_iter + 1):
            projections, grams = self._pass_over_genes(update=True)
            self._update_samples(projections, grams)
            before, self.objective = self.objective, self._evaluate(self._residuals(projections, grams))
            if not np.isfinite(self.objective).all():
                raise ValueError(f"The fit overflowed {self.dtype}. Lower alpha, or scale the start down.")
            for run, value in zip(active, self.objective.tolist(), strict=True):
                traces[run].append(value)
            done = (before - self.objective <= self.problem.tol * before) & (self.problem.tol > 0)
            done |= iteration == self.problem.max_iter
            for i in np.flatnonzero(done).tolist():
                solutions[active[i]] = Solution(
                    self._loadings(i), self.V[i].copy(), np.array(traces[active[i]])
                )
            if done.all():
                break
            if done.any():
                active = active[~done]
                self._keep(~done)
        return [solutions[run] for run in sorted(solutions)]

    def _keep(self, runs: np.ndarray) -> None:
        for number, block in enumerate(self.U):
            self.U[number] = _stack(self._by_run(block)[runs])
        self.V, self.alpha, self.weights = self.V[runs], self.alpha[runs], self.weights[runs]
        self.objective = self.objective[runs]
        if self.problem.affinity is not None:
            self.pull = self.pull[runs]

    def _by_run(self, stack: np.ndarray) -> np.ndarray:
        runs, k, _ = self.V.shape
        return stack[: runs * k].reshape(runs, k, -1)

    def _joined(self, runs: int | np.ndarray) -> np.ndarray:
        """U without its padding, with genes in the order of the blocks."""
        parts = zip(self.U, self.blocks.genes, strict=True)
        return np.concatenate([self._by_run(U)[runs, :, : len(genes)] for U, genes in parts], axis=-1)

    def _loadings(self, run: int) -> np.ndarray:
        U = np.zeros((self.V.shape[1], self.blocks.X.shape[1]), self.dtype)
        U[:, self.blocks.order] = self._joined(run)
        return U

    def _pass_over_genes(self, update: bool) -> tuple[np.ndarray, np.ndarray]:
        """UᵀX and UᵀU. With `update`, each block's U is improved first, so X is read from memory once."""
        runs, k, n_samples = self.V.shape
        weighted = self.V * self.weights[:, None]
        sample_grams = (weighted @ self.V.mT).astype(self.dtype)
        V = _stack(weighted.astype(self.dtype, copy=False))
        # The sparse product runs along the components, so it takes and gives transposed stacks.
        V_transposed = padded(V.T)
        no_ridges = np.zeros((runs, max(U.shape[1] for U in self.U)), self.dtype)
        rule = sample_grams, no_ridges, self.sweeps, self.floor

        def share(thread: int) -> tuple[np.ndarray, np.ndarray]:
            sums, sums_transposed = (padded_zeros(A.shape, self.dtype) for A in (V, V_transposed))
            grams = np.zeros((runs, k, k))
            for U, X in islice(zip(self.U, self.blocks.parts, strict=True), thread, None, self.threads):
                if isinstance(X, np.ndarray):
                    if update:
                        targets = np.zeros(U.shape, self.dtype)
                        kernels.sum_over_samples(targets, V, X)
                        kernels.improve(U, targets, *rule)
                    kernels.sum_over_genes(sums, U, X)
                else:
                    by_gene, by_sample = X
                    if update:
                        targets = padded_zeros(U.T.shape, self.dtype)
                        kernels.add_sparse_product(targets, *by_gene, V_transposed)
                        kernels.improve(U, targets.T.copy(), *rule)
                    kernels.add_sparse_product(sums_transposed, *by_sample, padded(U.T))
                kernels.add_grams(grams, U)
            return sums + sums_transposed.T[: len(sums)], grams

        others = self.pool.map(share, range(1, self.threads))
        projections, grams = share(0)
        for more_projections, more_grams in others:
            projections += more_projections
            grams += more_grams
        return self._by_run(projections)[..., :n_samples].astype(np.float64), grams

    def _update_samples(self, projections: np.ndarray, grams: np.ndarray) -> None:
        """Update V by the paper's rule, divided through by each sample's weight."""
        targets, ridges = projections, np.zeros_like(self.weights)
        if self.problem.affinity is not None:
            strength = self.alpha[:, None] / self.weights
            targets, ridges = projections + strength[:, None] * self.pull, strength * self.degrees
            if self.sweeps:
                # All samples move at once, so descend the bound L ≼ 2Dᵥ.
                targets, ridges = targets + ridges[:, None] * self.V, 2 * ridges
        V, targets = (A.reshape(-1, A.shape[2]) for A in (self.V, targets))
        kernels.improve(V, targets, grams, ridges, self.sweeps, float(self.floor))

    def _residuals(self, projections: np.ndarray, grams: np.ndarray) -> np.ndarray:
        """Each sample's ‖x − Uv‖², from ‖x‖², UᵀX and UᵀU except where those cancel."""
        lengths = self.blocks.lengths
        residuals = lengths + np.einsum("rkn,rkn->rn", grams @ self.V - 2 * projections, self.V)
        runs, samples = np.nonzero(residuals < np.finfo(self.dtype).eps ** 0.45 * lengths)
        size = max(1, BLOCK_ENTRIES // self.blocks.X.shape[1] // self.V.shape[1])
        for start in range(0, len(runs), size):
            r, j = runs[start : start + size], samples[start : start + size]
            fitted = self.V[r, :, j][:, None] @ self._joined(r)
            observed = dense(self.blocks.X[j])[:, self.blocks.order]
            residuals[r, j] = squared_lengths(observed - fitted[:, 0])
        return residuals

    def _evaluate(self, residuals: np.ndarray) -> np.ndarray:
        """The objective; also sets the sample weights D and the graph's pull VE for the next step."""
        losses, share = residuals, 1.0
        if self.problem.smoothing is not None:
            losses, share = np.sqrt(residuals + self.problem.smoothing), 0.5
            self.weights = 1 / losses
        if self.problem.affinity is None:
            return losses.sum(axis=1)
        pull = self.problem.affinity @ self.V.reshape(-1, self.V.shape[2]).T
        self.pull = pull.T.copy().reshape(self.V.shape)
        roughness = np.einsum("rkn,rkn->r", self.degrees * self.V - self.pull, self.V)
        return losses.sum(axis=1) + share * self.alpha * np.maximum(roughness, 0)

"""The NMF family against scikit-learn and RcppML: time for each iteration, time to an error, and memory."""

import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn import decomposition
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.data import real_samples, resampled_cohorts
from benchmarks.harness import Row, peak_bytes, seconds
from genesieve.data import recipes
from genesieve.methods.nmf.base import random_start
from genesieve.methods.nmf.family import NMF, RHNMF
from genesieve.methods.nmf.layout import Blocks
from genesieve.methods.nmf.solver import Problem, Start, solve

ITERATIONS = 60
PEER_RESTARTS = 3
RCPPML = """
suppressMessages(library(Matrix)); RcppML::setRcppMLthreads(1)
a <- commandArgs(TRUE); n <- as.integer(a[-1]); file <- file(a[1], "rb")
i <- readBin(file, "integer", n[3]); p <- readBin(file, "integer", n[1] + 1)
A <- sparseMatrix(i = i, p = p, x = readBin(file, "double", n[3]), dims = n[2:1], index1 = FALSE)
if (!n[4]) A <- as.matrix(A)
for (seed in 1:n[6]) {
  time <- system.time(fit <- RcppML::nmf(A, n[5], seed = seed, verbose = FALSE))[["elapsed"]]
  h <- fit$d * fit$h
  error <- sum(A^2) - 2 * sum(crossprod(fit$w, A) * h) + sum(crossprod(fit$w) * tcrossprod(h))
  cat(time, sprintf("%.17g", error), "\\n")
}
"""


def run(mirror: Path | None) -> Iterator[Row]:
    X = resampled_cohorts(mirror, 610)
    with threadpool_limits(1):
        yield from per_iteration(X, 3, {50: 15, 1: 2}, (NMF, RHNMF))
        yield from per_iteration(X.astype(np.float32), 3, {50: 15, 1: 2}, (NMF, RHNMF))
        for method in (NMF, RHNMF):
            peak = X.nbytes + peak_bytes(lambda method=method: method(max_iter=3).fit(X))
            measured = f"{peak / 1e6:.0f} MB, the matrix included, against {X.nbytes / 1e6:.0f} MB"
            yield Row(
                f"{method.__name__}, 50 restarts, peak memory",
                "the matrix",
                measured,
                peak / X.nbytes,
                3,
                True,
            )
        for k in (2, 20):
            yield from per_iteration(X[:172], k, {10: None, 1: None})
        for n_samples, n_genes in ((61, 205_020), (6100, 2050)):
            yield from per_iteration(resampled_cohorts(mirror, n_samples, n_genes), 3, {10: None})
        real = real_samples(mirror)
        yield from time_to_error("real expression values", real, 3, 50)
        yield from time_to_error("their log2", np.log2(1 + real), 3, 50)
        if mirror is None:
            yield not_run("NMF on sparse pbmc", "scikit-learn cd and RcppML", "it needs the mirror")
        else:
            yield from time_to_error("sparse pbmc", recipes.pbmc(mirror / "pbmc_facs.RData").matrix, 10, 10)
    with threadpool_limits(2):
        yield from per_iteration(X, 3, {50: 15, 1: 2})


def not_run(work: str, against: str, reason: str) -> Row:
    return Row(work, against, f"not run: {reason}", float("nan"))


def scikit_learn(X, k, **params) -> tuple[float, float]:
    """The seconds and squared error of one restart."""
    model = decomposition.NMF(k, init="random", **params)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return seconds(lambda: model.fit(X)), model.reconstruction_err_**2


def fit_seconds(model, X) -> float:
    """A whole fit, with its input checks and graph, once the loops are compiled."""
    type(model)(n_init=1, max_iter=1).fit(X[:40])
    return seconds(lambda: model.fit(X), repeats=3 if model.n_init == 1 else 1)


def per_iteration(X, k, targets, methods=(NMF,)) -> Iterator[Row]:
    threads = max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
    setting = f"{X.shape[1]:,} × {X.shape[0]:,}, k = {k}, {X.dtype}, threads = {threads}"
    seeds = range(2 if any(targets.values()) else 1)
    peer = min(scikit_learn(X, k, solver="mu", max_iter=ITERATIONS, tol=0, random_state=s)[0] for s in seeds)
    for method in methods:
        for restarts, target in targets.items():
            ours = fit_seconds(method(k, n_init=restarts, max_iter=ITERATIONS, tol=0), X) / restarts
            yield Row(
                f"{method.__name__}, n_init = {restarts}, {setting}",
                f"scikit-learn mu ({'the faster of 2 restarts' if len(seeds) > 1 else '1 restart'}, scaled)",
                f"{1e3 * ours / ITERATIONS:.2f} ms against {1e3 * peer / ITERATIONS:.1f} ms "
                f"per restart and iteration, in whole fits of {ITERATIONS} iterations, set-up included",
                peer / ours,
                target,
            )
            if (method, restarts, threads) == (NMF, 50, 1):
                yield product_rate(X, k, ours / ITERATIONS)


def product_rate(X, k, iteration_seconds) -> Row:
    square = np.random.default_rng(0).random((2000, 2000), X.dtype)
    blas = 2 * len(square) ** 3 / seconds(lambda: square @ square, repeats=3)
    # Zeros are not counted, since the solver skips many of them.
    ours = 4 * np.count_nonzero(X) * k / iteration_seconds
    kernels = {
        pool.get("architecture") or pool["internal_api"]
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    against = f"a large square product in BLAS ({', '.join(sorted(kernels))} kernels)"
    measured = f"{ours / 1e9:.0f} against {blas / 1e9:.0f} GFLOP/s"
    return Row(
        f"NMF, 50 restarts, {X.dtype}, rate of its two products with X", against, measured, ours / blas
    )


def rcppml(X, k) -> np.ndarray | None:
    """The seconds and squared error of each restart, or None where RcppML is not installed."""
    check = ["Rscript", "-e", "library(RcppML)"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        return None
    rows = sparse.csr_array(X, dtype=np.float64)
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "fit.R"), Path(folder, "matrix")
        script.write_text(RCPPML)
        data.write_bytes(b"".join([rows.indices.astype(np.int32), rows.indptr.astype(np.int32), rows.data]))
        numbers = *X.shape, rows.nnz, int(sparse.issparse(X)), k, PEER_RESTARTS
        return np.loadtxt(subprocess.check_output(["Rscript", script, data, *map(str, numbers)]).splitlines())


def time_to_error(name, X, k, restarts) -> Iterator[Row]:
    """Each peer stops by its own defaults. We run until our median restart is as good as its median one."""
    work = (
        f"NMF (hals) to the same error, {restarts} restarts, {name}, {X.shape[1]:,} × {X.shape[0]:,}, k = {k}"
    )
    peers = {"scikit-learn cd": np.array([scikit_learn(X, k, random_state=s) for s in range(PEER_RESTARTS)])}
    if (results := rcppml(X, k)) is None:
        yield not_run(work, "RcppML", "Rscript or RcppML is not installed")
    else:
        peers["RcppML"] = results
    blocks = Blocks(X)
    starts = (Start(*random_start(blocks, k, 0, restart), 0) for restart in range(restarts))
    problem = Problem(blocks, None, None, "hals", ITERATIONS, 1e-10)
    traces = [solution.objective for solution in solve(problem, starts, restarts, k)]
    errors = np.median([np.pad(trace, (0, ITERATIONS - len(trace)), "edge") for trace in traces], axis=0)
    fastest = min(peers, key=lambda peer: peers[peer][:, 0].mean())
    for peer, results in peers.items():
        theirs, error = restarts * results[:, 0].mean(), np.median(results[:, 1])
        against, target = f"{peer} ({PEER_RESTARTS} restarts, scaled)", 2 if peer == fastest else None
        if errors[-1] > error:
            yield Row(work, against, f"not reached: {errors[-1]:.7g} against {error:.7g}", 0, target)
            continue
        needed = 1 + int(np.argmax(errors <= error))
        ours = fit_seconds(NMF(k, n_init=restarts, max_iter=needed, tol=0, solver="hals"), X)
        yield Row(
            work, against, f"{ours:.2f} s ({needed} iterations) against {theirs:.1f} s", theirs / ours, target
        )

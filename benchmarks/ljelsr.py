"""LJELSR against its literal genes × genes form, and against a plain loop over the samples × samples form."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.data import resampled_cohorts
from benchmarks.harness import Row, peak_bytes, seconds
from genesieve.config.tasks import CLUSTERING
from genesieve.data import recipes
from genesieve.methods.spectral.expression import Expression
from genesieve.methods.spectral.jelsr import LJELSR, embed_and_regress
from genesieve.methods.spectral.reweighting import Penalty
from genesieve.tasks.labelled.fitting import cross_validate
from tests.literal import ljelsr as literal

PENALTIES = ("alpha1", "alpha2", "beta")
ITERATIONS = 30
TIMED_ITERATIONS = 2
FOLDS = 5
POINTS_PER_FOLD = 12


def run(mirror: Path | None) -> Iterator[Row]:
    yield from all_aml_rows()
    X = resampled_cohorts(mirror, 195)
    yield memory_row(X)
    yield large_grid_row(X, "TCGA cohorts" if mirror else "ALL_AML")


def all_aml_rows() -> Iterator[Row]:
    dataset = recipes.all_aml()
    X, L = dataset.matrix, literal.laplacian(dataset.matrix.T)
    alpha = beta = 1e5  # the published grid's corner, where the fewest genes are at the floor
    scores = {}

    def slow() -> None:
        P, _, _ = literal.ljelsr(X.T, L, 3, alpha, alpha, beta, TIMED_ITERATIONS)
        scores["literal"] = np.abs(P).sum(axis=1)

    def fast() -> None:
        data = Expression(X)
        penalty = Penalty.checked(data, alpha, alpha, relative=False)
        solution = embed_and_regress(data, L, 3, penalty, beta, TIMED_ITERATIONS, tol=0)
        scores["ours"] = np.abs(solution.coef).sum(axis=0)

    theirs, ours = seconds(slow) / TIMED_ITERATIONS, seconds(fast, repeats=20) / TIMED_ITERATIONS
    yield Row(
        "An LJELSR iteration on ALL_AML (the first two, with their set-up)",
        "the literal genes × genes form",
        f"{ours * 1e3:.2f} ms against {theirs:.2f} s",
        theirs / ours,
        target=1000,
    )
    gap = np.abs(scores["ours"] / scores["literal"] - 1).max()
    yield Row(
        "The largest relative difference in a gene's score after them",
        "1e-6",
        f"{gap:.1e}",
        gap / 1e-6,
        target=1,
        at_most=True,
    )

    experiment = CLUSTERING.experiment(
        {"class": "genesieve.LJELSR", "params": {"n_components": 3}},
        grid={name: [10.0**power for power in range(5, 26, 2)] for name in PENALTIES},
        folds=FOLDS,
    )
    errors = []
    grid = seconds(lambda: errors.extend(cross_validate(dataset, experiment).errors))
    succeeded = FOLDS * errors.count("")
    if succeeded != experiment.n_fits:
        raise RuntimeError(f"Only {succeeded} of {experiment.n_fits} fits succeeded.")
    two_fits = 2 * ITERATIONS * theirs
    yield Row(
        f"The ALL_AML grid: {succeeded:,} fits with their k-means",
        f"two literal fits of {ITERATIONS} iterations, scaled from {TIMED_ITERATIONS} iterations",
        f"{grid:.1f} s against {two_fits:.0f} s",
        two_fits / grid,
        target=1,
    )


def memory_row(X: np.ndarray) -> Row:
    peak = peak_bytes(lambda: LJELSR(2).fit(X))
    return Row(
        f"Peak memory of an LJELSR fit at {X.shape[1]:,} × {len(X)}, the matrix included",
        "the matrix",
        f"{(peak + X.nbytes) / 1e6:.0f} MB against {X.nbytes / 1e6:.0f} MB",
        1 + peak / X.nbytes,
        target=5,
        at_most=True,
    )


def plain_top_genes(X: np.ndarray, L: np.ndarray, alpha1: float, alpha2: float, beta: float) -> np.ndarray:
    """The samples × samples form with no shortcut, for k = 2. X is genes × samples."""
    D = np.full(len(X), alpha1 + alpha2)
    for _ in range(ITERATIONS):
        scaled = X / D[:, None]
        values, vectors = np.linalg.eigh(X.T @ scaled)
        shifted = (values[-1] - values) / ((1 + values) * (1 + values[-1]))
        Y = np.linalg.eigh(L + beta * (vectors * shifted) @ vectors.T)[1][:, :2]
        P = scaled @ ((vectors / (1 + values)) @ (vectors.T @ Y))
        D = (alpha1 / (2 * np.maximum(np.abs(P), literal.EPSILON))).sum(axis=1)
        D += alpha2 / (2 * np.maximum(np.linalg.norm(P, axis=1), literal.EPSILON))
    return np.argsort(-np.abs(P).sum(axis=1))[:100]


def large_grid_row(X: np.ndarray, source: str) -> Row:
    grid = np.array(list(itertools.product(10.0 ** np.arange(11), repeat=3)))
    sample = np.random.default_rng(0).choice(grid, (FOLDS, POINTS_PER_FOLD), replace=False)
    folds = [X[np.arange(len(X)) % FOLDS != fold] for fold in range(FOLDS)]
    graphs = [literal.laplacian(train.T) for train in folds]
    plain_lists, our_lists = [], []

    def slow() -> None:
        for train, L, points in zip(folds, graphs, sample, strict=True):
            plain_lists.extend(plain_top_genes(train.T, L, *point) for point in points)

    def fast() -> None:
        for train, points in zip(folds, sample, strict=True):
            fits = LJELSR(2).fit_grid(train, None, [dict(zip(PENALTIES, p, strict=True)) for p in points])
            our_lists.extend(fit.get_support(indices=True) for fit in fits)

    theirs, ours = seconds(slow), seconds(fast)
    count = len(our_lists)
    same = sum(set(a) == set(b) for a, b in zip(plain_lists, our_lists, strict=True))
    return Row(
        f"The LJELSR grid (1 to 1e10) × {FOLDS} folds at {X.shape[1]:,} × {len(X)}, resampled from {source}",
        f"a plain n × n loop of {ITERATIONS} iterations; both timed on the same {count} random fits",
        f"{ours / count * 1e3:.0f} ms against {theirs / count * 1e3:.0f} ms a fit; "
        f"{same} of {count} gene lists equal",
        theirs / ours,
        target=5,
    )

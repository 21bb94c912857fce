"""Each rival over the catalogue's grid, against the fastest public implementation that was found."""

import math
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
from scipy import sparse
from sklearn.feature_selection import f_classif
from sklearn.model_selection import ParameterGrid
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import genesieve
from benchmarks.data import labelled_cohorts
from benchmarks.harness import Row, seconds
from genesieve.config.methods import method_catalogue
from genesieve.evaluation.estimators import fit_points
from genesieve.methods.graphs import nearest
from genesieve.methods.selector import varying_genes

SHAPES = ((60, 2000, 2), (172, 20502, 4))
"""Samples, genes and the most classes."""
TARGET = 2
MOST_REPEATS, ENOUGH_SECONDS = 50, 0.3

Panels = list[np.ndarray]
"""The genes kept at each size."""


class Case(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    sizes: list[int]


class Timed(NamedTuple):
    seconds: float
    panels: Panels


def timed(select: Callable[[], Panels]) -> Timed:
    """The least processor time of several calls, after one that may compile."""
    panels = select()
    repeats = min(MOST_REPEATS, math.ceil(ENOUGH_SECONDS / seconds(select)))
    return Timed(seconds(select, repeats), panels)


def highest(scores: np.ndarray, sizes: list[int]) -> Panels:
    order = np.argsort(-scores)
    return [order[:size] for size in sizes]


def f_test(case: Case) -> Timed:
    return timed(lambda: highest(f_classif(case.X, case.y)[0], case.sizes))


def shrunken_centroids(case: Case) -> Timed:
    # Any threshold leaves the survivors' deviations in order, so one fit serves every size.
    model = NearestCentroid(shrink_threshold=1e-9)
    return timed(lambda: highest(np.abs(model.fit(case.X, case.y).deviations_).max(axis=0), case.sizes))


def elimination(case: Case) -> Timed:
    """RFE drops the same number in every round, so this loops over its SVM to drop a fifth of the rest."""

    def select() -> Panels:
        X, left, lives = scale(case.X), np.arange(case.X.shape[1]), np.zeros(case.X.shape[1])
        while len(left) > 1:
            weights = np.square(SVC(kernel="linear").fit(X[:, left], case.y).coef_).sum(axis=0)
            left = left[np.argsort(-weights)]
            lives[left] = -np.arange(len(left))
            left = left[: -max(len(left) // 5, 1)]
        return highest(lives, case.sizes)

    return timed(select)


def relief(case: Case) -> Timed:
    from fast_select import ReliefF

    numba.set_num_threads(1)  # `n_jobs` does not reach its scaling
    model = ReliefF(n_neighbors=10, discrete_limit=0, backend="cpu", n_jobs=1)
    return timed(lambda: highest(model.fit(case.X, case.y).feature_importances_, case.sizes))


def mrmr(case: Case) -> Timed:
    # Both pools are sized when they start.
    os.environ.update(POLARS_MAX_THREADS="1", RAYON_NUM_THREADS="1")
    import mrmrs
    import polars

    frame = polars.DataFrame(case.X, schema=[str(gene) for gene in range(case.X.shape[1])], orient="row")
    labels = polars.Series(case.y)

    def select() -> Panels:
        picks = [int(pick.name) for pick in mrmrs.mrmr(frame, labels, max(case.sizes), "classification")]
        return [np.array(picks[:size]) for size in case.sizes]

    return timed(select)


def graph_maker(X: np.ndarray, weight_mode: str) -> Callable[[], sparse.spmatrix]:
    """skfeature's graph, made the same as ours. It cannot find the kernel's width, so that is not timed."""
    from skfeature.utility.construct_W import construct_W

    width = np.sqrt(nearest(X, 5)[1].mean() / 2)

    def graph() -> sparse.spmatrix:
        weights = construct_W(X, metric="euclidean", weight_mode=weight_mode, k=5, t=width)
        weights.setdiag(0)
        return weights

    return graph


def laplacian_score(case: Case) -> Timed:
    from skfeature.function.similarity_based.lap_score import lap_score

    graph = graph_maker(case.X, "heat_kernel")

    def select() -> Panels:
        order = lap_score(case.X, mode="index", W=graph())
        return [order[:size] for size in case.sizes]

    return timed(select)


def mcfs(case: Case) -> Timed:
    from skfeature.function.sparse_learning_based.MCFS import mcfs

    graph = graph_maker(case.X, "binary")

    def select() -> Panels:
        fit = partial(mcfs, case.X, mode="raw", W=graph(), n_clusters=case.y.max() + 1)
        # It has no path to share. More genes than samples would only waste its time.
        counts = [min(size, len(case.X) - 1) for size in case.sizes]
        scores = {count: np.abs(fit(n_selected_features=count)).max(axis=1) for count in set(counts)}
        tops = [(scores[count], size) for count, size in zip(counts, case.sizes, strict=True)]
        return [np.argsort(-own)[: min(size, np.count_nonzero(own))] for own, size in tops]

    return timed(select)


def in_r(package: str, case: Case) -> Timed:
    check = ["Rscript", "-e", f"library({package})"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        raise ModuleNotFoundError(name=f"R's {package}")
    with tempfile.TemporaryDirectory() as folder:
        np.column_stack([case.y, case.X]).tofile(data := Path(folder, "samples"))
        words = ["Rscript", Path(__file__).with_suffix(".R"), package, data, len(case.X), *case.sizes]
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        least, *panels = subprocess.check_output(list(map(str, words)), env=one_thread).splitlines()
    return Timed(float(least), [np.array(panel.split(), dtype=int) for panel in panels])


PEERS: dict[str, tuple[str, Callable[[Case], Timed]]] = {
    "F_test": ("scikit-learn's f_classif", f_test),
    "moderated_t": ("limma", partial(in_r, "limma")),
    "mRMR": ("mrmrs", mrmr),
    "ReliefF": ("fast-select", relief),
    "SVM-RFE": ("scikit-learn's SVC, in the same rounds", elimination),
    "elastic_net": ("glmnet, on the same penalties", partial(in_r, "glmnet")),
    "PAM": ("scikit-learn's NearestCentroid", shrunken_centroids),
    "Laplacian_score": ("skfeature", laplacian_score),
    "MCFS": ("skfeature, whose LARS never drops a gene", mcfs),
}


def ours(entry: dict, case: Case) -> Timed:
    params = entry.get("params", {})
    params = {name: case.y.max() + 1 if value == "n_classes" else value for name, value in params.items()}
    selector = getattr(genesieve, entry["class"].rpartition(".")[2])(**params)
    fits = partial(fit_points, selector, case.X, case.y, list(ParameterGrid(entry["grid"])))
    return timed(lambda: [np.flatnonzero(fitted.support_) for fitted in fits()])


def compare(name: str, X: np.ndarray, y: np.ndarray) -> Row:
    entry, (against, peer) = method_catalogue()[name], PEERS[name]
    case = Case(X, y, entry["grid"]["n_genes"])
    work = f"{name}, {len(case.sizes)} sizes, {X.shape[1]:,} × {len(X)}, {y.max() + 1} classes"
    try:
        with warnings.catch_warnings(action="ignore"):  # of constant genes, and of the end of a path
            theirs = peer(case)
    except ModuleNotFoundError as error:
        return Row(work, against, f"not run: {error.name} is not installed", math.nan)
    own = ours(entry, case)
    pairs = list(zip(own.panels, theirs.panels, strict=True))
    shared = sum(len(np.intersect1d(*pair)) for pair in pairs)
    measured = (
        f"{1e3 * own.seconds:,.1f} ms against {1e3 * theirs.seconds:,.1f} ms; "
        f"{shared} of {sum(max(map(len, pair)) for pair in pairs)} genes agree, over all sizes"
    )
    return Row(work, against, measured, theirs.seconds / own.seconds, TARGET)


def labelled(
    mirror: Path | None, n_samples: int, n_genes: int, n_classes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Log values, with the cohorts merged into classes. As in a prepared dataset, no gene is constant."""
    X, cohorts = labelled_cohorts(mirror, n_samples, 2 * n_genes)
    X = X.take(np.flatnonzero(varying_genes(X))[:n_genes], axis=1)
    return np.log2(1 + X), np.unique(cohorts, return_inverse=True)[1] % n_classes


def run(mirror: Path | None) -> Iterator[Row]:
    inputs = [labelled(mirror, *shape) for shape in SHAPES]
    for name in PEERS:
        for X, y in inputs:
            yield compare(name, X, y)

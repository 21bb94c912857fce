"""NRS against its literal form, and its working memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.model_selection import ParameterGrid

from benchmarks.harness import Row, peak_bytes, seconds
from genesieve import FLDNRS, NRS
from genesieve.data import recipes
from genesieve.data.dataset import Dataset
from tests.literal import nrs as literal
from tests.methods.planted import planted

GRID = ParameterGrid(
    {"radius": [0.05, 0.1, 0.15, 0.2], "n_candidates": [50, 200], "shrinkage": [0.5, 0.99, 1]}
)


def against_literal(name: str, data: Dataset, target: float | None) -> Iterator[Row]:
    X, y = data.matrix, np.unique(data.classes, return_inverse=True)[1]
    selector, expected = NRS(), []
    fast = seconds(lambda: selector.fit(X, y), repeats=5)
    slow = seconds(lambda: expected.extend(literal.nrs(X, y)))
    if selector.reduct_.tolist() != expected:
        raise AssertionError(f"NRS selects {selector.reduct_} on {name}, and the literal form {expected}")
    where = f"{name}, {X.shape[0]} × {X.shape[1]:,}"
    measured = f"{fast:.3f} s against {slow:.1f} s, the same {len(expected)} genes"
    yield Row(f"NRS on {where}", "one SciPy distance matrix per gene", measured, slow / fast, target)

    shared = seconds(lambda: list(FLDNRS().fit_grid(X, y, GRID)), repeats=3)
    apart = seconds(lambda: [FLDNRS(**point).fit(X, y) for point in GRID])
    measured = f"{shared:.2f} s against {apart:.2f} s"
    yield Row(f"FLD-NRS, {len(GRID)} grid points on {where}", "separate fits", measured, apart / shared)


def memory() -> Iterator[Row]:
    X, y = planted(n_samples=2000, n_genes=12000, shift=4)
    for selector in NRS(), FLDNRS():
        peak = peak_bytes(partial(selector.fit, X, y))
        work = f"{type(selector).__name__}, working memory at 2,000 × 12,000"
        yield Row(work, "1 GB", f"{peak / 1e6:.0f} MB", peak / 1e9, target=1, at_most=True)


def run(mirror: Path | None) -> Iterator[Row]:
    if mirror:
        yield from against_literal("lung", recipes.lung(mirror / "gordon.RData"), target=30)
    else:
        yield from against_literal("all_aml", recipes.all_aml(), target=None)
    yield from memory()

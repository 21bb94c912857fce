"""Patients that no column is named for: a column, or a part of the ids, whose samples are alike."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.design import FEWEST_GROUPS, is_batch
from genesieve.data.readers.cells import NO_LABEL, Columns, is_number
from genesieve.data.readers.numbers import as_numbers
from genesieve.data.replicates import FEWEST_GENES, profiles_of

LEVEL = 0.01
"""For all candidates together."""
RIDGE = 0.5
MOST_TESTED, MOST_OF_A_LEVEL = 400, 20
SHUFFLES = 100
"""At a time. Most candidates fail in the first round."""
PARTS = re.compile(r"\d+|[^\W\d_]+")
MOST_PARTS = 5


class Candidate(NamedTuple):
    source: str
    column: str | None
    """None for a part of the sample ids."""
    names: list[str]
    """Each sample's level, or "" for none."""


def hidden_groups(dataset: Dataset, columns: Columns) -> Candidate | None:
    """Of those that pass the test, one that lies within the classes, since that can fake an effect."""
    classes = dataset.y if dataset.classes else np.zeros(len(dataset.samples), dtype=int)
    candidates: dict[bytes, Candidate] = {}
    for candidate in _candidates(dataset.samples, columns):
        if _has_many_small_levels(candidate.names, classes):
            candidates.setdefault(_codes(candidate.names).tobytes(), candidate)
    if not candidates or (profiles := profiles_of(dataset.matrix)).shape[1] < FEWEST_GENES:
        return None
    passed = []
    for candidate in candidates.values():
        codes = _codes(candidate.names)
        residuals = _residuals(profiles, classes, candidate.names)
        if z := _likeness(residuals, classes, codes, LEVEL / len(candidates)):
            is_nested = len(set(zip(codes, classes, strict=True))) == len(set(codes))
            passed.append(((is_nested, z), candidate))
    return max(passed, key=lambda each: each[0])[1] if passed else None


def _candidates(samples: list[str], columns: Columns) -> Iterator[Candidate]:
    texts: dict[str | None, list[str]] = {None: samples}
    for name, cells in columns.items():
        cells = ["" if cell.casefold() in NO_LABEL else cell for cell in cells]
        if not is_batch(name, cells):
            yield Candidate(f"'{name}'", name, cells)
        if len(set(cells)) > len(cells) / 2 and not all(map(is_number, filter(None, cells))):
            texts[name] = cells
    for column, cells in texts.items():
        source = f"a part of '{column}'" if column else "a part of the sample id"
        yield from (Candidate(source, column, stems) for stems in _stems(cells))


def _stems(names: Sequence[str]) -> Iterator[list[str]]:
    """`P07_rep1` has the parts P, 07, rep and 1. A stem is one part, or those from or up to it."""
    parts = [list(PARTS.finditer(name)) for name in names]
    most = min(max(map(len, parts)), MOST_PARTS)
    for cut in _cuts(most):
        runs = [found[cut] for found in parts]
        yield [
            name[run[0].start() : run[-1].end()] if run else "" for name, run in zip(names, runs, strict=True)
        ]


def _cuts(most: int) -> Iterator[slice]:
    """Those from the start come first, since they make the best names."""
    counts = range(1, most + 1)
    yield from map(slice, counts)
    for n in counts:
        yield from (slice(-n), slice(-n, None), slice(n, None))
        yield from (slice(n - 1, n), slice(-n, -n + 1 or None))  # the nth part from either end


def _has_many_small_levels(names: list[str], classes: np.ndarray) -> bool:
    sizes, n_samples = Counter(filter(None, names)), len(names)
    n_groups = len(sizes) + names.count("")
    # Without classes, a few levels are likelier to be the subtypes that are sought.
    fewest = max(FEWEST_GROUPS, 0.7 * math.sqrt(n_samples)) if classes.any() else max(10, n_samples / 6)
    repeated = [size for size in sizes.values() if size > 1]
    if n_groups < fewest or len(repeated) < 3 or max(repeated) > n_samples / 4:
        return False
    # A class has several patients, where it may well have only one cluster or one tissue.
    per_class = Counter(label for label, _ in set(zip(classes, _codes(names), strict=True)))
    return 3 * sum(per_class[label] == 1 for label in classes) <= n_samples


def _codes(names: list[str]) -> np.ndarray:
    """The first row of each sample's level. A sample with none is a level of its own."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(name, row) if name else row for row, name in enumerate(names)])


def _residuals(profiles: np.ndarray, classes: np.ndarray, names: list[str]) -> np.ndarray:
    """Without the class means, and scaled so that the product of two samples is their correlation."""
    design = np.eye(classes.max() + 1)[classes]
    if numbers := as_numbers(names):
        # Tumours of equal purity are alike, as are those of similar purity. Patients' ids have no trend.
        values = np.array([float(number or "nan") for number in numbers])
        ranks = np.where(np.isnan(values), 0, 2 * np.searchsorted(np.sort(values), values) / len(values) - 1)
        design = np.column_stack([design, ranks, ranks**2, np.isnan(values)])
    residuals = profiles - design @ (np.linalg.pinv(design) @ profiles)
    residuals /= np.maximum(residuals.std(axis=0), 1e-9)
    return residuals / np.maximum(np.linalg.norm(residuals, axis=1, keepdims=True), 1e-9)


def _likeness(residuals: np.ndarray, classes: np.ndarray, codes: np.ndarray, level: float) -> float:
    """The z of the members' mean correlation, against shuffles within classes; 0 if it is not significant."""
    random = np.random.default_rng(0)
    rows = _tested_rows(codes, random)
    correlations, classes, codes = _partial_correlations(residuals[rows]), classes[rows], codes[rows]
    first, second = np.nonzero(np.triu(codes == codes[:, None], 1))
    if not len(first):
        return 0
    observed, by_chance = correlations[first, second].mean(), np.empty(0)
    while len(by_chance) < 2 / level:
        shuffled = np.tile(np.arange(len(rows)), (SHUFFLES, 1))
        for label in np.unique(classes):
            shuffled[:, classes == label] = random.permuted(shuffled[:, classes == label], axis=1)
        by_chance = np.append(by_chance, correlations[shuffled[:, first], shuffled[:, second]].mean(axis=1))
        if np.count_nonzero(by_chance >= observed - 1e-12) > 1:
            return 0
    return float((observed - by_chance.mean()) / by_chance.std())


def _partial_correlations(residuals: np.ndarray) -> np.ndarray:
    """What two samples share with each other alone. Plain correlations mostly show purity and the like."""
    precision = np.linalg.inv(residuals @ residuals.T + RIDGE * np.eye(len(residuals)))
    return -precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))


def _tested_rows(codes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Of many samples, some from each of some levels."""
    rows: list[int] = []
    for code in random.permutation(np.unique(codes)):
        rows += np.flatnonzero(codes == code)[:MOST_OF_A_LEVEL].tolist()
        if len(rows) >= MOST_TESTED:
            break
    return np.array(rows)

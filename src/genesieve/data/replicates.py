"""Finding samples whose profiles are copies of each other, but for depth and a little noise."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, varying_genes
from genesieve.data.scale import is_unlogged
from genesieve.errors import counted, first_few

FEWEST_GENES = 10
MOST_COPIES = 10
GAP = 1 / 3
"""Replicates lie within this share of the distance to the next sample."""
DESIGN_GAP, DESIGN_COPIES = 0.75, 5
"""The same, where most samples come in such sets: that is a study's design, and no accident."""
IDENTICAL = 1e-9
"""Of squared distances, relative to the profiles' mean square."""
BLOCK = 500


def replicate_pairs(dataset: Dataset) -> list[tuple[int, int]]:
    """Rows that are identical, or are a small set that lies far closer together than to any other."""
    rows = np.flatnonzero(~empty_samples(dataset.matrix))
    profiles = profiles_of(dataset.matrix)[rows]
    if profiles.shape[1] < FEWEST_GENES or len(rows) < 3:
        return []
    classes = dataset.y[rows] if dataset.classes else np.arange(len(rows))
    # In few dimensions, wide gaps arise by chance.
    beyond_chance = 1e-6 ** (1 / profiles.shape[1])
    neighbours = list(_neighbours(profiles, min(MOST_COPIES, max(len(rows) // 4, 2))))
    close, loose = (
        _many_copies(profiles, neighbours, classes, min(GAP, beyond_chance)),
        Counter[frozenset[int]](),
    )
    for row, near, distances in neighbours:
        close.append(frozenset([row, *near[distances == 0]]))
        for size in np.flatnonzero(distances[:-1] < DESIGN_GAP * distances[1:]) + 1:
            gap, members = distances[size - 1] / distances[size], near[:size]
            if size == 1 or gap > beyond_chance or _is_class(members, classes):
                continue
            if gap < GAP:
                close.append(frozenset(members))
            if size <= DESIGN_COPIES:
                loose[frozenset(members)] += 1
    agreed = [members for members, votes in loose.items() if votes == len(members)]
    if len(set().union(*agreed)) > len(rows) / 2:
        close += agreed
    return [(rows[min(members)], rows[row]) for members in close for row in members if row != min(members)]


def _many_copies(
    profiles: np.ndarray,
    neighbours: list[tuple[int, np.ndarray, np.ndarray]],
    classes: np.ndarray,
    gap: float,
) -> list[frozenset[int]]:
    """Larger sets, whose members are far closer than the other samples are to their nearest neighbours.

    A tight subtype is not such a set, since the samples of the other subtypes lie close together too.
    """
    reach = gap * np.quantile([distances[1] for *_, distances in neighbours], 0.75)
    sets: list[frozenset[int]] = []
    for row, _, distances in neighbours:
        if distances[-1] < reach and not any(row in members for members in sets):
            sets.append(frozenset(np.flatnonzero(np.linalg.norm(profiles - profiles[row], axis=1) < reach)))
    return [members for members in sets if not _is_class(np.array(list(members)), classes)]


def _is_class(members: np.ndarray, classes: np.ndarray) -> bool:
    """A tight class looks like replicates, and is what a study hopes to find."""
    label = classes[members[0]]
    return bool((classes[members] == label).all() and len(members) > 0.75 * np.sum(classes == label))


def empty_samples(matrix: Matrix) -> np.ndarray:
    if isinstance(matrix, np.ndarray):  # without a copy of it
        return np.logical_not((matrix > 0).any(axis=1) | (matrix < 0).any(axis=1))
    return (abs(matrix) > 0).sum(axis=1) == 0


def note_on_empty(dataset: Dataset, genes: np.ndarray) -> list[str]:
    """Names the samples that have nothing but zeros in the genes that preprocessing kept."""
    if not 0 < len(genes) < len(dataset.genes):
        return []
    names = [dataset.samples[row] for row in np.flatnonzero(empty_samples(dataset.matrix[:, genes]))]
    note = (
        f"Warning: the genes that were kept are all 0 in {counted(len(names), 'sample')}: {first_few(names)}."
    )
    return [note] if names else []


def profiles_of(matrix: Matrix) -> np.ndarray:
    """The strongest genes, which have the least counting noise, logged and less each sample's level."""
    varying = np.flatnonzero(varying_genes(matrix))
    unlogged = is_unlogged(matrix)
    levels = matrix.sum(axis=0)
    with_gaps = np.isnan(levels)  # nansum copies what it is given
    levels[with_gaps] = np.nansum(dense(matrix[:, with_gaps]), axis=0)
    most = int(np.clip(2e6 / matrix.shape[0], 100, 2000))  # time grows with samples² × genes
    values = dense(matrix[:, varying[np.argsort(-levels[varying], kind="stable")[:most]]])
    if not values.size:
        return values
    values = np.where(np.isnan(values), np.nanmean(values, axis=0), values)
    if unlogged:
        values = np.maximum(values, 0)
        means = values.mean(axis=1, keepdims=True)
        values = np.log(values / np.where(means > 0, means, 1) + 0.1)
    values -= values.mean(axis=1, keepdims=True)
    return values / (np.abs(values).max() or 1)


def _neighbours(profiles: np.ndarray, count: int) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each row, with the `count` + 1 rows nearest to it, itself included, and their distances."""
    squares = (profiles**2).sum(axis=1)
    for start in range(0, len(profiles), BLOCK):
        block = slice(start, start + BLOCK)
        distances = squares[block, None] + squares - 2 * profiles[block] @ profiles.T
        distances[distances <= IDENTICAL * squares.mean()] = 0
        for row, sample_distances in enumerate(distances, start):
            near = np.argpartition(sample_distances, count)[: count + 1]
            near = near[np.argsort(sample_distances[near])]
            yield row, near, np.sqrt(sample_distances[near])

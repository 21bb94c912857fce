"""Keeping samples that are not independent in one group, and so in one fold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genesieve.data.barcodes import donors
from genesieve.data.dataset import Dataset
from genesieve.data.replicates import replicate_pairs
from genesieve.errors import counted, first_few

TURN_OFF = "To treat the samples as independent, set group_column to none."


def group_by(dataset: Dataset, names: Sequence[str], source: str) -> Dataset:
    """Also groups the samples that have the same name. An empty name joins none."""
    if len(set(names)) == 1 and names[0]:
        return dataset.noting(
            f"By {source} all samples are from {names[0]}, so results may hold for no other."
        )
    dataset = _merged(dataset, _pairs(names), source)
    groups = dataset.groups or _alone(dataset)
    # An individual keeps its name even with one sample here: a join may bring more.
    renamed = {old: new for old, new in zip(groups, names, strict=True) if new and is_unnamed(old)}
    return replace(dataset, groups=[renamed.get(group, group) for group in groups])


def group_barcodes(dataset: Dataset, ids: Sequence[str]) -> Dataset:
    names = donors(ids)
    return group_by(dataset, names, "barcode") if any(names) else dataset


def group_replicates(dataset: Dataset) -> Dataset:
    return _merged(dataset, replicate_pairs(dataset), "their identical or nearly identical profiles")


def is_unnamed(group: str) -> bool:
    """Whether a group is only called after a sample, as `(S1)` is."""
    return group.startswith("(")


def _alone(dataset: Dataset) -> list[str]:
    return [f"({sample})" for sample in dataset.samples]


def _pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    first: dict[str, int] = {}
    return [(row, first.setdefault(name, row)) for row, name in enumerate(names) if name]


def _merged(dataset: Dataset, pairs: Iterable[tuple[int, int]], source: str) -> Dataset:
    """With the groups of each pair of rows made one, and a note if that changes any."""
    groups = dataset.groups or _alone(dataset)
    links = np.array([*_pairs(groups), *pairs]).T
    graph = sparse.coo_array((np.ones(links.shape[1]), tuple(links)), shape=(len(groups), len(groups)))
    count, components = connected_components(graph, directed=False)
    if count == len(set(groups)):
        return dataset
    members = defaultdict(list)
    for row, component in enumerate(components):
        members[component].append(row)
    names = {key: min((groups[row] for row in rows), key=is_unnamed) for key, rows in members.items()}
    changed = [rows for rows in members.values() if len({groups[row] for row in rows}) > 1]
    shown = first_few([" + ".join(dataset.samples[row] for row in rows) for rows in changed], 3)
    return replace(dataset, groups=[names[component] for component in components]).noting(
        f"Grouped {counted(sum(map(len, changed)), 'sample')} into {counted(len(changed), 'group')} by "
        f"{source}, each to stay in one fold: {shown}. {TURN_OFF}"
    )

"""How subtypes go with clinical columns. These took no part in the clustering, so the p-values hold."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import stats

from genesieve.data.columns import Column
from genesieve.data.dataset import Dataset
from genesieve.evaluation.statistics import holm
from genesieve.tasks.discovery.patients import one_per_patient

N_TABLES = 9999
FEWEST_EXPECTED = 5


class Association(NamedTuple):
    column: str
    kind: str
    """`categorical`, by the chi-squared test and Cramér's V, or `numeric`, by Kruskal–Wallis and ε²."""
    n: int
    effect_size: float
    p: float
    adjusted_p: float
    """Holm's, over the columns that were tested."""


def associations(dataset: Dataset, columns: Mapping[str, Column], subtypes: np.ndarray) -> list[Association]:
    """Least p first. A patient counts once, or once in each category that their samples fall into."""
    found = []
    for name, column in columns.items():
        codes = np.unique(column.cells, return_inverse=True)[1]
        rows = one_per_patient(dataset, column.is_known, within=None if column.role == "number" else codes)
        if len(set(codes[rows])) < 2 or len(set(labels := subtypes[rows])) < 2:
            continue
        if column.role == "number":
            test = stats.kruskal(*(column.numbers[rows][labels == subtype] for subtype in set(labels)))
            effect, p = float(test.statistic / (len(rows) - 1)), float(test.pvalue)
            found.append(Association(name, "numeric", len(rows), effect, p, p))
        else:
            effect, p = categorical_test(codes[rows], labels)
            found.append(Association(name, "categorical", len(rows), effect, p, p))
    found.sort(key=lambda one: one.p)
    adjusted = holm([one.p for one in found]) if found else []
    return [one._replace(adjusted_p=p) for one, p in zip(found, adjusted, strict=True)]


def categorical_test(values: np.ndarray, subtypes: np.ndarray) -> tuple[float, float]:
    """Cramér's V, and its p-value: from random tables with the same margins, where counts are small."""
    table = stats.contingency.crosstab(values, subtypes).count
    test = stats.chi2_contingency(table, correction=False)
    p, expected = test.pvalue, test.expected_freq
    if expected.min() < FEWEST_EXPECTED:
        tables = stats.random_table(table.sum(axis=1), table.sum(axis=0), seed=0).rvs(N_TABLES)
        by_chance = ((tables - expected) ** 2 / expected).sum(axis=(1, 2))
        p = (1 + np.sum(by_chance >= test.statistic - 1e-9)) / (1 + N_TABLES)
    return float(np.sqrt(test.statistic / (len(values) * (min(table.shape) - 1)))), float(p)

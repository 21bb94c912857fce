"""How subtypes go with clinical columns. These took no part in the clustering, so the p-values hold."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy import stats

from genesieve.data.design import names_individuals
from genesieve.discovery.clinical import Columns, as_numbers, cleaned, independent_rows
from genesieve.discovery.survival import survival_columns
from genesieve.evaluation.statistics import holm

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


def associations(
    columns: Columns, subtypes: np.ndarray, groups: np.ndarray, categorical: Collection[str] = ()
) -> list[Association]:
    """Least p first. Constant columns, ids and survival columns are left out.

    `categorical` names columns whose numbers are only codes.
    """
    censored = {name for pair in survival_columns(columns) for name in pair}
    found = []
    for name in (name for name in columns if name not in censored):
        cells = cleaned(columns[name])
        if names_individuals(name, cells.tolist()):
            continue
        numbers = None if name in categorical else as_numbers(cells)
        rows = independent_rows(cells != "" if numbers is None else ~np.isnan(numbers), subtypes, groups)
        values, own = (cells if numbers is None else numbers)[rows], subtypes[rows]
        n_levels = len(set(values))
        if n_levels < 2 or len(set(own)) < 2:
            continue
        if numbers is not None and n_levels > 2:
            test = stats.kruskal(*(values[own == subtype] for subtype in set(own)))
            effect, p = float(test.statistic / (len(rows) - 1)), float(test.pvalue)
            found.append(Association(name, "numeric", len(rows), effect, p, p))
        elif n_levels <= len(rows) / 2:
            effect, p = categorical_test(values, own)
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

"""Whether held-out scores follow the class, or only another column that goes with it.

These are the full and partial confounder tests of Spisak (2022): do the scores predict the class given the
column, and the column given the class? Here each is a regression on ranks, with one row for each patient.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import fdtrc, ndtri, stdtr

from genesieve.data.columns import Column
from genesieve.data.covariates import depths
from genesieve.data.dataset import Dataset

TOTALS = "the samples' totals"
LEVEL = 0.05
CLASS_LEVEL = 0.01
"""Stricter, since scores that follow the class overrule any confounder."""
FEW_EXCEPTIONS = 2
"""So few samples whose class and column disagree may be mislabelled, and settle nothing."""
FEW_VALUES = 8
"""A column with no more numbers may hold codes, and is taken as categories."""
FEWEST_PATIENTS = 8

Verdict = Literal["confounds", "accompanies", "restates", "unclear"]


class Link(NamedTuple):
    """Columns that go with the class. Batches and totals are judged together, and any other column alone."""

    columns: list[str]
    is_technical: bool
    verdict: Verdict
    """`accompanies` if the scores follow the class beyond them; `restates` if the two coincide."""


class _Rows(NamedTuple):
    """Each patient's means, within each class. Only the samples with a known value count."""

    classes: np.ndarray
    """Rows × classes, 1 for the row's class."""
    scores: np.ndarray
    design: np.ndarray


def links_to_class(dataset: Dataset, class_scores: np.ndarray, with_totals: bool) -> list[Link]:
    """`class_scores` are held out: repeats × samples × classes."""
    annotations = dataset.columns_of("category", "number")
    technical = {name: _design(column) for name, column in dataset.columns_of("batch").items()}
    if with_totals:
        technical[TOTALS] = np.hstack([_curve(values) for values in depths(dataset.matrix).values()])
    scores, everyone = _ranked_margins(class_scores), np.ones(len(dataset.y), dtype=bool)
    links = []
    linked = [
        name
        for name, design in technical.items()
        if _p_of_link(_rows(dataset, scores, design, everyone)) < LEVEL
    ]
    if linked:
        rows = _rows(dataset, scores, np.hstack([technical[name] for name in linked]), everyone)
        verdict = _verdict(rows, is_technical=True, level=LEVEL)
        if verdict != "accompanies" or linked != [TOTALS]:  # strong markers move the totals a little
            links.append(Link(linked, True, verdict))
    level = LEVEL / max(len(annotations), 1)
    for name, column in annotations.items():
        rows = _rows(dataset, scores, _design(column), column.is_known)
        if (p := _p_of_link(rows)) < LEVEL:
            verdict = _verdict(rows, is_technical=False, level=level)
            links += [Link([name], False, verdict)] if verdict == "confounds" or p < level else []
    return links


def _verdict(rows: _Rows, is_technical: bool, level: float) -> Verdict:
    """A batch is presumed to affect the values. Any other column must be shown to."""
    effects = list(_class_effects(rows))
    if any(
        effect.p < CLASS_LEVEL / _n_contrasts(rows.classes) and not effect.is_restated for effect in effects
    ):
        return "accompanies"
    strongest = max(effects, key=lambda effect: effect.alone)
    if strongest.is_restated:
        return "confounds" if is_technical else "restates"
    is_explained = strongest.given_column < strongest.alone / 2
    if is_explained and (is_technical or _least_p(rows.scores, rows.design, rows.classes) < level):
        return "confounds"
    return "unclear"


class _Effect(NamedTuple):
    """How much higher a class's samples score for it."""

    alone: float
    given_column: float
    p: float
    """One-sided, given the column. Cross-validation can give scores that oppose the class."""
    is_restated: bool


def _class_effects(rows: _Rows) -> Iterator[_Effect]:
    members, rank = _residuals(rows.classes, rows.design)
    scores, _ = _residuals(rows.scores, rows.design)
    freedom = len(scores) - rank - 1
    for label, is_member in enumerate(rows.classes.T == 1):
        alone = rows.scores[is_member, label].mean() - rows.scores[~is_member, label].mean()
        member, score = members[:, label], scores[:, label]
        n_exceptions = np.count_nonzero(np.abs(member) >= 0.5 - 1e-9)
        smaller_side = min(is_member.sum(), (~is_member).sum())
        if n_exceptions <= min(FEW_EXCEPTIONS, smaller_side / 4) or freedom < 1:
            yield _Effect(alone, 0, 1, is_restated=True)
            continue
        slope = member @ score / (member @ member)
        error = np.sqrt(np.square(score - slope * member).sum() / freedom / (member @ member))
        yield _Effect(alone, slope, float(stdtr(freedom, -slope / max(error, 1e-12))), is_restated=False)


def _p_of_link(rows: _Rows) -> float:
    """Whether the column goes with the class."""
    if len(rows.classes) < FEWEST_PATIENTS or rows.classes.shape[1] < 2:
        return 1
    return _least_p(rows.classes, rows.design, given=rows.design[:, :0])


def _least_p(outcomes: np.ndarray, design: np.ndarray, given: np.ndarray) -> float:
    """Of an F test of the design for each class's outcome, with Bonferroni's correction."""
    before, given_rank = _residuals(outcomes, given)
    after, rank = _residuals(outcomes, np.hstack([given, design]))
    added, freedom = rank - given_rank, len(outcomes) - rank
    if added < 1 or freedom < 1:
        return 1
    left = np.square(after).sum(axis=0)
    ratios = np.maximum(np.square(before).sum(axis=0) - left, 0) / added / np.maximum(left / freedom, 1e-12)
    return float(fdtrc(added, freedom, ratios.max())) * _n_contrasts(outcomes)


def _n_contrasts(by_class: np.ndarray) -> int:
    """Two classes give the same test twice."""
    return by_class.shape[1] if by_class.shape[1] > 2 else 1


def _residuals(outcomes: np.ndarray, design: np.ndarray) -> tuple[np.ndarray, int]:
    """Of a regression with an intercept; and how many parameters that has."""
    design = np.column_stack([np.ones(len(design)), design])
    weights, _, rank, _ = np.linalg.lstsq(design, outcomes, rcond=1e-8)
    return outcomes - design @ weights, int(rank)


def _rows(dataset: Dataset, scores: np.ndarray, design: np.ndarray, is_known: np.ndarray) -> _Rows:
    keys, row_of = np.unique(
        (dataset.group_codes * dataset.n_classes + dataset.y)[is_known], return_inverse=True
    )
    labels = keys % dataset.n_classes

    def means(values: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(keys), values.shape[1]))
        np.add.at(sums, row_of, values[is_known])
        return sums / np.bincount(row_of)[:, None]

    present = np.unique(labels)
    return _Rows((labels[:, None] == present).astype(float), means(scores)[:, present], means(design))


def _ranked_margins(class_scores: np.ndarray) -> np.ndarray:
    """Samples × classes: the normal score of a class's lead over the best other, averaged over repeats."""
    ordered = np.sort(class_scores.astype(float), axis=2)
    best, second = ordered[..., -1:], ordered[..., -2:-1]
    margins = class_scores - np.where(class_scores == best, second, best)
    return ndtri(np.apply_along_axis(_shares_below, 1, margins)).mean(axis=0)


def _shares_below(values: np.ndarray) -> np.ndarray:
    """Mid-ranks, between 0 and 1."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / (2 * len(values))


def _design(column: Column) -> np.ndarray:
    levels = sorted(set(column.cells) - {""})
    if column.role != "number" or len(levels) <= FEW_VALUES:
        return (np.array(column.cells)[:, None] == levels).astype(float)
    design = np.zeros((len(column.cells), 4))
    design[column.is_known] = _curve(column.numbers[column.is_known])
    return design


def _curve(values: np.ndarray) -> np.ndarray:
    """A number and a cubic in its rank, which together follow any smooth effect that it has."""
    ranks = 2 * _shares_below(values) - 1
    return np.column_stack([(values - values.mean()) / (values.std() or 1), ranks, ranks**2, ranks**3])

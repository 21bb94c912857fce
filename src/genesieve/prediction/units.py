"""New samples in the training samples' unit. Each is converted alone, so the mix of classes has no effect."""

import math
from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from genesieve.data.matrices import Matrix, dense, stored, stored_rows
from genesieve.data.scale import LARGEST_LOG
from genesieve.prediction.classifiers import Stored
from genesieve.prediction.platform import Comparison, compare_with_training
from genesieve.prediction.preparation import DEPTH_STEPS, as_trained, mean_sample, refuses_negatives

FEWEST_GENES = 8
"""On fewer, a wrong unit could pass the platform check by luck."""
SAMPLES_TRIED = 30
SIMILAR_DEPTH = 8
"""The factor within which the values' size settles the base of a log, where the platform check does not."""
LARGEST_VALUE = 1e15


class Unit(NamedTuple):
    change: str
    """What is done to the values, for a note."""
    convert: Callable[[np.ndarray], np.ndarray]


def _unlogged(name: str, base: float) -> Unit:
    def convert(logs: np.ndarray) -> np.ndarray:
        # Where 1 was added before the log, no value is negative.
        return base**logs - (0 if (logs < 0).any() else 1)

    return Unit(f"undoing their {name}", convert)


def _logged(name: str, base: float) -> Unit:
    return Unit(f"taking {name}(x + 1)", lambda values: np.log1p(values) / math.log(base))


BASES = {"log2": 2.0, "ln": math.e, "log10": 10.0}
AS_GIVEN = Unit("nothing", lambda values: values)
CONVERSIONS = [make(name, base) for make in (_unlogged, _logged) for name, base in BASES.items()]


class Prepared(NamedTuple):
    panel: np.ndarray
    """Samples × the panel's preprocessed values."""
    comparison: Comparison


def matching_conversion(content: Stored, raw: Matrix, measured: np.ndarray) -> Unit | None:
    """The one conversion after which the samples pass the platform check, if there is just one."""
    landmarks = np.array(content["kept"])[content["platform"]["columns"]]
    if measured[landmarks].sum() < FEWEST_GENES:
        return None
    tried = raw[:: math.ceil(raw.shape[0] / SAMPLES_TRIED)]
    passing = [
        unit
        for unit in CONVERSIONS
        if not prepared(content, tried, measured, unit).comparison.is_other_platform
    ]
    if len(passing) > 1:
        values, usual_total = dense(tried[:, measured]), np.abs(mean_sample(content)[0, measured]).sum()
        depths = [
            np.median(np.nansum(np.abs(unit.convert(values)), axis=1)) / usual_total for unit in passing
        ]
        passing = list(compress(passing, np.abs(np.log(depths)) < math.log(SIMILAR_DEPTH)))
    return passing[0] if len(passing) == 1 else None


def prepared(content: Stored, raw: Matrix, measured: np.ndarray, unit: Unit = AS_GIVEN) -> Prepared:
    """The samples converted, preprocessed and compared with the training ones."""
    raw, is_impossible = _converted(content, raw, unit)
    X = as_trained(content, raw, measured)
    columns = content["platform"]["columns"]
    genes = np.array(content["kept"])[columns]
    is_known = measured[genes] & ~np.isnan(dense(raw[:, genes]))
    landmarks = np.where(is_known, dense(X[:, columns]), np.nan)
    landmarks[is_impossible | _are_logged_by_mistake(content, raw, measured)] = np.inf
    return Prepared(dense(X[:, content["panel"]]), compare_with_training(content["platform"], landmarks))


def _converted(content: Stored, raw: Matrix, unit: Unit) -> tuple[Matrix, np.ndarray]:
    """With zeros for values that the training samples could not have had, and which samples have any."""
    lowest = 0 if refuses_negatives(content) else -LARGEST_VALUE
    with np.errstate(all="ignore"):
        values = unit.convert(stored(raw))
    is_possible = np.isnan(stored(raw)) | ((lowest <= values) & (values <= LARGEST_VALUE))
    X = raw.copy()
    stored(X)[...] = ~is_possible
    samples = np.array([row.any() for row in stored_rows(X)])
    stored(X)[...] = np.where(is_possible, values, 0)
    return X, samples


def _are_logged_by_mistake(content: Stored, raw: Matrix, measured: np.ndarray) -> np.ndarray:
    """Judged before preprocessing, since a correction for depth hides the size of the values."""
    if not any(name in DEPTH_STEPS for name, _ in content["steps"]):
        return np.zeros(raw.shape[0], dtype=bool)
    largest_log = min(LARGEST_LOG, mean_sample(content)[0, measured].max() / 4)

    def is_logged(row: np.ndarray) -> bool:
        row = row[row > 0]
        # Shallow counts are small too, but whole. Shares of a total are smaller still.
        return 1 < row.max(initial=0) <= largest_log and np.mean(row == row.round()) < 0.9

    return np.array(list(map(is_logged, stored_rows(raw))))

"""Clinical columns, given as text with a cell for each sample."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

Columns: TypeAlias = Mapping[str, Sequence[str]]
MISSING = {"", "na", "n/a", "nan", "null", "unknown", "not reported", "not available", "not applicable"}
MISSING |= {"not evaluated", "-", "--", "'--", ".", "?"}


def cleaned(cells: Sequence[str]) -> np.ndarray:
    """With "" for each way to write a missing value, such as TCGA's [Not Available]."""
    texts = [str(cell).strip() for cell in cells]
    return np.array(["" if text.casefold().strip("[]") in MISSING else text for text in texts])


def as_numbers(cells: np.ndarray) -> np.ndarray | None:
    """Cleaned cells with NaN where missing, or None if any is not a number."""
    try:
        numbers = np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return None
    return np.where(np.isfinite(numbers), numbers, np.nan)


def independent_rows(is_known: np.ndarray, subtypes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A patient's first known sample in each subtype. Replicates would count one patient many times."""
    rows = np.flatnonzero(is_known)
    return rows[np.sort(np.unique(np.c_[groups[rows], subtypes[rows]], axis=0, return_index=True)[1])]

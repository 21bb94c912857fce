"""Clinical columns, given as text with a cell for each sample."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from genesieve.data.readers.cells import NO_LABEL
from genesieve.data.readers.numbers import NOTATIONS, THOUSANDS

type Columns = Mapping[str, Sequence[str]]
UNKNOWN = NO_LABEL | {"-"}


def cleaned(cells: Sequence[str]) -> np.ndarray:
    """With "" for each way to write a missing value, such as TCGA's [Not Available]."""
    texts = [unicodedata.normalize("NFKC", str(cell)).strip() for cell in cells]
    return np.array(["" if text.casefold().strip("[]") in UNKNOWN else text for text in texts])


def as_numbers(cells: np.ndarray) -> np.ndarray | None:
    """Cleaned cells with NaN where missing, or None if any is not a number."""
    for mark, notation in NOTATIONS.items():
        if all(re.match(notation, cell) for cell in cells if cell):
            cells = np.array([re.sub(THOUSANDS[mark], "", cell).replace(mark, ".") for cell in cells])
            break
    with suppress(ValueError):
        numbers = np.array([float(cell or "nan") for cell in cells])
        return np.where(np.isfinite(numbers), numbers, np.nan)
    return None


def independent_rows(is_known: np.ndarray, subtypes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A patient's first known sample in each subtype. Replicates would count one patient many times."""
    rows = np.flatnonzero(is_known)
    return rows[np.sort(np.unique(np.c_[groups[rows], subtypes[rows]], axis=0, return_index=True)[1])]

"""A column of the sample sheet, once it has a role."""

from typing import Literal, NamedTuple

import numpy as np

Role = Literal[
    "", "class", "group", "batch", "category", "number", "survival time", "survival event", "unused"
]


class Column(NamedTuple):
    cells: list[str]
    """One for each sample. With a role, a missing one is "", and numbers are written as Python reads them."""
    role: Role = ""
    why: str = ""
    event: str = ""
    """Of a survival time: the name of its event column, which holds 1 for an event and 0 for none."""

    @property
    def numbers(self) -> np.ndarray:
        return np.array([float(cell or "nan") for cell in self.cells])

    @property
    def is_known(self) -> np.ndarray:
        return np.array(self.cells) != ""

"""Reading a sample sheet from a file or a frame."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from genesieve.data.readers.frames import sample_sheet
from genesieve.data.readers.gct import read_cls
from genesieve.data.readers.geo import GEO_START, read_characteristics
from genesieve.data.readers.grid import Grid, read_grids
from genesieve.data.readers.sheet import Joined, SampleSheet, Table
from genesieve.data.readers.table import text_rows
from genesieve.errors import InputError, counted


class ByPosition(NamedTuple):
    """A CLS file, which has no sample ids."""

    path: Path
    classes: list[str]
    notes: list[str]

    def join(self, samples: Sequence[str], source: Path, named: Sequence[str] = ()) -> Joined:
        if len(self.classes) != len(samples):
            raise InputError(
                f"{self.path}: has {counted(len(self.classes), 'label')}, but {source} has "
                f"{counted(len(samples), 'sample')}. CLS labels go by position, so each sample needs one."
            )
        return Joined({"CLS": self.classes}, list(samples), [], self.notes)


def read_sheet(given: Any, named: Sequence[str]) -> SampleSheet:
    """Annotations, in which a row may stand twice. `named` has the columns that options name."""
    if not isinstance(given, str | os.PathLike):
        return sample_sheet(given)
    path = Path(given).expanduser()
    return _of_grids(path, list(map(_without_repeats, read_grids(path))), named)


def read_labels(given: Any, source: Path, named: Sequence[str]) -> SampleSheet | ByPosition:
    """A sheet or a CLS file. `source` is the expression file."""
    if not isinstance(given, str | os.PathLike):
        return sample_sheet(given)
    path = Path(given).expanduser()
    grids = read_grids(path)
    if by_position := read_cls(grids[0]):
        return ByPosition(path, *by_position)
    # One workbook may hold both; its largest sheet is the expression table.
    if path == source and not (grids := grids[1:]):
        raise InputError(f"{path}: is given twice. To take the labels from it, give label_column alone.")
    return _of_grids(path, grids, named)


def _without_repeats(grid: Grid) -> Grid:
    first_rows: dict[str, int] = {}
    for row, line in enumerate(grid.lines):
        first_rows.setdefault(line, row)
    return grid.take(first_rows.values())


def _of_grids(path: Path, grids: list[Grid], named: Sequence[str]) -> SampleSheet:
    return SampleSheet.of(path, [Table(_rows(grid, named), grid.notes) for grid in grids])


def _rows(grid: Grid, named: Sequence[str]) -> list[list[str]]:
    if grid.find(GEO_START, within=10) is not None and (columns := read_characteristics(grid)):
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return text_rows(grid, named)

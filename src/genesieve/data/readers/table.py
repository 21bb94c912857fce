"""Small tables of text, such as labels and probe annotations."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from statistics import median_high

import pandas as pd

from genesieve.data.readers.grid import Grid, filled_width, read_grids
from genesieve.data.readers.names import names_ids, plain
from genesieve.errors import InputError

ID_HEADS = ("sampleid", "patientid")


def read_table(path: str | os.PathLike[str]) -> pd.DataFrame:
    """A delimited text file or a workbook's largest sheet, as stripped text under its header."""
    header, *rows = text_rows(read_grids(Path(path), takes_platform=True)[0])
    return pd.DataFrame(rows, columns=header, dtype=str)


def text_rows(grid: Grid, expected: Collection[str] = ()) -> list[list[str]]:
    """Rows of equal length from the header on, without titles, comments and empty columns.

    `expected` holds column names that single out the header from a title of the same width.
    """
    rows = [grid.cells(row) for row in range(len(grid.lines))]
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = median_high([n for n, cells in zip(filled, rows, strict=True) if cells[0][:1] != "#"] or filled)
    # Neither a header such as "#SampleID" nor an id such as "#1" is a comment.
    kept = [
        row
        for row, cells in enumerate(rows)
        if cells[0][:1] != "#" or (filled[row] >= usual > 1 and not re.match(r"#+ \S+ |##", cells[0]))
    ]
    # cBioPortal describes the columns in rows as wide as the header that follows them.
    first = next((row for row in kept if rows[row][0][:1] != "#"), 0)
    if names_ids(rows[first][0]) or any(cell in expected or plain(cell) in ID_HEADS for cell in rows[first]):
        kept = [row for row in kept if row >= first]
    # R and pandas leave the first column unnamed.
    wide = [row for row in kept if filled[row] >= usual - (usual > 2 or not rows[row][0])]
    if not wide:
        raise InputError(f"{grid.path}: holds only comments. Check that it is the right file.")
    announced = [
        row
        for row in kept[: kept.index(wide[0]) + 4]
        if filled[row] >= usual - 1
        and (names_ids(rows[row][0]) or any(cell in expected for cell in rows[row]))
    ]
    top = max(announced, key=filled.__getitem__, default=wide[0])
    header, body = rows[top], [row for row in kept if row > top]
    if not header[0][1:].isdecimal():
        header[0] = header[0].lstrip("# ")
    if all(len(rows[row]) > len(header) for row in body) and any(rows[row][len(header)] for row in body):
        header = ["", *header]
    for row in body:
        if filled_width(grid.lines[row]) > len(header):
            raise grid.error(row, "has more cells than the header. Quote any cell that holds the delimiter.")
    table = [(cells + [""] * len(header))[: len(header)] for cells in [header, *(rows[row] for row in body)]]
    columns = [column for column in zip(*table, strict=True) if any(column)]
    return [list(cells) for cells in zip(*columns, strict=True)]

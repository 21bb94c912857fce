"""Small tables of text, such as labels and probe annotations."""

import os
from pathlib import Path
from statistics import median_high

import pandas as pd

from genesieve.data.readers.grid import Grid, filled_width, read_grids


def read_table(path: str | os.PathLike[str]) -> pd.DataFrame:
    """A delimited text file or a workbook's largest sheet, as stripped text under its header."""
    header, *rows = text_rows(read_grids(Path(path))[0])
    return pd.DataFrame(rows, columns=header, dtype=str)


def text_rows(grid: Grid) -> list[list[str]]:
    """Rows of equal length from the header on, without titles, comments and empty columns."""
    rows = [grid.cells(row) for row in range(len(grid.lines))]
    filled = [sum(map(bool, cells)) for cells in rows]
    uncommented = [row for row, cells in enumerate(rows) if not cells[0].startswith("#")] or [len(rows) - 1]
    usual = median_high(filled[row] for row in uncommented)

    def could_be_header(row: int) -> bool:
        # R and pandas leave the first column unnamed.
        unnamed_first = filled[row] == usual - 1 and (usual > 2 or not rows[row][0])
        return filled[row] >= usual or unnamed_first

    top = next(filter(could_be_header, uncommented))
    # A header may be written as a comment, as in "#SampleID".
    if (
        top
        and rows[top - 1][0].startswith("#")
        and filled[top - 1] == usual > 1
        and _is_tag(rows[top - 1][0])
    ):
        top -= 1
        rows[top][0] = rows[top][0].lstrip("# ")
    body = [row for row in uncommented if row > top]
    header, width = rows[top], filled_width(grid.lines[top])
    if body and all(len(rows[row]) > width for row in body) and any(rows[row][width] for row in body):
        header, width = ["", *header] if len(header) == width else header, width + 1
    for row in body:
        if filled_width(grid.lines[row]) > max(width, len(header)):
            raise grid.error(
                row,
                f"has more cells than the header's {width}. Quote any cell that holds the delimiter.",
            )
    width = max(width, len(header))
    table = [(cells + [""] * width)[:width] for cells in [header, *(rows[row] for row in body)]]
    columns = [column for column in zip(*table, strict=True) if any(column)]
    return [list(cells) for cells in zip(*columns, strict=True)]


def _is_tag(cell: str) -> bool:
    return " " not in cell.lstrip("# ") or not cell.startswith("# ")

"""Delimited text and spreadsheets in one form: lines of tab-separated cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice, takewhile
from pathlib import Path
from statistics import mode

import numpy as np

from genesieve.data.readers.cells import clean, is_number, is_text, join_cells
from genesieve.data.readers.limits import LIMITS, check_size
from genesieve.data.readers.text import read_text, signature
from genesieve.data.readers.workbook import WORKBOOK_SIGNATURES, read_sheets
from genesieve.errors import InputError

DELIMITERS = "\t;,| "
DECLARED_DELIMITER = re.compile(r'"?sep=([\t -~])"?[\t;,]*', re.IGNORECASE)
QUOTED = re.compile(r'"[^"]*"')
PLATFORM_BEGIN = "!platform_table_begin"
SOFT = re.compile(r"\^(DATABASE|SERIES|DATASET|PLATFORM|SAMPLE) *=")


@dataclass(frozen=True)
class Grid:
    """A table's non-blank lines. They stay unsplit: a string for each cell takes far more memory."""

    path: Path
    lines: list[str]
    line_numbers: list[int]
    delimiter: str | None
    """As in the file; None for a spreadsheet."""
    notes: list[str] = field(default_factory=list)
    typed_as_text: frozenset[str] = frozenset()
    """A spreadsheet's cells like 1.234 that are text, and so need not be fractions."""

    def cells(self, row: int) -> list[str]:
        return [clean(cell) for cell in self.lines[row].split("\t")]

    def take(self, rows: Iterable[int]) -> Grid:
        rows = list(rows)
        return replace(
            self,
            lines=[self.lines[row] for row in rows],
            line_numbers=[self.line_numbers[row] for row in rows],
        )

    def find(self, pattern: str, within: int | None = None) -> int | None:
        """The first row that starts with a match for `pattern`."""
        match = re.compile(pattern, re.IGNORECASE).match
        return next((row for row, line in enumerate(self.lines[:within]) if match(line)), None)

    def error(self, row: int, message: str) -> InputError:
        return InputError(
            f"{self.path}, {'line' if self.delimiter else 'row'} {self.line_numbers[row]}: {message}"
        )


def read_grids(path: Path, takes_platform: bool = False) -> list[Grid]:
    """The one table of a text file, or each sheet of a workbook, the largest first.

    With `takes_platform`, a GEO SOFT file gives its platform's table.
    """
    if signature(path).startswith(WORKBOOK_SIGNATURES):
        sheets = {
            sheet.name: replace(
                _grid(path, enumerate(sheet.lines, 1), None), notes=sheet.notes, typed_as_text=sheet.unclear
            )
            for sheet in read_sheets(path)
        }
        sheets = {name: grid for name, grid in sheets.items() if grid.lines}
        for name, grid in sheets.items() if len(sheets) > 1 else ():
            grid.notes.append(f"Read sheet '{name}', one of {len(sheets)} in {path.name}.")
        grids = sorted(sheets.values(), key=lambda grid: -sum(map(filled_width, grid.lines)))
    else:
        grids = [_text_grid(path, takes_platform)]
    if not grids or not grids[0].lines:
        raise InputError(f"{path}: is empty. Check that it is the right file, and was saved in full.")
    return grids


def filled_width(line: str) -> int:
    """The number of cells up to the last one that holds something."""
    # On long lines NumPy counts three times as fast as str.count.
    return int(np.count_nonzero(np.frombuffer(line.rstrip().encode(), np.uint8) == ord("\t"))) + 1


def _text_grid(path: Path, takes_platform: bool) -> Grid:
    text = read_text(path)
    lines = text.split("\n", LIMITS["rows"] + 1)
    del text
    check_size(path, "rows", len(lines) - 1)
    if lines[0].startswith("%%MatrixMarket"):
        raise InputError(
            f"{path}: has no ids. Give the 10x folder that holds it, its barcodes and its features."
        )
    if takes_platform and lines[0].startswith("^") and PLATFORM_BEGIN in lines:
        first = lines.index(PLATFORM_BEGIN) + 1
        table = takewhile(lambda line: not line.startswith("!platform_table_end"), lines[first:])
        return _grid(path, enumerate(table, first + 1), "\t")
    if SOFT.match(lines[0]):
        raise InputError(
            f"{path}: is a GEO SOFT file. Give the series matrix from the same GEO page instead."
        )
    if declared := DECLARED_DELIMITER.fullmatch(lines[0]):
        delimiter, lines[0] = declared[1], ""
    else:
        delimiter = _find_delimiter(lines)
    may_be_cut = lines[-1][-1:].isdigit()
    grid = _grid(path, _records(path, lines, delimiter), delimiter)
    if may_be_cut:
        grid.notes.append(
            f"{path.name} has no line break after its last number; check that it is not cut off."
        )
    return grid


def _grid(path: Path, records: Iterable[tuple[int, str]], delimiter: str | None) -> Grid:
    filled = {number: line for number, line in records if line and not line.isspace()}
    lines = list(filled.values())
    # Empty columns to the left of the table, where only a title may stand.
    indents = (
        len(line) - len(line.lstrip("\t")) for line in lines if "\t" in line.strip() and line[0] != "#"
    )
    if margin := min(indents, default=0):
        lines = [line.removeprefix("\t" * margin) for line in lines]
    return Grid(path, lines, list(filled), delimiter)


def _find_delimiter(lines: list[str]) -> str:
    filled = (line for line in lines if line.strip(DELIMITERS) and not line.startswith("#"))
    first = list(islice(filled, 100))
    sample = [
        QUOTED.sub(lambda quoted: "0" if is_number(quoted[0][1:-1]) else "text", line[:2000])
        for line in first
    ]
    uncut = [QUOTED.sub("", line) for line in first[:1] + first[1:][-5:]]
    # A mark that the header and the rows hold equally often is no list within a cell, as featureCounts has.
    even = [mark for mark in DELIMITERS.strip(" ") if _is_even([line.count(mark) for line in uncut])]

    def fit(delimiter: str) -> tuple[float, bool, int]:
        """In order of weight: it yields numbers, it is not a mere space, and the lines agree in length."""
        rows = [
            re.split(" +", line.strip()) if delimiter == " " else line.split(delimiter) for line in sample
        ]
        # The header interrupts the run of a mark that only the titles and the cells contain.
        runs = [list(run) for splits, run in groupby(rows, lambda row: len(row) > 1) if splits]
        run = max(runs, key=len, default=[])
        if len(run) <= len(rows) / (2 if delimiter == " " else 10):
            return 0, False, 0
        width = mode(map(len, run))
        cells = [cell.strip(" ") for row in run[len(run) // 2 :] for cell in row[1:30]]
        numeric = 1 - sum(is_text(cell) or " " in cell for cell in cells) / len(cells)
        is_usual = 3 * len(run) > len(rows)
        agreeing = sum(width - 1 <= len(row) <= width for row in run)
        return numeric * (numeric > 0.7 and width > 2 and is_usual), is_usual and delimiter != " ", agreeing

    return max(even or DELIMITERS, key=fit)


def _is_even(counts: list[int]) -> bool:
    return min(counts, default=0) > 2 and max(counts) - min(counts) <= 1


def _records(path: Path, lines: list[str], delimiter: str) -> Iterator[tuple[int, str]]:
    to_tabs = bytes.maketrans(f"{delimiter}\t".encode(), b"\t ")

    def retab(text: str) -> str:
        if delimiter == " ":
            return re.sub(r"[ \t]+", "\t", text)
        return text if delimiter == "\t" else text.encode().translate(to_tabs).decode()

    numbered = enumerate(lines, 1)
    for number, line in numbered:
        lines[number - 1] = ""  # Frees the original, so that a large file is held once.
        line = line.strip() if delimiter == " " else line
        if '"' not in line or (line.startswith("#") and line.count('"') % 2):
            yield number, retab(line)
            continue
        # The numbers that follow a line's last quote need not pass through the slower CSV parser.
        end = line.find(delimiter, line.rfind('"')) if line.count('"') % 2 == 0 else -1
        head, tail = (line, "") if end < 0 else (line[:end], line[end:])
        source = chain([head], (f"\n{more}" for _, more in numbered), ["\0"])
        try:
            cells = next(csv.reader(source, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            cells = ["\0"]
        swallowed_row = any(
            "\n" in cell and cell.count(delimiter) >= max(len(cells) - 1, 2) for cell in cells
        )
        if cells[-1].endswith("\0") or swallowed_row:
            raise InputError(
                f"{path}, line {number}: a quote opens and is not closed. "
                "Remove the quote or, if the file is cut off, copy it again."
            )
        yield number, join_cells(cells) + retab(tail)

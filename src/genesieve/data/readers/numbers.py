"""Cells to numbers, in the one notation that the whole table is written in."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genesieve.data.readers.cells import NO_VALUE, clean
from genesieve.data.readers.grid import Grid

BLOCK_CELLS = 250_000
SAMPLE_CELLS = 20_000
MARK_NAMES = {".": "point", ",": "comma"}
THOUSANDS = {".": "[, '’\u00a0\u202f]", ",": "[. '’\u00a0\u202f]"}
NOTATIONS = {
    mark: rf"^[-+]?(([0-9]+|[1-9][0-9]{{0,2}}({thousands}[0-9]{{3}})+)([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][-+]?[0-9]+)?$"
    for mark, thousands in THOUSANDS.items()
}


def read_numbers(body: Grid, names: list[str], transpose: bool) -> tuple[np.ndarray, list[str]]:
    """The values of a grid that holds numbers alone, under the column names `names`, and notes on them."""
    height, width = len(body.lines), len(names)
    mark, notes = _decimal_mark(body, width)
    matrix = np.empty((width, height) if transpose else (height, width))
    as_in_file = matrix.T if transpose else matrix
    step = max(BLOCK_CELLS // width, 1)
    for start in range(0, height, step):
        lines = body.lines[start : start + step]
        values = _parse(lines, mark).reshape(-1, width)
        if np.isinf(values).any():
            row, column = np.argwhere(np.isinf(values))[0]
            raise body.error(start + row, _complaint(body.cells(start + row)[column], names[column], mark))
        as_in_file[start : start + step] = values
    return matrix, notes


def _parse(lines: list[str], mark: str) -> np.ndarray:
    """NaN for a missing value, and infinity for whatever else is not a finite number."""
    text = "\t".join(lines)
    if THOUSANDS[mark][1] not in text:
        # Nearly every file is read by one of these two attempts, the quickest first.
        cells = _split(text.replace(mark, "."))
        attempts: list[Callable[[pa.Array], pa.Array]] = [lambda cells: cells, _without_missing]
        for tidy in attempts:
            try:
                tidy(cells[:2000]).cast(
                    pa.float64()
                )  # A failing cast is slow, so it is tried on a few cells.
                return _floats(tidy(cells))
            except pa.ArrowInvalid:
                continue
    cells = _without_missing(_split(text.replace("−", "-").replace("'\t", "\t").replace("\t'", "\t")))
    valid = pc.match_substring_regex(cells, NOTATIONS[mark])
    bare = pc.replace_substring(pc.replace_substring_regex(cells, THOUSANDS[mark], ""), mark, ".")
    return _floats(pc.if_else(valid, bare, "inf"))


def _split(text: str) -> pa.Array:
    return pc.split_pattern(pa.array([text], pa.string()), "\t").flatten()


def _without_missing(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(NO_VALUE)), None, cells)


def _floats(cells: pa.Array) -> np.ndarray:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _decimal_mark(body: Grid, width: int) -> tuple[str, list[str]]:
    if body.delimiter is None and not any("," in line for line in body.lines):
        return ".", []
    cells: dict[str, int] = {}
    for mark in MARK_NAMES:
        rows = [row for row, line in enumerate(body.lines) if mark in line]
        for row in rows[:: len(rows) * width // SAMPLE_CELLS + 1]:
            cells.update(dict.fromkeys(body.lines[row].replace("−", "-").split("\t"), row))
    cells = {clean(cell): row for cell, row in cells.items()}
    point, comma = (set(filter(re.compile(NOTATIONS[mark]).match, cells)) for mark in MARK_NAMES)
    if len(comma - point) > len(point - comma):
        return ",", ["Read the commas in numbers as decimal marks."]
    unclear = [cell for cell in cells if cell in point and cell in comma and re.search("[.,]", cell)]
    with_comma = [cell for cell in unclear if "," in cell]
    if point - comma or not unclear:
        return ".", ["Read the commas in numbers as thousands separators."] if with_comma else []

    # Every mark has three digits after it. They are decimals if the table has three decimals throughout.
    whole = re.compile(r"(?:^|\t) *-?[1-9]\d* *(?:\t|$)")
    if not any(map(whole.search, body.lines[:: len(body.lines) * width // SAMPLE_CELLS + 1])):
        if not with_comma:
            return ".", []
        if with_comma == unclear and (body.delimiter == ";" or len(unclear) > 500):
            return ",", ["Read the commas in numbers as decimal marks."]
    cell = (with_comma or unclear)[0]
    raise body.error(
        cells[cell],
        f"'{cell}' could mean {re.sub('[.,]', '', cell)} or {cell.replace(',', '.')}, and no other number settles "
        "it. Save the file without thousands separators, with decimal points and four decimals, or as .xlsx.",
    )


def _complaint(cell: str, column: str, mark: str) -> str:
    place = f"'{cell[:60]}' in column '{column}'"
    if re.fullmatch(r"[-+]?(inf|infinity|[\d.]+e\+?\d{3,})", cell, re.IGNORECASE):
        return f"{place} is infinite. Write NA there or, if it is the log of 0, give the unlogged values."
    if any(re.match(notation, cell) for notation in NOTATIONS.values()):
        return f"{place} does not fit the decimal {MARK_NAMES[mark]} of the other numbers. Use one notation."
    return f"{place} is not a number. Write a plain number there, or NA if the value is missing."

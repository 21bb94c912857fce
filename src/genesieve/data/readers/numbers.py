"""Cells to numbers, in the one notation that the whole table is written in."""

import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from genesieve.data.readers.cells import NO_VALUE
from genesieve.data.readers.grid import Grid

BLOCK_CELLS = 50_000
SAMPLE_CELLS = 10_000
MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}
THOUSANDS = {".": "[, '’\u00a0\u202f]", ",": "[. '’\u00a0\u202f]"}
NOTATIONS = {
    mark: rf"^[-+]?(([0-9]+|[1-9][0-9]{{0,2}}({thousands}[0-9]{{3}})+)([{mark}][0-9]*)?|[{mark}][0-9]+)"
    r"([eE][-+]?[0-9]+)?$"
    for mark, thousands in THOUSANDS.items()
}
TABS_TO_LINES = bytes.maketrans(b"\t", b"\n")
WHOLE = re.compile(r"-?[1-9]\d*")


def read_numbers(body: Grid, names: list[str], transpose: bool) -> tuple[np.ndarray, list[str]]:
    """The values of a grid that holds numbers alone, under the column names `names`, and notes on them."""
    height, width = len(body.lines), len(names)
    mark = _decimal_mark(body, width)
    notes = [
        f"Read the {MARK_NAMES[sign]}s in numbers as {role}."
        for sign, role in ((mark, "decimal marks"), (OTHER_MARK[mark], "thousands separators"))
        if (sign, role) != (".", "decimal marks") and any(sign in line for line in body.lines)
    ]
    matrix = np.empty((width, height) if transpose else (height, width))
    as_in_file = matrix.T if transpose else matrix
    step = max(BLOCK_CELLS // width, 1)

    def fill(start: int) -> None:
        values = _parse(body.lines[start : start + step], mark).reshape(-1, width)
        if np.isinf(values).any():
            row, column = np.argwhere(np.isinf(values))[0]
            raise body.error(start + row, _complaint(body.cells(start + row)[column], names[column], mark))
        as_in_file[start : start + step] = values

    # Arrow's count of cores honours OMP_NUM_THREADS, so a job keeps to its threads.
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
        list(pool.map(fill, range(0, height, step)))
    return matrix, notes


def _parse(lines: list[str], mark: str) -> np.ndarray:
    """NaN for a missing value, and infinity for whatever else is not a finite number."""
    column = "\n".join([*lines, ""]).encode().translate(TABS_TO_LINES)
    if OTHER_MARK[mark].encode() not in column:
        with suppress(pa.ArrowInvalid):  # nearly every file is plain as it stands
            return _floats(column, mark)
    return _floats(_in_plain_notation(column.decode(), mark).encode(), mark)


def _floats(column: bytes, mark: str) -> np.ndarray:
    """One number for each line."""
    table = csv.read_csv(
        pa.py_buffer(column),
        csv.ReadOptions(column_names=["value"], use_threads=False),
        csv.ParseOptions(delimiter="\t", quote_char=False, ignore_empty_lines=False),
        csv.ConvertOptions(column_types={"value": pa.float64()}, null_values=["", "NA"], decimal_point=mark),
    )
    return table["value"].to_numpy()


def _in_plain_notation(column: str, mark: str) -> str:
    """Without thousands separators, with nothing for a missing value, and "inf" for what is no number."""
    cells = pc.utf8_trim(pa.array(column.replace("−", "-").split("\n")), " '\u00a0")
    bare = pc.replace_substring_regex(cells, THOUSANDS[mark], "")
    numbers = pc.if_else(pc.match_substring_regex(cells, NOTATIONS[mark]), bare, "inf")
    return "\n".join(pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(NO_VALUE)), "", numbers).to_pylist())


def _decimal_mark(body: Grid, width: int) -> str:
    """The mark that more numbers need, judged by lines from all over the table."""
    rows: dict[str, int] = {}
    for mark in MARK_NAMES:
        marked = [row for row, line in enumerate(body.lines) if mark in line]
        for row in marked[:: len(marked) * width // SAMPLE_CELLS + 1]:
            rows.update(dict.fromkeys(body.cells(row), row))
    point, comma = (
        {cell for cell in rows if fits(cell.replace("−", "-"))}
        for fits in (re.compile(notation).match for notation in NOTATIONS.values())
    )
    unclear = [cell for cell in rows if cell in point and cell in comma and re.search("[.,]", cell)]
    if point != comma or not unclear:
        return "," if len(comma) > len(point) else "."
    if mark := _settle(body, width, unclear):
        return mark
    cell = next((cell for cell in unclear if "," in cell), unclear[0])
    remedy = "Save the file with no thousands separators, or with four decimals."
    raise body.error(
        rows[cell],
        f"'{cell}' could mean {re.sub('[.,]', '', cell)} or {cell.replace(',', '.')}, and no other number "
        f"settles it. {remedy if body.delimiter else 'Store it as a number, not as text.'}",
    )


def _settle(body: Grid, width: int, unclear: list[str]) -> str:
    """The decimal mark where every mark has three digits after it, as in 1,234; "" if it cannot be told."""
    mark, *other = set(re.findall("[.,]", "".join(unclear)))
    if other:
        return ""
    rows = [body.cells(row) for row in range(0, len(body.lines), len(body.lines) * width // SAMPLE_CELLS + 1)]
    wholes = [cell for row in rows for cell in row if WHOLE.fullmatch(cell)]
    mixed = any(
        any(map(WHOLE.fullmatch, column)) and any(mark in cell for cell in column)
        for column in zip(*rows, strict=True)
    )
    sizes = {abs(int(cell)) for cell in wholes}
    if body.delimiter is None:
        is_fraction = not wholes or not body.typed_as_text.issuperset(unclear)
    else:
        is_fraction = not mixed or max(sizes) > 999
    if mark == "." and is_fraction:
        return "."
    if not wholes and (body.delimiter == ";" or len(unclear) > 500):
        return ","
    if not mixed or len(unclear) <= 100:
        return ""
    # Counts that reach the thousands pass through the hundreds. Logged values with a floor of 7 do not.
    if max(sizes) < 100:
        return mark
    # Whatever writes 56 without decimals would write 1,230 as 1,23, if the comma were a decimal mark.
    are_counts = len(sizes) > 20 and max(sizes) > 500 and len(wholes) > len(unclear) / 50
    return OTHER_MARK[mark] if are_counts and any(cell.endswith("0") for cell in unclear) else ""


def _complaint(cell: str, column: str, mark: str) -> str:
    place = f"'{cell[:60]}' in column '{column}'"
    if re.fullmatch(r"[-+]?(inf|infinity|[\d.]+e\+?\d{3,})", cell, re.IGNORECASE):
        return f"{place} is infinite. Write NA there or, if it is the log of 0, give the unlogged values."
    if any(re.match(notation, cell) for notation in NOTATIONS.values()):
        return f"{place} does not fit the decimal {MARK_NAMES[mark]} of the other numbers. Use one notation."
    return f"{place} is not a number. Write a plain number there, or NA if the value is missing."


def as_numbers(cells: list[str]) -> list[str] | None:
    """A sheet's column as Python writes numbers, with "" where missing; None if any cell is not a number."""
    cells = ["" if cell == "-" else unicodedata.normalize("NFKC", cell).replace("−", "-") for cell in cells]
    for mark, notation in NOTATIONS.items():
        if any(cells) and all(re.match(notation, cell) for cell in cells if cell):
            return [re.sub(THOUSANDS[mark], "", cell).replace(mark, ".") for cell in cells]
    return None

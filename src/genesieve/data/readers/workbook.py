"""The sheets of an Excel or OpenDocument workbook."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from genesieve.data.readers.cells import UNCLEAR, cell_text, clean, join_cells
from genesieve.data.readers.limits import check_size
from genesieve.errors import InputError, counted

ZIP = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')

type Ranges = list[tuple[tuple[int, int], tuple[int, int]]]
"""The row and column of each range's first and last cell."""


class Sheet(NamedTuple):
    name: str
    lines: list[str]
    """Its rows as tab-separated text."""
    unclear: frozenset[str]
    """The cells like 1.234 that are stored as text."""
    notes: list[str]


def read_sheets(path: Path) -> Iterator[Sheet]:
    """The visible sheets."""
    try:
        if zipfile.is_zipfile(path):
            _check_archive(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                yield _read_sheet(*_opened(workbook, sheet.name), path)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: is not a workbook that can be read ({error}). If it is a zip archive, unpack it; "
            "if it is cut off or has a password, save it again."
        ) from None


def _opened(workbook: CalamineWorkbook, name: str) -> tuple[CalamineSheet, Ranges]:
    """A sheet, and its merged cells."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges or []


def _read_sheet(sheet: CalamineSheet, merged: Ranges, path: Path) -> Sheet:
    rows = sheet.to_python(skip_empty_area=False)
    n_merged = 0
    for (top, left), (bottom, right) in merged:
        # A title that is merged across the table stays one cell.
        if top < len(rows) and left < len(rows[top]) and sum(cell != "" for cell in rows[top]) > 1:
            n_merged += 1
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    note = f"Filled {counted(n_merged, 'range')} of merged cells in {path.name} with the value shown."
    return Sheet(
        sheet.name,
        [join_cells([cell_text(cell) for cell in row]) for row in rows],
        frozenset(map(clean, filter(UNCLEAR.fullmatch, texts))),
        [note] if n_merged else [],
    )


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        check_size(path, "bytes once unpacked", sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = DIMENSION.search(member.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                check_size(path, "spreadsheet cells", columns * int(corner[2]))

"""The sheets of an Excel or OpenDocument workbook."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from genesieve.data.readers.cells import cell_text, join_cells
from genesieve.data.readers.limits import check_size
from genesieve.errors import InputError

ZIP = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def read_sheets(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each visible sheet's name, and its rows as tab-separated text."""
    try:
        if zipfile.is_zipfile(path):
            _check_archive(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield sheet.name, [join_cells([cell_text(cell) for cell in row]) for row in rows]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: is not a workbook that can be read ({error}). If it is a zip archive, unpack it; "
            "if it is cut off or has a password, save it again."
        ) from None


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        check_size(path, "bytes once unpacked", sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = DIMENSION.search(member.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                check_size(path, "spreadsheet cells", columns * int(corner[2]))

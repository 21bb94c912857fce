"""What a single cell holds, and how cells are named in messages."""

import re
import unicodedata
from collections.abc import Sequence

from genesieve.errors import counted, first_few

type Columns = dict[str, list[str]]
"""Facts about samples or genes by name, each with one cell for every sample or gene."""

MISSING = frozenset({"", "na", "n/a", "n.a.", "nan", "<na>", "null", "?", "."})
SPREADSHEET_ERRORS = {"#n/a", "#value!", "#div/0!", "#num!", "#ref!", "#name?", "#null!"}
# As TCGA, the GDC and cBioPortal write them.
UNRECORDED = {"not available", "not applicable", "not evaluated", "not reported", "unknown", "missing"}
BRACKETED = {f"[{words}]" for words in (*UNRECORDED, "pending", "discrepancy", "completed")}
NO_LABEL = MISSING | SPREADSHEET_ERRORS | UNRECORDED | BRACKETED | {"--", "'--"}
NO_VALUE = MISSING | SPREADSHEET_ERRORS | {"none", "-nan"}
UNCLEAR = re.compile(r" *-?[1-9]\d{0,2}\.\d{3} *")
"""A fraction, or a whole number with a point between its thousands."""
NUMBER = re.compile(r"[-+−]?[.,]?\d(?:[\d.,'’]|\s\d{3})*(?:[eE][-+]?\d+)?|[-+]?(?i:inf|infinity)")
WRAPPED = re.compile(r"""="(.*)"|'(.*)'""")
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b")) | {0xA0: " "}


def clean(cell: str) -> str:
    """A cell without outer spaces, invisible characters, single quotes or Excel's ="007" guard."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(INVISIBLE)
    cell = cell.strip()
    if cell.endswith(("'", '"')) and (wrapped := WRAPPED.fullmatch(cell)):
        return (wrapped[1] or wrapped[2] or "").strip()
    return cell


def is_number(cell: str) -> bool:
    """Whether a clean cell is a number in any notation."""
    return NUMBER.fullmatch(cell) is not None


def is_text(cell: str) -> bool:
    return not is_number(cell) and cell.casefold() not in NO_VALUE


def left_out(names: Sequence[str], noun: str, why: str) -> list[str]:
    """The note on what was dropped, if anything was."""
    return [f"Left out {counted(len(names), noun)} {why}: {first_few(names, 20)}."] if names else []


def join_cells(cells: Sequence[str]) -> str:
    """One line of tab-separated cells. Tabs and line breaks within a cell become spaces."""
    line = "\t".join(cells)
    if line.count("\t") >= len(cells):
        line = "\t".join(cell.replace("\t", " ") for cell in cells)
    return line.replace("\r", "").replace("\n", " ")


def cell_text(value: object) -> str:
    """A typed cell as text. A whole number has no ".0", because it may be an id."""
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)

"""Tables as Markdown, LaTeX and one workbook; figures as PNG and PDF."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

import xlsxwriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from genesieve.files import atomic, slug, write_text
from genesieve.report.formats.flat_files import GENE_COLUMNS, Row
from genesieve.report.formats.latex import latex_table
from genesieve.report.formats.text import markdown_text
from genesieve.report.model import Cell, Picture, Table

DPI = 200
LONGEST_SHEET_NAME = 31
NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")


def free_stem(name: str, taken: set[str], longest: int = 80) -> str:
    """A safe stem that differs from those `taken`, even where letter case is ignored. It is added to them."""
    stems = (slug(name)[: longest - len(end)] + end for n in count(1) for end in [f"-{n}" if n > 1 else ""])
    stem = next(stem for stem in stems if stem.casefold() not in taken)
    taken.add(stem.casefold())
    return stem


def write_tables(tables: Sequence[Table], genes: Iterable[Row] | None, folder: Path) -> None:
    taken: set[str] = set()
    for table in tables:
        stem = free_stem(table.name, taken)
        write_text(folder / f"{stem}.md", markdown_table(table))
        write_text(folder / f"{stem}.tex", latex_table(table))
    with atomic(folder / "tables.xlsx") as scratch:
        book = io.BytesIO()  # XlsxWriter would hide a failed write in an error of its own
        _write_workbook(tables, genes, book)
        scratch.write_bytes(book.getvalue())


def markdown_table(table: Table) -> str:
    def text(cell: Cell) -> str:
        return f"**{markdown_text(cell.text)}**" if cell.bold and cell.text else markdown_text(cell.text)

    rows = [list(map(markdown_text, table.header)), *(list(map(text, row)) for row in table.cells)]
    widths = [min(max(3, *map(len, column)), 40) for column in zip(*rows, strict=True)]
    columns = list(zip(widths, table.numeric, strict=True))
    rows.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in columns])
    lines = (
        " | ".join(
            f"{text:{'>' if right else '<'}{width}}"
            for text, (width, right) in zip(row, columns, strict=True)
        )
        for row in rows
    )
    grid = "\n".join(f"| {line} |" for line in lines)
    return "\n\n".join([f"## {markdown_text(table.title)}", grid, *map(markdown_text, table.notes)]) + "\n"


def _write_workbook(tables: Sequence[Table], genes: Iterable[Row] | None, stream: io.BytesIO) -> None:
    with xlsxwriter.Workbook(stream, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same results give the same file
        # The text format keeps SEPT2 a symbol even after its cell is edited.
        formats = {
            (is_text, bold): book.add_format({"num_format": "@" if is_text else "General", "bold": bold})
            for is_text in (False, True)
            for bold in (False, True)
        }
        taken = {"genes", "history"}  # Excel reserves the second

        def add_sheet(name: str, header: list[str], rows: Iterable[Sequence[tuple[object, bool]]]) -> None:
            sheet = book.add_worksheet(name)
            for number, row in enumerate([[(title, True) for title in header], *rows]):
                for column, (value, bold) in enumerate(row):
                    if value not in ("", None):
                        is_text = isinstance(value, str)
                        write = sheet.write_string if is_text else sheet.write_number
                        write(number, column, value, formats[is_text, bold])
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 19)

        for table in tables:
            rows = [[(_sheet_value(cell), cell.bold) for cell in row] for row in table.cells]
            rows += [[], [(table.title, True)]]
            rows += [[(note, False)] for note in table.notes]
            add_sheet(free_stem(table.name, taken, LONGEST_SHEET_NAME), table.header, rows)
        if genes is not None:
            add_sheet("genes", GENE_COLUMNS.split(), ([(value, False) for value in row] for row in genes))


def _sheet_value(cell: Cell) -> str | float:
    is_number = cell.value is not None and math.isfinite(cell.value) and NUMBER.fullmatch(cell.text)
    return float(cell.text) if is_number else cell.text


def write_figure(picture: Picture, stem: Path) -> tuple[bytes, bytes]:
    """Writes the PNG and the PDF. Returns them for the page, the PNG with fewer colours."""
    figure = picture.figure
    figure.set_dpi(DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
    with atomic(f"{stem}.png") as scratch:
        image.save(scratch, "png", dpi=(DPI, DPI), compress_level=4)
    figure.set_layout_engine(None)  # the layout, which is half of the work, is already done
    with atomic(f"{stem}.pdf") as scratch:
        figure.savefig(scratch, format="pdf", metadata={"CreationDate": None})
    small, png = image.quantize(method=Image.Quantize.FASTOCTREE), io.BytesIO()
    small.putpalette(
        [255 if level > 245 else level for level in small.getpalette() or []]
    )  # white stays white
    small.save(png, "png")
    return png.getvalue(), Path(f"{stem}.pdf").read_bytes()

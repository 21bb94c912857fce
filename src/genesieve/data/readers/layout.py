"""Where an expression table's header, body and annotation columns lie."""

import re
from dataclasses import dataclass
from statistics import median_high

from genesieve.data.readers.cells import clean, counted, is_number, is_text, plain
from genesieve.data.readers.grid import Grid, filled_width
from genesieve.data.readers.limits import check_size
from genesieve.errors import InputError

SYMBOL_NAME = re.compile(r"(gene|hgnc|hugo|mgi)?symbols?|(external)?genenames?")
ID_NAME = re.compile(
    rf"{SYMBOL_NAME.pattern}|genes?|names?|idref|(gene|probe|probeset|feature|transcript|target|tracking|ensembl|ensemblgene)?ids?"
    r"|probes?|probeset|features?|ensembl|ensg|accession"
)
ANNOTATION_NAME = re.compile(
    rf"{ID_NAME.pattern}|(entrez|ncbi)(gene)?(id)?|(gene|transcript|exon|effective|eff)?(length|len)(bp|kb)?|width"
    r"|chr|chrom|chromosome(name)?|seqnames?|strand|(gene|tx)?(start|end|stop)(position|pos|bp)?|gc(content)?"
    r"|(gene)?description|gweight|gorder|unnamed0|index|row(number)?|basemean|aveexpr|logfc|log2foldchange|pvalue|padj|fdr"
)
SUMMARY_NAME = re.compile(r"(?i:(grand |sub)?totals?:?)|[Ss]um|SUM|[Mm]ean|[Aa]verage")
WHOLE = re.compile(r"\d+(\.0)?")
PEEK = 200


@dataclass(frozen=True)
class Layout:
    header: list[str]
    """One name for each column."""
    body: Grid
    """The rows of values, none shorter than the header."""
    descriptions: list[list[str]]
    """Rows of text beside the header that describe the columns."""
    notes: list[str]

    def column(self, position: int) -> list[str]:
        if 2 * position < len(self.header):
            return [clean(line.split("\t", position + 1)[position]) for line in self.body.lines]
        after = len(self.header) - position
        return [clean(line.rsplit("\t", after)[-after]) for line in self.body.lines]

    def text_columns(self) -> list[int]:
        """The columns that hold more text than numbers, judged by rows from all over the table."""
        lines = self.body.lines
        wanted = min(max(30_000 // len(self.header), 7), 1000)
        rows = [line.split("\t") for line in lines[:: max(len(lines) // wanted, 1)]]
        found = []
        for position, cells in enumerate(zip(*rows, strict=True)):
            if all(is_number(cell.strip()) for cell in cells[:3]) and is_number(cells[-1].strip()):
                continue
            cleaned = [clean(cell) for cell in cells]
            if not any(cleaned):
                cleaned = self.column(position)
            if sum(map(is_text, cleaned)) > sum(map(is_number, cleaned)):
                found.append(position)
        return found

    def only(self, positions: list[int]) -> Grid:
        """The body, with these columns alone."""
        first, after = positions[0], len(self.header) - 1 - positions[-1]
        if positions[-1] - first + 1 == len(positions):
            lines = [line.split("\t", first)[-1].rsplit("\t", after)[0] for line in self.body.lines]
        else:
            rows = (line.split("\t") for line in self.body.lines)
            lines = ["\t".join([cells[position] for position in positions]) for cells in rows]
        return Grid(self.body.path, lines, self.body.line_numbers, self.body.delimiter)


def find_layout(grid: Grid, header_row: int | None = None) -> Layout:
    """Take a table apart. `header_row` is for the formats that fix it."""
    widths = [filled_width(line) for line in grid.lines]
    usual = median_high([width for width in widths if width > 1] or [1])
    if usual < 2:
        raise InputError(
            f"{grid.path}: has a single column. Separate the cells with tabs, commas, semicolons or spaces."
        )
    check_size(grid.path, "columns", max(widths))
    check_size(grid.path, "values", usual * len(widths))
    top, start, described = (
        _find_header(grid, usual) if header_row is None else (header_row, header_row + 1, [])
    )
    header = grid.cells(top)[: widths[top]]
    header[0] = header[0].lstrip("# ")

    rows = [row for row in range(start, len(widths)) if not _is_remark(grid.lines[row], widths[row], usual)]
    while rows and _is_footer(grid.cells(rows[-1]), widths[rows[-1]], usual):
        rows.pop()
    rows = [row for row in rows if grid.lines[row] != grid.lines[top]]
    if not rows:
        raise grid.error(top, "no rows of values follow this header. If the file is cut off, copy it again.")
    skipped = len(widths) - len(rows) - len(described) - 1
    notes = (
        [f"Skipped {counted(skipped, 'line')} of titles, comments or repeated headers."] if skipped else []
    )

    if 2 * sum(widths[row] == len(header) + 1 for row in rows) > len(rows):
        _refuse_unnamed_last_column(grid, top, header, rows[0])
        header = ["", *header]
        notes.append("The header is one cell short, as R writes it, so the first column holds the ids.")
    body = grid.take(rows)
    for index, row in enumerate(rows):
        body.lines[index] = _fitted(grid, row, widths[row], len(header), last=row == rows[-1])
    descriptions = [(grid.cells(row) + [""] * len(header))[: len(header)] for row in described]
    return Layout(header, body, descriptions, notes)


def _find_header(grid: Grid, usual: int) -> tuple[int, int, list[int]]:
    """The header's row, the first row of values, and the other rows of text that span the table."""
    spanning: dict[int, list[str]] = {}
    start = 0
    for start in range(min(len(grid.lines), PEEK * 10)):
        cells = list(filter(None, grid.cells(start)))
        tail = cells[1:][-PEEK:]
        if filled_width(grid.lines[start]) < usual - 1 or 2 * len(cells) < usual or not cells:
            continue
        # Annotation columns may outnumber the samples, so two numbers are enough below a header.
        numbers = sum(map(is_number, tail))
        if cells[0].startswith("#"):
            spanning |= {start: cells} if filled_width(grid.lines[start]) == usual else {}
        elif (not any(map(is_text, tail)) and tail) or (
            (numbers > 1 or 2 * numbers >= len(tail) > 0) and spanning
        ):
            break
        else:
            spanning[start] = cells
    else:
        raise InputError(
            f"{grid.path}: has no rows of numbers under a header. Check that it holds the expression values."
        )

    # A row of numbers is the header, as with samples 1, 2, 3, unless a complete one lies above it.
    first = grid.cells(start)
    named_corner = not first[0] or ID_NAME.fullmatch(plain(first[0])) or plain(first[0]).startswith("sample")
    if not spanning or (
        named_corner
        and all(
            len(cells) < usual - 1 or cells[0].startswith("#") or len(cells) < len(first)
            for cells in spanning.values()
        )
        and first[0]
    ):
        return start, start + 1, []
    top = max(
        spanning,
        key=lambda row: (not spanning[row][0].startswith("#"), len(set(spanning[row][1 - usual :])), row),
    )
    described = [row for row in spanning if row != top and not spanning[row][0].startswith("#")]
    return top, start, [row for row in described if row > top or filled_width(grid.lines[row]) == usual]


def _is_remark(line: str, width: int, usual: int) -> bool:
    return line.startswith("#") and (width < usual or line.startswith("# "))


def _is_footer(cells: list[str], width: int, usual: int) -> bool:
    return width < usual and " " in cells[0] and not any(map(is_number, cells[1:]))


def _refuse_unnamed_last_column(grid: Grid, top: int, header: list[str], row: int) -> None:
    if not header[0] or (
        ID_NAME.fullmatch(plain(header[0]))
        and not is_text(grid.cells(row)[1])
        and is_text(grid.cells(row)[0])
    ):
        raise grid.error(
            top,
            f"the header has {len(header)} cells and the rows have {len(header) + 1}. Give every column a name.",
        )


def _fitted(grid: Grid, row: int, filled: int, width: int, last: bool) -> str:
    """A line with exactly `width` cells."""
    line = grid.lines[row]
    cells = filled if not line[-1].isspace() else line.count("\t") + 1
    if filled > width:
        raise grid.error(
            row,
            f"has {filled} cells and the header has {width}. Quote any cell that holds the delimiter, decimal commas included.",
        )
    if cells < width:
        remedy = "The file seems cut off: copy it again." if last else "Write NA for each missing value."
        raise grid.error(row, f"has {counted(cells, 'cell')} and the header has {width}. {remedy}")
    return line if cells == width else line.rsplit("\t", cells - width)[0]

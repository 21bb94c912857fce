"""Where an expression table's header, body and annotation columns lie."""

from dataclasses import dataclass, field, replace
from statistics import median_high

from genesieve.data.readers.cells import clean, is_number, is_text
from genesieve.data.readers.grid import Grid, filled_width
from genesieve.data.readers.limits import check_size
from genesieve.data.readers.names import names_ids
from genesieve.errors import InputError, counted

MOST_TITLE_LINES = 2000


@dataclass(frozen=True)
class Layout:
    header: list[str]
    """One name for each column."""
    body: Grid
    """The rows of values, each as long as the header."""
    descriptions: list[list[str]]
    """Rows that describe the columns."""
    notes: list[str]
    _columns: dict[int, list[str]] = field(default_factory=dict, init=False)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.body.path}: {message}")

    def column(self, position: int) -> list[str]:
        if position not in self._columns:
            after = len(self.header) - position
            self._columns[position] = [
                clean(
                    line.split("\t", position + 1)[position]
                    if position < after
                    else line.rsplit("\t", after)[-after]
                )
                for line in self.body.lines
            ]
        return self._columns[position]

    def describing(self, rows: list[int]) -> Layout:
        """The layout with these rows of the body counted as descriptions."""
        if not rows:
            return self
        body = self.body.take(row for row in range(len(self.body.lines)) if row not in rows)
        return replace(self, body=body, descriptions=[*self.descriptions, *map(self.body.cells, rows)])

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

    def cut_to(self, positions: list[int]) -> Grid:
        """The body with these columns alone. It is cut in place, so that a large table is not held twice."""
        first, after = positions[0], len(self.header) - 1 - positions[-1]
        adjacent = positions[-1] - first + 1 == len(positions)
        lines = self.body.lines
        for row, line in enumerate(lines):
            if adjacent:
                lines[row] = line.split("\t", first)[-1].rsplit("\t", after)[0]
            else:
                lines[row] = "\t".join(map(line.split("\t").__getitem__, positions))
        return self.body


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
    top, described = _find_header(grid, widths, usual) if header_row is None else (header_row, [])
    header = grid.cells(top)[: widths[top]]
    header[0] = header[0].lstrip("# ")

    rows = [row for row in range(top + 1, len(widths)) if row not in described]
    rows = [row for row in rows if not _is_remark(grid.lines[row], widths[row], usual)]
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


def _find_header(grid: Grid, widths: list[int], usual: int) -> tuple[int, list[int]]:
    """The header's row, and the other rows of text that span the table above its values."""
    texts: list[int] = []
    comments: list[int] = []
    for row in range(min(len(widths), MOST_TITLE_LINES)):
        cells = grid.cells(row)
        filled = list(filter(None, cells[1:]))[-200:]
        if widths[row] < usual - 1 or 2 * sum(map(bool, cells)) < usual:
            continue
        if texts and (widths[texts[-1]], widths[row]) == (usual, 1):
            break  # a lone sample has no value for its first gene
        # Below a header two numbers make a row of values, since annotations may outnumber the samples.
        n_numbers = sum(map(is_number, filled))
        if cells[0].startswith("#"):
            comments += [row] * (widths[row] == usual)
        elif (filled and not any(map(is_text, filled))) or (
            texts and n_numbers >= min(2, len(filled) / 2) > 0
        ):
            break
        else:
            texts.append(row)
    else:
        raise InputError(f"{grid.path}: has no rows of numbers under a header. Check that it is complete.")

    # The first row of numbers is itself the header where the samples are called 1, 2, 3.
    numbered = names_ids(cells[0]) or (not cells[0] and len(set(filled)) == len(filled) and not texts)
    if not (texts or comments) or (numbered and all(widths[above] < usual for above in texts)):
        return row, []
    # Of several rows of text, the ids are the one with the fewest repeats.
    top = max(
        texts or comments, key=lambda row: (len(set(grid.cells(row)[widths[row] >= usual :]) - {""}), row)
    )
    return top, [row for row in texts if row > top or (widths[row] == usual > 2 and row != top)]


def _is_remark(line: str, width: int, usual: int) -> bool:
    return line.startswith("#") and (width < usual or line.startswith("# "))


def _is_footer(cells: list[str], width: int, usual: int) -> bool:
    return width < usual and " " in cells[0] and not any(map(is_number, cells[1:]))


def _refuse_unnamed_last_column(grid: Grid, top: int, header: list[str], row: int) -> None:
    first, second, *_ = [*grid.cells(row), ""]
    if not header[0] or (names_ids(header[0]) and is_text(first) and not is_text(second)):
        raise grid.error(
            top,
            f"the header has {len(header)} cells and the rows have one more. Give every column a name.",
        )


def _fitted(grid: Grid, row: int, filled: int, width: int, last: bool) -> str:
    """A line with exactly `width` cells."""
    line = grid.lines[row]
    cells = filled if not line[-1].isspace() else line.count("\t") + 1
    if filled > width:
        raise grid.error(
            row, f"has {filled} cells and the header has {width}. Quote any cell that holds the delimiter."
        )
    if cells < width:
        remedy = "The file seems cut off: copy it again." if last else "Write NA for each missing value."
        raise grid.error(row, f"has {counted(cells, 'cell')} and the header has {width}. {remedy}")
    return line if cells == width else line.rsplit("\t", cells - width)[0]

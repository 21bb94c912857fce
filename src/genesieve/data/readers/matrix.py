"""An expression table: which way it lies, and which of its columns are ids, annotations and values."""

from collections.abc import Sequence
from dataclasses import dataclass

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import NO_VALUE, counted, is_number, left_out, listed, plain
from genesieve.data.readers.labels import LABEL_NAMES, SAMPLE_NAMES, Columns, LabelTable
from genesieve.data.readers.layout import ANNOTATION_NAME, ID_NAME, SUMMARY_NAME, SYMBOL_NAME, WHOLE, Layout
from genesieve.data.readers.numbers import read_numbers
from genesieve.errors import InputError


@dataclass(frozen=True)
class Hints:
    """What the rest of the user's input says about an expression table."""

    genes_in: str | None = None
    tables: Sequence[LabelTable] = ()
    """The readings of the labels file: each sheet, each way round."""
    n_labels: int | None = None
    """For labels that go by position."""
    columns: Sequence[str] = ()
    """The names given for the label and group columns."""

    def known(self, names: Sequence[str]) -> set[str]:
        return max((table.known(names) for table in self.tables), key=len, default=set())


def read_matrix(layout: Layout, hints: Hints, annotations: int | None = None) -> tuple[Dataset, Columns]:
    """The table as it stands, and what it says of its samples. `annotations` counts a GCT's leading columns."""
    header = layout.header
    text = layout.text_columns() if annotations is None else range(annotations)
    beside = {position: layout.column(position) for position in sorted({0, *text})[:50]}
    in_header = hints.known(header[1:])
    genes_in, reason = _orientation(layout, beside, in_header, hints)

    if genes_in == "rows":
        named = [
            p
            for p, name in enumerate(header)
            if annotations is None and ANNOTATION_NAME.fullmatch(plain(name))
        ]
        aside = [p for p in {*text, *named} if header[p] not in in_header or p < (annotations or 0)]
    else:
        facts = {*LABEL_NAMES, *SAMPLE_NAMES, *map(plain, hints.columns)}
        aside = [*text, *(position for position, name in enumerate(header) if plain(name) in facts)]
    columns = {position: beside.get(position) or layout.column(position) for position in sorted(aside)}
    id_position = _id_position(layout, columns, beside[0], hints if genes_in == "columns" else None)
    ids = columns.pop(id_position, beside[0])
    if id_position and _is_row_number(beside[0]):
        columns[0] = beside[0]

    unnamed = [p for p, name in enumerate(header) if not name and p != id_position and p not in columns]
    empty = {p for p in unnamed if not any(layout.column(p))}
    positions = [p for p in range(len(header)) if p != id_position and p not in columns and p not in empty]
    if not positions:
        raise InputError(
            f"{layout.body.path}: has no column of plain numbers. Check that it holds the expression values."
        )
    names = [header[position] for position in positions]
    if annotations is None:
        _refuse_values_as_header(layout, names, in_header)
    matrix, notes = read_numbers(layout.only(positions), names, transpose=genes_in == "rows")

    notes = [f"Genes are in {genes_in}, {reason}.", *layout.notes, *notes]
    notes += left_out(
        [header[p] or f"column {p + 1}" for p in columns], "annotation column", "from the values"
    )
    notes += left_out(
        [row[id_position] or row[-1] for row in layout.descriptions], "row", "of text from the values"
    )
    by_column = {header[position] or f"column {position + 1}": cells for position, cells in columns.items()}
    by_row = {row[id_position]: [row[position] for position in positions] for row in layout.descriptions}
    samples, genes, of_samples, of_genes = (
        (names, ids, by_row, by_column) if genes_in == "rows" else (ids, names, by_column, by_row)
    )
    if "" in samples:
        index = samples.index("")
        if genes_in == "columns":
            raise layout.body.error(index, "has values and no sample id. Name the sample, or remove the row.")
        raise InputError(
            f"{layout.body.path}: column {positions[index] + 1} has values and no name. Name it, or remove it."
        )
    if len(samples) > len(genes) and reason.startswith("by convention"):
        notes.append("Warning: that makes more samples than genes. If it is wrong, set genes_in to columns.")

    dataset = Dataset(matrix, samples, genes, probes=symbols(genes, of_genes), notes=notes)
    labelled = hints.known(samples) if any(map(SUMMARY_NAME.fullmatch, samples)) else set(samples)
    if totals := [name for name in samples if name not in labelled and SUMMARY_NAME.fullmatch(name)]:
        kept = [row for row, name in enumerate(samples) if name not in totals]
        dataset = dataset.take_samples(kept).noting(*left_out(totals, "total", "from the samples"))
        of_samples = {name: [cells[row] for row in kept] for name, cells in of_samples.items()}
    return dataset, of_samples


def symbols(genes: list[str], annotations: Columns) -> list[str] | None:
    """Each gene's symbol where an annotation gives it, and otherwise its id."""
    for name, cells in annotations.items():
        if SYMBOL_NAME.fullmatch(plain(name)) and sum(" " in cell for cell in cells) < len(cells) / 2:
            blank = NO_VALUE | {"-", "---"}
            return [
                gene if cell.casefold() in blank else cell for gene, cell in zip(genes, cells, strict=True)
            ]
    return None


def _orientation(
    layout: Layout, beside: dict[int, list[str]], in_header: set[str], hints: Hints
) -> tuple[str, str]:
    if hints.genes_in:
        return hints.genes_in, "as specified"
    height, width = len(layout.body.lines), len(layout.header) - len(beside)
    if hints.tables:
        in_column = max((hints.known(cells) for cells in beside.values()), key=len)
        # Numbered genes may match numbered samples too, but then few of them do.
        across, down = (len(in_header), -width), (len(in_column), -height)
        if across == down and in_header:
            raise InputError(
                f"{layout.body.path}: the labels' sample ids match its rows and its columns equally well. "
                "Set genes_in to rows or columns."
            )
        if in_header or in_column:
            genes_in, side = ("rows", "columns") if across > down else ("columns", "rows")
            return genes_in, f"since the labels' sample ids name the {side}"
    elif (hints.n_labels == height and height > width) or hints.n_labels == height < width - 10:
        return "columns", f"since there are {height:,} labels and as many rows"
    elif named := [name for name in layout.header[1:] if plain(name) in map(plain, hints.columns)]:
        return "columns", f"since '{named[0]}' is a column"
    return "rows", "by convention"


def _is_row_number(cells: list[str]) -> bool:
    return cells[0] in ("0", "1") and cells == [str(int(cells[0]) + row) for row in range(len(cells))]


def _id_position(
    layout: Layout, columns: dict[int, list[str]], first: list[str], samples: Hints | None
) -> int:
    """The column that names the rows. `samples` is given where the rows are samples."""
    header = layout.header
    if samples and samples.tables:
        candidates = {0: first} | columns
        best = max(candidates, key=lambda position: len(samples.known(candidates[position])))
        if samples.known(candidates[best]):
            return best
    is_id = SAMPLE_NAMES.__contains__ if samples else ID_NAME.fullmatch
    named = [position for position in columns if is_id(plain(header[position]))]
    distinct = [
        p
        for p, cells in columns.items()
        if p and len(set(cells)) > 0.9 * len(cells) and not is_number(cells[0])
    ]
    if 0 in named:
        return 0
    if _is_row_number(first) and plain(header[0]) in ("", "unnamed0", "x", "index", "row", "rownumber", "no"):
        return (named or (distinct if samples is None else []) or [0])[0]
    numbers = [cell for cell in first if is_number(cell)]
    if (
        named
        and header[0]
        and not plain(header[0]).startswith(("entrez", "ncbi"))
        and (2 * len(numbers) > len(first) or (0 in columns and ANNOTATION_NAME.fullmatch(plain(header[0]))))
    ):
        return named[0]
    if (
        0 not in columns
        and 2 * len(numbers) > len(first)
        and (
            not all(map(WHOLE.fullmatch, numbers))
            or len(set(numbers)) < 0.8 * len(numbers)
            or (header[0] and "0" in numbers)
        )
    ):
        if distinct:
            return distinct[0]
        raise InputError(
            f"{layout.body.path}: the first column holds values ({listed(first, 3)}) where ids are expected. "
            "Add a first column of ids or, if these are the ids, name the column 'id'."
        )
    return 0


def _refuse_values_as_header(layout: Layout, names: list[str], in_header: set[str]) -> None:
    corner = plain(layout.header[0])
    if in_header or not corner or ANNOTATION_NAME.fullmatch(corner) or corner in SAMPLE_NAMES:
        return
    if all(is_number(name) or name.casefold() in NO_VALUE for name in names):
        raise InputError(
            f"{layout.body.path}: the first row holds values ({listed(layout.header, 4)}) where a header is expected. "
            f"Add a header or, if these are the names of the {counted(len(names), 'column')}, put 'id' in its first cell."
        )

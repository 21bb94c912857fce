"""An expression table: which way it lies, and which of its columns are ids, annotations and values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.data.readers import names
from genesieve.data.readers.cells import Columns, is_number, is_text, left_out
from genesieve.data.readers.genes import annotated
from genesieve.data.readers.layout import Layout
from genesieve.data.readers.names import names_ids, plain
from genesieve.data.readers.numbers import read_numbers
from genesieve.data.readers.sheet import SampleSheet
from genesieve.errors import InputError, first_few

WHOLE = re.compile(r"\d+(\.0)?")


@dataclass(frozen=True)
class Hints:
    """What the rest of the user's input says about an expression table."""

    genes_in: str | None = None
    sheets: Sequence[SampleSheet] = ()
    """The labels and the annotations."""
    n_labels: int | None = None
    """For labels that go by position."""
    columns: Sequence[str] = ()
    """The columns that options name, and that no sheet has."""
    layer: str | None = None
    n_known_genes: Callable[[list[list[str]]], list[int]] = lambda lists: [0] * len(lists)
    """How many ids in each of these lists are genes of the model that is to be applied."""

    def refuse_layer(self, source: Path) -> None:
        if self.layer:
            raise InputError(f"{source}: has no layers, as only AnnData does. Leave out layer.")

    def known(self, ids: Sequence[str]) -> set[str]:
        """Those of `ids` that the labels have."""
        return max((sheet.known(ids) for sheet in self.sheets), key=len, default=set())

    def describing_samples(self, ids: Sequence[str]) -> list[int]:
        """The positions of those supposed gene ids that name a fact about the samples, such as "class"."""
        named = set(map(plain, self.columns))
        return [
            position
            for position, name in enumerate(ids)
            if names.describes_samples(name) or (named and plain(name) in named)
        ]


def read_matrix(layout: Layout, hints: Hints, n_leading: int = 0) -> tuple[Dataset, Columns]:
    """The table as it stands, and what it says of its samples.

    `n_leading` is for the formats that have genes in rows and say how many columns precede the values.
    """
    if n_leading:
        genes_in, reason, id_position = "rows", "as the format prescribes", 0
        if _counts_rows(layout.column(0)):
            id_position = next((p for p in range(1, n_leading) if names_ids(layout.header[p])), 0)
        aside = set(range(n_leading)) - {id_position}
    else:
        text = layout.text_columns()
        genes_in, reason = _orientation(layout, text, hints)
        id_position, aside = _roles(layout, text, hints, genes_in)
        if genes_in == "rows":
            layout = layout.describing(hints.describing_samples(layout.column(id_position)))
    header, ids = layout.header, layout.column(id_position)
    others = (p for p in range(len(header)) if p != id_position and p not in aside)
    positions = [p for p in others if header[p] or any(layout.column(p))]
    if not positions:
        raise layout.error("has no column of plain numbers. Check that it holds the expression values.")
    heads = [header[position] for position in positions]
    if not n_leading:
        _refuse_values_as_header(layout, heads, hints)
    by_column = {header[p] or f"column {p + 1}": layout.column(p) for p in sorted(aside)}
    matrix, number_notes = read_numbers(layout.cut_to(positions), heads, transpose=genes_in == "rows")

    by_row = {row[id_position] or "(no name)": [row[p] for p in positions] for row in layout.descriptions}
    notes = [f"Genes are in {genes_in}, {reason}.", *layout.notes, *number_notes]
    if id_position:
        notes.append(f"Took the ids from column {id_position + 1}, '{header[id_position]}'.")
    notes += left_out(list(by_column), "annotation column", "from the values")
    notes += left_out(list(by_row), "annotation row", "from the values")
    if genes_in == "rows":
        samples, of_samples, genes, of_genes = heads, by_row, ids, by_column
        if "" in samples:
            raise layout.error(f"column {positions[samples.index('')] + 1} has values and no name. Name it.")
    else:
        samples, of_samples, genes, of_genes = ids, by_column, heads, by_row
        if "" in samples:
            raise layout.body.error(
                samples.index(""), "has no sample id. Name the sample, or remove the row."
            )
    if len(samples) > len(genes) and reason == "by convention":
        notes.append("Warning: that makes more samples than genes. If it is wrong, set genes_in to columns.")
    elif names.names_samples(header[id_position]) and reason == "by convention":
        notes.append(
            f"Warning: if the rows under '{header[id_position]}' are samples, set genes_in to columns."
        )
    return annotated(Dataset(matrix, samples, genes, notes=notes), of_genes), of_samples


def _orientation(layout: Layout, text: list[int], hints: Hints) -> tuple[str, str]:
    """Where the genes are, and why."""
    if hints.genes_in:
        return hints.genes_in, "as specified"

    def match(ids: list[str]) -> tuple[float, int]:
        known = hints.known(ids)
        # A few numbered genes will match a label table's ages or row numbers by chance.
        by_chance = 10 * len(known) < len(ids) and not any(map(is_text, known))
        return (0, 0) if by_chance else (len(known) / len(ids), len(known))

    annotations = {0, *text, *_gene_annotations(layout.header)}
    heads = [name for position, name in enumerate(layout.header) if position not in annotations and name]
    known = hints.n_known_genes([heads, *map(layout.column, sorted(annotations)[:20])])
    if known[0] != max(known[1:]):
        return "columns" if known[0] > max(known[1:]) else "rows", "since those have the model's genes"
    if hints.sheets:
        across = match(heads or layout.header)
        down = max(match(layout.column(position)) for position in sorted(annotations)[:20])
        if across != down:
            genes_in, side = ("rows", "columns") if across > down else ("columns", "rows")
            return genes_in, f"since the labels' sample ids name the {side}"
        if any(across):
            raise layout.error(
                "the labels' ids match rows and columns alike. Set genes_in to rows or columns."
            )
    if hints.n_labels == len(layout.body.lines):
        corner = layout.header[0]
        if hints.n_labels != len(heads):
            return "columns", "since there are as many labels as rows"
        if not (names.names_samples(corner) or names.names_genes(corner)):
            raise layout.error("has as many rows and columns as labels. Set genes_in to rows or columns.")
        return "columns" if names.names_samples(corner) else "rows", f"since the corner says '{corner}'"
    if named := [name for name in layout.header[1:] if plain(name) in map(plain, hints.columns)]:
        return "columns", f"since '{named[0]}' is a column"
    return "rows", "by convention"


def _gene_annotations(header: list[str]) -> list[int]:
    return [position for position, name in enumerate(header) if names.GENE_ANNOTATION.fullmatch(plain(name))]


def _roles(layout: Layout, text: list[int], hints: Hints, genes_in: str) -> tuple[int, set[int]]:
    """The column of ids, and the columns of annotations."""
    header = layout.header
    if genes_in == "rows":
        labelled = hints.known(header)
        aside = {
            p
            for p in (*text, *_gene_annotations(header))
            if names_ids(header[p]) or header[p] not in labelled
        }
        matches = {0: 0}
    else:
        labelled = set()
        aside = {*text, *hints.describing_samples(header)}
        matches = {
            position: len(hints.known(layout.column(position))) for position in sorted({0, *aside})[:20]
        }
    if any(matches.values()):
        id_position = max(matches, key=matches.__getitem__)
    else:
        id_position = _id_position(layout, sorted(aside), first_is_sample=header[0] in labelled)
    if not header[0] or _counts_rows(layout.column(0)):
        aside.add(0)
    return id_position, aside - {id_position}


def _id_position(layout: Layout, annotations: list[int], first_is_sample: bool) -> int:
    """The first column, unless it holds row numbers, values or a known annotation."""
    header, first = layout.header, layout.column(0)
    named = [position for position in annotations if names_ids(header[position])]
    numbers = list(filter(is_number, first))
    numeric = 2 * len(numbers) > len(first)
    if names_ids(header[0]) or not (numeric or _gene_annotations(header[:1])):
        return 0
    if named:
        return min(named, key=lambda position: bool(names.SYMBOL.fullmatch(plain(header[position]))))

    # Numbers that are ids, as Entrez's are, are whole and mostly distinct.
    are_ids = all(map(WHOLE.fullmatch, numbers)) and len(set(numbers)) >= 0.8 * len(numbers)
    are_values = numeric and (first_is_sample or not are_ids)
    if are_values or _counts_rows(first):
        for position in annotations:
            cells = layout.column(position)
            if position and is_text(cells[0]) and len(set(cells)) > 0.8 * len(cells):
                return position
    if are_values:
        raise layout.error(
            f"the first column holds values ({first_few(first, 3)}) where ids are expected. "
            "Add a first column of ids or, if these are the ids, name the column 'id'."
        )
    return 0


def _counts_rows(cells: list[str]) -> bool:
    return cells[0] in ("0", "1") and cells == [str(int(cells[0]) + row) for row in range(len(cells))]


def _refuse_values_as_header(layout: Layout, heads: list[str], hints: Hints) -> None:
    corner = layout.header[0]
    if any(map(is_text, heads)) or not corner or names_ids(corner):
        return
    whole_and_distinct = all(map(WHOLE.fullmatch, heads)) and len(set(heads)) == len(heads)
    if 2 * len(hints.known(heads)) < len(heads) and not (
        whole_and_distinct and hints.known(layout.column(0))
    ):
        raise layout.error(
            f"the first row holds values ({first_few(layout.header, 4)}) where a header is expected. "
            "Add a header or, if this is the header, put 'id' in its first cell."
        )

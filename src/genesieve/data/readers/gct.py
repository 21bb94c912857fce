"""GenePattern's GCT expression files and CLS label files."""

import re
from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import Columns
from genesieve.data.readers.grid import Grid, filled_width
from genesieve.data.readers.layout import find_layout
from genesieve.data.readers.limits import check_size
from genesieve.data.readers.matrix import Hints, read_matrix
from genesieve.errors import InputError, counted, first_few

GCT_START = r"\s*#1[.,\t][23]\s*$"
CLS_START = re.compile(r"(\d+) (\d+) 1")


def read_gct(grid: Grid, start: int, hints: Hints) -> tuple[Dataset, Columns]:
    sizes = " ".join(grid.cells(start + 1)).split() if len(grid.lines) > start + 3 else []
    if len(sizes) not in (2, 4) or not all(size.isdecimal() for size in sizes):
        raise grid.error(
            start, "a GCT file needs the numbers of genes and samples next, then a header and rows."
        )
    # Version 1.2 has one annotation column and no annotation rows.
    n_genes, n_samples, n_annotations, n_descriptions = [*map(int, sizes), 1, 0][:4]
    check_size(grid.path, "values", n_genes * n_samples)

    header_row, first_gene = start + 2, start + 3 + n_descriptions
    table = grid.take([header_row, *range(first_gene, len(grid.lines))])
    layout = find_layout(table, header_row=0)
    found = len(layout.body.lines), len(layout.header) - 1 - n_annotations
    if found != (n_genes, n_samples):
        raise grid.error(
            start + 1,
            f"declares {n_genes:,} genes and {n_samples:,} samples, but the file holds {found[0]:,} and "
            f"{found[1]:,}. If it is cut off, copy it again; if it was edited, correct this line.",
        )
    for row in range(header_row + 1, first_gene):
        if filled_width(grid.lines[row]) > len(layout.header) or len(grid.cells(row)) < len(layout.header):
            raise grid.error(
                row, f"needs {len(layout.header)} cells, as the header has. Write NA in empty ones."
            )
        layout.descriptions.append(grid.cells(row))
    return read_matrix(layout, hints, n_leading=1 + n_annotations)


def read_cls(grid: Grid) -> tuple[list[str], list[str]] | None:
    """Each sample's class by position, and notes; None if the file is not a CLS file."""
    lines = [re.sub(r"[\s,;]+", " ", line).strip() for line in grid.lines]
    start = next((row for row, line in enumerate(lines[:10]) if CLS_START.fullmatch(line)), len(lines))
    named = start + 1 < len(lines) and lines[start + 1].startswith("#")
    if not named and (
        grid.path.name.lower().removesuffix(".gz").endswith(".cls") and start + 2 != len(lines)
    ):
        raise InputError(
            f"{grid.path}: a CLS file of classes has three lines: '<samples> <classes> 1', "
            "'# <class names>', and one label for each sample. Continuous (#numeric) labels cannot be used."
        )
    if not named and not (start == 0 and len(lines) == 2 and len(lines[1].split()) != 3):
        return None
    n_samples, n_classes, _ = map(int, lines[start].split())
    names = lines[start + 1][1:].split() if named else []
    labels = " ".join(line for line in lines[start + 1 :] if not line.startswith("#")).split()
    if len(set(labels)) != n_classes:
        spellings = {label.casefold(): label for label in reversed(labels)}
        labels = [spellings[label.casefold()] for label in labels]
    seen = list(dict.fromkeys(labels))
    if (len(labels), len(seen), len(names or seen)) != (n_samples, n_classes, n_classes):
        raise grid.error(
            start,
            f"declares {counted(n_samples, 'sample')} in {counted(n_classes, 'class')}, but the file has "
            f"{counted(len(labels), 'label')} of {counted(len(seen), 'kind')}, and "
            f"{counted(len(names), 'class name')}. Correct the counts, and use no spaces within a name.",
        )
    return _name_classes(labels, seen, names, grid.path)


def _name_classes(
    labels: list[str], seen: list[str], names: list[str], path: Path
) -> tuple[list[str], list[str]]:
    written, declared = ({name.casefold() for name in each} for each in (seen, names))
    if not names or written == declared:
        return labels, []
    numbered = sorted(seen, key=lambda label: (len(label), label))
    by_number = any(numbered == [str(first + index) for index in range(len(seen))] for first in (0, 1))
    if not by_number and written & declared:
        return labels, [
            f"Kept the labels of {path.name} as written, though its second line names {first_few(names)}."
        ]
    meaning = dict(zip(numbered if by_number else seen, names, strict=True))
    pairs = first_few([f"{label} = {name}" for label, name in meaning.items()])
    note = f"Named the classes of {path.name}: {pairs}."
    if by_number and numbered != seen:
        note += " GSEA would name them in order of appearance instead, so check this."
    return [meaning[label] for label in labels], [note]

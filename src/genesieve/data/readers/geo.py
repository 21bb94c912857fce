"""GEO series matrix files."""

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import Columns
from genesieve.data.readers.grid import Grid
from genesieve.data.readers.layout import find_layout
from genesieve.data.readers.matrix import Hints, read_matrix
from genesieve.errors import InputError

GEO_START = r"!(Series|Sample)_"


def read_series_matrix(grid: Grid) -> tuple[Dataset, Columns]:
    begin, end = grid.find("!series_matrix_table_begin"), grid.find("!series_matrix_table_end")
    if begin is None or end is None:
        raise InputError(
            f"{grid.path}: ends before !series_matrix_table_end, so it is cut off. Download it again."
        )
    if end - begin < 3:
        raise grid.error(
            begin,
            "this series matrix holds no values, as is usual for RNA-seq. Give the series' supplementary "
            "count table as the expression file, and this file as the labels.",
        )
    layout = find_layout(grid.take(range(begin + 1, end)), header_row=0)
    dataset, _ = read_matrix(layout, Hints(), n_leading=1)
    columns = read_characteristics(grid)
    accessions = columns.get("geo_accession", dataset.samples)
    if missing := [sample for sample in dataset.samples if sample not in accessions]:
        raise grid.error(
            begin + 1, f"{missing[0]} is not in the !Sample_geo_accession line. Download the file again."
        )
    order = [accessions.index(sample) for sample in dataset.samples]
    columns = {
        name: [(cells + [""] * len(accessions))[row] for row in order] for name, cells in columns.items()
    }
    return dataset, columns


def read_characteristics(grid: Grid) -> Columns:
    """Each "name: value" characteristic, whichever line holds it, and the other !Sample_ lines."""
    rows = [grid.cells(row) for row, line in enumerate(grid.lines) if line.startswith("!Sample_")]
    n_samples = max((position for cells in rows for position, cell in enumerate(cells) if cell), default=0)
    columns: Columns = {}
    for field, *cells in rows:
        field = field.removeprefix("!Sample_")
        for sample, cell in enumerate(cells[:n_samples]):
            name, colon, value = cell.partition(":")
            if not (colon and field.startswith("characteristics")):
                name, value = field, cell
            elif not field.endswith("_ch1"):
                name = f"{name.strip()} ({field.rpartition('_')[2]})"
            if value := value.strip():
                name = next(
                    (known for known in columns if known.casefold() == name.strip().casefold()), name.strip()
                )
                column = columns.setdefault(name, [""] * n_samples)
                column[sample] = f"{column[sample]}; {value}" if column[sample] not in ("", value) else value
    return columns

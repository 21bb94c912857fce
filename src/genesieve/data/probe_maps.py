"""The names of a dataset's genes, through a table of the gene behind each probe where there is one."""

import re
from pathlib import Path

from genesieve.data.annotation import from_code, resolve, shipped_table
from genesieve.data.dataset import Dataset
from genesieve.data.id_tables import gene_column, read_columns
from genesieve.data.matching import ENSEMBL_VERSION
from genesieve.errors import InputError
from genesieve.files import bundled

BETWEEN_GENES = re.compile(r"\s*(?:///|[;,])\s*")
NO_GENE = {"", "-", "---", "NA", "N/A", "#N/A", "null"}


def gene_symbols(dataset: Dataset, probe_map: Path | None = None) -> list[str]:
    """Each gene's current human symbol or, in another species, the map's; "" where it is unknown."""
    names = gene_names(dataset, probe_map)
    symbols = resolve(names)
    is_human = 10 * sum(map(bool, symbols)) >= sum(map(bool, names))
    return symbols if is_human or probe_map is None else names


def gene_names(dataset: Dataset, probe_map: Path | None = None) -> list[str]:
    """What each gene goes by, in any species: its name in the probe map, else its own id."""
    ids = dataset.probes or dataset.genes
    if probe_map is None:
        return ids
    return _names_from_map(ids if any(ids) else dataset.genes, probe_map)


def _names_from_map(probes: list[str], path: Path) -> list[str]:
    """Each probe's gene as the map names it, else as its accession does, else ""."""
    probes = [ENSEMBL_VERSION.sub(r"\1", probe) for probe in probes]
    listed = _listed_genes(probes, path)
    names = list({name for genes in listed.values() for name in genes})
    symbols = dict(zip(names, resolve(names), strict=True))

    def choose(probe: str) -> str:
        """Of several genes: the one that the probe's accession names, else the first that codes a protein."""
        # Only a code counts: a probe called 12 or p4 is neither an Entrez id nor an alias.
        own_symbol = from_code(probe) or ""

        def merit(name: str) -> tuple[bool, ...]:
            symbol = symbols[name]
            return bool(symbol), symbol == own_symbol, symbol in shipped_table("coding")

        best = max(listed[probe], key=merit, default="")
        return best if symbols.get(best) else own_symbol or best

    return list(map(choose, probes))


def _listed_genes(probes: list[str], path: Path) -> dict[str, list[str]]:
    columns = [[ENSEMBL_VERSION.sub(r"\1", cell) for cell in column] for column in read_columns(path)]
    if len(columns) < 2:
        raise InputError(f"{path}: has one column. A probe map needs one of probe ids and one of symbols.")
    listed: dict[str, list[str]] = {probe: [] for probe in probes}
    keys = max(columns, key=lambda column: len(listed.keys() & column))
    # A map that was chosen by the look of the ids may be another species' chip, and then names no gene.
    if not any(listed.keys() & keys) and path.name not in bundled("datasets.yaml")["files"]:
        raise InputError(
            f"{path}: holds none of the dataset's ids, such as {', '.join(probes[:3])}. "
            "Use the probe map of the platform that measured it."
        )
    cells = gene_column([_assigned_symbols(column) for column in columns if column is not keys])
    for probe, cell in zip(keys, cells, strict=True):
        if probe and probe in listed:
            listed[probe] += [name for name in BETWEEN_GENES.split(cell) if name not in NO_GENE]
    return listed


def _assigned_symbols(column: list[str]) -> list[str]:
    """Affymetrix's gene_assignment has `accession // symbol // name // …` for each gene, with /// between."""
    if column[0].casefold() != "gene_assignment":
        return column
    genes = ([gene.split(" // ") for gene in cell.split(" /// ")] for cell in column[1:])
    return ["symbol", *(",".join(fields[1] for fields in each if len(fields) > 1) for each in genes)]

"""The names of a dataset's genes, through a table of the gene behind each probe where there is one."""

import re
from pathlib import Path

from genesieve.data.annotation import from_code, resolve, shipped_table
from genesieve.data.dataset import Dataset
from genesieve.data.id_tables import gene_column, read_columns
from genesieve.errors import InputError

BETWEEN_GENES = re.compile(r"\s*(?:///|[;,])\s*")
NO_GENE = {"", "-", "---", "NA", "N/A", "#N/A", "null"}


def gene_symbols(dataset: Dataset, probe_map: Path | None = None) -> list[str]:
    """Each gene's current symbol, or "" where it is unknown."""
    return resolve(gene_names(dataset, probe_map))


def gene_names(dataset: Dataset, probe_map: Path | None = None) -> list[str]:
    """What each gene goes by, in any species: its name in the probe map, else its own id."""
    ids = dataset.probes or dataset.genes
    if probe_map is None:
        return ids
    return _names_from_map(ids if any(ids) else dataset.genes, probe_map)


def _names_from_map(probes: list[str], path: Path) -> list[str]:
    """Each probe's gene as the map names it, else as its accession does, else ""."""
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
    columns = read_columns(path)
    if len(columns) < 2:
        raise InputError(f"{path}: has one column. A probe map needs one of probe ids and one of symbols.")
    listed: dict[str, list[str]] = {probe: [] for probe in probes}
    keys = max(columns, key=lambda column: len(listed.keys() & column))
    if not any(listed.keys() & keys):
        raise InputError(
            f"{path}: holds none of the dataset's ids, such as {', '.join(probes[:3])}. "
            "Use the probe map of the platform that measured it."
        )
    cells = gene_column([column for column in columns if column is not keys])
    for probe, cell in zip(keys, cells, strict=True):
        if probe and probe in listed:
            listed[probe] += [name for name in BETWEEN_GENES.split(cell) if name not in NO_GENE]
    return listed

"""Pools of genes that are known to bear on a disease."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from genesieve.data.annotation import current_symbol, resolve, shipped_table
from genesieve.data.id_tables import gene_column, headed, known_share, read_columns
from genesieve.errors import InputError


@dataclass(frozen=True)
class DiseasePool:
    name: str
    scores: dict[str, float]
    """By current symbol, the highest first."""

    @classmethod
    def of(cls, name: str, scored: Iterable[tuple[str, float]]) -> DiseasePool:
        """Ties keep their order, and a repeated gene keeps its highest score."""
        scores: dict[str, float] = {}
        for symbol, score in sorted(scored, key=lambda pair: -pair[1]):
            scores.setdefault(symbol, score)
        return cls(name, scores)

    def among(self, symbols: Iterable[str]) -> list[str]:
        """Those of `symbols` that the pool holds, once each, the highest score first."""
        wanted = set(symbols)
        return [symbol for symbol in self.scores if symbol in wanted]


def read_pools(path: Path) -> dict[str, DiseasePool]:
    """The pools of the DISEASES database's integrated.tsv, by Disease Ontology id."""
    table = pd.read_csv(path, sep="\t", dtype={"entrez_gene_id": str}, keep_default_na=False)
    entrez = shipped_table("entrez")
    table["symbol"] = [
        entrez.get(number) or current_symbol(name) or name
        for number, name in table[["entrez_gene_id", "gene_symbol"]].to_numpy()
    ]
    return {
        doid: DiseasePool.of(name, zip(rows["symbol"].tolist(), rows["score"].tolist(), strict=True))
        for (doid, name), rows in table.groupby(["slim_id", "slim_name"])
    }


def top_diseases(symbol: str, pools: Mapping[str, DiseasePool], count: int = 2) -> list[str]:
    """The names of the diseases that score a gene highest."""
    ranked = sorted((-pool.scores[symbol], pool.name) for pool in pools.values() if symbol in pool.scores)
    return [name for _, name in ranked[:count]]


def read_user_pool(path: Path) -> DiseasePool:
    """A GeneCards export, a table of genes and scores, or a plain list, whose genes all score 1."""
    columns = read_columns(path)
    texts = [column for column in columns if math.isnan(_number(column[-1]))]
    genes = gene_column(texts or columns)
    scores = headed(columns, "relevance") or headed(columns, "score")
    has_header = bool(scores) or not any(resolve(genes)[:1])
    if not scores and len(columns) == 2 and len(texts) == 1:
        (numbers,) = (column for column in columns if column is not genes)
        same_genes = resolve(numbers)[-1] == resolve(genes)[-1] != ""
        scores = None if same_genes else numbers
    elif not has_header and all(known_share([*filter(None, column)]) > 0.5 for column in columns):
        genes = [cell for row in zip(*columns, strict=True) for cell in row]

    rows = list(zip(genes, resolve(genes), scores or ["1"] * len(genes), strict=True))[has_header:]
    if not any(symbol for _, symbol, _ in rows):
        raise InputError(
            f"{path}: names no known human gene (it starts with {', '.join(genes[:3])}). "
            "Give a GeneCards export, or one human gene symbol per line."
        )
    scored = []
    for name, symbol, cell in rows:
        if math.isfinite(score := _number(cell)) and name:
            scored.append((symbol or name, score))
        elif symbol:
            raise InputError(f"{path}: the score of {name} is '{cell}'. Give every gene a number.")
    return DiseasePool.of(path.stem, scored)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan

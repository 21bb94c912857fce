"""Tables of gene ids that come with or without a header."""

from pathlib import Path

from genesieve.data.annotation import resolve
from genesieve.data.readers.table import read_table


def read_columns(path: Path) -> list[list[str]]:
    """A table's columns, each with its top cell, which may or may not be a heading."""
    if path.suffix.lower() in {".rda", ".rdata"}:
        from genesieve.data.r_files import read_text_columns

        return read_text_columns(path)
    return [[str(heading), *cells] for heading, cells in read_table(path).items()]


def headed(columns: list[list[str]], word: str) -> list[str] | None:
    """The first column whose top cell holds `word`."""
    return next((column for column in columns if word in column[0].casefold()), None)


def known_share(column: list[str]) -> float:
    """The share of cells that are human genes."""
    return sum(map(bool, resolve(column))) / len(column)


def gene_column(columns: list[list[str]]) -> list[str]:
    """The column that is headed as symbols, else the one with the most human genes."""
    return headed(columns, "symbol") or max(columns, key=known_share)

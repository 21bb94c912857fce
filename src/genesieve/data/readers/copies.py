"""Supposed genes that repeat the label, or another fact about the samples, and would give it away."""

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, varying_genes
from genesieve.data.readers.cells import NO_LABEL, is_number
from genesieve.data.readers.genes import without_genes
from genesieve.data.readers.names import plain

SHUFFLES = 20
FEWEST_REPEATS = 4
FEWEST_NUMBERS = 6
SCREENED = 30
"""How many samples, or pairs of them, all genes are screened on."""


def without_copies(dataset: Dataset) -> Dataset:
    columns = {name: column.cells for name, column in dataset.columns.items()}
    names = np.array(list(map(plain, dataset.genes)) if columns else [], dtype=object)
    copied = np.full(len(dataset.genes), "", dtype=object)
    for name, cells in columns.items():
        rows = np.flatnonzero([cell.casefold() not in NO_LABEL for cell in cells])
        levels, codes = np.unique([cells[row] for row in rows], return_inverse=True)
        if len(levels) < 2:
            continue
        numbers = _numbers(levels)[codes]
        copied[_recodings(dataset.matrix, rows, codes)] = name
        copied[_rescalings(dataset.matrix, rows, numbers)] = name
        # The name alone is no proof: a column TP53 of mutations leaves the gene TP53 a gene.
        for gene in np.flatnonzero(names == plain(name)):
            values = dense(dataset.matrix[:, [gene]])[rows]
            is_code = len(np.unique(values[~np.isnan(values)])) <= len(levels) <= len(rows) / 2
            if is_code or (len(levels) >= FEWEST_NUMBERS and _correlations(values, numbers)[0] > 0.9):
                copied[gene] = name
    for name in dict.fromkeys(filter(None, copied)):
        dataset = without_genes(dataset, copied == name, "supposed gene", f"whose values repeat '{name}'")
        copied = copied[copied != name]
    return dataset


def _numbers(levels: np.ndarray) -> np.ndarray:
    """All NaN unless every level is a number."""
    try:
        return np.array([float(level.replace(",", ".") if is_number(level) else "text") for level in levels])
    except ValueError:
        return np.full(len(levels), np.nan)


def _recodings(matrix: Matrix, rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The genes that the codes determine, unless others match by chance or most do, as for replicates."""
    if len(rows) - len(set(codes)) < FEWEST_REPEATS:
        return rows[:0]
    found = _determined(matrix, rows, codes)
    if not found.size or 2 * found.size >= varying_genes(matrix).sum():
        return found[:0]
    rng = np.random.default_rng(0)
    shuffled = (_determined(matrix, rows, rng.permutation(codes)) for _ in range(SHUFFLES))
    return found[:0] if any(np.setdiff1d(genes, found).size for genes in shuffled) else found


def _determined(matrix: Matrix, rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The genes that vary, and take one value for each code."""
    order = np.argsort(codes, kind="stable")
    rows, codes = rows[order], codes[order]
    repeats = np.flatnonzero(codes[1:] == codes[:-1])
    each_code = repeats[np.unique(codes[repeats], return_index=True)[1]]
    genes, seen = np.arange(matrix.shape[1]), np.empty((0, matrix.shape[1]))
    for at in np.union1d(_spread(each_code), _spread(repeats)):
        first, second = dense(matrix[rows[at : at + 2]])[:, genes]
        agree = ~(abs(first - second) > 0)
        genes, seen = genes[agree], np.vstack([seen, np.fmax(first, second)])[:, agree]
        seen = np.array([np.fmin.reduce(seen), np.fmax.reduce(seen)])
        if not genes.size:
            return genes
    genes = genes[seen[0] < seen[1]]
    if not genes.size:
        return genes
    values, starts = dense(matrix[:, genes])[rows], np.unique(codes, return_index=True)[1]
    differ = np.fmax.reduceat(values, starts) > np.fmin.reduceat(values, starts)
    return genes[~differ.any(axis=0) & (np.isnan(values).mean(axis=0) < 0.25)]


def _rescalings(matrix: Matrix, rows: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """The genes that are these numbers in any unit, to rounding."""
    distinct = _spread(np.unique(numbers, return_index=True)[1])
    if len(distinct) < FEWEST_NUMBERS:
        return rows[:0]
    genes = np.flatnonzero(_correlations(dense(matrix[rows[distinct]]), numbers[distinct]) > 0.9999)
    if genes.size:
        genes = genes[_correlations(dense(matrix[:, genes])[rows], numbers) > 0.99999]
    return genes if 2 * genes.size < matrix.shape[1] else genes[:0]


def _correlations(values: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Absolute, for each column; NaN for a constant one."""
    with np.errstate(all="ignore"):
        values, numbers = values - values.mean(axis=0), numbers - numbers.mean()
        return abs(numbers @ values) / np.linalg.norm(values, axis=0) / np.linalg.norm(numbers)


def _spread(positions: np.ndarray) -> np.ndarray:
    return positions[:: len(positions) // SCREENED + 1]

"""How the leaderboard's further cohorts are made from their source files."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from rdata.parser import RObject

from genesieve.data.dataset import Dataset
from genesieve.data.r_files import attributes, dimnames, environment, fields, numbers, read_r, texts
from genesieve.data.readers.genes import tidy_genes
from genesieve.data.readers.geo import read_series_matrix
from genesieve.data.readers.grid import read_grids
from genesieve.data.recipes import PATIENT_LENGTH, by_barcode, serial


def de_souto(path: Path) -> Dataset:
    """Genes in rows, under a header of classes. A sample that is there twice makes a group."""
    classes = pd.read_csv(path, sep="\t", header=None, nrows=1, keep_default_na=False).iloc[0, 1:].tolist()
    table = pd.read_csv(path, sep="\t", header=None, skiprows=1, index_col=0, dtype={0: str})
    matrix, genes = table.to_numpy(float).T, table.index.tolist()
    originals = np.unique(matrix, axis=0, return_inverse=True)[1]
    return tidy_genes(
        Dataset(
            matrix,
            serial("sample", classes),
            genes,
            classes,
            groups=[f"sample{row}" for row in originals] if len(set(originals)) < len(matrix) else None,
            # Clone and row numbers would be taken for Entrez ids.
            probes=["" if gene.isdecimal() else gene for gene in genes],
        )
    )


def orange_table(path: Path) -> Dataset:
    """Samples in rows, with two lines of column types, and the class and the id last."""
    table = pd.read_csv(path, sep="\t", skiprows=[1, 2], index_col=-1)
    return _of_frame(table.iloc[:, :-1], table.iloc[:, -1])


def labelled_csv(values: Path, labels: Path) -> Dataset:
    table = pd.read_csv(values, index_col=0).T
    return _of_frame(table, pd.read_csv(labels, index_col=0).iloc[:, 0][table.index])


def neuroblastoma(rda: Path) -> Dataset:
    data = fields(read_r(rda)["zhang.data.sub"])
    return _of_frame(_by_sample(data["counts"]), pd.Series(numbers(data["MYCN.status"]), dtype=int))


def genefu(rda: Path) -> Dataset:
    """One of that package's breast cohorts, by ER status."""
    data = {name.partition(".")[0]: value for name, value in read_r(rda).items()}
    genes, values = fields(data["annot"]), data["data"]
    status = pd.Series(numbers(fields(data["demo"])["er"]), dtype=int)
    dataset = _of_frame(pd.DataFrame(numbers(values), dimnames(values, 0), dimnames(values, 1)), status)
    return replace(dataset, probes=texts(genes["NCBI.gene.symbol"]))


def colorectal(rda: Path) -> Dataset:
    """An ExpressionSet, by microsatellite instability."""
    slots = attributes(read_r(rda)["crcTCGAsubset"])
    status = texts(fields(attributes(slots["phenoData"])["data"])["MSI"])
    return _with_patients(_of_frame(_by_sample(environment(slots["assayData"])["exprs"]), pd.Series(status)))


def tcga_breast(rda: Path, labels: Path) -> Dataset:
    counts = _by_sample(read_r(rda)["ER_TCGA_RNAseq"]).rename(index=_with_dashes)
    status = pd.read_csv(labels, sep="\t", index_col=0)["ER"]
    return _with_patients(_of_frame(counts, status[counts.index]))


def tcga_pairs(rdata: Path) -> Dataset:
    """One matrix of genes × barcodes."""
    (matrix,) = read_r(rdata).values()
    values = _by_sample(matrix).rename(index=_with_dashes)
    return tidy_genes(by_barcode(values.to_numpy(), list(values.index), list(values.columns)))


def tcga_counts(*paths: Path) -> Dataset:
    """Tables of genes × barcodes, with a symbol and an Entrez id for each gene."""
    tables = [pd.read_csv(path, sep="\t", index_col=0).drop(columns="Entrez_Gene_Id") for path in paths]
    counts = pd.concat(tables, axis=1, join="inner").T
    return by_barcode(counts.to_numpy(float), list(counts.index), list(counts.columns))


def liver_pairs(series_matrix: Path) -> Dataset:
    """Its `Individual` differs between a patient's two samples, whose source names end in A and B."""
    dataset, facts = read_series_matrix(read_grids(series_matrix)[0])
    patients = [name.rstrip("AB") for name in facts["source_name_ch1"]]
    return replace(dataset, classes=facts["Tissue"], groups=patients, notes=[])


def _by_sample(matrix: RObject) -> pd.DataFrame:
    return pd.DataFrame(numbers(matrix).T, dimnames(matrix, 1), dimnames(matrix, 0))


def _of_frame(values: pd.DataFrame, classes: pd.Series) -> Dataset:
    ids = (list(map(str, axis)) for axis in values.axes)
    return tidy_genes(Dataset(values.to_numpy(float), next(ids), next(ids), list(map(str, classes))))


def _with_dashes(barcode: str) -> str:
    return barcode.replace(".", "-")


def _with_patients(dataset: Dataset) -> Dataset:
    return replace(dataset, groups=[barcode[:PATIENT_LENGTH] for barcode in dataset.samples])

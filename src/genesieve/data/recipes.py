"""How the papers' datasets and their stand-ins are made from their source files."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.r_files import attributes, dimnames, fields, numbers, read_r, stacked, texts
from genesieve.files import PACKAGE

EXAMPLE = PACKAGE / "data" / "example"
# Characters 14 and 15 of a TCGA barcode. 03 and 09 are the primary samples of blood cancers.
SAMPLE_TYPES = {
    **dict.fromkeys(["01", "03", "09"], "tumour"),
    **dict.fromkeys(["06", "07"], "metastasis"),
    **dict.fromkeys(["10", "11", "12", "14"], "normal"),
}
PATIENT_LENGTH = len("TCGA-XX-0000")
PDAC_CLINICAL_COLUMNS = 14
# The file numbers the cell types. Each one's size and marker genes identify it in the study.
TREUTLEIN_TYPES = {"1": "Clara", "2": "AT1", "3": "AT2", "4": "BP", "5": "ciliated"}


def all_aml() -> Dataset:
    table = pd.read_csv(EXAMPLE / "expression.tsv", sep="\t", index_col=0)
    labels = pd.read_csv(EXAMPLE / "labels.tsv", sep="\t", index_col=0)["subtype"]
    return Dataset(table.to_numpy(float).T, list(table), list(table.index), list(labels[table.columns]))


def colon(rda: Path, csv: Path) -> Dataset:
    data = fields(read_r(rda)["Colon"])
    classes = [{1: "normal", 2: "tumour"}[code] for code in data["Y"].value]
    *accessions, _class_column = pd.read_csv(csv, header=None, nrows=1).iloc[0]
    return _numbered(numbers(data["X"]), classes, accessions)


def leukemia(rdata: Path) -> Dataset:
    data = fields(read_r(rdata)["golub"])
    return _numbered(numbers(data["x"]), texts(data["y"]), dimnames(data["x"], 1), dimnames(data["x"], 0))


def lung(rdata: Path) -> Dataset:
    data = fields(read_r(rdata)["gordon"])
    matrix = numbers(data["x"])
    return _expressed(_numbered(matrix, texts(data["y"]), dimnames(data["x"], 1)), matrix, "any sample")


def prostate(train: Path, test: Path) -> Dataset:
    first = stacked(read_r(train)["prostate.train"].value)
    both = np.vstack([first, stacked(read_r(test)["prostate.test"].value)])
    matrix, codes = both[:, :-1], both[:, -1]
    # The files name no probes. Blank ones keep the column numbers from being read as Entrez ids.
    dataset = _numbered(matrix, [{0: "tumour", 1: "normal"}[code] for code in codes], [""] * matrix.shape[1])
    return _expressed(dataset, first[:, :-1], f"the first {len(first)} samples").noting(
        f"The last {len(both) - len(first)} samples come from another experiment, on a much larger scale."
    )


def tcga(path: Path) -> Dataset:
    """All samples of one cohort, classed by sample type and grouped by patient."""
    (frame,) = read_r(path).values()
    (_, barcode_column), *columns = fields(frame).items()
    named = {gene: column for gene, column in columns if not gene.startswith("?")}
    dataset = by_barcode(stacked(list(named.values())), texts(barcode_column), list(named))
    return dataset.noting(f"Left out {len(columns) - len(named)} genes that have no symbol.")


def by_barcode(matrix: np.ndarray, barcodes: list[str], genes: list[str]) -> Dataset:
    return Dataset(
        matrix,
        barcodes,
        genes,
        classes=[SAMPLE_TYPES.get(barcode[13:15], "other") for barcode in barcodes],
        groups=[barcode[:PATIENT_LENGTH] for barcode in barcodes],
    )


def paad_hnsc_chol_subset(paad_rda: Path, hnsc_rdata: Path, chol_rda: Path) -> Dataset:
    """The tumours of three public excerpts of TCGA, on their common genes, as unlogged RSEM values."""
    columns = list(fields(read_r(paad_rda)["pdac"]).items())[PDAC_CLINICAL_COLUMNS:]
    paad = pd.DataFrame(stacked([column for _, column in columns]), columns=[gene for gene, _ in columns])
    paad.index = serial("PAAD", paad.index)  # the file has no barcodes
    logged = read_r(hnsc_rdata)["HNSC"]
    barcodes = [barcode.replace(".", "-") for barcode in dimnames(logged, 1)]
    hnsc = pd.DataFrame(2 ** numbers(logged).T, barcodes, dimnames(logged, 0))
    chol = tcga(chol_rda).expression.rename(columns=lambda gene: gene.partition("|")[0])
    parts = {"PAAD": paad, "HNSC": _tumours(hnsc), "CHOL": _tumours(chol)}
    whole = pd.concat(
        [part.loc[:, ~part.columns.duplicated(keep=False)] for part in parts.values()], join="inner"
    )
    classes = [name for name, part in parts.items() for _ in part.index]
    return Dataset(whole.to_numpy(), list(whole.index), list(whole.columns), classes)


def _tumours(cohort: pd.DataFrame) -> pd.DataFrame:
    return cohort[[SAMPLE_TYPES.get(barcode[13:15]) == "tumour" for barcode in cohort.index]]


def treutlein(rda: Path) -> Dataset:
    matrix = read_r(rda)["treutlein"]
    classes = [TREUTLEIN_TYPES[code] for code in dimnames(matrix, 1)]
    return Dataset(numbers(matrix).T, serial("cell", classes), dimnames(matrix, 0), classes)


def yan(rda: Path) -> Dataset:
    data = read_r(rda)
    cells, genes = (texts(attributes(data["yan"])[axis]) for axis in ("names", "row.names"))
    return Dataset(stacked(data["yan"].value).T, cells, genes, texts(fields(data["ann"])["cell_type1"]))


def pbmc(rdata: Path) -> Dataset:
    data = fields(read_r(rdata)["pbmc_facs"])
    slots = attributes(data["counts"])
    cells, genes = map(texts, slots["Dimnames"].value)
    counts = sparse.csc_array(tuple(slots[part].value for part in "xip"), shape=(len(cells), len(genes)))
    return Dataset(counts.tocsr(), cells, genes, texts(fields(data["samples"])["subpop"]))


def serial(prefix: str, items: Iterable[object]) -> list[str]:
    return [f"{prefix}{number}" for number, _ in enumerate(items, start=1)]


def _numbered(
    matrix: np.ndarray, classes: list[str], probes: list[str], samples: list[str] | None = None
) -> Dataset:
    """A dataset whose genes go by column number, as in the FLD-NRS paper."""
    ids = [f"sample{name}" for name in samples or serial("", classes)]
    return Dataset(matrix, ids, serial("", probes), classes, probes=probes)


def _expressed(dataset: Dataset, values: np.ndarray, where: str) -> Dataset:
    """Without the genes that the FLD-NRS paper calls all zero: those that never pass 1 in `values`."""
    kept = np.flatnonzero(values.max(axis=0) > 1)
    dropped = len(dataset.genes) - len(kept)
    return dataset.take_genes(kept).noting(f"Left out {dropped} genes with no value above 1 in {where}.")

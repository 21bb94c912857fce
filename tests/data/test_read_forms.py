"""A random dataset, written in each form that users bring, reads back the same."""

import csv
import gzip
import io
import re
import tempfile
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import dense
from genesieve.data.read import read_dataset

GENE_STYLES = [
    ["TP53", "nan", "NA", "1", "HLA-A", "MARCH1", "C1orf12", "None", "1e5", "5' UTR", "a,b", "x;y", "µ"],
    [f"ENSG{number:011}.{number % 7}" for number in range(13)],
    [str(number) for number in range(7157, 7170)],
    [f"G{number}|{number + 100}" for number in range(13)],
]
SAMPLE_STYLES = ["TCGA-{}-01A", "00{}", "{}", "sample{}", "Müller {}", "{}h_rep"]
seeds = st.integers(0, 10**6)


def random_dataset(seed):
    rng = np.random.default_rng(seed)
    n_samples, n_genes = rng.integers(4, 10), rng.integers(5, 14)
    values = rng.gamma(0.7, 900, (n_samples, n_genes))
    values = [values.round(), values.round(2), np.log2(values), values * 1e-9][rng.integers(4)]
    # No whole gene or sample is missing.
    for position in rng.permutation(4)[: rng.integers(3)]:
        values[position, rng.integers(n_genes)] = np.nan
    style = rng.choice(SAMPLE_STYLES)
    genes = rng.permutation(GENE_STYLES[rng.integers(len(GENE_STYLES))])[:n_genes].tolist()
    classes = rng.permutation([["tumour", "normal"][row % 2] for row in range(n_samples)]).tolist()
    return Dataset(values, [style.format(row + 1) for row in range(n_samples)], genes, classes)


def text_cells(values, missing="NA", decimal="."):
    return [
        missing if np.isnan(v) else repr(v).removesuffix(".0").replace(".", decimal) for v in values.tolist()
    ]


def delimited(rows, delimiter, quoting=csv.QUOTE_MINIMAL, line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def assert_same(read, written):
    assert (read.samples, read.genes, read.classes) == (written.samples, written.genes, written.classes)
    np.testing.assert_allclose(dense(read.matrix), written.matrix, rtol=1e-15)
    assert read.matrix.dtype == np.float64


@pytest.fixture(scope="module")
def folder():
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


savings = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from("\t,; "),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "title": st.sampled_from([[], [["# made by a tool, v1"]], [["Table S1"], []]]),
        "extra": st.sampled_from(["", "gzip", "xlsx", "trailing", "margin", "spaces", "blank rows", "R"]),
    }
)


def save(path, rows, delimiter, quoting, line_end, encoding, title, extra):
    if extra == "R":
        rows = [rows[0][1:], *rows[1:]]
    if delimiter != " ":
        change = {
            "trailing": lambda row: [*row, ""],
            "margin": lambda row: ["", *row],
            "spaces": lambda row: [f" {cell} " for cell in row],
        }.get(extra, list)
        rows = list(map(change, rows))
    if extra == "blank rows":
        rows = [*rows[:2], [], *rows[2:], [""] * 3]
    if extra == "xlsx":
        workbook = openpyxl.Workbook()
        for row in title + rows:
            workbook.active.append(row)
        workbook.save(path)
    else:
        content = delimited(title + rows, delimiter, quoting, line_end).encode(encoding)
        path.write_bytes(gzip.compress(content) if extra == "gzip" else content)
    return path


@settings(max_examples=200)
@given(
    seeds, savings, savings, st.booleans(), st.booleans(), st.sampled_from(".,"), st.sampled_from(["NA", ""])
)
def test_tables(folder, seed, saving, label_saving, genes_in_rows, annotated, decimal, missing):
    data = random_dataset(seed)
    missing = "NA" if saving["delimiter"] == " " else missing
    heads, ids, values = (
        (data.samples, data.genes, data.matrix.T)
        if genes_in_rows
        else (data.genes, data.samples, data.matrix)
    )
    names, cells = (["Description", "Length"], ["a, b; c", "1500"]) if genes_in_rows else (["site"], ["lung"])
    rows = [["gene" if genes_in_rows else "sample", *names * annotated, *heads]]
    rows += [
        [name, *cells * annotated, *text_cells(row, missing, decimal)]
        for name, row in zip(ids, values, strict=True)
    ]
    labels = [["sample", "class"], *map(list, reversed(list(zip(data.samples, data.classes, strict=True))))]
    assert_same(
        read_dataset(save(folder / "e", rows, **saving), save(folder / "l", labels, **label_saving)), data
    )


@given(seeds, st.booleans(), st.booleans())
def test_ids_that_r_rewrote_on_either_side(folder, seed, in_labels, upper):
    data = random_dataset(seed)
    rewritten = [re.sub(r"^(?=\d)", "X", re.sub(r"\W", ".", sample)) for sample in data.samples]
    rewritten = [sample.upper() for sample in rewritten] if upper and not in_labels else rewritten
    heads, ids = (data.samples, rewritten) if in_labels else (rewritten, data.samples)
    rows = [[gene, *text_cells(row)] for gene, row in zip(data.genes, data.matrix.T, strict=True)]
    (folder / "e").write_text(delimited([["", *heads], *rows], ","))
    (folder / "l").write_text(delimited(zip(data.classes, ids, strict=True), "\t"))
    assert_same(read_dataset(folder / "e", folder / "l"), data)


@given(seeds, st.booleans(), st.booleans())
def test_gct_and_cls(folder, seed, newer, numbered):
    data = random_dataset(seed)
    n_samples, n_genes = data.matrix.shape
    rows = [["#1.3"], [n_genes, n_samples, 2, 1]] if newer else [["#1.2"], [n_genes, n_samples]]
    rows += [["id", "score", "note", *data.samples]] if newer else [["Name", "Description", *data.samples]]
    rows += [["kind", "na", "na", *data.classes]] * newer
    rows += [
        [g, *["5"] * newer, "na", *text_cells(v)] for g, v in zip(data.genes, data.matrix.T, strict=True)
    ]
    (folder / "e.gct").write_text(delimited(rows, "\t") + "\n\n")
    labels = [str(int(name == "normal")) if numbered else name for name in data.classes]
    (folder / "l.cls").write_text(f"{n_samples} 2 1\n# tumour normal\n{' '.join(labels)}\n")
    assert_same(read_dataset(folder / "e.gct", folder / "l.cls"), data)
    if newer:
        assert_same(read_dataset(folder / "e.gct", label_column="kind"), data)


@given(seeds)
def test_series_matrix(folder, seed):
    data = random_dataset(seed)
    facts = [[f"disease state: {name}", f"patient: P{row // 2}"] for row, name in enumerate(data.classes)]
    facts = [pair[:: -1 if row % 3 else 1] for row, pair in enumerate(facts)]

    def line(name, cells):
        return name + "\t" + delimited([cells], "\t", csv.QUOTE_ALL)

    text = line("!Series_title", ["A study, of things"]) + "\n" + line("!Sample_geo_accession", data.samples)
    text += "".join(line("!Sample_characteristics_ch1", cells) for cells in zip(*facts, strict=True))
    text += "!series_matrix_table_begin\n" + line('"ID_REF"', data.samples)
    for gene, values in zip(data.genes, data.matrix.T, strict=True):
        text += "\t".join([f'"{gene}"', *text_cells(values, "null")]) + "\n"
    path = folder / "series_matrix.txt.gz"
    path.write_bytes(gzip.compress(f"{text}!series_matrix_table_end\n".encode()))
    read = read_dataset(path, label_column="disease state", group_column="patient")
    assert_same(read, data)
    assert read.groups == [f"P{row // 2}" for row in range(len(data.samples))]

    rows = [[gene, *text_cells(row)] for gene, row in zip(data.genes, data.matrix.T, strict=True)]
    (folder / "e").write_text(delimited([["gene", *data.samples], *rows], ","))
    assert_same(read_dataset(folder / "e", path, label_column="disease state"), data)


@given(seeds, st.sampled_from(["dense", "csr", "csc"]), st.booleans())
def test_h5ad(folder, seed, form, categorical):
    data = random_dataset(seed)
    data.matrix[data.matrix < 100] = 0
    with h5py.File(folder / "e.h5ad", "w") as file:
        if form == "dense":
            file["X"] = data.matrix
        else:
            matrix = sparse.coo_array(data.matrix).asformat(form)
            for part in ("data", "indices", "indptr"):
                file[f"X/{part}"] = getattr(matrix, part)
            file["X"].attrs.update({"encoding-type": f"{form}_matrix", "shape": matrix.shape})
        file["obs/_index"], file["var/_index"] = data.samples, data.genes
        if categorical:
            file["obs/kind/categories"] = ["normal", "tumour"]
            file["obs/kind/codes"] = [int(name == "tumour") for name in data.classes]
        else:
            file["obs/kind"] = data.classes
        file["obs"].attrs.update({"_index": "_index", "column-order": ["kind"]})
        file["var"].attrs["_index"] = "_index"
    read = read_dataset(folder / "e.h5ad", label_column="kind")
    assert_same(read, data)
    assert isinstance(read.matrix, np.ndarray if form == "dense" else sparse.csr_array)
    np.testing.assert_array_equal(read.expression.to_numpy(), data.matrix)

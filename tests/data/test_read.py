import bz2
import datetime
import gzip
import lzma
import subprocess
import sys

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest

from genesieve.data.read import read_dataset
from genesieve.data.readers.limits import LIMITS
from genesieve.data.readers.table import read_table
from genesieve.data.readers.text import read_text
from genesieve.errors import InputError

HEADER = "gene,s1,s2,s3,s4\n"
BODY = "TP53,1.5,2,3,4\nMYC,1200,6,7,8\nEGFR,9,10,11,0\n"
TABLE = HEADER + BODY
VALUES = [[1.5, 1200, 9], [2, 6, 10], [3, 7, 11], [4, 8, 0]]
LABELS = "sample,kind\ns1,A\ns2,A\ns3,B\ns4,B\n"
GCT = "#1.2\n3\t4\n" + "".join(line.replace(",", ",na,", 1) for line in TABLE.splitlines(True)).replace(
    ",", "\t"
)


def with_columns(names, *cells):
    """TABLE with more columns after the ids."""
    return "".join(
        line.replace(",", f",{more},", 1)
        for line, more in zip(TABLE.splitlines(True), [names, *cells], strict=True)
    )


@pytest.fixture
def read(tmp_path):
    def read(table=TABLE, labels=LABELS, **options):
        paths = [tmp_path / "values.csv", tmp_path / "labels.csv"][: 1 + (labels is not None)]
        for path, content in zip(paths, (table, labels), strict=False):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dataset(*map(str, paths), **options)

    return read


def noted(data, *words):
    return any(all(word in note for word in words) for note in data.notes)


SAME_TABLES = {
    "sep line": "sep=;\n" + TABLE.replace(",", ";"),
    "aligned": "      s1  s2  s3  s4\n" + BODY.replace(",", "   "),
    "bzip2": bz2.compress(TABLE.encode()),
    "xz": lzma.compress(TABLE.encode()),
    "title left of the table": "Table 1\n" + "".join(f",{line}" for line in TABLE.splitlines(True)),
    "pipes": TABLE.replace(",", "|"),
    "title with commas": "Counts, all runs, 2024\nby us, for us\n"
    + TABLE.replace(",", ";").replace(".", ","),
    "title as wide as the table": "a,b,c,d\n" + TABLE,
    "padded title": "Table 1,,,,\n,,,,\n" + TABLE,
    "commented header": "# run 1\n#" + TABLE,
    "comment inside": TABLE.replace("MYC", "# checked\nMYC"),
    "footer": TABLE + "\nSource: our lab\n",
    "repeated header": TABLE.replace("MYC", HEADER + "MYC"),
    "units row": HEADER + "unit,TPM,TPM,TPM,TPM\n" + BODY,
    "group row above": ",T,T,N,N\n" + TABLE,
    "class row": TABLE + "class,0,0,1,1\n",
    "total row": TABLE + "Total,1210.5,18,21,12\n",
    "total column": with_columns("Total", "10.5", "1221", "30"),
    "empty column": with_columns("", "", "", ""),
    "trailing delimiter in rows": HEADER + BODY.replace("\n", ",\n"),
    "thousands commas": TABLE.replace("1200", '"1,200"'),
    "thousands points": TABLE.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands spaces": TABLE.replace("1200", "1\u00a0200"),
    "exponent": TABLE.replace("1200", "1.2E+03"),
    "row numbers": "".join(
        f"{n},{line}" for n, line in zip(["", 0, 1, 2], TABLE.splitlines(True), strict=True)
    ),
    "ids last": "".join(",".join([*r[1:], r[0]]) + "\n" for r in (line.split(",") for line in TABLE.split())),
    "Entrez column": with_columns("Entrez_Gene_Id", "7157", " 4609", "NA"),
    "featureCounts": "# Program:featureCounts\n"
    + with_columns("Chr,Start,End,Strand,Length", *["1,5;9,7;12,+,80"] * 3),
    "line break in a description": with_columns("note", '"two\nlines"', 'a 5" disk', "x"),
    "HTSeq": TABLE + "__no_feature,9,9,9,8\n__ambiguous,1,2,3,4\n",
    "STAR": HEADER + "N_unmapped,9,9,9,8\nN_noFeature,1,2,3,4\n" + BODY,
    "sample with no values": with_columns("s5", "NA", "", "NA"),
}
SAME_LABELS = {
    "no header": LABELS.partition("\n")[2],
    "id in another column": "kind,age,name\nB,50,s4\nA,61,s1\nB,47,s3\nA,38,s2\n",
    "row numbers": '"","sample","kind"\n"1",s1,A\n"2",s2,A\n"3",s3,B\n"4",s4,B\n',
    "R's short header": '"kind"\n"s1" "A"\n"s2" "A"\n"s3" "B"\n"s4" "B"\n',
    "title as wide as the table": "Exported,today\n" + LABELS,
    "commented header": "#SampleID" + LABELS.removeprefix("sample"),
    "case and spaces": "sample,kind\ns1,A\ns2, a \ns3,B\ns4,B\n",
    "sideways": "sample,s1,s2,s3,s4\nkind,A,A,B,B\n",
    "CLS with names": "4 2 1\n# A B\nA A B B\n",
    "CLS from 1": "4\t2\t1\r\n#A\tB\r\n1\t1\t2\t2",
}


def assert_clean(data):
    assert (data.samples, data.genes) == (["s1", "s2", "s3", "s4"], ["TP53", "MYC", "EGFR"])
    assert data.matrix.tolist() == VALUES


@pytest.mark.parametrize("labels", [LABELS, None], ids=["labelled", "unlabelled"])
@pytest.mark.parametrize("form", SAME_TABLES)
def test_table_reads_as_the_clean_one(read, form, labels):
    assert_clean(read(SAME_TABLES[form], labels))


@pytest.mark.parametrize("form", SAME_LABELS)
def test_labels_read_as_the_clean_ones(read, form):
    data = read(labels=SAME_LABELS[form])
    assert_clean(data)
    assert data.classes == ["A", "A", "B", "B"]


def test_frames(read):
    data = read()
    assert data.expression.loc["s1", "MYC"] == 1200
    assert data.labels["s3"] == "B"


def test_orientation(read):
    sideways = pd.DataFrame(VALUES, ["s1", "s2", "s3", "s4"], ["TP53", "MYC", "EGFR"])
    assert_clean(read(sideways.to_csv(), None, genes_in="columns"))
    assert_clean(read(sideways.to_csv(), SAME_LABELS["CLS with names"]))
    assert noted(read(sideways.to_csv()), "Genes are in columns", "labels")
    unlabelled = read(sideways.to_csv(), None)
    assert (unlabelled.samples, unlabelled.classes) == (["TP53", "MYC", "EGFR"], None)
    assert noted(unlabelled, "Genes are in rows", "convention")

    inline = read(sideways.assign(outcome=[0, 0, 1, 1]).to_csv(), None, label_column="outcome")
    assert_clean(inline)
    assert inline.classes == ["0", "0", "1", "1"]


def test_numbered_genes_are_not_taken_for_the_labels_row_numbers(read):
    table = HEADER + "".join(f"{gene},1,2,3,{gene}\n" for gene in range(1, 30))
    labels = "n,sample,kind\n" + "".join(f"{n},s{n},{'AB'[n % 2]}\n" for n in range(1, 12))
    assert read(table, labels).samples == ["s1", "s2", "s3", "s4"]


def test_first_genes_with_few_values_are_not_taken_for_titles(read):
    data = read(HEADER + "RARE,5,,,\n" + BODY)
    assert data.genes[0] == "RARE"


def test_three_decimals_throughout_are_decimals_and_many_groups_of_three_are_thousands(read):
    assert read(HEADER + "a,7.123,8.100,9.000,6.555\n").matrix[0, 0] == 7.123
    assert read("gene;s1;s2;s3;s4\na;7,123;8,100;9,000;6,555\n").matrix[0, 0] == 7.123
    counts = np.random.default_rng(0).integers(0, 5000, (60, 4))
    table = HEADER + "".join(
        f"g{n}," + ",".join(f'"{v:,}"' for v in row) + "\n" for n, row in enumerate(counts)
    )
    data = read(table)
    np.testing.assert_array_equal(data.matrix, counts.T)
    assert noted(data, "commas", "thousands")


def test_constant_genes_are_counted(read):
    assert noted(read(TABLE + "Z,0,0,0,0\nC,5,5,NA,5\n"), "2 constant genes", "Z, C")


def test_repeated_and_blank_gene_ids_are_kept_apart(read):
    data = read(TABLE + "TP53,4,3,2,1\nTP53#2,1,1,2,2\n,1,2,1,2\n")
    assert data.genes[3:] == ["TP53#3", "TP53#2", "unnamed#1"]
    assert data.probes[3] == data.probes[0] == "TP53"
    assert noted(data, "1 repeated gene id", "TP53")


def test_a_symbol_column_gives_the_probes(read):
    data = read(with_columns("Gene Symbol", "A1", "---", "C3"))
    assert data.probes == ["A1", "MYC", "C3"]
    assert noted(data, "1 annotation column", "Gene Symbol")


def test_excel_dates_are_kept_and_named(read):
    data = read(TABLE + "2-Sep,1,2,3,4\nSEPT2,1,2,3,4\nMar-01,1,2,3,4\n")
    assert "2-Sep" in data.genes
    assert noted(data, "Warning", "2 gene names", "2-Sep, Mar-01")


def test_unmatched_samples_and_labels_are_listed(read):
    data = read(labels="sample,kind\ns1,A\ns2,NA\ns4,B\ns9,B\n")
    assert (data.samples, data.matrix.tolist()) == (["s1", "s4"], [VALUES[0], VALUES[3]])
    assert noted(data, "1 sample with no label", "s3")
    assert noted(data, "1 sample whose label is empty", "s2")
    assert noted(data, "1 label with no sample", "s9")


def test_small_classes_are_named(read):
    assert noted(read(), "Warning", "2 small classes", "A (2), B (2)")


def test_missing_values_are_counted(read):
    data = read(TABLE + "X,NA,,#VALUE!,1\n")
    assert np.isnan(data.matrix[:, 3]).tolist() == [True, True, True, False]
    assert noted(data, "3 missing values")


def test_label_and_group_columns(read):
    labels = "id,kind,Patient ID\ns1,A,p1\ns2,A,p2\ns3,B,P1\ns4,None,\n"
    data = read(labels=labels, group_column="patient_id")
    assert (data.classes, data.groups) == (["A", "A", "B", "None"], ["p1", "p2", "p1", "(s4)"])


def test_a_missing_last_line_break_is_noted(read):
    assert noted(read(TABLE.rstrip()), "cut off")
    assert not noted(read(), "cut off")


def test_one_workbook_with_notes_values_and_labels(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About these data"])
    values, labels = workbook.create_sheet("values"), workbook.create_sheet("labels")
    values.append(["gene", 7, 8, 9, 10])
    for row in (
        [7157, 1.234, 5, 6, 7],
        [datetime.date(2024, 9, 2), 8, "#DIV/0!", 2.5, 1],
        ["MYC", 1, 2, 3, 4],
    ):
        values.append(row)
    for row in (["sample", "kind"], ["007", 0], ["008", 0], ["009", 1], ["010", 1]):
        labels.append(row)
    workbook.save(tmp_path / "book.xlsx")
    data = read_dataset(tmp_path / "book.xlsx", tmp_path / "book.xlsx")
    assert (data.samples, data.classes) == (["007", "008", "009", "010"], ["0", "0", "1", "1"])
    assert data.genes == ["7157", "2024-09-02", "MYC"]
    np.testing.assert_array_equal(data.matrix[:2], [[1.234, 8, 1], [5, np.nan, 2]])
    assert noted(data, "sheet 'values'")
    assert noted(data, "dates", "2024-09-02")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows of numbers"),
        (BODY, "where a header is expected"),
        ("s1,s2,s3,s4\n1,2,3,4\n5,6,7,8\n", "where ids are expected"),
        ("gene,s1,s2,s3\n" + BODY, "line 1: the header has 4 cells"),
        (TABLE.replace("s2", ""), "column 3 has values and no name"),
        (TABLE.replace("s2", "s1"), "repeats the sample id s1"),
        (TABLE[:-6], "line 4: has 3 cells.*cut off"),
        (gzip.compress(TABLE.encode())[:-12], "cut off"),
        (TABLE.replace("1200", "12,5"), "line 3: has 6 cells"),
        (TABLE.replace("MYC", '"MYC'), "line 3: a quote opens"),
        (with_columns("note", '"a', "b", 'c"'), "line 2: a quote opens"),
        (TABLE.replace("1200", "high"), "line 3: 'high' in column 's1' is not a number"),
        (TABLE.replace("1200", "-Inf"), "line 3: '-Inf' in column 's1' is infinite"),
        (TABLE.replace("1200", "1e999"), "is infinite"),
        (TABLE.replace("1200", '"1,25"'), "line 3: '1,25'.*one notation"),
        (HEADER + "a,x,1,2,3\nb,y,4,5,6\n", "line 2: 'x' in column 's1' is not a number"),
        (TABLE.replace("1.5", "15").replace("1200", '"1,234"'), "line 3: '1,234' could mean 1234 or 1.234"),
        (TABLE.replace("1.5", "15").replace("1200", "1.234").replace(",", ";"), "could mean 1234 or 1.234"),
        (TABLE.replace("s", "t"), "no sample id in common.*s1, s2.*t1, t2"),
        (GCT.replace("3\t4\n", "4\t4\n", 1), "line 2: declares 4 genes and 4 samples.*holds 3 and 4"),
        (GCT.replace("3\t4\n", "3\t5\n", 1), "declares 3 genes and 5 samples"),
        ('!Series_title\t"x"\n!series_matrix_table_begin\n"ID_REF"\t"s1"\n', "cut off"),
        (
            '!Series_title\t"x"\n!series_matrix_table_begin\n"ID_REF"\t"s1"\n!series_matrix_table_end\n',
            "no values",
        ),
        (b"\x00\x01\x02", "is binary"),
        (b"PK\x03\x04 and no more", "not a workbook"),
        (b"\x89HDF\r\n\x1a\n and no more", "cut off or damaged"),
    ],
)
def test_refused_tables(read, table, message):
    with pytest.raises(
        InputError, match=f"values.csv.*{message}|{message}.*values.csv|labels.csv.*{message}"
    ):
        read(table)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (LABELS + "s1,B\n", {}, "repeats the sample id s1"),
        (LABELS.replace("B", "a"), {}, "single class, 'A'"),
        ("id,kind,sex\ns1,A,f\ns2,A,m\ns3,B,f\ns4,B,m\n", {}, "several columns.*kind, sex.*label_column"),
        (LABELS, {"label_column": "knd"}, "Did you mean 'kind'"),
        (LABELS, {"group_column": "patient"}, "unknown group_column"),
        (LABELS, {"genes_in": "row"}, "Did you mean 'rows'"),
        (None, {"label_column": "kind"}, "Give a label table"),
        ("sample\ns1\ns2\n", {}, "no column of classes"),
        ("id,age\ns1,50\ns2,61\ns3,47\ns4,38\n", {}, "a class of its own"),
        ("id,kind\nX-1,A\nx.1,B\ns2,A\n", {}, "cannot tell how"),
        ("5 2 1\n# A B\nA A B B\n", {}, "line 1: declares 5 samples.*4 labels"),
        ("4 3 1\n# A B C\n0 0 1 1\n", {}, "declares 4 samples in 3 classes"),
        ("5 2 1\n# A B\nA A B B B\n", {}, "has 5 labels, but .* has 4 samples"),
    ],
)
def test_refused_labels(read, labels, options, message):
    with pytest.raises(InputError, match=message):
        read(TABLE.replace("s1", "x 1") if "cannot tell" in message else TABLE, labels, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nothing\.csv: cannot be opened"):
        read_dataset(tmp_path / "nothing.csv")


@pytest.mark.parametrize(
    ("unit", "limit"), [("bytes once unpacked", 40), ("rows", 3), ("columns", 4), ("values", 11)]
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_past_a_limit_is_refused(read, monkeypatch, unit, limit, pack):
    monkeypatch.setitem(LIMITS, unit, limit)
    monkeypatch.setattr("genesieve.data.readers.text.CHUNK_BYTES", 16)
    with pytest.raises(InputError, match=f"limit of {limit} {unit}"):
        read(pack(TABLE.encode()), None)


@pytest.mark.parametrize("name", ["X", "X/data"])
def test_a_huge_h5ad_is_refused_unread(tmp_path, name):
    with h5py.File(tmp_path / "huge.h5ad", "w") as file:
        file.create_dataset(name, (10**6, 10**5) if name == "X" else (10**11,), "f4", chunks=True)
        file["X"].attrs.update({"encoding-type": "csr_matrix", "shape": (10**6, 10**5)})
        file.create_group("obs"), file.create_group("var")
    with pytest.raises(InputError, match="limit of 500,000,000 values"):
        read_dataset(tmp_path / "huge.h5ad")


def test_a_sheet_with_a_far_corner_is_refused_unread(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1000000"] = 1
    workbook.save(tmp_path / "huge.xlsx")
    with pytest.raises(InputError, match="spreadsheet cells"):
        read_dataset(tmp_path / "huge.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["€", "°C", "Müller", "IFNγ", "腫瘍"])
def test_short_text_decodes_exactly(tmp_path, word, encoding):
    content = f"id,c\r\nS0,{word}\r\nS1,1.5\r\n".encode(encoding, "replace")
    (tmp_path / "text").write_bytes(content)
    assert read_text(tmp_path / "text") == content.decode(encoding).replace("\r", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "#ID = probe\nA title\nID\tSymbol\n007\t NA \n2_at\n",
            {"ID": ["007", "2_at"], "Symbol": ["NA", ""]},
        ),
        ("gene\nTP53\nno symbol\nMYC\n", {"gene": ["TP53", "no symbol", "MYC"]}),
    ],
)
def test_small_tables_are_text(tmp_path, text, expected):
    (tmp_path / "table").write_text(text)
    assert read_table(tmp_path / "table").to_dict("list") == expected


def test_reading_imports_nothing_slow():
    code = (
        "import sys, genesieve.data.readers.text; assert 'numpy' not in sys.modules; "
        "import genesieve.data.read, genesieve.data.describe; assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_real_files_agree_with_pandas(real_inputs):
    gct, fpkm = real_inputs / "Leukemia_hgu95av2.gct", real_inputs / "chol-rsem-fpkm-tcga.txt.gz"
    leukemia = read_dataset(gct, real_inputs / "Leukemia.cls")
    assert leukemia.classes == ["ALL"] * 24 + ["AML"] * 24
    for data, path, skipped in ((leukemia, gct, 2), (read_dataset(fpkm), fpkm, 0)):
        expected = pd.read_csv(path, sep="\t", skiprows=skipped, index_col=0).iloc[:, 1:].T
        assert (data.samples, data.genes) == (list(expected.index), list(expected.columns))
        np.testing.assert_allclose(data.matrix, expected)

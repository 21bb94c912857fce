import html
import re

import openpyxl
import pytest

from genesieve.config.settings import MethodSpec
from tests.report.small_studies import HOSTILE, METHODS, build, planted, small_study

# Matplotlib warns of a missing glyph, a collapsed layout or a dropped legend entry.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def words(page):
    return html.unescape(re.sub(r"<[^>]*>", " ", page))


def test_every_table_and_figure_has_both_formats_and_its_own_name(hostile_report):
    def stems(pattern):
        return sorted(path.stem.casefold() for path in hostile_report.glob(pattern))

    assert stems("tables/*.md") == stems("tables/*.tex")
    assert {"best_methods", "comparisons", "ranks", "gene_stability", "notices"} < set(stems("tables/*.md"))
    assert stems("figures/*.png") == stems("figures/*.pdf")
    assert len(set(stems("figures/embedding_*.png"))) == 3


def test_names_stay_text_in_the_page(hostile_report):
    page = (hostile_report / "report.html").read_text(encoding="utf-8")
    assert page.count("<script") == 1
    assert not re.search(r"""(src|href)="(?!#|data:)""", page)
    for name in [*HOSTILE, "Class '<i>rare' has 2 samples", "Left out <b>.", "c0ffee  counts.csv"]:
        assert name in words(page)


def test_the_workbook_holds_symbols_as_text_and_numbers_as_numbers(hostile_report):
    book = openpyxl.load_workbook(hostile_report / "tables" / "tables.xlsx")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert {*HOSTILE, "SEPT2", "007"} <= {cell.value for cell in book["genes"]["D"]}
    assert book["genes"].max_row == (hostile_report / "genes.tsv").read_text(encoding="utf-8").count("\n")
    assert book["datasets"]["C2"].value == 40


def test_only_what_ran_is_described_and_cited(hostile_report):
    page = (hostile_report / "report.html").read_text(encoding="utf-8")
    paragraph = html.unescape(re.search(r'<p class="copy">(.*)</p>', page)[1])
    assert "a|b (40 samples, 40 genes, 2 classes" in paragraph
    assert "3-fold" in paragraph
    assert "Friedman" in paragraph
    assert "k-means" not in paragraph
    assert "<script> (4" not in paragraph
    assert "@article{tibshirani1996," in page
    assert "alon1999" not in page
    entries = re.findall(r"<li>([^,(]+)[^<]*</li>", page.partition("<summary>References")[2])
    assert len(entries) == len(re.findall(r"@\w+\{\w+,", page)) > 5
    assert [author for author in entries if author.strip() not in paragraph] == []


def test_a_study_with_no_dataset_says_why(tmp_path):
    page = words(build(small_study({}, not_run=["colon"]), tmp_path / "out"))
    assert "No method can be recommended" in page
    assert "Its file is not on disk." in page
    assert "We analysed" not in page


def test_a_dataset_that_no_method_can_take_says_why(tmp_path):
    methods = {"NMF": (MethodSpec("", "NMF"), {"class": "genesieve.methods.nmf.family.NMF"}, {})}
    page = words(build(small_study({"signed": planted(0)}, methods), tmp_path / "out"))
    assert "No method can be recommended" in page
    assert "Not applicable to the data: NMF." in page


def test_one_clustered_dataset_gives_the_same_files_twice(tmp_path):
    selector = {
        "class": "genesieve.methods.spectral.jelsr.JELSR",
        "params": {"n_components": 2, "n_genes": 5},
    }
    methods = {"JELSR": (MethodSpec("", "JELSR"), selector, {"alpha": [0.1, 1], "beta": [0.1, 1]})}
    inputs = small_study({"mine": planted(0)}, methods | {"majority": METHODS["majority"]}, "clustering")

    def files(folder):
        build(inputs, folder)
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}

    first = files(tmp_path / "first")
    assert first == files(tmp_path / "second")
    assert {"figures/convergence.pdf", "figures/parameters_mine.png", "figures/genes_mine.png"} < set(first)
    assert b"Friedman" not in first["report.html"]

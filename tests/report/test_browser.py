"""The report in Chromium, and its tables in pdflatex."""

import csv
import shutil
import subprocess
from contextlib import contextmanager

import pandas as pd
import pytest

from genesieve.report.formats.latex import latex_table
from genesieve.report.formats.text import LATEX, spreadsheet_text
from genesieve.report.model import Cell, Table
from tests.report.small_studies import HOSTILE, build

pytestmark = pytest.mark.browser
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH; see docs/report.md")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@contextmanager
def opened(browser, folder, unfolded=True):
    """Any message, error, dialog or request fails the test."""
    address, events = (folder / "report.html").as_uri(), []
    page = browser.new_page(viewport={"width": 1366, "height": 768}, offline=True)
    for kind in ("console", "pageerror"):
        page.on(kind, lambda event: events.append(event))
    page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith((address, "data:", "blob:")) or events.append(sent))
    page.goto(address)
    if unfolded:
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    yield page
    page.close()
    assert events == []


@pytest.fixture
def page(browser, hostile_report):
    with opened(browser, hostile_report) as page:
        yield page


@pytest.fixture(scope="module")
def many_report(many_study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    build(many_study, folder)
    return folder


def table(page, title):
    return page.locator(".table", has=page.get_by_role("heading", name=title)).first


def column(block, number):
    return [
        text.strip() for text in block.locator(f"tbody tr:visible td:nth-child({number})").all_text_contents()
    ]


def test_the_answer_the_panel_and_the_misassigned_are_on_the_first_screen(page):
    assert page.locator(".verdict").first.text_content().startswith("To tell $\\frac$ from _基因, use ")
    for part in (".data", ".verdict", ".panel tbody tr", ".misassigned h4"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] < 768


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def test_tables_gene_lists_and_vector_figures_come_out_of_the_page(page, hostile_report):
    genes = table(page, "Listed genes")
    rows = list(
        csv.reader(
            downloaded(page, genes.get_by_role("button", name="Download")).decode().splitlines(),
            delimiter="\t",
        )
    )
    assert rows[0] == genes.locator("th").evaluate_all("cells => cells.map(cell => asText(cell.textContent))")
    assert [row[0] for row in rows[1:]] == [spreadsheet_text(name) for name in column(genes, 1)]
    assert "'=1+1" in [row[0] for row in rows]

    panel = pd.read_csv(hostile_report / "panel.tsv", sep="\t", dtype=str).query("dataset == 'a|b'")
    listed = downloaded(page, page.get_by_role("button", name="The panel").first).decode().splitlines()
    assert listed == panel.symbol.fillna(panel.gene).tolist()

    link = page.locator("figure a[download]").first
    assert (
        downloaded(page, link) == (hostile_report / "figures" / link.get_attribute("download")).read_bytes()
    )
    assert page.locator("figure").count() == page.locator("figure a[download]").count()
    assert page.locator("main table").count() == page.locator("[data-do=save]").count()


def test_a_table_can_be_copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    table(page, "Confusion matrix").get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()").startswith("True class\tCalled ")


def test_every_picture_loads(page):
    widths = page.evaluate(
        "Promise.all([...document.images].map(i => (i.loading = 'eager', i.decode().then(() => "
        "i.naturalWidth))))"
    )
    assert len(widths) > 10
    assert min(widths) > 400


def test_genes_sort_by_number_with_empty_cells_last(page):
    genes = table(page, "Listed genes")
    number = genes.locator("th").all_text_contents().index("=1+1") + 1
    ranks = [str(rank) for rank in range(1, 13)]
    for expected in (ranks, ranks[::-1]):
        genes.locator("th", has_text="=1+1").click()
        assert column(genes, number)[:13] == [*expected, ""]


def test_scores_sort_by_value_and_names_by_alphabet(page):
    scores = table(page, "Scores, %")
    scores.locator("th").nth(1).click()
    values = [float(text.split()[0]) for text in column(scores, 2)]
    assert values == sorted(values)
    scores.locator("th", has_text="Method").click()
    assert column(scores, 1)[-2:] == ["majority", "top_variance"]


def test_search_finds_any_name_as_it_is_written(page):
    genes = table(page, "Listed genes")
    everything = column(genes, 1)
    for query, expected in [*((name, [name]) for name in HOSTILE[:6]), ("sept", ["SEPT2"]), ("", everything)]:
        genes.get_by_role("searchbox").fill(query)
        assert column(genes, 1) == expected


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_on_a_phone_the_pinned_column_keeps_its_heading(page):
    page.set_viewport_size({"width": 360, "height": 740})
    scores = table(page, "Scores, %")
    scores.locator(".scroll").evaluate("box => box.scrollLeft = 300")
    heading, cell, second = (
        scores.locator(part).first.bounding_box()["x"] for part in ("th", "td", "th:nth-child(2)")
    )
    assert heading == cell > second


def test_with_many_datasets_the_page_leads_with_the_ranks_and_stays_short(browser, many_report):
    with opened(browser, many_report, unfolded=False) as page:
        assert page.locator(".headlines").text_content().startswith("Over 18 independent datasets")
        assert page.locator("figure").first.bounding_box()["y"] < 400
        assert page.evaluate("document.documentElement.scrollHeight") < 2 * 768


def test_printing_on_a4_loses_no_column_and_repeats_the_headings(browser, many_report, tmp_path):
    with opened(browser, many_report, unfolded=False) as page:
        page.evaluate(
            "const body = document.querySelector('[data-name=best_methods] tbody');"
            "for (let n = 0; n < 150; n++) body.append(body.rows[0].cloneNode(true));"
        )
        page.pdf(path=tmp_path / "report.pdf", format="A4")
        assert page.locator("table.part, details[open]").count() == 0
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert (
            page.evaluate(
                "Math.max(...[...document.querySelectorAll('table')].map(t => "
                "t.getBoundingClientRect().right))"
            )
            <= 688
        )
    command = [program("pdftotext"), "-layout", tmp_path / "report.pdf", "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    wide = text.partition("Fit time, seconds")[2].partition("Processor time")[0]
    assert [seed for seed in range(18) if f"cohort_{seed}" not in wide.split()] == []
    assert sum("Finding" in sheet and "cohort_0" in sheet for sheet in text.split("\f")) >= 3


def pdflatex(source, folder):
    """The log of a run that succeeded."""
    (folder / "document.tex").write_text(source)
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "document.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout[-2000:]
    return run.stdout


def test_every_table_compiles_in_a_manuscript(hostile_report, tmp_path):
    shutil.copytree(hostile_report / "tables", tmp_path, dirs_exist_ok=True)
    inputs = "".join(rf"\input{{{path.name}}}\clearpage" for path in tmp_path.glob("*.tex"))
    preamble = r"\documentclass{article}\usepackage{array,booktabs,longtable}"
    assert "Output written" in pdflatex(rf"{preamble}\begin{{document}}{inputs}\end{{document}}", tmp_path)


def test_a_long_wide_table_of_odd_characters_compiles_alone_and_fits(tmp_path):
    names = [*HOSTILE, *LATEX, *map(chr, range(0x250)), "😀", "\\end{document}"]
    rows = [[name, "many words " * 9, *[Cell("81.6 (63.6–100.0)", 81.6, True)] * 9] for name in names]
    wide = Table("", " ".join(HOSTILE), ["[x]", "*", *"αβγδεζηθι"], rows, HOSTILE)
    assert "Overfull \\hbox" not in pdflatex(latex_table(wide), tmp_path)

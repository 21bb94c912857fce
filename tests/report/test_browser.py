"""The report in Chromium, and its tables in pdflatex."""

import shutil
import subprocess

import pytest

from genesieve.report.formats.latex import latex_table
from genesieve.report.formats.text import LATEX
from genesieve.report.model import Cell, Table
from tests.report.small_studies import HOSTILE

pytestmark = pytest.mark.browser
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH; see docs/report.md")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def page(browser, hostile_report):
    """The report with every part open. Any message, error, dialog or request fails the test."""
    address, events = (hostile_report / "report.html").as_uri(), []
    page = browser.new_page(viewport={"width": 1366, "height": 768}, offline=True)
    for kind in ("console", "pageerror"):
        page.on(kind, lambda event: events.append(event))
    page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith((address, "data:")) or events.append(sent))
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    yield page
    page.close()
    assert events == []


def table(page, title):
    return page.locator(".table", has=page.get_by_role("heading", name=title)).first


def column(block, number):
    return [
        text.strip() for text in block.locator(f"tbody tr:visible td:nth-child({number})").all_text_contents()
    ]


def test_the_answer_is_on_the_first_screen(page):
    answer = page.locator(".answer").bounding_box()
    assert answer["y"] + answer["height"] < 768
    assert column(page.locator(".answer"), 1) == ["a|b", "A$b", "a基b"]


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
        genes.get_by_role("button", name="=1+1").click()
        assert column(genes, number)[:13] == [*expected, ""]


def test_scores_sort_by_value_and_names_by_alphabet(page):
    scores = table(page, "Scores, %")
    scores.get_by_role("button", name="Held-out accuracy").click()
    values = [float(text.split()[0]) for text in column(scores, 2)]
    assert values == sorted(values)
    scores.get_by_role("button", name="Method").click()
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

import re
from itertools import combinations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genesieve.config.settings import MethodSpec
from genesieve.files import bundled
from genesieve.report.figures.style import line_of
from genesieve.report.formats.text import latex_text, markdown_text, spreadsheet_text
from genesieve.report.formats.writers import free_stem, markdown_table
from genesieve.report.model import Table
from genesieve.report.tables.cells import value_text


@pytest.mark.parametrize(
    ("text", "markdown", "latex"),
    [
        ("<script>", "&lt;script>", r"\textless{}script\textgreater{}"),
        ("a_b&c%", "a_b&amp;c%", r"a\_b\&c\%"),
        ("$x$", r"\$x\$", r"\$x\$"),
        ("a|b", r"a\|b", r"a\textbar{}b"),
        ("_α_", r"\_α\_", r"\_$\alpha$\_"),
        ("é\n基--", "é 基--", r"\'{e} {[}U+57FA{]}-{}-"),
    ],
)
def test_escapes(text, markdown, latex):
    assert (markdown_text(text), latex_text(text)) == (markdown, latex)


@given(st.text())
def test_any_text_is_ascii_in_latex_and_one_cell_in_markdown(text):
    assert latex_text(text).isascii()
    row = markdown_table(Table("", "", ["a", "b"], [[text + "\\|\n", "x"]])).splitlines()[-1]
    assert re.sub(r"\\.", "", row).count("|") == 3


@given(st.lists(st.text("aA/基-2", min_size=1, max_size=6)))
def test_stems_never_collide(names):
    taken = set()
    stems = [free_stem(name, taken, 5) for name in names]
    assert len({stem.casefold() for stem in stems}) == len(names)
    assert all(re.fullmatch(r"[\w-]{1,5}", stem, re.ASCII) for stem in stems)


def test_parameter_values_are_short():
    assert list(map(value_text, [1e-5, 0.05, 100.0, 1e5, 2.5e25, 7])) == [
        "1e-5",
        "0.05",
        "100",
        "1e5",
        "2.5e25",
        "7",
    ]


def test_every_catalogue_method_has_a_look_of_its_own():
    methods = {name: MethodSpec(name, name) for name in bundled("methods.yaml")}
    study = SimpleNamespace(spec=SimpleNamespace(methods=methods))
    looks = [line_of(study, name) for name in methods]
    assert all(look["marker"] for look in looks)
    assert all(one != other for one, other in combinations(looks, 2))


def test_only_formulas_get_an_apostrophe():
    harmless, formulas = ["-1", "+1", "-", "CD4+"], ["=1+1", "-1+1", "+A1", "@x"]
    assert list(map(spreadsheet_text, harmless)) == harmless
    assert list(map(spreadsheet_text, formulas)) == [f"'{text}" for text in formulas]

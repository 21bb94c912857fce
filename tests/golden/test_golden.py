"""Every table changes only on purpose. After such a change, run `make golden` and read the diff."""

import pytest

from tests.golden.runs import EXPECTED, RUNS, tables_of
from tests.golden.tables import differing_lines


@pytest.mark.parametrize("name", RUNS)
def test_every_table_is_as_it_was(name, tmp_path):
    found = tables_of(name, tmp_path)
    files = (path for path in (EXPECTED / name).rglob("*") if path.is_file())
    expected = {str(path.relative_to(EXPECTED / name)): path.read_text(encoding="utf-8") for path in files}
    assert found.keys() == expected.keys()
    differences = {file: differing_lines(found[file], text)[:3] for file, text in expected.items()}
    assert not {file: lines for file, lines in differences.items() if lines}


@pytest.mark.parametrize(
    ("file", "columns"),
    [
        ("compare/classification/comparisons.tsv", ("method", "rival")),
        ("compare/classification/scores.tsv", ("value", "high")),
        ("discover/discovery/markers.tsv", ("log_fold_change", "effect_size")),
        ("several_datasets/ranks/pairs.tsv", ("low", "high")),
    ],
)
def test_swapped_columns_would_be_seen(file, columns):
    text = (EXPECTED / file).read_text(encoding="utf-8")
    header, *rows = (line.split("\t") for line in text.splitlines())
    one, other = map(header.index, columns)
    for row in rows:
        row[one], row[other] = row[other], row[one]
    assert differing_lines("\n".join(map("\t".join, [header, *rows])), text)


def test_only_rounding_is_tolerated():
    assert not differing_lines("a 0.123457 |86.4 (1.3e-05)", "a 0.123456 |86.3 (1.2e-05)")
    for other in ("b 0.123456 |86.3 12", "a 0.125 |86.3 12", "a 0.123456 |86.6 12", "a 0.123456 |86.3 13"):
        assert differing_lines(other, "a 0.123456 |86.3 12")

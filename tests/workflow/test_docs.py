"""The manual's examples work as written, its links lead somewhere, and it leaves out no page or key."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

from genesieve.files import PACKAGE, WORKFLOW, bundled

BLOCK = re.compile(r"(?:as `([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
PAGES = sorted(WORKFLOW.glob("docs/*.md"))


def follow(page, folder, genesieve):
    """Save each file that the page says to save, and run each command. Returns what they printed."""
    printed = []
    for file_name, language, text in BLOCK.findall((WORKFLOW / "docs" / page).read_text()):
        if file_name:
            (folder / file_name).write_text(text)
        elif language == "sh":
            printed.append(genesieve(*shlex.split(text)[1:]))
    return printed


def held_out(scores_file):
    scores = pd.read_csv(scores_file, sep="\t").query("protocol == 'held_out' and metric == 'accuracy'")
    return dict(zip(scores.method, scores.value, strict=True))


def test_your_own_data(tmp_path, genesieve):
    rng, samples = np.random.default_rng(0), [f"S{number}" for number in range(20)]
    subtypes = np.tile(["basal", "luminal"], 10)
    means = rng.lognormal(6, 1, (200, 1)) * np.where(
        (np.arange(200) < 40)[:, None] & (subtypes == "basal"), 8, 1
    )
    pd.DataFrame(rng.poisson(means), [f"G{number}" for number in range(200)], samples).to_csv(
        tmp_path / "counts.csv"
    )
    labels = {"sample": samples, "subtype": subtypes, "patient": [f"P{number // 2}" for number in range(20)]}
    pd.DataFrame(labels)[::-1].to_csv(tmp_path / "samples.csv", index=False)

    inspected, compared, again, _ = follow("configuration.md", tmp_path, genesieve)
    assert "basal" in inspected
    assert "log2" in compared
    assert "Nothing to be done" in again
    assert held_out(tmp_path / "results/counts/clustering/scores.tsv")["PCA"] == 1
    assert held_out(tmp_path / "results/counts/classification/scores.tsv")["Lasso"] == 1
    study = tmp_path / "results/tumours/clusters"
    assert held_out(study / "scores.tsv") == {"kmeans": 1, "RHNMF": 1, "majority": 0.5}
    folds = pd.read_csv(study / "samples.tsv", sep="\t").query("method == 'kmeans'").set_index("sample").fold
    assert list(folds[samples[::2]]) == list(folds[samples[1::2]])


def test_add_a_method(tmp_path, genesieve):
    follow("add-a-method.md", tmp_path, genesieve)
    accuracy = held_out(tmp_path / "results/mine/selectors/scores.tsv")
    assert min(accuracy["widest"], accuracy["svm_rfe"]) > accuracy["majority"] + 0.2


@pytest.mark.parametrize("page", ["annotation.md", "methods.md"])
def test_python_examples_run(page):
    blocks = BLOCK.findall((WORKFLOW / "docs" / page).read_text())
    (example,) = (text for _, language, text in blocks if language == "python")
    exec(example, {})


def test_the_readmes_example_names_genes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, shipped in (("counts.csv", "expression.tsv"), ("samples.csv", "labels.tsv")):
        pd.read_csv(PACKAGE / "data/example" / shipped, sep="\t").to_csv(name, index=False)
    blocks = BLOCK.findall((WORKFLOW / "README.md").read_text())
    exec(next(text for _, language, text in blocks if language == "python"), {})
    assert len(re.findall(r"'\S+'", capsys.readouterr().out)) == 20


def links(page):
    """Each local link, as a path and an anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [(page.parent / target if target else page, anchor) for target, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page",
    [WORKFLOW / "README.md", WORKFLOW / "CHANGELOG.md", *PAGES],
    ids=lambda page: str(page.relative_to(WORKFLOW)),
)
def test_links_lead_somewhere(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [(path, anchor) for path, anchor in links(page) if anchor and anchor not in anchors(path)] == []


def test_the_index_lists_every_page():
    index = WORKFLOW / "docs/README.md"
    assert set(PAGES) - {path for path, _ in links(index)} == {index}


def test_every_config_key_is_documented():
    schema, page = bundled("schema.yaml"), (WORKFLOW / "docs/configuration.md").read_text()
    levels = [schema, *(schema["$defs"][name] for name in ("dataset", "study", "method"))]
    keys = {key for level in levels for key in level["properties"]}
    assert keys - set(re.findall(r"`(\w+)[`:]", page)) == {"failed_downloads"}  # the launcher's own

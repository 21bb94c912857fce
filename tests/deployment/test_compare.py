"""Where `compare` puts its results, and what it says before the run."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesieve.cli.commands import main
from genesieve.cli.compare import MOST_GENES, MOST_SAMPLES
from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.files import write_text


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Returns the config that the command would launch."""
    monkeypatch.chdir(tmp_path)
    samples, launched = [f"S{number}" for number in range(12)], []

    def launch(config, _, on_locked):
        on_locked()
        launched.append(config)

    monkeypatch.setattr("genesieve.cli.own_data.launch", launch)
    labels = pd.DataFrame({"sample": samples, "class": ["A", "B"] * 6, "sex": ["F"] * 6 + ["M"] * 6})
    for name in ("y.csv", "z.csv"):
        labels.to_csv(name, index=False)

    def run(file, *options, labels="y.csv", column="class"):
        Path(file).parent.mkdir(exist_ok=True)
        values = np.random.default_rng(0).poisson(50, (30, 12))
        pd.DataFrame(values, [f"G{number}" for number in range(30)], samples).to_csv(file)
        return main(["compare", file, "--labels", labels, "--label-column", column, *options]) or launched[-1]

    return run


def test_each_question_has_a_folder_of_its_own(compare):
    configs = [
        compare("GSE1.liver.csv"),
        compare("GSE1.kidney.csv.gz"),
        compare("a/counts.csv"),
        compare("b/counts.csv"),
        compare("a/counts.csv", labels="z.csv"),
        compare("a/counts.csv", column="sex"),
        compare("./b/../b/counts.csv", "--task", "clustering"),
    ]
    names = ["GSE1.liver", "GSE1.kidney", "counts", "counts-2", "counts-3", "counts-4", "counts-2"]
    assert [config["outdir"] for config in configs] == [f"results/{name}" for name in names]


def test_a_config_of_the_users_is_left_alone(compare, capsys):
    write_text("config.yaml", "mine: 1")
    assert compare("x.csv", "--outdir", ".") == 2
    assert "config.yaml" in capsys.readouterr().err
    assert [path.read_text() for path in Path().glob("*.yaml")] == ["mine: 1"]


def test_offline_is_taken_and_a_slow_method_is_left_out_aloud(compare, monkeypatch, capsys):
    monkeypatch.setitem(MOST_SAMPLES, "JELSR", 10)
    config = compare("x.csv", "--offline")
    assert config["offline"] and "JELSR" not in config["studies"]["clustering"]["methods"]
    assert "JELSR is left out" in capsys.readouterr().out


def test_a_filter_for_one_task_is_announced_and_leaves_the_other_all_genes(compare, monkeypatch, capsys):
    monkeypatch.setitem(MOST_GENES, "clustering", 20)
    studies = studies_of(checked(compare("x.csv")), {})
    assert studies["clustering"].experiments["x", "kmeans"].steps[-1] == {"top_variance": 20}
    assert studies["classification"].experiments["x", "F_test"].steps == ("reference_genes", "log2")
    assert studies["clustering"].datasets["x"].shape == (12, 30)
    assert "clustering keeps each training set's 20 most variable genes" in capsys.readouterr().out

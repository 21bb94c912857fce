"""The papers' TCGA sets from download to tables, on synthetic files served from loopback."""

import hashlib
import json

import pandas as pd
import pytest

from genesieve.data import recipes
from genesieve.files import WORKFLOW, bundled
from tests.deployment.runs import KEEP_SCRIPTS, SNAKEMAKE, files_with, run
from tests.support import serve, write_cohort

COHORTS = {"PAAD": 9, "ESCA": 10, "CHOL": 8}
CONFIG = """
studies:
  rhnmf:
    task: clustering
    datasets: [paad_esca_chol, esca, paad_hnsc_chol]
    folds: 2
    repeats: 1
    runs: 2
    methods: {NMF: {params: {max_iter: 50}}}
"""


@pytest.fixture
def server(tmp_path, checkout):
    """A copy of the workflow whose catalogue points at a loopback server, which lacks HNSC."""
    files, catalogue = {}, (WORKFLOW / "config/datasets.yaml").read_text()
    for seed, (code, tumours) in enumerate(COHORTS.items()):
        path = tmp_path / f"{code}.rnaseq.20160128.rda"
        write_cohort(path, tumours, normals=4, metastases=1, seed=seed)
        files[path.name] = content = path.read_bytes()
        path.unlink()
        pins = bundled("datasets.yaml")["files"][path.name]
        blob = hashlib.sha1(b"blob %d\0" % len(content) + content)
        catalogue = catalogue.replace(
            pins.get("sha256") or pins["git_blob"],
            (hashlib.sha256(content) if "sha256" in pins else blob).hexdigest(),
        )
    with serve(files) as running:
        folder = bundled("datasets.yaml")["cohort_url"].rpartition("/")[0]
        (checkout / "config/datasets.yaml").write_text(catalogue.replace(folder, running.url))
        (tmp_path / "c.yaml").write_text(CONFIG)
        yield running


def test_a_missing_cohort_costs_only_its_own_cells(tmp_path, server, genesieve):
    printed = genesieve("run", "c.yaml", status=1)
    assert "HNSC" in printed.splitlines()[-1]
    assert set(server.hits.values()) == {1}
    out = tmp_path / "results/c"
    assert len(list(out.glob("work/data/tcga_ESCA-*"))) == 1

    samples = pd.read_csv(out / "rhnmf/samples.tsv", sep="\t").groupby("dataset").label
    assert samples.get_group("paad_esca_chol").value_counts().to_dict() == COHORTS
    assert samples.get_group("esca").value_counts().to_dict() == {"tumour": 10, "normal": 4}
    scores = pd.read_csv(out / "rhnmf/scores.tsv", sep="\t").query("metric == 'accuracy'")
    assert scores.value.min() > 0.9
    (absent,) = pd.read_csv(out / "rhnmf/not_run.tsv", sep="\t").itertuples()
    assert (absent.dataset, absent.status) == ("paad_hnsc_chol", "not run")
    assert "404" in absent.reason
    assert "differs from the catalogue" in (out / "report.html").read_text()

    hits = server.hits.total()
    assert "paad_hnsc_chol: not run" in genesieve("run", "c.yaml", "--offline")
    assert server.hits.total() == hits


def test_a_url_with_secrets_among_braces(tmp_path, genesieve):
    """One run for both, since each has to pass through every job."""
    data, folder = recipes.all_aml(), tmp_path / "{a}"
    folder.mkdir()
    data.labels.to_csv(folder / "y{b}.csv")
    with serve({"x.csv": data.expression.iloc[:, :50].T.to_csv().encode()}) as server:
        url = server.url.replace("//", "//me:hunter2@") + "/x.csv?token=hunter2"
        study = {"task": "clustering", "datasets": ["d"], "folds": 2, "repeats": 1, "methods": {"kmeans": {}}}
        config = {"base_dir": "{a}", "datasets": {"d": {"expression": url, "labels": "y{b}.csv"}}}
        (folder / "c.yaml").write_text(json.dumps(config | {"studies": {"s": study}}))
        printed = genesieve("run", "{a}/c.yaml", "--outdir", "out{c}", KEEP_SCRIPTS)
    ((path, headers),) = server.requests
    assert (path, headers["Authorization"]) == ("/x.csv?token=hunter2", "Basic bWU6aHVudGVyMg==")
    assert "held_out" in (tmp_path / "out{c}/s/scores.tsv").read_text()
    assert "hunter2" not in printed
    assert files_with(tmp_path, "hunter2") == [folder / "c.yaml"]


def test_a_rule_fetches_the_catalogues_files(tmp_path, server, checkout):
    command = [*SNAKEMAKE[:4], checkout / "Snakefile", "--cores", "2", "--configfile", "c.yaml"]
    (tmp_path / "c.yaml").write_text(CONFIG.replace("paad_esca_chol, esca, paad_hnsc_chol", "esca"))
    run(tmp_path, *command, "--config", "resources=a{b}c", "--until", "prepare")
    assert [path.name[:4] for path in (tmp_path / "a{b}c").iterdir()] == ["ESCA"]
    assert list(tmp_path.glob("results/c/work/data/tcga_ESCA-*"))


def test_fetch_uses_the_mirror_first_and_never_writes_to_it(tmp_path, server, genesieve):
    name = "CHOL.rnaseq.20160128.rda"
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror" / name).write_bytes(server.files[name])
    genesieve("fetch", "c.yaml", "--mirror", "mirror", status=1)
    assert [path.name for path in (tmp_path / "mirror").iterdir()] == [name]
    assert sorted(path.name[:4] for path in (tmp_path / "resources").iterdir()) == ["ESCA", "PAAD"]

"""A user's URLs: their secrets are never shown, and their content is never stale."""

import pickle
from pathlib import Path

import pytest

from genesieve.cli.commands import main
from genesieve.data.urls import sealed, url_id, without_secrets
from genesieve.planning.snakefile import Run
from tests.support import serve

SECRET = "https://me:hunter2@127.0.0.1/x.csv?token=hunter2"
STUDY = {"task": "clustering", "datasets": ["d"], "methods": {"kmeans": {}}}


@pytest.mark.parametrize(
    "url",
    [
        SECRET,
        "https://hunter2@127.0.0.1/x.csv#hunter2",
        "https://me@work:hun@ter2@127.0.0.1/x.csv",
        "https://me:hun/t?e#r2@127.0.0.1/x.csv?mail=a@b&token=hunter2",
        "https://me:hunter 2@127.0.0.1/x.csv?token=a hunter2",
    ],
)
def test_a_sealed_url_keeps_its_host_path_and_id(url):
    assert sealed(url) == sealed(sealed(url)) == f"https://127.0.0.1/x.csv#id-{url_id(url)}"
    assert url_id(sealed(url)) == url_id(url)


def test_the_query_tells_files_apart_and_the_password_does_not():
    assert url_id(SECRET) == url_id(SECRET.replace(":hunter2", ":other")) != url_id(SECRET + "&file=2")
    assert without_secrets("see http://127.0.0.1:80/a@b, then") == "see http://127.0.0.1:80/a@b, then"


@pytest.mark.parametrize(
    "dataset",
    [
        f"{{expression: '{SECRET.replace('https', 'ftp')}'}}",
        f"{{expression: '{SECRET}', probe_map: '{SECRET}'}}",
        f"'{SECRET}'",
        f"['{SECRET}']",
        f"{{'{SECRET}': 1}}",
        f"{{genes_in: '{SECRET}'}}",
        f"{{expression: '{SECRET}', expression: '{SECRET}'}}",
        f"{{expression: '{SECRET}}}",
        f"{{expression: !!int '{SECRET}'}}",
    ],
)
def test_no_error_shows_a_secret(dataset, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("c.yaml").write_text(f"studies: {{s: {STUDY}}}\ndatasets:\n  d: {dataset}")
    for command in (["c.yaml"], ["--config", f"datasets={{d: {dataset}}}", f"studies={{s: {STUDY}}}"]):
        assert main(["run", *command, "--offline"]) == 2
        assert "hunter" not in capsys.readouterr().err


@pytest.mark.parametrize("command", ["run", "fetch", "inspect", "compare"])
def test_a_url_is_not_echoed_from_the_command_line(command, capsys):
    assert main([command, SECRET]) == 2
    assert "hunter" not in capsys.readouterr().err


def test_under_plain_snakemake_the_plan_follows_the_content(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("genesieve.planning.snakefile._set_up_jobs", lambda: None)

    def prepared(**more):
        plan = Run([], {"datasets": {"d": {"expression": url}}, "studies": {"s": STUDY}} | more).plan
        assert b"hunter2" not in pickle.dumps(dict(plan.jobs))
        return list(plan.jobs["prepare"])

    with serve({"x.csv": b"1"}) as server:
        url = f"{server.url}/x.csv?token=hunter2"
        first = prepared()
        server.files["x.csv"] = b"2"
        assert prepared(offline=True) == first
        assert "without asking the server" in capsys.readouterr().err
        second = prepared()
    assert prepared() == second != first
    assert "Using the earlier copy" in capsys.readouterr().err

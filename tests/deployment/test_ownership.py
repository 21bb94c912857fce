"""No file that genesieve did not write is replaced, deleted or taken for a result."""

import os
from pathlib import Path

import pytest

from genesieve.cli.commands import main
from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.errors import InputError
from genesieve.files import file_hash, write_text
from genesieve.origin import Origin
from genesieve.planning.earlier import outdated_studies, set_aside
from genesieve.planning.job_logs import reading
from genesieve.planning.ownership import refuse_overwrites, replacing
from genesieve.planning.plan import Plan
from tests.deployment.runs import SNAKEMAKE, run, write_study

HERE = Path()


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def config_with(dataset="all_aml", **more):
    return {"studies": {"s": {"task": "clustering", "datasets": [dataset], "methods": {"kmeans": {}}} | more}}


def refuse(**more):
    refuse_overwrites(HERE, studies_of(checked(config_with(**more)), {}).values())


def build(folder, *names):
    with replacing(Path(folder)) as scratch:
        for name in names:
            write_text(scratch / name, "ours")


def contents():
    return {str(path): path.read_text() for path in HERE.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name",
    [
        "report.html",
        "s",
        "s/samples.tsv",
        "s/tables/tables.xlsx",
        "s/tables/scores.md",
        "s/figures/genes_all_aml.png",
        "work",
        "work/report/draft.txt",
        "logs/report.log",
    ],
)
def test_the_launcher_refuses_before_it_writes_anything(name, capsys):
    write_study(HERE)
    write_text(name, "mine")
    before = contents()
    assert main(["run", "tiny.json", "--outdir", "."]) == 2
    assert f"{Path(name).absolute()}\n" in capsys.readouterr().err
    assert contents() == before


def test_plain_snakemake_refuses_too(tmp_path):
    write_study(tmp_path, outdir=".")
    write_text("s/samples.tsv", "mine")
    command = [*SNAKEMAKE, "--cores", "1", "--configfile", "tiny.json"]
    assert "s/samples.tsv" in run(tmp_path, *command, succeeds=False)
    assert Path("s/samples.tsv").read_text() == "mine"


def test_our_file_is_the_users_once_it_is_edited_or_made_a_link():
    build("s", "scores.tsv", "genes.tsv", "samples.tsv")
    refuse()
    Path("s/scores.tsv").write_text("edited")
    Path("s/genes.tsv").rename("kept.tsv")
    Path("s/genes.tsv").symlink_to("../kept.tsv")
    Path("s/timings.tsv").symlink_to("nowhere")
    with pytest.raises(InputError, match=r"since:\s+s/genes.tsv\s+s/scores.tsv\s+s/timings.tsv\sMove"):
        refuse()


def test_a_folder_of_the_first_release_is_ours_but_not_what_was_added_to_it():
    for name, text in {
        "report.html": "<title>x · genesieve report</title>",
        "s/.generated": "scores.tsv\nsamples.tsv\nfigures/accuracy.png",
        "s/scores.tsv": "dataset\tmethod\tprotocol",
        "s/figures/accuracy.png": "old",
        "s/figures/accuracy_edited.png": "mine",
        "work/data/all_aml-5fdefb7df8de63ab.npz": "old",
        "logs/report.log": "started on node",
    }.items():
        write_text(name, text)
    refuse()
    write_text("s/genes.tsv", "mine")
    write_text("s/samples.tsv", "mine")
    with pytest.raises(InputError, match=r"since:\s+s/genes.tsv\s+s/samples.tsv\sMove"):
        refuse()
    build("s", "scores.tsv")
    assert {name: text for name, text in contents().items() if name.endswith(("png", "tsv"))} == {
        "s/scores.tsv": "ours",
        "s/genes.tsv": "mine",
        "s/samples.tsv": "mine",
        "s/figures/accuracy_edited.png": "mine",
    }


def test_a_name_that_could_not_be_foreseen_is_refused_when_it_is_written():
    build("s", "scores.tsv")
    write_text("s/tables/new.md", "mine")
    before = contents()
    with pytest.raises(InputError, match=r"s/tables/new\.md"):
        build("s", "scores.tsv", "tables/new.md")
    assert contents() == before


def test_an_earlier_output_is_not_replaced_while_it_is_an_input():
    build("s", "genes.tsv")
    Path("pool.tsv").symlink_to("s/genes.tsv")
    with pytest.raises(InputError, match=r"its own input .*pool\.tsv"):
        refuse(disease_pool="pool.tsv")


def test_a_download_replaces_no_file_of_the_users():
    write_text("resources/Colon.rda", "mine")
    with pytest.raises(InputError, match=r"would replace .*resources/Colon\.rda"):
        Plan(config_with("colon"))


def test_a_study_is_set_aside_without_the_users_files_or_copies():
    for folder in ("clustering", "clustering_backup"):
        build(folder, "scores.tsv", "tables/scores.md")
    write_text("clustering/notes.txt", "mine")
    set_aside(HERE, outdated_studies(HERE, ".", {"clustering": Origin(settings="new")}, {}))
    assert {name for name in contents() if "/." not in name} == {
        "clustering/notes.txt",
        *(
            f"{at}/{name}"
            for at in ("clustering_backup", "earlier/1/clustering")
            for name in ("scores.tsv", "tables/scores.md")
        ),
    }


def test_a_study_that_is_not_run_is_outdated_once_its_dataset_is_read_differently():
    with replacing(Path("classification")) as scratch:
        Origin(datasets={"mine": "by class"}, settings="first").save(scratch)
    assert not outdated_studies(HERE, ".", {}, {"mine": "by class", "other": "by sex"})
    assert list(outdated_studies(HERE, ".", {}, {"mine": "by sex"})) == ["classification"]


@pytest.mark.parametrize("undone", [False, True])
def test_an_input_that_is_saved_while_it_is_read_is_refused(undone):
    path = Path("x.csv")
    path.write_text("1")
    os.utime(path, (0, 0))
    with pytest.raises(InputError, match=r"x\.csv was edited"), reading({path: file_hash(path)}):
        path.write_text("1" if undone else "2")


def test_jobs_know_the_checksums_of_all_that_they_read():
    files = {"expression": "x.csv", "labels": "y.csv", "probe_map": "probes.csv"}
    for name in (*files.values(), "sets.gmt", "pool.txt"):
        write_text(name, name)
    plan = Plan(config_with("d", gene_sets="sets.gmt", disease_pool="pool.txt") | {"datasets": {"d": files}})
    (prepare,) = plan.jobs["prepare"].values()
    assert {path.name for path in prepare.checksums} == {"x.csv", "y.csv"}
    assert {path.name for path in plan.tables["s"].checksums} == {"probes.csv", "sets.gmt", "pool.txt"}

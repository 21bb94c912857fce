"""What the launcher hands to Snakemake."""

import sys

import pytest

from genesieve.cli.launch import _command
from genesieve.files import WORKFLOW
from tests.deployment.runs import GENESIEVE, run, write_study


@pytest.mark.parametrize(
    ("options", "all_cores"),
    [
        ("", True),
        ("--forceall --conda-prefix envs", True),
        ("--profile ./plain", True),
        ("--cores 1", False),
        ("-c1", False),
        ("--profile cluster", False),
        ("--profile=slurm", False),
        ("--profile generic", False),
        ("--profile in-my-home", False),
    ],
)
def test_all_cores_unless_an_option_or_a_profile_decides(options, all_cores, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    for name, text in (("plain", "retries: 1"), ("cluster", "executor: slurm")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.yaml").write_text(text)
    assert ("all" in _command(tmp_path / "config.json", tmp_path, options.split())) == all_cores


def test_a_folder_named_slurm_hides_the_bundled_profile_only_if_it_holds_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slurm").mkdir()
    assert _command(tmp_path, tmp_path, ["--profile", "slurm"])[-1] == str(WORKFLOW / "profiles" / "slurm")
    (tmp_path / "slurm" / "config.yaml").touch()
    assert _command(tmp_path, tmp_path, ["--profile", "slurm"])[-1] == str(tmp_path / "slurm")


def test_an_unknown_option_is_refused_in_snakemakes_name(tmp_path):
    printed = run(tmp_path, *GENESIEVE, "run", "--ofline", succeeds=False)
    assert "snakemake: error: unrecognized arguments: --ofline" in printed
    assert "__main__" not in printed


def test_a_dry_run_names_every_unusable_method(tmp_path):
    write_study(tmp_path, {"a": {"class": "own.Absent"}, "PCA": {"params": {"components": 2}}})
    printed = run(tmp_path, *GENESIEVE, "run", "tiny.json", "--dry-run", succeeds=False)
    assert "unknown class 'Absent'" in printed and "unknown parameter 'components'" in printed


@pytest.mark.parametrize(
    ("options", "is_limited"), [([], False), (["--max-jobs-per-timespan", "50/1s"], True)]
)
def test_only_a_rate_limit_of_the_users_stays(options, is_limited, tmp_path):
    write_study(tmp_path)
    printed = run(tmp_path, *GENESIEVE, "run", "tiny.json", "--verbose", "--until", "prepare", *options)
    assert (f"'_job_count': {sys.maxsize}" not in printed.partition("after job selection")[2]) == is_limited

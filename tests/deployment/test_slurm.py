"""Runs on the one-node SLURM that tools/slurm-test.sh starts."""

import os
import re
import shutil
import signal

import pytest

from genesieve.config.loading import read_config
from genesieve.planning.plan import Plan
from tests.deployment.runs import (
    COMPILED,
    FIRST_GENES,
    GENESIEVE,
    ROOT,
    SNAKEMAKE,
    run,
    started,
    tables,
    wait_until,
    write_study,
)

pytestmark = [
    pytest.mark.slurm,
    pytest.mark.skipif("GENESIEVE_TEST_SLURM" not in os.environ, reason="run it with make test-slurm"),
]

METHODS = FIRST_GENES | {"NMF": COMPILED["NMF"] | {"cost": {"linear": 10**5, "copies": 200}}}
QUICKLY = ["--seconds-between-status-checks", "1", "--latency-wait", "5"]
NO_ACCOUNTING = ["--slurm-status-command", "squeue", "--slurm-no-account"]
SLURM = [*QUICKLY, *NO_ACCOUNTING, "--slurm-init-seconds-before-status-checks", "1"]
LAUNCHER = [*GENESIEVE, "run", "tiny.json"]
PLAIN = [*SNAKEMAKE, "--configfile", "tiny.json"]
SEED = ["--config", "seed=3"]
COMMANDS = {
    "launcher-slurm": [*LAUNCHER, "--profile", "slurm", *SLURM],
    "launcher-generic": [*LAUNCHER, "--profile", "generic", *QUICKLY],
    "snakemake-slurm": [*PLAIN, "--profile", ROOT / "profiles/slurm", *SLURM],
}


def received(folder):
    """The state, memory, threads and minutes of each job that was submitted from below a folder."""
    listing = run(folder, "squeue", "--noheader", "--states=all", "--format=%T|%m|%c|%l|%Z")
    rows = [row.split("|") for row in listing.splitlines()]
    return sorted(
        (state, memory, int(threads), minutes(limit))
        for state, memory, threads, limit, workdir in rows
        if workdir.startswith(str(folder))
    )


def minutes(limit):
    *_, hours, whole, _ = [0, *map(int, limit.split(":"))]
    return 60 * hours + whole


def row(request, state="COMPLETED", attempt=1, threads=1):
    return state, f"{request.mem_mb(attempt)}M", threads, int(request.runtime(attempt).removesuffix("m"))


@pytest.fixture(scope="module")
def local_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    outdir = write_study(folder, METHODS, seed=3)
    run(folder, *LAUNCHER)
    return tables(outdir)


@pytest.mark.parametrize("command", COMMANDS)
def test_tables_requests_and_a_retry(command, tmp_path, local_tables):
    folder = tmp_path / "my study"
    outdir = write_study(folder, METHODS)
    (folder / "die").touch()
    output = run(folder, *COMMANDS[command], *SEED)
    assert tables(outdir) == local_tables

    plan = Plan(read_config(folder / "tiny.json"))
    (killed,) = (job for job in plan.jobs["fit"].values() if job.work.fits[0][0].name == "first_genes")
    others = [job for rule in ("prepare", "check", "fit", "score") for job in plan.jobs[rule].values()]
    refits = [job.request for job in plan.jobs["refit"].values()]
    assert len(plan.jobs["fit"]) > 2 and max(request.threads for request in refits) == 2
    expected = [row(job.request) for job in others if job is not killed]
    expected += [row(request, threads=request.threads) for request in refits]
    expected += [row(killed.request, "FAILED"), row(killed.request, attempt=2)]
    # The tables and the report are not among them.
    assert received(folder) == sorted(expected)
    if command.startswith("launcher"):
        messages = output[: output.rindex("Jobs: ")].splitlines()
        assert [
            line
            for line in messages
            if not re.match("Using profile|Jobs: |Error in rule|Trying to restart", line)
        ] == []


@pytest.mark.parametrize("command", ["launcher-slurm", "launcher-generic"])
def test_ctrl_c_cancels_the_jobs_even_while_their_status_is_asked_for(command, tmp_path, monkeypatch):
    write_study(tmp_path)
    slow_squeue = tmp_path / "bin/squeue"
    slow_squeue.parent.mkdir()
    slow_squeue.write_text(
        f"#!/bin/sh\ncd {tmp_path}\nif [ -e holding ] && [ ! -e asking ]; then touch asking; sleep 20; fi\n"
        f'exec {shutil.which("squeue")} "$@"\n'
    )
    slow_squeue.chmod(0o755)
    monkeypatch.setenv("PATH", str(slow_squeue.parent), prepend=os.pathsep)
    (tmp_path / "hold").touch()
    with started(tmp_path, *COMMANDS[command]) as launcher:
        wait_until((tmp_path / "asking").exists)
        os.killpg(launcher.pid, signal.SIGINT)
        assert launcher.wait(timeout=120) == 130
    assert "Warning" not in (tmp_path / "output.txt").read_text()
    wait_until(lambda: [state for state, *_ in received(tmp_path)] == ["CANCELLED", "COMPLETED", "COMPLETED"])

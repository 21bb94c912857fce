"""The generic profile's commands, run against stand-ins for each scheduler's programs."""

import os
from types import SimpleNamespace

import pytest
from snakemake.profiles import ProfileConfigFileParser
from snakemake.utils import format as fill_in

from tests.deployment.runs import ROOT, run

PROFILE = ROOT / "profiles" / "generic"
# The job's id and its variable; the submit program, its answer and its requests; the queue program and a row.
SCHEDULERS = {
    "pbs": (
        "71.head",
        "PBS_JOBID",
        "qsub",
        "71.head",
        "ncpus=1:mem=600mb -l walltime=660",
        "qselect",
        "71.head",
    ),
    "sge": ("71", "JOB_ID", "qsub", "71", "mem_free=600M,h_rt=660", "qstat", "   71 0.5 fit me r"),
    "lsf": (
        "71",
        "LSB_JOBID",
        "bsub",
        "Job <71> is submitted to queue <q2>.",
        "[mem=600MB] -W 11",
        "bjobs",
        "71 me RUN",
    ),
    "slurm": ("71", "SLURM_JOB_ID", "sbatch", "71;cluster2", "-c 1 --mem 600M -t 11", "squeue", "71"),
}


@pytest.mark.parametrize("scheduler", SCHEDULERS)
def test_submission_and_status(scheduler, tmp_path, monkeypatch):
    job, variable, submit, answer, requests, queue, row = SCHEDULERS[scheduler]
    monkeypatch.setenv("GENESIEVE_SCHEDULER", scheduler)
    monkeypatch.setenv("GENESIEVE_SUBMIT_OPTIONS", "-q short")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with (PROFILE / "config.yaml").open() as stream:
        settings = ProfileConfigFileParser().parse(stream)

    def stand_in(program, script):
        (tmp_path / program).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / program).chmod(0o755)

    def status(queue_script):
        stand_in(queue, queue_script)
        return run(tmp_path, "/bin/sh", "-c", f"{settings['cluster-generic-status-cmd']} '{job}'").strip()

    (tmp_path / "a job.sh").write_text((PROFILE / "jobscript.sh").read_text().format(exec_job="exit 1"))
    stand_in(submit, f"echo \"$@\" > arguments; echo '{answer}'")
    resources = SimpleNamespace(mem_mb=600, runtime=11)
    command = fill_in(settings["cluster-generic-submit-cmd"], rule="fit", threads=1, resources=resources)
    assert run(tmp_path, "/bin/sh", "-c", f'{command} "a job.sh"') == f"{job}\n"
    assert f"{requests} -q short" in (tmp_path / "arguments").read_text()

    another_job = f"echo '{row.replace('71', '712')}'"
    assert status(f"echo '{row}'") == status("exit 1") == "running"
    assert status(another_job) == "success"
    run(tmp_path, "/bin/sh", "a job.sh", succeeds=False, env={variable: job, "PATH": os.defpath})
    assert status(another_job) == "failed"

    if scheduler == "pbs":
        torque = f'case "$*" in *SU) exit 2;; *"-s EHQRTW") ;; *) echo {job};; esac'  # lists finished jobs
        assert status(torque) == "failed"
        assert status(f'case "$*" in *SU) echo {job};; esac') == "running"
    assert int(settings["max-threads"]) == (1 if scheduler in ("lsf", "sge") else 8)

    stand_in(submit, "exit 1")
    run(tmp_path, "/bin/sh", "-c", f'{command} "a job.sh"', succeeds=False)

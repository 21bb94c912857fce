import os
import resource
import signal
import sys

import psutil
import pytest

from genesieve.planning.lock import lock_folder
from tests.deployment.runs import (
    GENESIEVE,
    SNAKEMAKE,
    finished,
    run,
    started,
    wait_until,
    write_study,
)

LAUNCHER = [*GENESIEVE, "run", "tiny.json"]
PLAIN = [*SNAKEMAKE, "--cores", "1", "--configfile", "tiny.json"]


@pytest.mark.parametrize(("command", "status"), [(LAUNCHER, 143), (PLAIN, 1)], ids=["launcher", "plain"])
def test_sigterm_stops_a_hanging_method(tmp_path, command, status):
    write_study(tmp_path)
    (tmp_path / "hold").touch()
    with started(tmp_path, *command) as process:
        wait_until((tmp_path / "holding").exists)
        jobs = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        assert process.wait(timeout=120) == status
        assert [job for job in jobs if job.is_running() and job.status() != psutil.STATUS_ZOMBIE] == []


def test_after_ctrl_c_the_same_command_carries_on(tmp_path):
    outdir = write_study(tmp_path)
    command = [*LAUNCHER, "--until", "fit"]
    (tmp_path / "hold").touch()
    with started(tmp_path, *command) as launcher:
        wait_until((tmp_path / "holding").exists)
        os.killpg(launcher.pid, signal.SIGINT)
        assert launcher.wait(timeout=120) == 130
    (tmp_path / "hold").unlink()
    output = (tmp_path / "output.txt").read_text()
    assert output.endswith("The same command carries on from here.\n") and "Traceback" not in output
    before = finished(outdir)
    assert len(before) == 1

    run(tmp_path, *command)
    assert before.items() < finished(outdir).items()


BOTH_SIGNALS_AT_ONCE = """
import signal
from genesieve.planning.snakefile import _stop

both = signal.SIGINT, signal.SIGTERM
signal.pthread_sigmask(signal.SIG_BLOCK, both)
for number in both:
    signal.signal(number, _stop)
    signal.raise_signal(number)
try:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, both)
except KeyboardInterrupt:
    print("stopped")
"""


def test_ctrl_c_and_the_launchers_sigterm_at_once_print_no_traceback(tmp_path):
    assert run(tmp_path, sys.executable, "-c", BOTH_SIGNALS_AT_ONCE) == "stopped\n"


def test_a_killed_run_needs_no_unlock_and_keeps_what_its_jobs_finish(tmp_path):
    outdir = write_study(tmp_path)
    (tmp_path / "hold").touch()
    with started(tmp_path, *PLAIN) as snakemake:
        wait_until((tmp_path / "holding").exists)
        snakemake.kill()
        snakemake.wait()
        # The job outlives Snakemake, as on a cluster, so its output stays marked as incomplete.
        (tmp_path / "hold").unlink()
        wait_until(lambda: len(finished(outdir)) == 2)
    before = finished(outdir)

    run(tmp_path, *PLAIN, "--until", "fit")
    assert finished(outdir) == before


def test_a_failed_write_leaves_no_result(tmp_path):
    outdir = write_study(tmp_path)
    limit = 100_000  # less than the matrix
    output = run(
        tmp_path,
        *LAUNCHER,
        succeeds=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    cause, log = output.splitlines()[-2:]
    assert f"File too large: '{outdir}/work/data/all_aml-" in cause
    assert log == f"  Log: {next(outdir.glob('logs/prepare/*.log'))}"
    assert not list(outdir.glob("work/data/*"))


def test_a_second_run_in_the_folder_is_refused(tmp_path):
    outdir = write_study(tmp_path)
    with lock_folder(outdir):
        for command in (LAUNCHER, PLAIN):
            assert "Another run is writing to" in run(tmp_path, *command, succeeds=False)
    assert not finished(outdir)

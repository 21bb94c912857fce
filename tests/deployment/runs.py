"""A tiny study, and ways to run it as a user would."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GENESIEVE = [sys.executable, "-m", "genesieve"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
KEEP_SCRIPTS = "--skip-script-cleanup"

OWN_METHOD = """
import os, time
from pathlib import Path
from sklearn.base import BaseEstimator, TransformerMixin

HERE = Path(__file__).parent

class FirstGenes(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        if (HERE / "die").exists():
            (HERE / "die").unlink()
            os.kill(os.getpid(), 9)
        while (HERE / "hold").exists():
            (HERE / "holding").touch()
            time.sleep(0.05)
        return self

    def transform(self, X):
        return X[:, :50]
"""
# Waits while a file `hold` lies beside the config, and is killed once by a file `die`.
FIRST_GENES = {"first_genes": {"class": "own.FirstGenes"}}
COMPILED = {"NMF": {"params": {"max_iter": 10}}}


def write_study(folder, methods=FIRST_GENES, **settings):
    """Write tiny.json, whose results go to results/tiny/."""
    folder.mkdir(parents=True, exist_ok=True)
    study = {"task": "clustering", "datasets": ["all_aml"], "folds": 2, "runs": 2, "methods": methods}
    study["repeats"] = 1
    (folder / "tiny.json").write_text(json.dumps({"studies": {"s": study}} | settings))
    (folder / "own.py").write_text(OWN_METHOD)
    return folder / "results" / "tiny"


def run(folder, *command, succeeds=True, **options):
    """Run a command to its end, and return all that it printed."""
    done = subprocess.run(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
        **options,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


@contextmanager
def started(folder, *command):
    """A command in a process group of its own, as a shell starts it. What is left of it is then killed."""
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdout=output,
            stderr=output,
            start_new_session=True,
            # Tests that were started in the background ignore SIGINT, and would hand that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def tables(outdir):
    found = {path.name: path.read_text() for path in outdir.glob("s/*.tsv") if path.name != "timings.tsv"}
    assert "held_out" in found["scores.tsv"]
    return found


def files_with(folder, word):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if word in str(path) or word.encode() in path.read_bytes()]


def finished(outdir):
    """When each stored matrix, batch and result was written."""
    return {path: path.stat().st_mtime_ns for path in outdir.glob("work/**/*.npz")}

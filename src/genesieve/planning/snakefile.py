"""What the Snakefile calls: its config and plan, the jobs' environment, clear errors and the lock."""

import os
import shlex
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from snakemake.utils import update_config

from genesieve.config.loading import read_config
from genesieve.errors import InputError
from genesieve.files import PACKAGE, WORKFLOW, remove_old_scratch
from genesieve.planning.job_logs import LAUNCHED, failure_summary, failures
from genesieve.planning.jobs import Job
from genesieve.planning.lock import lock_folder
from genesieve.planning.plan import Plan


class Run:
    def __init__(self, files: Iterable[Path], settings: Mapping[str, Any]) -> None:
        _set_up_jobs()
        self._started = time.time()
        with _exit_on_input_error():
            self.plan = Plan(merged_config(files, settings))

    def job(self, rule: str, name: str) -> Job:
        """A cluster job plans again when it starts, and misses its name if the hash in it has changed."""
        if name not in self.plan.jobs[rule]:
            raise InputError(
                f"The plan has no job {name}. The config, an input file or the code may have changed "
                "since the run began. Run the same command again."
            )
        return self.plan.jobs[rule][name]

    def checks_before(self, job: Job) -> list[Path]:
        """None for a finished job, which Snakemake would run again after a new check."""
        return [] if job.output.exists() else [self.plan.check.output]

    def on_start(self) -> None:
        with _exit_on_input_error():
            self._lock = lock_folder(self.plan.outdir)
        remove_old_scratch(self.plan.outdir / "work")
        for summary in self.plan.report.output.parent.glob("*"):
            if summary != self.plan.report.output:
                summary.unlink()

    def on_error(self) -> None:
        if LAUNCHED not in os.environ:
            print(failure_summary(failures(self.plan.outdir / "logs", self._started)), file=sys.stderr)


def merged_config(files: Iterable[Path], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The example, if it has no study. Snakemake's own reading takes 1e-5 for text, and `no` for false."""
    config: dict[str, Any] = {}
    for layer in (*map(read_config, files), settings):
        update_config(config, layer)
    return config if "studies" in config or "datasets" in config else read_config("example") | config


def _set_up_jobs() -> None:
    """Set the environment that jobs inherit."""
    # Numba's default cache would be inside the installation.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("genesieve")))
    if not WORKFLOW.is_relative_to(PACKAGE):
        _search_first("PYTHONPATH", PACKAGE.parent)  # a checkout's library, before any installed one
    if shlex.quote(sys.executable) != sys.executable:
        # Snakemake puts this into shell commands unquoted, so it must do without a path with spaces.
        _search_first("PATH", Path(sys.executable).parent)
        sys.executable = Path(sys.executable).name


def _search_first(variable: str, folder: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


@contextmanager
def _exit_on_input_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"genesieve: {error}", file=sys.stderr, flush=True)
        # Snakemake would wrap any exception, SystemExit too, in a traceback.
        os._exit(2)

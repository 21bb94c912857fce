"""What the Snakefile calls: the jobs' environment, clear errors, the lock and the early checks."""

import os
import shlex
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from genesieve.config.loading import from_snakemake
from genesieve.errors import InputError
from genesieve.files import PACKAGE, WORKFLOW
from genesieve.planning.job_logs import failure_summary
from genesieve.planning.lock import lock_folder
from genesieve.planning.plan import Plan

LAUNCHED = "GENESIEVE_LAUNCHED"

Job = TypeVar("Job")


def set_up_jobs() -> None:
    """Set the environment that jobs, and the checks before them, inherit."""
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
def exit_on_input_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"genesieve: {error}", file=sys.stderr, flush=True)
        # Snakemake would wrap any exception, SystemExit too, in a traceback.
        os._exit(2)


def plan_or_exit(config: Mapping[str, Any], config_files: Iterable[str | Path] | None) -> Plan:
    with exit_on_input_error():
        return Plan(from_snakemake(config, config_files or ()))


def planned(jobs: Mapping[str, Job], name: str) -> Job:
    """A cluster job plans again when it starts, and misses its name if the hash in it has changed."""
    if name not in jobs:
        raise InputError(
            f"The plan has no job {name}. The config, an input file or the code may have changed "
            "since the run began. Run the same command again."
        )
    return jobs[name]


class Handlers:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.started = plan, time.time()

    def start(self) -> None:
        if LAUNCHED in os.environ:
            return
        with exit_on_input_error():
            self.lock = lock_folder(self.plan.outdir)
            # With conda, only the jobs need have the numerical libraries.
            if self.plan.pending and find_spec("sklearn"):
                from genesieve.cli.preflight import preflight

                preflight(self.plan)

    def error(self) -> None:
        if LAUNCHED not in os.environ:
            print(failure_summary(self.plan.outdir / "logs", self.started), file=sys.stderr)

"""What the Snakefile calls: its config and plan, the jobs' environment, clear errors and the lock."""

import os
import shlex
import signal
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from platformdirs import user_cache_path
from snakemake.utils import update_config
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

from genesieve.config.loading import read_config
from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.data.urls import URL, full_urls
from genesieve.errors import InputError
from genesieve.files import PACKAGE, WORKFLOW, remove_old_scratch, remove_siblings
from genesieve.planning.earlier import outdated_studies, set_aside
from genesieve.planning.inputs import Inputs
from genesieve.planning.job_logs import LAUNCHED, failure_summary, failures
from genesieve.planning.jobs import Job
from genesieve.planning.lock import lock_folder
from genesieve.planning.options import DRY_RUN, looks_only
from genesieve.planning.ownership import refuse_overwrites
from genesieve.planning.plan import Plan
from genesieve.planning.sizing import time_estimate

DEFAULT_JOBS_PER_SECONDS = (100, 1)


class Run:
    def __init__(self, files: Iterable[Path], settings: Mapping[str, Any]) -> None:
        _set_up_jobs()
        self._started = time.time()
        # A cluster job reads the Snakefile again, while other jobs are writing.
        self._is_job = "--target-jobs" in sys.argv
        with _exit_on_input_error():
            config = merged_config(files, settings)
            if not (LAUNCHED in os.environ or self._is_job or looks_only(sys.argv)):
                config |= {"failed_downloads": _fetch_own_urls(config)}
            self.plan = Plan(config)
            if "{" in str(self.plan.outdir):
                raise InputError(
                    f"Snakemake takes the braces in the outdir {self.plan.outdir} for a wildcard. "
                    "Start it with `genesieve run`, or give the folder as --directory and '.' as the outdir."
                )
            if any(map(DRY_RUN.fullmatch, sys.argv)):
                self.plan.refuse_unusable_methods()

    def refuse_overwrites(self, page: str) -> None:
        """`page` is the report rule's output, which has any prefix of a workflow that uses this one."""
        if not self._is_job:
            with _exit_on_input_error():
                refuse_overwrites(Path(str(page)).parent.absolute(), self.plan.studies.values())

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

    def on_start(self, workflow: Any) -> None:
        if LAUNCHED not in os.environ:  # else the launcher holds it
            with _exit_on_input_error():
                self._lock = lock_folder(self.plan.outdir)
        self._set_aside_outdated_results()
        remove_old_scratch(self.plan.outdir / "work")
        remove_siblings(self.plan.report.output)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, _stop)
        _drop_default_rate_limit(workflow.scheduler)
        _cancel_every_job_on_a_stop(workflow.scheduler)
        cores = workflow.resource_settings.cores if workflow.local_exec else None
        if estimate := time_estimate(self.plan.seconds_left(), cores):
            print(estimate, file=sys.stderr, flush=True)

    def _set_aside_outdated_results(self) -> None:
        plan = self.plan
        planned = {name: job.work.origin for name, job in plan.tables.items()}
        reasons = outdated_studies(plan.outdir, plan.config["base_dir"], planned, plan.dataset_keys)
        set_aside(plan.outdir, reasons, with_page=not plan.report.output.exists())

    def on_error(self) -> None:
        if LAUNCHED not in os.environ:
            print(failure_summary(failures(self.plan.outdir / "logs", self._started)), file=sys.stderr)


def merged_config(files: Iterable[Path], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The example, if it has no study. Snakemake's own reading takes 1e-5 for text, and `no` for false."""
    config: dict[str, Any] = {}
    for layer in (*map(read_config, files), settings):
        update_config(config, layer)
    return config if "studies" in config or "datasets" in config else read_config("example") | config


def _fetch_own_urls(written: dict[str, Any]) -> dict[str, str]:
    """Before planning, since jobs are named for these files' content, and must not be given their secrets."""
    config = checked(written)
    urls = full_urls(written)
    if not any(map(URL.match, urls)):
        return {}
    return Inputs(config).fetch(studies_of(config, {}).values(), urls, catalogue=False)


def _drop_default_rate_limit(scheduler: Any) -> None:
    """Under any limit, each finished job wakes the scheduler once a second for the rest of the run.

    After some hundred jobs that takes half a core. No option lifts the limit, and a user's own is kept.
    """
    limiter = getattr(scheduler, "job_rate_limiter", None)
    if limiter and (limiter.max_jobs, limiter.timespan) == DEFAULT_JOBS_PER_SECONDS:
        scheduler.job_rate_limiter = None


def _cancel_every_job_on_a_stop(scheduler: Any) -> None:
    """While an executor asks for its jobs' status, they are off its list, and a stop would miss them."""
    executor = getattr(scheduler, "_executor", None)
    if not isinstance(executor, RemoteExecutor):
        return
    report_submission, cancel_jobs = executor.report_job_submission, executor.cancel_jobs
    submitted = {}

    def remember(job_info: Any, register_job: bool = True) -> None:
        submitted[job_info.job] = job_info
        report_submission(job_info, register_job)

    def cancel_unfinished(_listed: list[Any]) -> None:
        cancel_jobs([job_info for job, job_info in submitted.copy().items() if job in scheduler.running])

    vars(executor).update(report_job_submission=remember, cancel_jobs=cancel_unfinished)


def _stop(*_: object) -> None:
    """Snakemake would wait for local jobs, however long they hang. It still cancels a cluster's."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # After Ctrl-C, the launcher's comes too. Under SIG_IGN, one that is already pending prints a traceback.
    signal.signal(signal.SIGTERM, lambda *_: None)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "multiprocessing.resource_tracker" not in " ".join(child.cmdline()):  # Python would warn
                child.kill()
    raise KeyboardInterrupt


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

"""The launcher: download what can be had, then run Snakemake offline inside the output folder."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from genesieve.config.loading import outdir_of
from genesieve.config.schema import checked
from genesieve.config.settings import Faults
from genesieve.config.studies import studies_of
from genesieve.data.urls import full_urls
from genesieve.errors import InputError
from genesieve.files import ANY_DIGEST, WORKFLOW, bundled, digest, write_text
from genesieve.planning.inputs import Inputs
from genesieve.planning.job_logs import LAUNCHED, failure_summary, failures
from genesieve.planning.lock import lock_folder
from genesieve.planning.options import CREATES_ENVIRONMENTS, looks_only
from genesieve.planning.ownership import refuse_overwrites

OWN_LOGGING = ("--verbose", "--printshellcmds", "-p", "--logger")
SETS_CORES = ("--cores", "-c", "--jobs", "-j", "--executor", "-e")
PROFILE_SETS_CORES = re.compile(rb"\b(cores|jobs|executor)\W?:")
JOB_FAILED, BAD_INPUT = 1, 2
FOLDER_LINE = "Tables and figures: "
# With `-m snakemake`, its messages would call it __main__.py.
SNAKEMAKE = "import sys; sys.argv[0] = 'snakemake'; from snakemake.cli import main; main()"


def fetch(written: dict[str, Any]) -> dict[str, str]:
    """Download the files that a config needs. Returns the reason for each that could not be had."""
    config, faults = checked(written) | {"offline": False}, Faults()
    studies = studies_of(config, faults).values()
    if faults:
        raise InputError("\n".join(faults.values()))
    return Inputs(config).fetch(studies, full_urls(written))


def launch(
    written: dict[str, Any], snakemake_options: list[str], on_locked: Callable[[], None] = lambda: None
) -> int:
    """`on_locked` runs once the output folder is this run's to write to."""
    config, faults = checked(written), Faults()
    outdir, studies = config["base_dir"] / outdir_of(config), studies_of(config, faults).values()
    refuse_overwrites(outdir, studies)
    if looks_only(snakemake_options):
        return _describe(config, outdir, snakemake_options)
    if not any(option.startswith(OWN_LOGGING) for option in snakemake_options):
        snakemake_options = [*snakemake_options, "--logger", "genesieve"]

    with lock_folder(outdir) as lock:
        on_locked()
        # Here, since a failed `fetch` job would hold up the tables of what did arrive.
        failed = {} if faults else Inputs(config).fetch(studies, full_urls(written))
        config |= {"failed_downloads": failed, "offline": True}
        started = time.time()
        status = _snakemake(_command(_save(config, outdir), outdir, snakemake_options), lock)
    if not status:
        _print_summary(outdir)
    if failed:
        print(
            f"genesieve: could not download {', '.join(failed)}. What needs them is not run.", file=sys.stderr
        )
    if status == JOB_FAILED:
        causes = failures(outdir / "logs", started)
        print(failure_summary(causes) or "Snakemake failed; see above.", file=sys.stderr)
        return BAD_INPUT if any(cause.is_bad_input for cause in causes) else JOB_FAILED
    # The map of a chip that was recognised in the user's own data only adds symbols.
    extras = {
        spec.probe_map.name
        for study in studies
        for spec in study.all_datasets
        if spec.is_users_own and spec.probe_map
    }
    return status or (JOB_FAILED if failed.keys() - extras else 0)


def _print_summary(outdir: Path) -> None:
    for summary in outdir.glob(f"work/report/{ANY_DIGEST}.txt"):
        print(summary.read_text(encoding="utf-8"))
        print(f"Report: {outdir / 'report.html'}\n{FOLDER_LINE}{outdir}", flush=True)


def _describe(config: dict[str, Any], outdir: Path, options: list[str]) -> int:
    """A dry run or the like. Snakemake keeps notes in its working folder, so that is a temporary one."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if CREATES_ENVIRONMENTS in options:
            command = _command(_save(config, scratch), outdir, options)
        else:
            if outdir.is_dir():
                (scratch / "results").symlink_to(outdir)
            command = _command(_save(config, scratch, "results"), scratch, options)
        return subprocess.call(command, env=_environment())


def _save(config: dict[str, Any], folder: Path, outdir: str = ".") -> Path:
    """Named by its content, since queued cluster jobs read it long after a later command has started."""
    text = json.dumps(config | {"outdir": outdir}, ensure_ascii=False, indent=1, default=str)
    path = folder / "work" / "configs" / f"{digest(text)}.json"
    write_text(path, text)
    return path


def _command(config: Path, outdir: Path, options: list[str]) -> list[str]:
    options = [
        word
        for option in options
        for word in (option.split("=", 1) if option.startswith("--profile=") else [option])
    ]
    has_cores = "SNAKEMAKE_PROFILE" in os.environ or any(option.startswith(SETS_CORES) for option in options)
    for at, option in enumerate(options[:-1]):
        if option == "--profile":
            options[at + 1] = profile = _profile(options[at + 1])
            texts = [file.read_bytes() for file in Path(profile).glob("*.yaml")]
            has_cores |= not texts or any(map(PROFILE_SETS_CORES.search, texts))
    command = [sys.executable, "-c", SNAKEMAKE, "--snakefile", str(WORKFLOW / "Snakefile")]
    # As options, since Snakemake would prefer a `profiles/default` in the user's folder, and announces ours.
    command += ["--workflow-profile", "none"]
    for key, value in bundled("../profiles/default/config.yaml").items():
        command += [f"--{key}"] if value is True else [f"--{key}", value]
    if not has_cores:
        command += ["--cores", "all"]  # on a cluster, this would cap the jobs at this machine's cores
    return [*command, "--configfile", str(config), "--directory", str(outdir), *options]


def _profile(name: str) -> str:
    """The user's folder of that name if it holds a profile, else a bundled one, else Snakemake's to find."""
    for folder in (Path(name), WORKFLOW / "profiles" / name.removeprefix("profiles/")):
        if any(folder.glob("*.yaml")):
            return str(folder.resolve())
    return name


def _environment() -> dict[str, str]:
    """Jobs run inside the output folder, where a relative PYTHONPATH would mean something else."""
    if not (folders := os.environ.get("PYTHONPATH")):
        return dict(os.environ)
    absolute = (str(Path(folder).absolute()) for folder in folders.split(os.pathsep))
    return os.environ | {"PYTHONPATH": os.pathsep.join(absolute)}


def _snakemake(command: list[str], lock: IO[str]) -> int:
    """Snakemake shares the lock, which so lasts even if the launcher alone is killed."""
    with subprocess.Popen(command, env=_environment() | {LAUNCHED: "1"}, pass_fds=[lock.fileno()]) as process:
        earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            return process.wait()
        except KeyboardInterrupt, SystemExit:
            print("\nStopping the jobs ...", file=sys.stderr, flush=True)
            process.terminate()
            process.wait()  # while it cancels its cluster jobs
            raise
        finally:
            signal.signal(signal.SIGTERM, earlier)

"""The launcher: fetch what can be had, check, then run Snakemake offline inside the output folder."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from genesieve.cli.progress import show_progress
from genesieve.cli.summary import accuracy_tables
from genesieve.config.schema import checked
from genesieve.errors import counted
from genesieve.files import PARTIAL_SUFFIX, WORKFLOW, write_text
from genesieve.planning.fingerprint import digest
from genesieve.planning.job_logs import failure_summary
from genesieve.planning.lock import lock_folder
from genesieve.planning.plan import Plan
from genesieve.planning.snakefile import LAUNCHED, set_up_jobs

# With one of these, Snakemake describes the workflow and runs no job.
LOOK_ONLY = re.compile(
    r"-[Fkp]*n[Fkpq]*|-[DSl]|--(dry-?run|(d3)?dag|(rule|file)graph|(detailed-)?summary|lint|list.*)(=.*)?"
    r"|--conda-create-envs-only"
)
UNFILTERED = {"--verbose", "--printshellcmds", "-p"}
SETS_CORES = ("--cores", "-c", "--jobs", "-j", "--executor", "-e")
PROFILE_SETS_CORES = re.compile(rb"\b(cores|jobs|executor)\W?:")
# A younger scratch file may belong to a cluster job that outlived its run.
SCRATCH_LIFETIME_SECONDS = 3600


def fetch(config: dict[str, Any]) -> dict[str, str]:
    """Download the files that a config needs. Returns the reason for each that could not be had."""
    plan = Plan(config | {"offline": True})
    if not plan.downloads:
        return {}
    from genesieve.data.download import fetch_all

    print(f"Downloading {counted(len(plan.downloads), 'file')} to {plan.cache}", file=sys.stderr)
    failures = fetch_all(plan.downloads.values(), plan.cache, plan.mirror)
    for reason in failures.values():
        print(reason, file=sys.stderr)
    return failures


def launch(config: dict[str, Any], snakemake_options: list[str]) -> int:
    config = checked(config)
    base_dir = Path(config["base_dir"]).expanduser().resolve()
    outdir = base_dir / Path(config.get("outdir", f"results/{config['name']}")).expanduser()
    look_only = any(map(LOOK_ONLY.fullmatch, snakemake_options))
    config |= {"base_dir": str(base_dir), "outdir": str(outdir)}
    if not (config["offline"] or look_only):
        config |= {"failed_downloads": fetch(config), "offline": True}
    plan = Plan(config)
    set_up_jobs()
    if look_only:
        return subprocess.call(_command(_save(config, outdir), outdir, snakemake_options))

    with lock_folder(outdir) as lock:
        started = time.time()
        for scratch in outdir.rglob(f".*{PARTIAL_SUFFIX}"):
            with suppress(FileNotFoundError):
                if scratch.stat().st_mtime < started - SCRATCH_LIFETIME_SECONDS:
                    scratch.unlink()
        if plan.pending:
            from genesieve.cli.preflight import preflight

            preflight(plan)
        status = _snakemake(_command(_save(config, outdir), outdir, snakemake_options), lock)
        if not status and plan.report_stamp.exists():
            print(accuracy_tables(plan))
            print(f"Report: {outdir / 'report.html'}\nTables and figures: {outdir}", flush=True)

    if failed := config["failed_downloads"]:
        print(
            f"genesieve: could not download {', '.join(failed)}. What needs them is not run.", file=sys.stderr
        )
    if status:
        print(failure_summary(outdir / "logs", started) or "Snakemake failed; see above.", file=sys.stderr)
    return status or int(bool(failed))


def _save(config: dict[str, Any], outdir: Path) -> Path:
    """Named by its content, since queued cluster jobs read it long after a later command has started."""
    text = json.dumps(config | {"outdir": "."}, ensure_ascii=False, indent=1, default=str)
    path = outdir / "work" / "configs" / f"{digest(text)}.json"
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
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    # Snakemake would prefer any `default` or `profiles/default` in the user's folder.
    command += ["--workflow-profile", str(WORKFLOW / "profiles" / "default")]
    if not has_cores:
        command += ["--cores", "all"]  # on a cluster, this would cap the jobs at this machine's cores
    return [*command, "--configfile", str(config), "--directory", str(outdir), *options]


def _profile(name: str) -> str:
    """The user's folder of that name if it holds a profile, else a bundled one, else Snakemake's to find."""
    for folder in (Path(name), WORKFLOW / "profiles" / name.removeprefix("profiles/")):
        if any(folder.glob("*.yaml")):
            return str(folder.resolve())
    return name


def _snakemake(command: list[str], lock: IO[str]) -> int:
    """Run Snakemake, with its account of each job condensed to a progress bar unless more is asked for."""
    with subprocess.Popen(
        command,
        env=os.environ | {LAUNCHED: "1"},
        stderr=subprocess.PIPE if UNFILTERED.isdisjoint(command) else None,
        errors="replace",
        pass_fds=[lock.fileno()],  # the folder stays held if only the launcher is killed
    ) as process:
        earlier = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            show_progress(process.stderr or [])
            return process.wait()
        except KeyboardInterrupt:
            print("\nStopping the jobs ...", file=sys.stderr, flush=True)
            process.communicate()  # the terminal interrupts it too, and it cancels its cluster jobs
            raise
        finally:
            signal.signal(signal.SIGTERM, earlier)

"""The launcher: fetch what can be had, check, then run Snakemake offline inside the output folder."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Any

from genesieve.config.schema import checked
from genesieve.files import PARTIAL_SUFFIX, WORKFLOW, write_text
from genesieve.handlers import LAUNCHED
from genesieve.jobs import failure_summary
from genesieve.locking import lock_folder
from genesieve.plan import Plan
from genesieve.progress import show_progress
from genesieve.summary import accuracy_tables

# With one of these, Snakemake describes the workflow and runs no job.
LOOK_ONLY = {
    "-n",
    "--dry-run",
    "--dryrun",
    "--dag",
    "--rulegraph",
    "--filegraph",
    "--summary",
    "-S",
    "--lint",
}
LOOK_ONLY |= {"--list", "--list-rules", "-l", "--conda-create-envs-only", "-np", "-nq"}
# A younger scratch file may belong to a cluster job that outlived its run.
SCRATCH_LIFETIME_SECONDS = 3600


def fetch(config: dict[str, Any]) -> dict[str, str]:
    """Download the files that a config needs. Returns the reason for each that could not be had."""
    plan = Plan(config | {"offline": True})
    if not plan.downloads:
        return {}
    from genesieve.data.download import fetch_all

    print(f"Downloading {len(plan.downloads)} files to {plan.cache}", file=sys.stderr)
    failures = fetch_all(plan.downloads.values(), plan.cache, plan.mirror)
    for reason in failures.values():
        print(reason, file=sys.stderr)
    return failures


def launch(config: dict[str, Any], snakemake_options: list[str]) -> int:
    config = checked(config)
    base_dir = Path(config["base_dir"]).expanduser().resolve()
    outdir = base_dir / Path(config.get("outdir", f"results/{config['name']}")).expanduser()
    look_only = not LOOK_ONLY.isdisjoint(snakemake_options)
    config |= {"base_dir": str(base_dir), "outdir": str(outdir)}
    if not (config["offline"] or look_only):
        config |= {"failed_downloads": fetch(config), "offline": True}
    plan = Plan(config)

    with lock_folder(outdir) as lock:
        started = time.time()
        for scratch in outdir.rglob(f".*{PARTIAL_SUFFIX}"):
            if scratch.stat().st_mtime < started - SCRATCH_LIFETIME_SECONDS:
                scratch.unlink()
        if plan.pending and not look_only:
            from genesieve.preflight import preflight

            preflight(plan)
        resolved = outdir / "work" / "config.json"
        write_text(resolved, json.dumps(config | {"outdir": "."}, ensure_ascii=False, indent=1, default=str))
        status = _snakemake(_command(resolved, outdir, snakemake_options, look_only), lock)

    if not (status or look_only) and plan.report_stamp.exists():
        print(accuracy_tables(plan))
        print(f"Report: {outdir / 'report.html'}\nTables and figures: {outdir}")
    if failed := config["failed_downloads"]:
        print(
            f"genesieve: could not download {', '.join(failed)}. What needs them is not run.", file=sys.stderr
        )
    if status:
        print(failure_summary(outdir / "logs", started) or "Snakemake failed; see above.", file=sys.stderr)
    return status or int(bool(failed))


def _command(config: Path, outdir: Path, options: list[str], look_only: bool) -> list[str]:
    options = [
        word
        for option in options
        for word in (option.split("=", 1) if option.startswith("--profile=") else [option])
    ]
    for at, option in enumerate(options[:-1]):
        bundled = WORKFLOW / "profiles" / options[at + 1].removeprefix("profiles/")
        if option == "--profile" and not Path(options[at + 1]).exists() and bundled.is_dir():
            options[at + 1] = str(bundled)
    # The lock on the output folder replaces Snakemake's, which a killed run leaves behind.
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile"), "--nolock"]
    if not any(
        option.startswith(("--cores", "-c", "--jobs", "-j", "--profile", "--executor")) for option in options
    ):
        command += ["--cores", "all"]
    if not look_only and "--verbose" not in options:
        command += ["--quiet", "rules", "host"]
    return [*command, "--configfile", str(config), "--directory", str(outdir), *options]


def _snakemake(command: list[str], lock: IO[str]) -> int:
    """Run Snakemake, with its account of each job condensed to a progress bar if it was told to be quiet."""
    with subprocess.Popen(
        command,
        env=os.environ | {LAUNCHED: "1"},
        stderr=subprocess.PIPE if "--quiet" in command else None,
        errors="replace",
        pass_fds=[lock.fileno()],  # the folder stays held if only the launcher is killed
    ) as process:
        earlier = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            show_progress(process.stderr or [])
            return process.wait()
        except KeyboardInterrupt:
            process.communicate()  # the terminal interrupts it too, and it cancels its cluster jobs
            raise
        finally:
            signal.signal(signal.SIGTERM, earlier)

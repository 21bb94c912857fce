"""The launcher: download what can be had, then run Snakemake offline inside the output folder."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from genesieve.config.loading import bundled, outdir_of
from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.errors import counted
from genesieve.files import WORKFLOW, digest, write_text
from genesieve.planning.inputs import Inputs
from genesieve.planning.job_logs import LAUNCHED, failure_summary, failures

# With one of these, Snakemake describes the workflow and runs no job.
LOOK_ONLY = re.compile(
    r"-[Fkp]*n[Fkpq]*|-[DSl]|--(dry-?run|(d3)?dag|(rule|file)graph|(detailed-)?summary|lint|list.*)(=.*)?"
    r"|--conda-create-envs-only"
)
OWN_LOGGING = ("--verbose", "--printshellcmds", "-p", "--logger")
SETS_CORES = ("--cores", "-c", "--jobs", "-j", "--executor", "-e")
PROFILE_SETS_CORES = re.compile(rb"\b(cores|jobs|executor)\W?:")
JOB_FAILED, BAD_INPUT = 1, 2


def fetch(config: dict[str, Any]) -> dict[str, str]:
    """Download the files that a config needs. Returns the reason for each that could not be had.

    Done before Snakemake starts, since a failed `fetch` job would hold up the tables of what did arrive.
    """
    config = checked(config)
    inputs = Inputs(config)
    downloads = inputs.downloads(studies_of(config).values())
    if not downloads:
        return {}
    from genesieve.data.download import fetch_all

    print(f"Downloading {counted(len(downloads), 'file')} to {inputs.cache}", file=sys.stderr)
    failed = fetch_all(downloads.values(), inputs.cache)
    for reason in failed.values():
        print(reason, file=sys.stderr)
    return failed


def launch(config: dict[str, Any], snakemake_options: list[str]) -> int:
    config = checked(config)
    outdir = config["base_dir"] / outdir_of(config)
    if any(map(LOOK_ONLY.fullmatch, snakemake_options)):
        return subprocess.call(_command(_save(config, outdir), outdir, snakemake_options))
    if not config["offline"]:
        config |= {"failed_downloads": fetch(config), "offline": True}
    if not any(option.startswith(OWN_LOGGING) for option in snakemake_options):
        snakemake_options = [*snakemake_options, "--logger", "genesieve"]

    started = time.time()
    status = _snakemake(_command(_save(config, outdir), outdir, snakemake_options))
    for summary in () if status else outdir.glob("work/report/*.txt"):
        print(summary.read_text(encoding="utf-8"))
        print(f"Report: {outdir / 'report.html'}\nTables and figures: {outdir}", flush=True)
    if failed := config["failed_downloads"]:
        print(
            f"genesieve: could not download {', '.join(failed)}. What needs them is not run.", file=sys.stderr
        )
    if status == JOB_FAILED:
        causes = failures(outdir / "logs", started)
        print(failure_summary(causes) or "Snakemake failed; see above.", file=sys.stderr)
        return BAD_INPUT if any(cause.is_bad_input for cause in causes) else JOB_FAILED
    return status or (JOB_FAILED if failed else 0)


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


def _snakemake(command: list[str]) -> int:
    with subprocess.Popen(command, env=os.environ | {LAUNCHED: "1"}) as process:
        earlier = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            return process.wait()
        except KeyboardInterrupt:
            print("\nStopping the jobs ...", file=sys.stderr, flush=True)
            process.wait()  # the terminal interrupts it too, and it cancels its cluster jobs
            raise
        finally:
            signal.signal(signal.SIGTERM, earlier)

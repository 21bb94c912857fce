import re
import sys
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).resolve().parent
# A checkout's workflow runs on the library beside it, also as a module or in a conda environment.
if (ROOT / "src" / "genesieve").is_dir():
    sys.path.insert(0, str(ROOT / "src"))

from genesieve.planning.ownership import study_files
from genesieve.planning.snakefile import Run

if Path(workflow.basedir).resolve() == ROOT:
    this_run = Run(
        workflow.config_settings.configfiles, workflow.config_settings.config
    )
else:
    # As a module, the workflow gets its config from the parent, whose config files are not ours.
    this_run = Run([], config)
# Snakemake writes `config` into each job's script, and it may hold a URL's secrets.
config = {}
plan = this_run.plan
LOGS = plan.outdir / "logs"


def job_of(rule):
    """A function from wildcards to the planned job."""
    return lambda wildcards: this_run.job(rule, wildcards.name)


def input_of(rule, name):
    return lambda wildcards: job_of(rule)(wildcards).inputs[name]


def requested(rule):
    """A rule's `resources`. A retry asks for more."""
    job = job_of(rule)
    return {
        "mem_mb": lambda wildcards, attempt: job(wildcards).request.mem_mb(attempt),
        "runtime": lambda wildcards, attempt: job(wildcards).request.runtime(attempt),
    }


def source_files(paths):
    """The names of outputs hold these files' checksums, so their dates do not matter."""
    return ancient([str(path) for path in paths])


def rule_suffix(study):
    return re.sub(
        r"\W", lambda found: "_" if found[0] == "-" else f"_{ord(found[0])}_", study
    )


onstart:
    this_run.on_start(workflow)


onerror:
    this_run.on_error()

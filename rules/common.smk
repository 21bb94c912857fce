import re
import sys
from pathlib import Path

# A checkout's workflow runs on the library beside it, also as a module or in a conda environment.
LIBRARY = Path(str(workflow.current_basedir)).resolve().parent / "src"
if (LIBRARY / "genesieve").is_dir():
    sys.path.insert(0, str(LIBRARY))

from genesieve.planning.snakefile import Handlers, plan_or_exit, planned, set_up_jobs

set_up_jobs()
# As a module, the workflow gets its config from the parent, whose config files are not ours.
plan = plan_or_exit(
    config,
    workflow.overwrite_configfiles if workflow.modifier.is_main_snakefile() else [],
)
handlers = Handlers(plan)
WORK = plan.outdir / "work"
LOGS = plan.outdir / "logs"


def requested(request_of):
    """A rule's `resources`, from a function of its wildcards. A retry asks for more."""
    return {
        "mem_mb": lambda wildcards, attempt: request_of(wildcards).mem_mb(attempt),
        "runtime": lambda wildcards, attempt: request_of(wildcards).runtime(attempt),
    }


def preparation(wildcards):
    return planned(plan.preparations, wildcards.stem)


def batched(wildcards):
    return planned(plan.batched, wildcards.name)


def evaluation(wildcards):
    return planned(plan.evaluations, wildcards.name)


def batch_request(wildcards):
    n_fits = int(wildcards.stop) - int(wildcards.start)
    return batched(wildcards).workload.request(n_fits, refit=False)


def rule_suffix(study):
    return re.sub(
        r"\W", lambda found: "_" if found[0] == "-" else f"_{ord(found[0])}_", study
    )


def study_files(study):
    names = ["scores", "genes", "samples", "timings", "not_run"] + ["claims"] * bool(
        study.paper
    )
    return [f"{name}.tsv" for name in names]


onstart:
    handlers.start()


onerror:
    handlers.error()

"""Snakemake's messages as a progress bar. Its own log, under .snakemake/log/, keeps them all."""

import re
import sys
from collections.abc import Iterable, Iterator

from tqdm import tqdm

STEPS = re.compile(r"(?:(?P<done>\d+) of|total) +(?P<total>\d+)(?: steps|$)")
# These go with their indented lines. Whatever is not listed, such as a scheduler's refusal, is shown.
ROUTINE = re.compile(
    r"\[\w{3} \w{3} .*\]$|SNAKEMAKE$|=+$|host: |Assuming unrestricted|Using (shell|workflow|profile|default)"
    r"|Building DAG|Provided |Rules claiming|Conda environments: ignored|Activating conda"
    r"|Job stats:|job +count$|-+ +-+$|\w+ +\d+$|Select jobs|Execute \d+ jobs|(local)?rule \w+:$"
    r"|Finished jobid|Complete log|Elapsed time|Touching output|usage: "
    # The cluster plugins
    r"|SLURM run ID|Job \d+ has been submitted|Submitted job|Cleaning up SLURM|No SLURM account given"
    r"|No account was given|Unable to guess SLURM account|Waiting at most"
    # A failed job's own log says more than these.
    r"|RuleException:$|CalledProcessError in file|Command .* returned non-zero|WorkflowError:$"
    r"|Exiting because a job|At least one job did not"
)
ROUTINE_DETAIL = re.compile(r" {4}(message: None|(jobid|input|output|conda-env|external_jobid): )")
LINES_WITHOUT_TERMINAL = 20


def show_progress(messages: Iterable[str]) -> None:
    bar = None
    try:
        for line in _notable(messages):
            if not (steps := STEPS.match(line)):
                tqdm.write(line, file=sys.stderr)
                continue
            done, total = int(steps["done"] or 0), int(steps["total"])
            if bar is None:
                # disable=None draws the bar only on a terminal. A log file gets a few plain lines.
                bar = tqdm(total=total, disable=None, bar_format="Jobs: {n}/{total} |{bar}| {elapsed}")
            bar.update(done - bar.n)
            if bar.disable and total and done * LINES_WITHOUT_TERMINAL % total < LINES_WITHOUT_TERMINAL:
                print(f"Jobs: {done}/{total}", file=sys.stderr, flush=True)
    finally:
        if bar is not None:
            bar.close()


def _notable(messages: Iterable[str]) -> Iterator[str]:
    routine = False
    for line in filter(None, map(str.rstrip, messages)):
        if not line[0].isspace():
            routine = bool(ROUTINE.match(line))
        if STEPS.match(line) or not (routine or ROUTINE_DETAIL.match(line)):
            yield line

"""Snakemake's messages as a progress bar. Its own log, under .snakemake/log/, keeps them all."""

import re
import sys
from collections.abc import Iterable

from tqdm import tqdm

STEPS_DONE = re.compile(r"(\d+) of (\d+) steps")
ROUTINE = re.compile(
    r"\s*$|\[\w{3} \w{3} .*\]$|Assuming unrestricted|Using (shell|workflow|profile|default)|Building DAG"
    r"|Provided |Rules claiming|Select jobs|Execute \d+ jobs|Finished jobid|Complete log|Elapsed time"
    r"|Job stats:|job +count$|-+ +-+$|\w+ +\d+$|Conda environments: ignored|host: "
    r"|Job \d+ has been submitted|Submitted job"
)
LINES_WITHOUT_TERMINAL = 20


def show_progress(messages: Iterable[str]) -> None:
    # disable=None draws the bar only on a terminal. A log file gets a few plain lines.
    with tqdm(desc="Jobs", disable=None, bar_format="{desc}: {n}/{total} |{bar}| {elapsed}") as bar:
        for message in messages:
            if steps := STEPS_DONE.match(message):
                done, bar.total = map(int, steps.groups())
                bar.update(done - bar.n)
                if bar.disable and done * LINES_WITHOUT_TERMINAL % bar.total < LINES_WITHOUT_TERMINAL:
                    print(f"Jobs: {done}/{bar.total}", file=sys.stderr, flush=True)
            elif not ROUTINE.match(message):
                bar.write(message.rstrip(), file=sys.stderr)

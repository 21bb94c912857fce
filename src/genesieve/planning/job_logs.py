"""What every job does around its work, and how its failure reaches the user."""

import gc
import os
import resource
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from genesieve.errors import InputError, counted
from genesieve.files import file_hash

LAUNCHED = "GENESIEVE_LAUNCHED"
"""Set by the launcher, which sums up the failures itself."""
STARTED, FAILED, REFUSED, BAD_INPUT = "started on ", "FAILED: ", "REFUSED: ", "BAD INPUT: "
RULES_THAT_READ_INPUT = ("prepare", "check")
FAILURES_SHOWN = 4


class BadInputError(InputError):
    """Gives the exit status of bad input, whichever rule finds it."""


class Cause(NamedTuple):
    message: str
    is_bad_input: bool = False


@contextmanager
def job(snakemake: Any) -> Iterator[Any]:
    """Yield the job's work. Its output goes to its log, which ends with its cost or why it failed."""
    planned = snakemake.params.job
    # Behind the installed modules, so that a file beside the config cannot stand in for one.
    sys.path.append(str(planned.code_dir))
    # Numba reads this when it is imported.
    os.environ["NUMBA_NUM_THREADS"] = str(snakemake.threads)
    # Imports make many objects that stay, and searching those for cycles takes a tenth of a second.
    gc.set_threshold(50_000)
    start_up = time.process_time()
    with Path(snakemake.log[0]).open("w", encoding="utf-8") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    print(STARTED + os.uname().nodename, flush=True)
    try:
        refuse_edits(planned.checksums)
        yield planned.work
    except InputError as error:
        # The cause is the log's last line, so tabs stand for its line breaks.
        lines = (line.replace("\t", " ") for line in str(error).splitlines())
        print((BAD_INPUT if isinstance(error, BadInputError) else REFUSED) + "\t".join(lines), flush=True)
        sys.exit(1)
    except Exception as error:
        traceback.print_exc()
        print(FAILED + " ".join(f"{type(error).__name__}: {error}".split()), flush=True)
        sys.exit(1)
    # Collecting the libraries' objects at exit would add a third to a short job.
    gc.freeze()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"done: start-up {start_up:.2f} s, work {time.process_time() - start_up:.2f} s, peak {peak:.0f} MB")


def refuse_edits(checksums: dict[Path, str]) -> None:
    """What an edited file gives must not be stored under the name of what it was."""
    for path, checksum in checksums.items():
        if file_hash(path) != checksum:
            raise InputError(f"{path} was edited during the run. Run the same command again.")


@contextmanager
def reading(checksums: dict[Path, str]) -> Iterator[None]:
    """Read the files inside this block, and store what they give after it."""
    # The times catch an edit that was undone.
    times = {path: path.stat().st_mtime_ns for path in checksums}
    refuse_edits(checksums)
    try:
        yield
    finally:  # half a file would otherwise be blamed on its format
        refuse_edits(
            {path: checksums[path] if path.stat().st_mtime_ns == times[path] else "" for path in checksums}
        )


def failures(logs: Path, since: float) -> dict[Cause, list[Path]]:
    """The logs of the jobs that failed after `since`."""
    found = defaultdict(list)
    for log in sorted(logs.rglob("*.log")):
        if log.stat().st_mtime >= since and (cause := _cause(log, rule=log.relative_to(logs).parts[0])):
            found[cause].append(log)
    return found


def _cause(log: Path, rule: str) -> Cause | None:
    last = log.read_text(encoding="utf-8", errors="replace").rstrip().rpartition("\n")[2]
    for mark in (BAD_INPUT, REFUSED):
        if mark in last:
            message = last.partition(mark)[2].replace("\t", "\n")
            return Cause(message, is_bad_input=mark == BAD_INPUT or rule in RULES_THAT_READ_INPUT)
    if FAILED in last:
        return Cause(last.partition(FAILED)[2])
    if not last:
        return Cause("The job could not start. See the messages above.")
    return (
        None if "done: " in last else Cause("The job was stopped, or ran out of memory, time or disk space.")
    )


def failure_summary(found: dict[Cause, list[Path]]) -> str:
    lines = [
        f"genesieve: {cause.message}"
        if cause.is_bad_input
        else f"Failed ({counted(len(logs), 'job')}): {cause.message}\n  Log: {logs[0].resolve()}"
        for cause, logs in list(found.items())[:FAILURES_SHOWN]
    ]
    if len(found) > FAILURES_SHOWN:
        lines.append(f"The other logs give {counted(len(found) - FAILURES_SHOWN, 'more cause')}.")
    return "\n".join(lines)

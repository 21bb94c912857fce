"""What every job does around its work, and how its failure reaches the user."""

import gc
import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from genesieve.errors import InputError, counted
from genesieve.planning.fingerprint import class_hash

FAILED = "FAILED: "
FAILURES_SHOWN = 4


def use_code_dir(folder: str | Path) -> None:
    """Make the modules beside a config importable, behind the installed ones."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send a script's output to its log, which ends with the job's cost or the cause of its failure."""
    if code_dir := snakemake.params.get("code_dir"):
        use_code_dir(code_dir)
    # Numba reads this when it is imported.
    os.environ["NUMBA_NUM_THREADS"] = str(snakemake.threads)
    start_up = time.process_time()
    with Path(snakemake.log[0]).open("w", encoding="utf-8") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    print(f"started on {os.uname().nodename}", flush=True)
    try:
        for name, planned in snakemake.params.get("code", {}).items():
            # The new code's result must not be stored under the old code's name.
            if class_hash(name, Path(code_dir)) != planned:
                raise InputError(f"The code of {name} was edited during the run. Run the same command again.")
        yield
    except Exception as error:
        expected = isinstance(error, InputError)
        if not expected:
            traceback.print_exc()
        cause = str(error) if expected else f"{type(error).__name__}: {error}"
        print(FAILED + " ".join(cause.split()), flush=True)
        sys.exit(1)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    # Collecting the libraries' objects at exit would add a third to a short job.
    gc.freeze()
    work = time.process_time() - start_up
    print(f"done: start-up {start_up:.2f} s, work {work:.2f} s, peak {megabytes:.0f} MB")


def failure_summary(logs: Path, since: float) -> str:
    """The cause and the log of each job that failed after `since`, one log per cause."""
    causes: dict[str, list[Path]] = {}
    for log in sorted(logs.rglob("*.log")):
        if log.stat().st_mtime >= since:
            last = log.read_text(encoding="utf-8", errors="replace").rstrip().rpartition("\n")[2]
            if FAILED in last:
                causes.setdefault(last.partition(FAILED)[2], []).append(log)
            elif not last:
                causes.setdefault("The job could not start. See the messages above.", []).append(log)
            elif not last.startswith("done:"):
                causes.setdefault(
                    "The job was stopped, or ran out of memory, time or disk space.", []
                ).append(log)
    lines = [
        f"Failed ({counted(len(found), 'job')}): {cause}\n  Log: {found[0].resolve()}"
        for cause, found in list(causes.items())[:FAILURES_SHOWN]
    ]
    if len(causes) > FAILURES_SHOWN:
        lines.append(f"The logs under {logs.resolve()} give {len(causes) - FAILURES_SHOWN} more causes.")
    return "\n".join(lines)

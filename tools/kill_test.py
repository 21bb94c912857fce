"""Kill a whole run at random moments, and check that the same command then finishes with the same tables.

python -m tools.kill_test [TRIES] [SEED]
"""

import random
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired

from tests.deployment.runs import COMPILED, GENESIEVE, finished, run, started, tables, write_study

COMMAND = [*GENESIEVE, "run", "tiny.json"]


def main(tries=20, seed=0):
    moments = random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        outdir = write_study(Path(scratch), COMPILED, fits_per_job=1)
        start = time.monotonic()
        run(scratch, *COMMAND)
        duration, expected = time.monotonic() - start, tables(outdir)

        killed = 0
        while killed < tries:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            outdir = write_study(folder, COMPILED, fits_per_job=1)
            moment, start = moments.uniform(0, duration), time.monotonic()
            with started(folder, *COMMAND) as process, suppress(TimeoutExpired):
                process.wait(moment)
            if process.returncode == 0:  # it ended first, so this try does not count
                duration = time.monotonic() - start
                continue
            assert process.returncode == -signal.SIGKILL, (folder / "output.txt").read_text()
            killed += 1
            kept = finished(outdir)
            run(folder, *COMMAND)
            assert tables(outdir) == expected, "the tables differ"
            assert kept.items() <= finished(outdir).items(), "a finished job ran again"
            assert (outdir / "report.html").exists(), "there is no report"
            print(f"Killed at {moment:.1f} of {duration:.1f} s: {len(kept)} finished jobs kept", flush=True)
    print(f"All {tries} killed runs finished with the same tables.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

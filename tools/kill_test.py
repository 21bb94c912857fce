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
        folders = [Path(scratch, str(number)) for number in range(tries + 2)]
        outdirs = [write_study(folder, COMPILED, fits_per_job=1) for folder in folders]
        for folder in folders[:2]:  # timed the second time, when Numba's cache is warm
            start = time.monotonic()
            run(folder, *COMMAND)
            duration = time.monotonic() - start
        expected = tables(outdirs[0])

        stopped = 0
        for folder, outdir in zip(folders[2:], outdirs[2:], strict=True):
            moment = moments.uniform(0, duration)
            with started(folder, *COMMAND) as process, suppress(TimeoutExpired):
                process.wait(moment)
            stopped += process.returncode == -signal.SIGKILL
            kept = finished(outdir)
            run(folder, *COMMAND)
            assert tables(outdir) == expected, "the tables differ"
            assert kept.items() <= finished(outdir).items(), "a finished job ran again"
            assert (outdir / "report.html").exists(), "there is no report"
            print(
                f"At {moment:.1f} s: status {process.returncode}, {len(kept)} finished jobs kept", flush=True
            )
    print(f"{stopped} of {tries} runs were killed before their end. All finished with the same tables.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

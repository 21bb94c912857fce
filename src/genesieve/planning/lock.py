"""One run at a time in an output folder."""

import fcntl
from pathlib import Path
from typing import IO

from genesieve.errors import InputError


def lock_folder(outdir: Path) -> IO[str]:
    """Hold the folder until the returned file is closed. The system frees it however the run ends."""
    (outdir / "work").mkdir(parents=True, exist_ok=True)
    lock = (outdir / "work" / "lock").open("a")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise InputError(
            f"Another run is writing to {outdir}. Wait for it, or choose another outdir."
        ) from None
    return lock

"""What the benchmarks share: timing, peak memory, and the row that each comparison yields."""

import os
import resource
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    work: str
    against: str
    measured: str
    """The raw figures behind the ratio, with their units."""
    ratio: float
    target: float | None = None
    at_most: bool = False
    """Whether the target is a ceiling, as for memory, and not a floor."""

    @property
    def verdict(self) -> str:
        if self.target is None:
            return ""
        met = self.ratio <= self.target if self.at_most else self.ratio >= self.target
        return f"{'≤' if self.at_most else '≥'} {self.target:,g}: {'met' if met else 'missed'}"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least processor time of `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(work: Callable[[], object]) -> int:
    """The most memory that a call holds at once in NumPy arrays and Python objects."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    """Seconds of processor time, with that of all its subprocesses."""

    def __str__(self) -> str:
        return f"{self.wall:.1f} s and {self.cpu:.1f} core-seconds"


def command(
    folder: Path, *arguments: object, module: str = "genesieve", environment: dict[str, str] | None = None
) -> Usage:
    """Run `python -m module` in a folder, as a user would run the command."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = cpu()
    words = [sys.executable, "-m", module, *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(
        words, cwd=folder, env=os.environ | (environment or {}), capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
    return Usage(time.perf_counter() - start, cpu() - before)

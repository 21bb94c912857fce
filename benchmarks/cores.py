"""`papers` on two cores against one: its two short studies, then the whole, which takes over an hour."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, command

PARTS = {"the first and third papers": ["--study", "ljelsr", "--study", "fld-nrs"], "all of `papers`": []}


def run(mirror: Path | None) -> Iterator[Row]:
    if mirror is None:
        yield Row("`papers` on two cores", "one core", "not run: it needs --mirror", math.nan)
        return
    for name, studies in PARTS.items():
        wall = {}
        for cores in (2, 1):
            with tempfile.TemporaryDirectory() as folder:
                options = "--mirror", mirror, "--offline", "--cores", cores
                wall[cores] = command(Path(folder), "run", "papers", *studies, *options).wall
        measured = f"{wall[2]:.0f} s against {wall[1]:.0f} s"
        yield Row(f"Two cores on {name}", "one core", measured, wall[1] / wall[2], 1.8)

"""How long Snakemake takes to plan, as a dry run."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, command
from genesieve.config.loading import read_config
from genesieve.planning.plan import Plan


def dry_run(folder: Path, fits_per_job: int | str, *studies: str) -> tuple[int, float]:
    """The number of jobs in `papers` at full size, and the seconds to plan them."""
    plan = Plan(read_config("papers") | {"fits_per_job": fits_per_job, "only": list(studies)})
    jobs = sum(map(len, plan.jobs.values()))
    chosen = [word for study in studies for word in ("--study", study)]
    options = ["--config", f"fits_per_job={fits_per_job}", "--dry-run", "--quiet", "all"]
    return jobs, command(folder, "run", "papers", *chosen, *options).wall


def run(mirror: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        jobs, wall = dry_run(Path(name), "auto")
        yield Row("Planning all of `papers`", "", f"{jobs:,} jobs in {wall:.1f} s", math.nan)
        few, few_wall = dry_run(Path(name), 1000, "ljelsr")
        jobs, wall = dry_run(Path(name), 30, "ljelsr")
        yield Row(
            "Time per job to plan the first paper at `fits_per_job: 30`",
            f"that at 1000: {few:,} jobs in {few_wall:.1f} s",
            f"{jobs:,} jobs in {wall:.1f} s",
            wall / jobs / (few_wall / few),
            1.25,
            at_most=True,
        )

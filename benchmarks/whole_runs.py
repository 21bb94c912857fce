"""A whole bundled run on two cores: its time, its overhead, and its jobs' use of what they request.

The runs stay in results/benchmark/, where `tools.keep_reference` can take them from.
"""

import math
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Row, command
from genesieve.config.loading import read_config
from genesieve.files import WORKFLOW
from genesieve.planning.plan import Plan

FOLDER = WORKFLOW / "results" / "benchmark"
CLUSTER_RULES = ("prepare", "check", "fit", "score", "refit")
COST = re.compile(r"done: start-up ([\d.]+) s, work ([\d.]+) s, peak (\d+) MB")
IMPORT = re.compile(r"import time: +(\d+) \|")


class Cost(NamedTuple):
    start_up: float
    work: float
    megabytes: float

    @classmethod
    def logged_in(cls, log: Path) -> Cost:
        """A job imports its methods while it works, and that is start-up too."""
        text = log.read_text()
        start_up, work, megabytes = map(float, COST.findall(text)[-1])
        imports = min(sum(map(int, IMPORT.findall(text))) / 1e6, work)
        return cls(start_up + imports, work - imports, megabytes)


def whole_run(name: str, mirror: Path | None) -> Iterator[Row]:
    if mirror is None:
        yield Row(f"`{name}`", "", "not run: it needs --mirror", math.nan)
        return
    folder = FOLDER / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    options = "--mirror", mirror, "--offline", "--outdir", ".", "--cores", 2
    usage = command(folder, "run", name, *options, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    measured = f"{usage.wall / 60:.1f} minutes, and {usage.cpu / 60:.1f} core-minutes"
    yield Row(f"`{name}` on two cores", "an hour", measured, usage.wall / 3600, 1, at_most=True)

    by_rule = {
        rule.stem: [Cost.logged_in(log) for log in [rule, *rule.rglob("*")] if log.suffix == ".log"]
        for rule in sorted((folder / "logs").iterdir())
    }
    work = {rule: sum(cost.work for cost in costs) for rule, costs in by_rule.items()}
    overhead, n_jobs = usage.cpu - sum(work.values()), sum(map(len, by_rule.values()))
    parts = ", ".join(f"{rule} {seconds:.0f} s" for rule, seconds in work.items())
    measured = f"{overhead:.0f} s in {n_jobs} jobs; the work is {parts}"
    yield Row(
        f"Start-up and scheduling in `{name}`", "its core time", measured, overhead / usage.cpu, 0.1, True
    )

    settings = {"mirror": str(mirror), "outdir": str(folder), "offline": True}
    yield from request_rows(Plan(read_config(name) | settings))


def request_rows(plan: Plan) -> Iterator[Row]:
    pairs = [
        (Cost.logged_in(plan.outdir / "logs" / rule / f"{name}.log"), job.request)
        for rule in CLUSTER_RULES
        for name, job in plan.jobs[rule].items()
    ]
    memory = sorted(cost.megabytes / request.mem_mb(1) for cost, request in pairs)
    time = sorted((cost.start_up + cost.work) / 60 / int(request.runtime(1)[:-1]) for cost, request in pairs)
    for what, shares in (("peak memory", memory), ("run time", time)):
        measured = f"median {shares[len(shares) // 2]:.2f} over {len(shares)} jobs"
        yield Row(f"The worst job's {what}", "its request", measured, shares[-1], 1, at_most=True)

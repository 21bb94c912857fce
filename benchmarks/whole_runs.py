"""The whole `papers` run on two cores: its overhead, its jobs' requests, and an estimate for clusters.

The run stays in results/benchmark/.
"""

import math
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import Row, command
from genesieve.config.loading import read_config
from genesieve.files import WORKFLOW
from genesieve.planning.jobs import Job
from genesieve.planning.plan import Plan

FOLDER = WORKFLOW / "results" / "benchmark"
CLUSTER_RULES = ("prepare", "check", "fit", "score", "refit")
COST = re.compile(r"done: start-up ([\d.]+) s, work ([\d.]+) s, peak (\d+) MB")


@dataclass(frozen=True)
class Cost:
    start_up: float
    work: float
    megabytes: float

    @classmethod
    def logged_in(cls, log: Path) -> "Cost":
        return cls(*map(float, COST.findall(log.read_text())[-1]))


def run(mirror: Path | None) -> Iterator[Row]:
    if mirror is None:
        yield Row("`papers`", "", "not run: it needs --mirror", math.nan)
        return
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    usage = command(FOLDER, "run", "papers", "--mirror", mirror, "--offline", "--outdir", ".", "--cores", 2)
    measured = f"{usage.cpu / 60:.1f} core-minutes in {usage.wall / 60:.1f} min"
    yield Row("Cores kept busy by `papers`, of two", "its wall time", measured, usage.cpu / usage.wall)
    costs = [Cost.logged_in(log) for log in (FOLDER / "logs").rglob("*.log")]
    overhead = usage.cpu - sum(cost.work for cost in costs)
    measured = f"{overhead:.0f} s of {usage.cpu:.0f} s, in {len(costs)} jobs"
    yield Row(
        "Start-up and scheduling in `papers`",
        "its total core time",
        measured,
        overhead / usage.cpu,
        0.15,
        True,
    )

    settings = read_config("papers") | {"mirror": str(mirror), "outdir": str(FOLDER)}
    here = Plan(settings | {"offline": True})
    yield from request_rows(here)
    yield from estimate_rows(here, Plan(settings), overhead / len(costs))


def planned_costs(plan: Plan) -> Iterator[tuple[str, Job, Cost]]:
    """Each job that a cluster would run, with its rule and what it used."""
    for rule in CLUSTER_RULES:
        for name, job in plan.jobs[rule].items():
            yield rule, job, Cost.logged_in(plan.outdir / "logs" / rule / f"{name}.log")


def request_rows(plan: Plan) -> Iterator[Row]:
    pairs = [(cost, job.request) for _, job, cost in planned_costs(plan)]
    memory = sorted(cost.megabytes / request.mem_mb(1) for cost, request in pairs)
    time = sorted((cost.start_up + cost.work) / 60 / int(request.runtime(1)[:-1]) for cost, request in pairs)
    for what, shares in (("peak memory", memory), ("run time", time)):
        measured = f"median {shares[len(shares) // 2]:.2f} over {len(shares)} jobs"
        yield Row(f"The worst job's {what}", "its request", measured, shares[-1], 1, at_most=True)


def estimate_rows(here: Plan, full: Plan, start_up: float) -> Iterator[Row]:
    """Each job takes its modelled time, corrected by the ratio measured here for its rule."""
    modelled, measured = Counter(), Counter()
    for rule, job, cost in planned_costs(here):
        modelled[rule] += job.request.seconds
        measured[rule] += cost.work
    total = longest = 0.0
    for rule in CLUSTER_RULES:
        requests = [job.request for job in full.jobs[rule].values()]
        pace = measured[rule] / (modelled[rule] or 1)
        total += sum(start_up + pace * request.seconds for request in requests)
        # As if a refit's threads were all kept busy.
        longest += start_up + pace * max(request.seconds / request.threads for request in requests)
    logs = here.outdir / "logs"
    tail = sum(
        max(Cost.logged_in(log).work for log in logs.glob(name)) for name in ("tables/*", "report.log")
    )
    for cores in (2, 32, 256):
        wall = max(total / cores, longest) + tail
        yield Row(
            f"Estimate: `papers` at full size on {cores} cores, without queueing",
            f"{total / 60:.0f} core-minutes; longest chain {longest:.0f} s",
            f"about {wall / 60:.0f} min",
            (total + tail) / wall,
        )

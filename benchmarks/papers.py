"""The whole `papers` run on two cores: its overhead, its jobs' requests, and an estimate for clusters.

The run stays in results/benchmark/.
"""

import math
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import Row, command
from genesieve.config.loading import read_config
from genesieve.files import WORKFLOW
from genesieve.planning.plan import Evaluation, Plan
from genesieve.planning.sizing import Request

FOLDER = WORKFLOW / "results" / "benchmark"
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


def requests_of(job: Evaluation) -> list[Request]:
    """Of its batches and then its refit."""
    return [*(job.workload.request(len(batch), refit=False) for batch in job.batches), job.refit_request]


def costs_of(plan: Plan, name: str) -> list[Cost]:
    job, logs = plan.evaluations[name], plan.outdir / "logs"
    batches = [Path(file).relative_to(plan.outdir / "work" / "fits") for file in job.batch_files]
    paths = [*(logs / "fit" / batch.with_suffix(".log") for batch in batches), logs / "refit" / f"{name}.log"]
    return [Cost.logged_in(path) for path in paths]


def request_rows(plan: Plan) -> Iterator[Row]:
    pairs = [
        pair
        for name, job in plan.evaluations.items()
        for pair in zip(costs_of(plan, name), requests_of(job), strict=True)
    ]
    memory = sorted(cost.megabytes / request.mem_mb(1) for cost, request in pairs)
    time = sorted((cost.start_up + cost.work) / 60 / int(request.runtime(1)[:-1]) for cost, request in pairs)
    for what, shares in (("peak memory", memory), ("run time", time)):
        measured = f"median {shares[len(shares) // 2]:.2f} over {len(shares)} jobs"
        yield Row(f"The worst job's {what}", "its request", measured, shares[-1], 1, at_most=True)


def estimate_rows(here: Plan, full: Plan, start_up: float) -> Iterator[Row]:
    """A job that could not run here takes its modelled time, corrected by its method's measured one."""
    modelled, measured = {}, {}
    for name, job in here.evaluations.items():
        if job.workload.dataset.origins[0].startswith("tcga"):
            method = job.workload.method.name
            modelled[method] = modelled.get(method, 0) + sum(request.seconds for request in requests_of(job))
            measured[method] = measured.get(method, 0) + sum(cost.work for cost in costs_of(here, name))
    chains = []
    for name, job in full.evaluations.items():
        method = job.workload.method.name
        if name in here.evaluations:
            chains.append([start_up + cost.work for cost in costs_of(here, name)])
        else:
            chains.append(
                [start_up + r.seconds * measured[method] / modelled[method] for r in requests_of(job)]
            )
    total = sum(map(sum, chains))
    # As if a refit's threads were all kept busy.
    threads = [job.refit_request.threads for job in full.evaluations.values()]
    longest = max(
        max(chain[:-1], default=0) + chain[-1] / n for chain, n in zip(chains, threads, strict=True)
    )
    logs = here.outdir / "logs"
    tail = sum(
        max(Cost.logged_in(log).work for log in logs.glob(p)) for p in ("prepare/*", "tables/*", "report.log")
    )
    for cores in (2, 32, 256):
        wall = max(total / cores, longest) + tail
        yield Row(
            f"Estimate: `papers` at full size on {cores} cores, without queueing",
            f"{total / 60:.0f} core-minutes in {sum(map(len, chains))} jobs; longest chain {longest:.0f} s",
            f"about {wall / 60:.0f} min",
            (total + tail) / wall,
        )

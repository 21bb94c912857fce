"""Run the benchmarks and print a Markdown table for each. The whole runs take most of the time."""

import argparse
import importlib
import math
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.whole_runs import whole_run

METHODS = ("selection", "rivals", "consensus", "nmf", "ljelsr", "nrs", "scaling")
ACCURACY = ("variance_filter", "reference_genes")
WHOLE_RUNS = ("papers", "leaderboard")
NAMES = (*METHODS, *ACCURACY, "reading", "planning", "commands", *WHOLE_RUNS)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; all by default")
parser.add_argument("--mirror", type=Path, help="the source files, as `genesieve fetch` leaves in resources/")
options = parser.parse_args()
if unknown := set(options.names) - set(NAMES):
    parser.error(f"no benchmark is called {unknown.pop()}")

for name in options.names or NAMES:
    run = (
        partial(whole_run, name) if name in WHOLE_RUNS else importlib.import_module(f"benchmarks.{name}").run
    )
    print(f"\n### {name}\n\n| Work | Against | Measured | Ratio | Target |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        for row in run(options.mirror and options.mirror.resolve()):
            ratio = (
                ""
                if math.isnan(row.ratio)
                else f"{row.ratio:,.{0 if row.ratio >= 100 else 1 if row.ratio >= 2.5 else 2}f}"
            )
            print(f"| {row.work} | {row.against} | {row.measured} | {ratio} | {row.verdict} |", flush=True)

"""Run the benchmarks and print a Markdown table for each. `papers` and `cores` take most of the time."""

import argparse
import importlib
import math
from pathlib import Path

from threadpoolctl import threadpool_limits

NAMES = ("ljelsr", "nmf", "nrs", "selection", "reading", "scaling", "commands", "planning", "papers", "cores")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; all by default")
parser.add_argument(
    "--mirror", type=Path, help="the source files, as `genesieve fetch papers` leaves in resources/"
)
options = parser.parse_args()
if unknown := set(options.names) - set(NAMES):
    parser.error(f"no benchmark is called {unknown.pop()}")

for name in options.names or NAMES:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n### {name}\n\n| Work | Against | Measured | Ratio | Target |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        for row in module.run(options.mirror and options.mirror.resolve()):
            ratio = (
                ""
                if math.isnan(row.ratio)
                else f"{row.ratio:,.{0 if row.ratio >= 100 else 1 if row.ratio >= 2.5 else 2}f}"
            )
            print(f"| {row.work} | {row.against} | {row.measured} | {ratio} | {row.verdict} |", flush=True)

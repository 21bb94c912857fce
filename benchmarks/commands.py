"""The commands as users type them, from a cold output folder, against the times that they promise."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.data import resampled_cohorts
from benchmarks.harness import Row, command
from genesieve.files import WORKFLOW

FILES = ("counts.csv", "--labels", "samples.csv")


def run(mirror: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        counts = resampled_cohorts(mirror, 100, 20_000).round().astype(int)
        table = pd.DataFrame(counts.T).add_prefix("S").add_prefix("G", axis=0)
        table.to_csv(folder / "counts.csv")
        signal = np.log1p(counts[:, counts.var(axis=0).argmax()])
        pd.Series(pd.qcut(signal, 3, labels=list("ABC")), table.columns, name="class").to_csv(
            folder / "samples.csv"
        )
        plain = ["--snakefile", WORKFLOW / "Snakefile", "--cores", 2, "--config", "outdir=plain"]
        for work, budget, arguments, module in [
            ("`genesieve --help`", 0.2, ["--help"], "genesieve"),
            ("`genesieve inspect`, 20,000 × 100", 1, ["inspect", *FILES], "genesieve"),
            (
                "`genesieve compare`, 20,000 × 100, two cores",
                180,
                ["compare", *FILES, "--cores", 2],
                "genesieve",
            ),
            ("`genesieve run`, the example, two cores", 180, ["run", "--cores", 2], "genesieve"),
            ("The same again, with nothing to do", 5, ["run", "--cores", 2], "genesieve"),
            ("`snakemake`, the example, two cores", 180, plain, "snakemake"),
        ]:
            wall = command(folder, *arguments, module=module).wall
            yield Row(work, f"a budget of {budget:g} s", f"{wall:.2f} s", wall / budget, 1, at_most=True)

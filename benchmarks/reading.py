"""Reading a table of 20,000 genes × 1,000 samples, against pandas.read_csv on the same file."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, seconds
from genesieve.data.read import read_dataset

N_GENES, N_SAMPLES = 20_000, 1_000


def write_table(path: Path, values: np.ndarray, ids: list[str], heads: list[str]) -> None:
    """Write one row for each id, going round the rows of `values`: formatting them all would take long."""
    rows = [",".join(map(str, row)) for row in values.tolist()]
    with path.open("w") as file:
        file.write(",".join(["id", *heads]) + "\n")
        file.writelines(f"{name},{rows[row % len(rows)]}\n" for row, name in enumerate(ids))


def run(mirror: Path | None) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    genes = [f"gene{number}" for number in range(N_GENES)]
    samples = [f"S{number}" for number in range(N_SAMPLES)]
    levels = rng.lognormal(4, 2, (1000, N_SAMPLES))
    tables = {
        "decimals": (levels.round(4), genes, samples),
        "counts": (rng.poisson(levels), genes, samples),
        "decimals, genes in columns": (levels.round(4).reshape(-1, N_GENES), samples, genes),
    }
    with tempfile.TemporaryDirectory() as folder:
        table, labels = Path(folder, "table.csv"), Path(folder, "labels.csv")
        write_table(labels, np.array([["A"], ["B"]]), samples, ["class"])
        for name, parts in tables.items():
            write_table(table, *parts)
            readers = partial(read_dataset, table, labels), partial(pd.read_csv, table, index_col=0)
            # In turns, so that neither is timed only while the new file is still being flushed.
            ours, theirs = np.median([[seconds(read) for read in readers] for _ in range(3)], axis=0)
            yield Row(
                f"Read {N_GENES:,} × {N_SAMPLES:,} {name}, with labels",
                "pandas.read_csv",
                f"{ours:.2f} s against {theirs:.2f} s",
                theirs / ours,
                target=1,
            )

"""What a panel loses when reference genes correct for depth, in place of all genes."""

import json
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from scipy import stats

from benchmarks.harness import Row, command

# The catalogue's cohorts whose values are not logged. No two share samples.
COHORTS = {
    "RNA-seq": ["chol_dlbc_ucs", "tcga_breast", "tcga_colorectal", "tcga_kidney", "yan", "zhang"],
    "arrays": ["armstrong", "bhattacharjee", "colon", "dyrskjot", "laiho", "nutt", "pomeroy", "west", "yeoh"],
}
SIZES = [1, 2, 5, 10, 20]


def run(mirror: Path | None) -> Iterator[Row]:
    if mirror is None:
        yield Row("Reference genes", "", "not run: it needs --mirror", math.nan)
        return
    scores = held_out(mirror)
    gains = 100 * (scores["reference_genes"] - scores["all_genes"])
    every_cohort = [name for names in COHORTS.values() for name in names]
    for kind, names in (COHORTS | {"all": every_cohort}).items():
        by_cohort = gains.loc[names].mean(axis=1)
        low, high = stats.ttest_1samp(by_cohort, 0).confidence_interval()
        measured = f"{by_cohort.mean():+.1f} points ({low:+.1f} to {high:+.1f}) over {len(names)} cohorts"
        yield Row(f"Balanced accuracy of 1 to 20 genes, {kind}", "depth from all genes", measured, math.nan)


def held_out(mirror: Path) -> dict[str, pd.DataFrame]:
    """By study, the balanced accuracy of cohorts × (method, size)."""
    datasets = {name: {"preprocess": ["suggested"]} for names in COHORTS.values() for name in names}
    methods = {name: {"grid": {"n_genes": SIZES}} for name in ("F_test", "mRMR")}
    study = {"task": "classification", "datasets": list(datasets), "repeats": 10, "methods": methods}
    studies = {
        "reference_genes": study | {"reference_genes": True},
        "all_genes": study | {"reference_genes": False},
    }
    config = {"mirror": str(mirror), "offline": True, "datasets": datasets, "studies": studies}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config.json").write_text(json.dumps(config))
        command(folder, "run", "config.json", "--outdir", folder / "out", "--cores", 2)
        sizes = {study: pd.read_table(folder / "out" / study / "sizes.tsv") for study in studies}
    return {
        study: table.pivot_table("value", "dataset", ["method", "size"]) for study, table in sizes.items()
    }

"""Four small runs whose every table is kept. `make golden` writes those tables anew."""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from genesieve.data.annotation import shipped_table
from tests.deployment.runs import GENESIEVE, run
from tests.golden.tables import without_times

EXPECTED = Path(__file__).parent / "expected"
RIBOSOME = [f"RPL{number}" for number in (3, 4, 5, 6, 7, 8, 9, 11, 12, 13)]
GENES = RIBOSOME + list(shipped_table("coding"))[::250][:70]


def write_cohort(folder, name, seed, sizes=(16, 14), effect=1.0):
    """Counts, in which each class after the first raises five genes; and a sample sheet."""
    random, y = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    raised = y[:, None] - 1 == np.arange(len(GENES)) // 5
    logs = np.random.default_rng(0).uniform(6, 11, len(GENES)) + random.normal(0, 0.6, raised.shape)
    counts = random.poisson(2 ** (logs + effect * raised) * random.uniform(0.5, 2, (len(y), 1)))
    samples = [f"{name}{row}" for row in range(len(y))]
    pd.DataFrame(counts, samples, GENES).T.to_csv(folder / f"{name}.csv")
    sheet = {
        "class": np.array(["normal", "tumour", "adenoma"])[y],
        "age": (55 + 12 * y + random.normal(0, 7, len(y))).round(),
        "OS.time": random.exponential(900 / (1 + y)).round(),
        "OS": random.integers(2, size=len(y)),
    }
    pd.DataFrame(sheet, samples).to_csv(folder / f"{name}_sheet.csv", index_label="sample")
    return {"expression": f"{name}.csv", "labels": f"{name}_sheet.csv", "label_column": "class"}


def compare(folder):
    write_cohort(folder, "x", 1, effect=1.3)
    write_cohort(folder, "other", 2, effect=1.3)
    return (
        "compare x.csv --labels x_sheet.csv --label-column class --methods F_test,all_genes,kmeans "
        "--repeats 2 "
        "--max-genes 5 --validate-on other.csv other_sheet.csv"
    )


def discover(folder):
    write_cohort(folder, "x", 3, sizes=(16, 12, 8), effect=4)
    return "discover x.csv --annotations x_sheet.csv --methods kmeans,Ward --k 2-4 --repeats 8"


def several_datasets(folder):
    datasets = {name: write_cohort(folder, name, seed, effect=seed / 4) for seed, name in enumerate("abc", 4)}
    methods = {name: {"grid": {"n_genes": [2, 10]}} for name in ("F_test", "top_variance")}
    methods |= {"all_genes": {}, "majority": {}}
    study = {"task": "classification", "datasets": list(datasets), "repeats": 2, "methods": methods}
    return run_of(folder, datasets, {"ranks": study})


def papers(folder):
    """Each paper's tables and claims, on small data under the name of one of its datasets."""
    datasets = {"colon": write_cohort(folder, "colon", 7, effect=2) | {"preprocess": ["cpm", "log2"]}}
    two = [0.01, 1]
    methods = {
        "ljelsr": {
            "LJELSR": {"grid": {"alpha1": two, "alpha2": [0.01], "beta": two}},
            "JELSR": {"grid": {"alpha": two, "beta": [1]}},
            "SMART": {"grid": {"r1": two, "r2": [1]}},
        },
        "rhnmf": {
            name: {"params": {"max_iter": 50}, "grid": {"alpha": two}}
            for name in ("GNMF", "HNMF", "SHNMF", "RGNMF", "RHNMF")
        },
        "fld-nrs": {name: {"grid": {}} for name in ("RF", "SNRRF")},
    }
    small = {
        "datasets": ["colon"],
        "annotation": "shipped",
        "repeats": 2,
        "folds": 2,
        "runs": 4,
        "n_genes": 10,
    }
    studies = {name: small | {"extends": f"papers/{name}", "methods": each} for name, each in methods.items()}
    return run_of(folder, datasets, studies)


def run_of(folder, datasets, studies):
    (folder / "config.json").write_text(json.dumps({"datasets": datasets, "studies": studies}))
    return "run config.json"


RUNS = {make.__name__: make for make in (compare, discover, several_datasets, papers)}


def tables_of(name, folder):
    """Run it as a user would. Returns the text of each TSV and Markdown table, by its path."""
    run(folder, *GENESIEVE, *RUNS[name](folder).split(), "--offline", "--outdir", "out")
    paths = sorted([*folder.glob("out/*/*.tsv"), *folder.glob("out/*/tables/*.md")])
    return {str(path.relative_to(folder / "out")): without_times(path) for path in paths}


if __name__ == "__main__":
    shutil.rmtree(EXPECTED, ignore_errors=True)
    for name in RUNS:
        with tempfile.TemporaryDirectory() as scratch:
            for file, text in tables_of(name, Path(scratch)).items():
                (EXPECTED / name / file).parent.mkdir(parents=True, exist_ok=True)
                (EXPECTED / name / file).write_text(text, encoding="utf-8")

"""The commands as users type them, each from an empty output folder on two cores."""

import io
import math
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.data import labelled_cohorts
from benchmarks.harness import Row, Usage, command
from genesieve.files import WORKFLOW

FIRST_RELEASE = "055169a"
USUAL, LARGE = 20_502, 200_000
N_SAMPLES = 100


def run(mirror: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for n_genes in (USUAL, LARGE):
            counts, classes = labelled_cohorts(mirror, N_SAMPLES, n_genes)
            table = pd.DataFrame(counts.round().astype(int).T).add_prefix("S").add_prefix("G", axis=0)
            table.to_csv(folder / f"{n_genes}.csv")
        pd.Series(classes, table.columns, name="class").to_csv(folder / "samples.csv")
        yield from compare_rows(folder)
        yield from other_rows(folder)


def compare(folder: Path, n_genes: int, outdir: str, environment: dict[str, str] | None = None) -> Usage:
    options = "--labels", "samples.csv", "--outdir", outdir, "--cores", 2
    return command(folder, "compare", f"{n_genes}.csv", *options, environment=environment)


def compare_rows(folder: Path) -> Iterator[Row]:
    usual, large = compare(folder, USUAL, "usual"), compare(folder, LARGE, "large")
    work, against = f"`compare`, {USUAL:,} × {N_SAMPLES}, ten repeats", "release 0.1.0's, with one split"
    if (release := unpacked_release(folder / "release")) is None:
        yield Row(work, against, f"{usual}; 0.1.0 not run: it is not in this clone", math.nan)
    else:
        old = compare(folder, USUAL, "old", release)
        yield Row(work, against, f"{usual}, against {old}", usual.cpu / old.cpu, 1, at_most=True)
    work = f"`compare`, {LARGE:,} × {N_SAMPLES}"
    yield Row(work, f"the same at {USUAL:,}", str(large), large.cpu / usual.cpu, 3, at_most=True)


def unpacked_release(folder: Path) -> dict[str, str] | None:
    """The environment that runs the first release, whose loops are compiled by then."""
    archive = subprocess.run(["git", "-C", WORKFLOW, "archive", FIRST_RELEASE], capture_output=True)
    if archive.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    environment, example = {"PYTHONPATH": str(folder / "src")}, "src/genesieve/data/example"
    command(folder, "-q", "src", module="compileall")
    shipped = f"{example}/expression.tsv", "--labels", f"{example}/labels.tsv"
    command(folder, "compare", *shipped, "--methods", "RHNMF,LJELSR,FLD-NRS,Lasso", environment=environment)
    return environment


def other_rows(folder: Path) -> Iterator[Row]:
    file, size, cores = f"{USUAL}.csv", f"{USUAL:,} × {N_SAMPLES}", ("--cores", 2)
    plain = "--snakefile", WORKFLOW / "Snakefile", "--config", "outdir=plain", *cores
    for work, module, arguments in [
        ("`genesieve --help`", "genesieve", ["--help"]),
        (f"`inspect`, {size}", "genesieve", ["inspect", file, "--labels", "samples.csv"]),
        (f"`predict`, {size}", "genesieve", ["predict", "usual", file, "--out", "calls.tsv"]),
        (f"`discover`, {size}", "genesieve", ["discover", file, "--outdir", "subtypes", *cores]),
        ("The example, as `make` runs it", "genesieve", ["run", "example", *cores]),
        ("The same again, with nothing to do", "genesieve", ["run", "example", *cores]),
        ("The example, by plain `snakemake`", "snakemake", plain),
    ]:
        yield Row(work, "", str(command(folder, *arguments, module=module)), math.nan)

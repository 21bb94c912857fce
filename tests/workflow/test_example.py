"""The example's scores and gene lists change only on purpose."""

import json
from pathlib import Path

import pandas as pd
from pandas.testing import assert_frame_equal

EXPECTED = Path(__file__).parent / "example"
STUDIES = ("ljelsr", "rhnmf", "fld-nrs")
# LJELSR's iteration amplifies rounding, so another processor may swap a few genes at the end of a list.
LEAST_SHARED = 0.97


def table(outdir, name):
    by_study = {study: pd.read_csv(outdir / study / f"{name}.tsv", sep="\t") for study in STUDIES}
    return pd.concat(by_study, names=["study"]).reset_index(level=0).reset_index(drop=True)


def test_the_example_keeps_its_values(tmp_path, genesieve):
    # Two repeats keep the test short.
    studies = {study: {"extends": f"example/{study}", "repeats": 2} for study in STUDIES}
    (tmp_path / "example.json").write_text(json.dumps({"studies": studies}))
    genesieve("run", "example.json")
    outdir = tmp_path / "results/example"

    expected = pd.read_csv(EXPECTED / "scores.tsv", sep="\t")
    assert_frame_equal(table(outdir, "scores")[expected.columns], expected, atol=1e-5)

    expected = pd.read_csv(EXPECTED / "genes.tsv", sep="\t", index_col=[0, 1]).gene.str.split()
    found = table(outdir, "genes").groupby(["study", "method"]).gene.agg(list)
    assert set(found.index) == set(expected.index)
    for key, genes in expected.items():
        assert (len(found[key]), found[key][0]) == (len(genes), genes[0]), key
        assert len(set(found[key]) & set(genes)) >= LEAST_SHARED * len(genes), key

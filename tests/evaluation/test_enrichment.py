from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from genesieve.data.gene_sets import GeneSets, go_sets
from genesieve.evaluation.enrichment import enrich

genes = st.sets(st.sampled_from([f"g{number}" for number in range(25)]), min_size=1)


def test_the_papers_focal_adhesion_p_value():
    annotated = [f"g{number}" for number in range(19172)]
    sets = GeneSets.of({"all": annotated, "focal adhesion": annotated[:393]})
    unannotated = ["u1", "u2", "u3", "u4", "u5"]
    best = enrich(annotated[:23] + annotated[-72:] + unannotated, sets).iloc[0]
    assert (best["term"], best["overlap"], best["size"]) == ("focal adhesion", 23, 393)
    assert f"{best['p']:.3e}" == "1.319e-18"


@given(st.lists(genes, min_size=2, max_size=6), genes, st.none() | genes)
def test_equals_fishers_test_and_the_literal_adjustment(members, chosen, measured):
    named = {f"t{number}": held for number, held in enumerate(members)}
    branch = {term: "AB"[number % 2] for number, term in enumerate(named)}
    table = enrich(chosen, replace(GeneSets.of(named), branches=list(branch.values())), measured)
    assert set(table["term"]) == {term for term in named if named[term] & (measured or named[term])}
    assert table["p"].is_monotonic_increasing
    for row in table.to_dict("records"):
        family = [held for term, held in named.items() if branch[term] == row["branch"]]
        background = measured or set().union(*family)
        held, drawn = named[row["term"]] & background, chosen & background
        counts = [[len(held & drawn), len(held - drawn)], [len(drawn - held), len(background - held - drawn)]]
        assert (row["overlap"], row["size"]) == (len(held & drawn), len(held))
        assert row["p"] == pytest.approx(fisher_exact(counts, alternative="greater").pvalue)
        peers = table["p"][table["branch"] == row["branch"]].to_numpy()
        adjusted = min(p * len(peers) / np.sum(peers <= p) for p in peers if p >= row["p"])
        assert row["p_adjusted"] == pytest.approx(adjusted)


def test_a_symbol_counts_once_and_a_blank_not_at_all():
    sets = GeneSets.of({"t": ["a", "b"]})
    plain = enrich(["a"], sets, measured=["a", "b", "c"])
    pd.testing.assert_frame_equal(enrich(["a", "a", ""], sets, measured=["a", "b", "c", "c", ""]), plain)
    assert plain["p"].tolist() == pytest.approx([2 / 3])


def test_no_known_gene_enriches_nothing():
    assert set(enrich(["", "nothing"], go_sets())["p"]) == {1}
    assert enrich([""], go_sets(), measured=[""]).empty


def test_ribosomal_proteins_find_the_ribosome():
    table = enrich(["RPL3", "RPL4", "RPL5", "RPL8", "RPS3", "RPS6", "RPS8", "RPS24"], go_sets())
    assert table[table["branch"] == "CC"].iloc[0]["name"] == "cytosolic ribosome"

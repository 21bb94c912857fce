"""The claims of the LJELSR paper."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from genesieve.errors import counted
from genesieve.papers.ljelsr.measures import CUT_OFF, RIVALS, best_terms, refuse_few_symbols
from genesieve.papers.reproduction import Reproduction
from genesieve.papers.verdicts import Outcome, by_fits, claims_on, leads, most_pool_genes
from genesieve.report.model import Claim, Verdict
from genesieve.report.tables.biology import Unavailable

# Counts of entries that differ by less than this share are a tie, since a few always lie at the cut.
SAME_COUNT = 0.01
# A rise in this share of the folds will show under any seed.
SURE_TO_RECUR = 0.2


def claims(paper: Reproduction) -> Iterator[Claim]:
    text = "LJELSR is at least as accurate as every rival"
    yield from claims_on(paper, text, leads(["LJELSR"], [*RIVALS, "kmeans"]), paper.own, by_protocol=True)
    text = "LJELSR has the lowest p-value for all its top GO terms"
    yield from claims_on(paper, text, _lowest_p_values, ["all_aml", "colon"], others=())
    text = "LJELSR has the lowest p-value for most of its top GO terms"
    others = [name for name in paper.datasets if name not in paper.own]
    yield from claims_on(paper, text, partial(_lowest_p_values, most=True), ["esca"], others)
    text = "LJELSR finds the most known disease genes"
    others = paper.datasets if paper.biology.has_pools else []
    yield from claims_on(paper, text, most_pool_genes("LJELSR", RIVALS), ["esca"], others)
    yield from claims_on(paper, "LJELSR's P is sparser than JELSR's", _sparser, paper.own)
    yield from claims_on(paper, "LJELSR's objective never rises", _never_rises, paper.own)


def _lowest_p_values(paper: Reproduction, dataset: str, most: bool = False) -> Outcome:
    refuse_few_symbols(paper, dataset, "LJELSR")
    outcomes, evidence = [], ""
    for fit in paper.fits(dataset, "LJELSR"):
        ours = best_terms(paper.go, dataset, fit)["p"]
        theirs = np.min(
            [paper.go.terms(dataset, rival, False, fit)["p"][ours.index] for rival in RIVALS], axis=0
        )
        wins, ties = int((ours < theirs).sum()), int((ours == theirs).sum())
        outcomes.append(wins > len(ours) / 2 if most else wins == len(ours) > 0)
        evidence = evidence or (
            f"On all samples it is lowest for {wins} of its {counted(len(ours), 'best term')} at p < "
            f"{CUT_OFF}, and ties for {ties}."
        )
    return by_fits(outcomes, evidence)


def _sparser(paper: Reproduction, dataset: str) -> Outcome:
    """At equal α₂ and β, so that only the L1 penalty differs."""
    ljelsr, jelsr = (paper.result(dataset, method) for method in ("LJELSR", "JELSR"))
    position = {repr(sorted(point.items())): at for at, point in enumerate(jelsr.points)}
    pairs = []
    for at, point in enumerate(ljelsr.points):
        twin = {
            "alpha" if name == "alpha2" else name: value for name, value in point.items() if name != "alpha1"
        }
        if (other := position.get(repr(sorted(twin.items())))) is not None:
            pairs.append((ljelsr.n_nonzero[at], jelsr.n_nonzero[other]))
    if not (pairs := [pair for pair in pairs if np.min(pair) >= 0]):
        raise Unavailable("The two grids have no α₂ and β in common.")
    ours, theirs = np.swapaxes(pairs, 0, 1)  # each is points × splits
    sparser, denser = ours < (1 - SAME_COUNT) * theirs, ours > (1 + SAME_COUNT) * theirs
    vanished = (ours == 0) & (theirs == 0)
    evidence = (
        f"At equal α₂ and β, it has fewer non-zero entries in {sparser.mean():.0%} of the grid's fits and "
        f"more in {denser.mean():.0%}. In {vanished.mean():.0%}, nothing is left of either P."
    )
    if not (sparser | denser).any():
        return Outcome("inconclusive", evidence)
    more_often = sparser.sum(axis=0) > denser.sum(axis=0)
    return by_fits(more_often.tolist(), evidence, "folds, that it is sparser more often than denser")


def _never_rises(paper: Reproduction, dataset: str) -> Outcome:
    """A theorem covers the whole grid, so it fails if any point fails."""
    n_rises = paper.result(dataset, "LJELSR").n_rises
    if n_rises.max(initial=-1) < 0:
        raise Unavailable("The fits have no objective_.")
    rose = n_rises > 0
    evidence = f"Under Algorithm 1 as printed, it rises in {rose.sum():,} of the grid's {rose.size:,} fits."
    share = rose.any(axis=0).mean()
    verdict: Verdict = "does not hold" if share >= SURE_TO_RECUR else "inconclusive" if share else "holds"
    return Outcome(verdict, evidence)

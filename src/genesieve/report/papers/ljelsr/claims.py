"""The claims of the LJELSR paper."""

from collections.abc import Iterator

import numpy as np

from genesieve.errors import counted
from genesieve.report.model import Claim
from genesieve.report.papers.ljelsr.measures import (
    CUT_OFF,
    NEGLIGIBLE,
    RIVALS,
    SELECTORS,
    best_terms,
    collapse_note,
    non_zero,
)
from genesieve.report.papers.reproduction import Reproduction
from genesieve.report.papers.verdicts import AT_LEAST, Outcome, claims_on, leads, most_pool_genes
from genesieve.report.tables.biology import Unavailable, p_number
from genesieve.report.tables.cells import point_text

# A smaller relative rise of the objective is put down to rounding.
ROUNDING = 1e-9
# Counts of entries that differ by less than this share are a tie, since a few always lie at the cut.
SAME_COUNT = 0.01


def claims(paper: Reproduction) -> Iterator[Claim]:
    accurate = leads(["LJELSR"], [*RIVALS, "kmeans"], {"accuracy": AT_LEAST})
    text = "LJELSR is at least as accurate as every rival"
    yield from claims_on(paper, text, accurate, paper.own, by_protocol=True)
    text = "LJELSR has the lowest p-value for all its top GO terms"
    yield from claims_on(paper, text, _lowest_p_values, ["all_aml", "colon"], others=())
    text = "LJELSR has the lowest p-value for most of its top GO terms"
    others = [name for name in paper.datasets if name not in paper.own]
    yield from claims_on(paper, text, _mostly_lowest_p_values, ["esca"], others)
    text = "LJELSR finds the most known disease genes"
    others = paper.datasets if paper.biology.has_pools else []
    yield from claims_on(paper, text, most_pool_genes("LJELSR", RIVALS), ["esca"], others)
    yield from claims_on(paper, "LJELSR's P is sparser than JELSR's", _sparser, paper.own)
    yield from claims_on(paper, "LJELSR's objective never rises", _never_rises, paper.own)


def _lowest_p_values(paper: Reproduction, dataset: str, most: bool = False) -> Outcome:
    p = {method: paper.go.terms(dataset, method, measured=False)["p"] for method in SELECTORS}
    terms = best_terms(paper.go, dataset).index
    if terms.empty:
        return Outcome(False, f"LJELSR has no term at p < {CUT_OFF}.")
    theirs = np.min([p[rival][terms] for rival in RIVALS], axis=0)
    wins, ties = (int(relation(p["LJELSR"][terms], theirs).sum()) for relation in (np.less, np.equal))
    own_best = ", ".join(f"{method} {p_number(values.min())}" for method, values in p.items())
    return Outcome(
        wins > len(terms) / 2 if most else wins == len(terms),
        f"It is lowest for {wins} of its {counted(len(terms), 'best term')}, and ties for {ties}. "
        f"Each method's own best p: {own_best}.",
    )


def _mostly_lowest_p_values(paper: Reproduction, dataset: str) -> Outcome:
    return _lowest_p_values(paper, dataset, most=True)


def _sparser(paper: Reproduction, dataset: str) -> Outcome:
    coefs = {method: paper.result(dataset, method).coef for method in ("LJELSR", "JELSR")}
    if not all(coef.size for coef in coefs.values()):
        raise Unavailable("The fits have no coef_.")
    ours, theirs = (non_zero(coef) for coef in coefs.values())
    evidence = (
        f"At each method's best point, {ours.sum():,} of LJELSR's {ours.size:,} entries reach "
        f"{NEGLIGIBLE:.2%} of the largest, against {theirs.sum():,} of JELSR's."
    )
    saving = 1 - ours.mean() / (theirs.mean() or 1)
    if abs(saving) < SAME_COUNT:
        evidence += f" That is a tie, within {SAME_COUNT:.0%}."
    return Outcome(bool(saving >= SAME_COUNT), evidence + collapse_note(paper, dataset, coefs))


def _never_rises(paper: Reproduction, dataset: str) -> Outcome:
    result = paper.result(dataset, "LJELSR")
    if len(result.objective) < 2:
        raise Unavailable("The fit ended after one iteration, so there is no step to judge.")
    changes = np.diff(result.objective) / np.maximum(np.abs(result.objective[:-1]), np.finfo(float).tiny)
    rises = int((changes > ROUNDING).sum())
    size = f", by up to {100 * changes.max():.2g}%" if rises else ""
    where = point_text(result.points[result.best]) or "the given parameters"
    evidence = f"It rose in {rises} of {counted(len(changes), 'step')}{size}, at {where}."
    return Outcome(not rises, evidence + collapse_note(paper, dataset, ["LJELSR"]))

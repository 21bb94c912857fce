"""The claims of the RHNMF paper's prose."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from genesieve.evaluation.differences import Tally, difference
from genesieve.papers.reproduction import Reproduction
from genesieve.papers.rhnmf.groups import (
    BEST_ALPHA,
    CELLS,
    GENE_DATASET,
    GENE_METHODS,
    METHODS,
    alpha_curve,
    is_single_cell,
    originals,
)
from genesieve.papers.verdicts import (
    Lead,
    Outcome,
    by_fits,
    by_leads,
    claims_on,
    doubt_about,
    leads,
    most_pool_genes,
)
from genesieve.report.model import Claim
from genesieve.report.tables.biology import Unavailable
from genesieve.report.tables.cells import value_text
from genesieve.report.words import listed

# A lead of "about" some size holds from this share of it upwards.
ABOUT = 2 / 3
# What the L2,1 loss is said to gain on average: method, rivals, and points of accuracy and of NMI.
GAINS = (("L21NMF", ["NMF"], 5, 10), ("RGNMF", ["GNMF"], 27, 41), ("RHNMF", ["HNMF", "SHNMF"], 22, 30))
OWN_GENES, COMMON_GENE = ("KRT18", "HSPA5"), "KRT19"


def claims(paper: Reproduction) -> Iterator[Claim]:
    cells = [name for name in paper.datasets if is_single_cell(paper, name)]
    bulk = [name for name in paper.datasets if name not in cells]
    rivals = [method for method in METHODS if method != "RHNMF"]
    on_each = {
        "RHNMF leads all rivals by 5 points of accuracy and 6 of NMI": leads(
            ["RHNMF"], rivals, {"accuracy": 0.05, "nmi": 0.06}
        ),
        "HNMF and SHNMF beat GNMF": leads(["HNMF", "SHNMF"], ["GNMF"]),
        "RHNMF beats RGNMF": leads(["RHNMF"], ["RGNMF"]),
    }
    for text, check in on_each.items():
        yield from claims_on(paper, text, check, BEST_ALPHA, bulk, by_protocol=True)
    for method, beaten, accuracy, nmi in GAINS:
        text = f"{method} beats {listed(beaten)} by about {accuracy} points of accuracy and {nmi} of NMI"
        check = leads([method], beaten, {"accuracy": ABOUT * accuracy / 100, "nmi": ABOUT * nmi / 100})
        yield from claims_on(paper, text, check, [tuple(BEST_ALPHA)], bulk, by_protocol=True)

    raw = originals(paper, single_cell=False)
    for dataset, alpha in BEST_ALPHA.items():
        yield from claims_on(paper, f"RHNMF's best α is {value_text(alpha)}", _best_alpha, [dataset], ())
    others = [name for name in raw if name not in BEST_ALPHA]
    yield from claims_on(paper, "RHNMF's best α is one of the paper's", _best_alpha, (), others)
    best = leads(["RHNMF"], rivals, {"accuracy": 0.0, "nmi": 0.0})
    yield from claims_on(paper, "RHNMF has the best accuracy and NMI", best, [CELLS], cells, by_protocol=True)

    most = most_pool_genes("RHNMF", [method for method in GENE_METHODS if method != "RHNMF"])
    others = raw if paper.biology.has_pools else []
    yield from claims_on(paper, "RHNMF finds the most known disease genes", most, [GENE_DATASET], others)
    yield from claims_on(paper, f"RHNMF alone finds {listed(OWN_GENES)}", _own_genes, [GENE_DATASET], raw)
    yield from claims_on(paper, f"All eight methods find {COMMON_GENE}", _common_gene, [GENE_DATASET], raw)


def _best_alpha(paper: Reproduction, dataset: str) -> Outcome:
    curve = alpha_curve(paper, dataset)
    wanted = [BEST_ALPHA[dataset]] if dataset in BEST_ALPHA else sorted(set(BEST_ALPHA.values()))
    if not (tried := [alpha for alpha in wanted if alpha in curve]):
        raise Unavailable(f"The grid has no result at α = {listed(map(value_text, wanted))}.")
    # Where the paper names no α for these data, the best of those that it names elsewhere.
    theirs, result = max(tried, key=lambda alpha: curve[alpha].score), paper.result(dataset, "RHNMF")
    if len(curve) == 1:
        raise Unavailable("The grid has no other α.")
    data, fold_of = paper.study.datasets[dataset], paper.study.scores[dataset].fold_of
    tallies = {
        alpha: Tally(np.eye(data.n_classes)[result.grid_classes[point]], fold_of)
        for alpha, (_, point) in curve.items()
    }
    ours, doubt = tallies.pop(theirs), doubt_about(paper, [dataset], ["RHNMF"], "held_out")
    gaps = {
        f"α = {value_text(alpha)}": difference(ours, other, data, "accuracy")
        for alpha, other in tallies.items()
    }
    return by_leads(
        [Lead(f"α = {value_text(theirs)}", rival, gap, doubt=doubt) for rival, gap in gaps.items()]
    )


def _finders(paper: Reproduction, dataset: str, gene: str) -> tuple[list[list[str]], str]:
    """Which of the eight methods list a gene, in each fit, and that in words. The pool plays no part."""
    by_fit = [
        [method for method in GENE_METHODS if gene in paper.biology.symbols(dataset, method, fit)]
        for fit in paper.fits(dataset, "RHNMF")
    ]
    if gene not in paper.study.symbols(dataset):
        raise Unavailable(f"{gene} is not among the known symbols of {dataset}.")
    names = f" ({', '.join(by_fit[0])})" if 0 < len(by_fit[0]) < len(GENE_METHODS) else ""
    evidence = f"{gene} is in {len(by_fit[0])} of the {len(GENE_METHODS)} lists from all samples{names}"
    with suppress(Unavailable):
        evidence += f", and is {'' if paper.biology.pooled(dataset, [gene]) else 'not '}in every disease pool"
    return by_fit, evidence + "."


def _own_genes(paper: Reproduction, dataset: str) -> Outcome:
    by_gene, sentences = zip(*(_finders(paper, dataset, gene) for gene in OWN_GENES), strict=True)
    outcomes = [all(finders == ["RHNMF"] for finders in fit) for fit in zip(*by_gene, strict=True)]
    return by_fits(outcomes, " ".join(sentences))


def _common_gene(paper: Reproduction, dataset: str) -> Outcome:
    by_fit, evidence = _finders(paper, dataset, COMMON_GENE)
    return by_fits([len(finders) == len(GENE_METHODS) for finders in by_fit], evidence)

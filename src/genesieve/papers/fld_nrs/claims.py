"""The claims of the FLD-NRS paper. They are judged on the method as the authors print it."""

from collections.abc import Iterator

from genesieve.config.published import AS_PRINTED, CLASSIFIER_ROWS
from genesieve.evaluation.differences import difference
from genesieve.papers.fld_nrs.classifiers import classifier_name, tally
from genesieve.papers.reproduction import Reproduction
from genesieve.papers.verdicts import Lead, Outcome, by_fits, by_leads, claims_on, doubt_about, leads
from genesieve.report.model import Claim
from genesieve.report.tables.biology import Unavailable

MOST_GENES = 6
LARGER = ("Lasso", "RF", "SNRRF")


def claims(paper: Reproduction) -> Iterator[Claim]:
    others = [name for name in paper.datasets if name not in paper.own]
    for text, rivals, datasets in (
        ("FLD-NRS beats NRS", ["NRS"], list(paper.own)),
        ("FLD-NRS beats RF and SNRRF", ["RF", "SNRRF"], ["colon"]),
        ("FLD-NRS is more accurate than all genes", ["all_genes"], ["colon", "prostate"]),
    ):
        yield from claims_on(paper, text, leads([AS_PRINTED], rivals), datasets, others, by_protocol=True)
    yield from claims_on(paper, "FLD-NRS keeps at most six genes", _few_genes, paper.own)
    # On colon, the paper's own Lasso keeps fewer.
    text = "FLD-NRS keeps fewer genes than Lasso and the forests"
    yield from claims_on(paper, text, _fewest_genes, ["leukemia", "lung", "prostate"], others)
    text = "The SVM is the best of four classifiers"
    yield from claims_on(paper, text, _svm_best, paper.own, by_protocol=True)
    reason = "The claim is about orders of complexity, which timing our implementations cannot settle."
    yield Claim("FLD-NRS has a lower time complexity than Lasso, NRS and the forests", "", "not run", reason)


def _sizes(paper: Reproduction, dataset: str, method: str) -> list[int]:
    """From all samples and from each fold, at each repeat's grid point."""
    result = paper.result(dataset, method)
    return [*result.n_used, *result.fold_n_used]


def _span(sizes: list[int]) -> str:
    return " to ".join(dict.fromkeys(f"{end:,}" for end in (min(sizes), max(sizes))))


def _few_genes(paper: Reproduction, dataset: str) -> Outcome:
    sizes = _sizes(paper, dataset, AS_PRINTED)
    return by_fits([size <= MOST_GENES for size in sizes], f"{AS_PRINTED} keeps {_span(sizes)}.")


def _fewest_genes(paper: Reproduction, dataset: str) -> Outcome:
    sizes = {method: _sizes(paper, dataset, method) for method in (AS_PRINTED, *LARGER)}
    spans = "; ".join(f"{method} {_span(method_sizes)}" for method, method_sizes in sizes.items())
    outcomes = [ours < min(theirs) for ours, *theirs in zip(*sizes.values(), strict=True)]
    return by_fits(outcomes, f"Genes kept: {spans}.")


def _svm_best(paper: Reproduction, dataset: str, protocol: str) -> Outcome:
    tallies = {classifier_name(paper, row): tally(paper, dataset, row, protocol) for row in CLASSIFIER_ROWS}
    first, *rivals = tallies
    if first != "SVM" or len(tallies) < len(CLASSIFIER_ROWS):
        raise Unavailable("The study does not set FLD-NRS's SVM against three other classifiers.")
    data, doubt = paper.study.datasets[dataset], doubt_about(paper, [dataset], CLASSIFIER_ROWS, protocol)
    gaps = {rival: difference(tallies[first], tallies[rival], data, "accuracy") for rival in rivals}
    return by_leads([Lead(first, rival, gap, doubt=doubt) for rival, gap in gaps.items()])

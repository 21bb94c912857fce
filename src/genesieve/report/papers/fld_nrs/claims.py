"""The claims of the FLD-NRS paper."""

from collections.abc import Iterator

from genesieve.config.published import CLASSIFIER_ROWS
from genesieve.errors import counted
from genesieve.report.model import Claim
from genesieve.report.papers.fld_nrs.classifiers import classifier_name, right
from genesieve.report.papers.reproduction import Reproduction
from genesieve.report.papers.verdicts import (
    BEATS,
    Outcome,
    claims_on,
    compared,
    leads,
    noise_text,
    paired_test,
)
from genesieve.report.tables.biology import Unavailable

MOST_GENES = 6
SLOWER = ("Lasso", "NRS", "RF", "SNRRF")
# Times of one short fit can differ by this factor from one run to the next.
TIMING_NOISE = 2


def claims(paper: Reproduction) -> Iterator[Claim]:
    yield from claims_on(paper, "FLD-NRS beats NRS", leads(["FLD-NRS"], ["NRS"]), paper.own, by_protocol=True)
    yield from claims_on(paper, "FLD-NRS keeps at most six genes", _few_genes, paper.own)
    yield from claims_on(
        paper, "The SVM is the best of four classifiers", _svm_best, paper.own, by_protocol=True
    )
    forests, others = (
        leads(["FLD-NRS"], ["RF", "SNRRF"]),
        [name for name in paper.datasets if name not in paper.own],
    )
    yield from claims_on(paper, "FLD-NRS beats RF and SNRRF", forests, ["colon"], others, by_protocol=True)
    yield from claims_on(paper, "FLD-NRS is faster than Lasso, NRS and the forests", _fastest, paper.own)


def _few_genes(paper: Reproduction, dataset: str) -> Outcome:
    scores = paper.result(dataset, "FLD-NRS").scores
    kept, in_folds = int(scores["in_sample"]["n_genes"].value), scores["held_out"]["n_genes"]
    span = " to ".join(dict.fromkeys(f"{end:g}" for end in (in_folds.low, in_folds.high)))
    return Outcome(
        kept <= MOST_GENES, f"It keeps {counted(kept, 'gene')} from all samples, and {span} in the folds."
    )


def _svm_best(paper: Reproduction, dataset: str, protocol: str) -> Outcome:
    marks = {classifier_name(paper, row): right(paper, dataset, row, protocol) for row in CLASSIFIER_ROWS}
    first, *rivals = marks
    if first != "SVM" or len(marks) < len(CLASSIFIER_ROWS):
        raise Unavailable("The study does not set FLD-NRS's SVM against three other classifiers.")
    scores = {name: float(values.mean()) for name, values in marks.items()}
    rival = max(rivals, key=scores.__getitem__)
    noise = noise_text(*paired_test(paper, dataset, marks[first], marks[rival]))
    return compared(first, rival, scores, len(rivals), BEATS, noise)


def _fastest(paper: Reproduction, dataset: str) -> Outcome:
    seconds = {method: paper.result(dataset, method).fit_seconds for method in ("FLD-NRS", *SLOWER)}
    rival = min(SLOWER, key=seconds.__getitem__)
    quicker, slower = sorted([seconds["FLD-NRS"], seconds[rival]])
    noise = noise_text(slower > TIMING_NOISE * quicker, f"a factor of {TIMING_NOISE}")
    times = ", ".join(f"{method} {1000 * time:,.1f} ms" for method, time in seconds.items())
    return Outcome(seconds["FLD-NRS"] < seconds[rival], f"Fit time: {times}. The gap to {rival} is {noise}.")

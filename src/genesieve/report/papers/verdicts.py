"""How a claim is put to each dataset, and the comparisons that several claims make."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genesieve.evaluation.result import PROTOCOLS, Result
from genesieve.evaluation.statistics import LEVEL, paired_p_value
from genesieve.report.model import Claim, Verdict
from genesieve.report.papers.reproduction import Reproduction
from genesieve.report.tables.biology import Unavailable
from genesieve.report.tables.cells import METRIC_NAMES, listed, p_text, percent

# The least lead that a claim needs, as a share. Differences of rounding are ties.
TIE = 1e-9
AT_LEAST, BEATS = -TIE, TIE


class Outcome(NamedTuple):
    holds: bool
    evidence: str


def claims_on(
    paper: Reproduction,
    text: str,
    check: Callable[..., Outcome],
    own: Iterable[str | tuple[str, ...]],
    others: Iterable[str] | None = None,
    by_protocol: bool = False,
) -> Iterator[Claim]:
    """A claim on each of the datasets that the paper makes it for, and then on each other one that ran.

    `check` takes the paper, a dataset, and the protocol if `by_protocol`. A tuple in `own` is judged as one.
    """
    own = list(own)
    settling = {name for subject in own for name in _names(subject)}
    candidates = paper.datasets if others is None else others
    rest = [name for name in candidates if name not in settling and name in paper.study.datasets]
    for subject in [*own, *rest]:
        names = _names(subject)
        place = paper.title(names[0]) if len(names) == 1 else f"average over {listed(names)}"
        if subject in rest and subject in paper.own:
            place += " (the paper claims it for other data)"
        for protocol in PROTOCOLS if by_protocol else [""]:
            verdict: Verdict
            try:
                if unlisted := [name for name in names if name not in paper.datasets]:
                    raise Unavailable(f"The study does not list {listed(unlisted)}.")
                holds, evidence = check(paper, subject, *filter(None, [protocol]))
                verdict = "holds" if holds else "does not hold"
                if changed := [
                    name for name in names if name in settling and paper.spec.datasets[name].custom
                ]:
                    evidence += f" The config has its own definition of {listed(changed)}."
            except Unavailable as gap:
                verdict, evidence = "not run", str(gap)
            yield Claim(f"{text} on {place}", protocol, verdict, evidence, stand_in=subject in rest)


def _names(subject: str | tuple[str, ...]) -> tuple[str, ...]:
    return (subject,) if isinstance(subject, str) else subject


def leads(
    methods: Sequence[str], rivals: Sequence[str], margins: Mapping[str, float] | None = None
) -> Callable[[Reproduction, str | tuple[str, ...], str], Outcome]:
    """A check that each of `methods` leads the best of `rivals` by each metric's margin."""

    def check(paper: Reproduction, subject: str | tuple[str, ...], protocol: str) -> Outcome:
        datasets = _names(subject)
        results = {
            name: [paper.result(dataset, name) for dataset in datasets] for name in [*methods, *rivals]
        }
        holds, sentences = True, []
        for metric, margin in (margins or {"accuracy": BEATS}).items():
            means = {
                name: float(np.mean([result.scores[protocol][metric].value for result in group]))
                for name, group in results.items()
            }
            for method in methods:
                rival = max(rivals, key=means.__getitem__)
                pairs = zip(datasets, results[method], results[rival], strict=True)
                tests = [_test(paper, dataset, a, b, protocol, metric) for dataset, a, b in pairs]
                noise = noise_text(*tests[0])
                if len(tests) > 1:
                    noise = (
                        f"larger than the noise on {sum(real for real, _ in tests)} of {len(tests)} datasets"
                    )
                outcome = compared(method, rival, means, len(rivals), margin, noise, metric)
                holds &= outcome.holds
                sentences.append(outcome.evidence)
        return Outcome(holds, " ".join(sentences) + _against_majority(paper, datasets, methods[0], protocol))

    return check


def compared(
    method: str,
    rival: str,
    scores: Mapping[str, float],
    n_rivals: int,
    margin: float,
    noise: str,
    metric: str = "accuracy",
) -> Outcome:
    gap = scores[method] - scores[rival]
    best = f", the best of {n_rivals} rivals" if n_rivals > 1 else ""
    size = "a tie" if abs(gap) < TIE else f"{100 * gap:+.1f} points, {noise}"
    needed = f"; the claim needs {100 * margin:+.1f}" if margin > BEATS else ""
    return Outcome(
        gap >= margin - TIE / 2,
        f"{method}'s {METRIC_NAMES[metric]} is {percent(scores[method])}% against {percent(scores[rival])}% "
        f"for {rival}{best}: {size}{needed}.",
    )


def noise_text(is_real: bool, detail: str) -> str:
    return f"{'larger than' if is_real else 'within'} the noise ({detail})"


def paired_test(
    paper: Reproduction, dataset: str, right_a: np.ndarray, right_b: np.ndarray
) -> tuple[bool, str]:
    p = paired_p_value(right_a, right_b, paper.study.datasets[dataset].group_codes)
    return p < LEVEL, p_text(p)


def _test(
    paper: Reproduction, dataset: str, a: Result, b: Result, protocol: str, metric: str
) -> tuple[bool, str]:
    if metric == "accuracy":
        return paired_test(paper, dataset, *(getattr(result, f"{protocol}_right") for result in (a, b)))
    # NMI has no value per sample. The held-out intervals show how far it moves with the samples drawn.
    intervals = (result.scores["held_out"][metric] for result in (a, b))
    reach = math.hypot(*((score.high - score.low) / 2 for score in intervals))
    gap = a.scores[protocol][metric].value - b.scores[protocol][metric].value
    return abs(gap) > reach, f"± {percent(reach)}"


def _against_majority(paper: Reproduction, datasets: Sequence[str], method: str, protocol: str) -> str:
    ours, base = (paper.study.score(datasets[0], name, protocol) for name in (method, "majority"))
    if len(datasets) > 1 or not ours or not base or ours.value > base.value + TIE:
        return ""
    return f" Always naming the largest class gives {percent(base.value)}%."


def most_pool_genes(method: str, rivals: Sequence[str]) -> Callable[[Reproduction, str], Outcome]:
    def check(paper: Reproduction, dataset: str) -> Outcome:
        found = {name: set(paper.biology.verified(dataset, name)) for name in [method, *rivals]}
        rival = max(rivals, key=lambda name: len(found[name]))
        # A sign test on the pool genes that only one of the two lists holds.
        genes = sorted(found[method] | found[rival])
        holding = (np.isin(genes, list(found[name])) for name in (method, rival))
        p = paired_p_value(next(holding), next(holding), np.arange(len(genes))) if genes else 1.0
        gap = len(found[method]) - len(found[rival])
        size = f"{gap:+}, {noise_text(p < LEVEL, p_text(p))}" if gap else "a tie"
        counts = ", ".join(f"{name} {len(genes)}" for name, genes in found.items())
        return Outcome(gap > 0, f"Genes in the pool: {counts}. Against {rival}: {size}.")

    return check

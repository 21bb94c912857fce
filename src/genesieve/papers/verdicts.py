"""How a claim is put to each dataset, and how a verdict allows for noise."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genesieve.evaluation.differences import LEVEL, Difference
from genesieve.evaluation.result import PROTOCOLS
from genesieve.papers.reproduction import Reproduction
from genesieve.report.model import Claim, Verdict
from genesieve.report.tables.biology import Unavailable
from genesieve.report.tables.cells import percent
from genesieve.report.words import METRIC_NAMES, listed


class Outcome(NamedTuple):
    verdict: Verdict
    evidence: str


class Lead(NamedTuple):
    """One part of a claim: that a method is ahead of a rival, by more than a margin."""

    method: str
    rival: str
    gap: Difference
    margin: float = 0.0
    metric: str = "accuracy"
    doubt: str = ""
    """Why no verdict can follow from this gap, whatever its size."""

    @property
    def words(self) -> str:
        low, high = (f"{100 * end:+z.1f}" for end in self.gap.interval())
        needed = f", where the claim needs {100 * self.margin:+.1f}" if self.margin else ""
        return (
            f"{self.method} against {self.rival}: {100 * self.gap.value:+z.1f} points of "
            f"{METRIC_NAMES[self.metric]} ({low} to {high}){needed}.{self.doubt}"
        )


def claims_on(
    paper: Reproduction,
    text: str,
    check: Callable[..., Outcome],
    subjects: Iterable[str | tuple[str, ...]],
    others: Iterable[str] | None = None,
    by_protocol: bool = False,
) -> Iterator[Claim]:
    """A claim on each of the datasets that the paper makes it for, and then on each other one that ran.

    `check` takes the paper, a dataset, and the protocol if `by_protocol`.
    A tuple of datasets is judged as one.
    """
    subjects = list(subjects)
    settling = {name for subject in subjects for name in _names(subject)}
    candidates = paper.datasets if others is None else others
    rest = [name for name in candidates if name not in settling and name in paper.study.datasets]
    for subject in [*subjects, *rest]:
        names = _names(subject)
        place = paper.title(names[0]) if len(names) == 1 else f"average over {listed(names)}"
        if subject in rest and subject in paper.own:
            place += " (the paper claims it for other data)"
        changed = [
            name
            for name in names
            if name in settling & {*paper.datasets} and paper.spec.datasets[name].custom
        ]
        unlisted = [name for name in names if name not in paper.datasets]
        for protocol in PROTOCOLS if by_protocol else [""]:
            try:
                if unlisted:
                    raise Unavailable(f"The study does not list {listed(unlisted)}.")
                verdict, evidence = check(paper, subject, *filter(None, [protocol]))
                if changed:
                    evidence += f" The config has its own definition of {listed(changed)}."
            except Unavailable as gap:
                verdict, evidence = "not run", str(gap)
            yield Claim(f"{text} on {place}", protocol, verdict, evidence, subject in rest, bool(unlisted))


def _names(subject: str | tuple[str, ...]) -> tuple[str, ...]:
    return (subject,) if isinstance(subject, str) else subject


def by_leads(leads: Sequence[Lead]) -> Outcome:
    """It holds if every lead does. It fails if one does, at a level that allows for their number."""
    sound = [lead for lead in leads if not lead.doubt]
    failing = [lead for lead in sound if lead.gap.interval(LEVEL / len(leads))[1] < lead.margin]
    holding = [lead for lead in sound if lead.gap.interval()[0] > lead.margin]
    verdict: Verdict = (
        "does not hold" if failing else "holds" if len(holding) == len(leads) else "inconclusive"
    )
    # For each method and metric, the rival that comes nearest to undoing the claim.
    closest: dict[tuple[str, str], Lead] = {}
    for lead in sorted(leads, key=lambda lead: (lead not in failing, lead.gap.value)):
        closest.setdefault((lead.method, lead.metric), lead)
    n_rivals = len({lead.rival for lead in leads})
    start = f"The strongest of {n_rivals} rivals is named. " if n_rivals > 1 else ""
    return Outcome(verdict, start + " ".join(lead.words for _, lead in sorted(closest.items())))


def by_fits(outcomes: Sequence[bool], evidence: str, noun: str = "fits") -> Outcome:
    """For what has no interval, such as a gene list: 19 of 20 fits on other samples must agree."""
    share = np.mean(outcomes)
    verdict: Verdict = (
        "holds" if share >= 1 - LEVEL else "does not hold" if share <= LEVEL else "inconclusive"
    )
    return Outcome(verdict, f"{evidence} True in {sum(outcomes)} of {len(outcomes)} {noun}.")


def leads(
    methods: Sequence[str], rivals: Sequence[str], margins: Mapping[str, float] | None = None
) -> Callable[[Reproduction, str | tuple[str, ...], str], Outcome]:
    """A check that each of `methods` leads each of `rivals` by each metric's margin."""

    def check(paper: Reproduction, subject: str | tuple[str, ...], protocol: str) -> Outcome:
        datasets = _names(subject)
        parts = [
            Lead(
                method,
                rival,
                Difference.mean(
                    [paper.gap(dataset, method, rival, protocol, metric) for dataset in datasets]
                ),
                margin,
                metric,
                doubt_about(paper, datasets, [method, rival], protocol),
            )
            for metric, margin in (margins or {"accuracy": 0.0}).items()
            for method in methods
            for rival in rivals
        ]
        verdict, evidence = by_leads(parts)
        return Outcome(verdict, evidence + _level_of(paper, datasets, methods[0], protocol))

    return check


def doubt_about(paper: Reproduction, datasets: Sequence[str], methods: Sequence[str], protocol: str) -> str:
    results = [paper.result(dataset, method) for dataset in datasets for method in methods]
    if protocol == "in_sample" and any(len(result.best_by_repeat) == 1 for result in results):
        return " One repeat cannot show the luck of tuning."
    if protocol == "held_out" and not any(result.above_chance for result in results):
        return " Neither is better than chance."
    return ""


def _level_of(paper: Reproduction, datasets: Sequence[str], method: str, protocol: str) -> str:
    ours, base = (paper.study.score(datasets[0], name, protocol) for name in (method, "majority"))
    if len(datasets) > 1 or not ours:
        return ""
    words = f" {method}'s accuracy is {percent(ours.value)}%"
    if base and round(ours.value, 9) <= round(base.value, 9):
        words += f", and always naming the largest class gives {percent(base.value)}%"
    return f"{words}."


def most_pool_genes(method: str, rivals: Sequence[str]) -> Callable[[Reproduction, str], Outcome]:
    def check(paper: Reproduction, dataset: str) -> Outcome:
        by_fit = [
            {name: len(paper.biology.verified(dataset, name, fit)) for name in [method, *rivals]}
            for fit in paper.fits(dataset, method)
        ]
        counts = ", ".join(f"{name} {count}" for name, count in by_fit[0].items())
        outcomes = [found[method] > max(found[rival] for rival in rivals) for found in by_fit]
        return by_fits(outcomes, f"Genes in the pool, from all samples: {counts}.")

    return check

"""Which methods lead on one dataset, by held-out score."""

from dataclasses import dataclass

from genesieve.evaluation.differences import LEVEL
from genesieve.evaluation.result import Answer, Comparison
from genesieve.report.study import StudyResults


@dataclass(frozen=True)
class Standing:
    """The methods on one dataset, without the variants."""

    answer: Answer
    values: dict[str, float]
    """Best first."""
    baselines: list[str]
    comparisons: dict[tuple[str, str], Comparison]
    """By (method, rival), where the rival is the best method, the recommended one or a baseline."""

    @property
    def best(self) -> str:
        return self.answer.top

    @property
    def close(self) -> list[str]:
        """The other methods that the best does not clearly beat."""
        return [method for method in self.values if method != self.best and not self.best_beats(method)]

    def best_beats(self, method: str) -> bool:
        comparison = self.comparisons[method, self.best]
        return comparison.difference < 0 and comparison.p < LEVEL


def standing_on(study: StudyResults, dataset: str) -> Standing | None:
    """None where no method that uses genes has a result."""
    scores = study.scores.get(dataset)
    if not scores or not scores.answer:
        return None
    return Standing(
        scores.answer,
        {method: scores.tunings[method].held_out[study.spec.metric].value for method in scores.order},
        [method for method, spec in study.spec.methods.items() if spec.baseline and method in scores.order],
        {(row.method, row.rival): row for row in scores.comparisons},
    )

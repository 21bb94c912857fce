"""The last part of a model, which turns a method's columns into classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from genesieve.data.matrices import Matrix
from genesieve.evaluation.splits import Splits

NEVER = -1e30


class Calls(NamedTuple):
    classes: np.ndarray
    """Each sample's class, as a code."""
    scores: np.ndarray
    """Samples × classes, like log odds: higher is likelier. A class that cannot be given has `NEVER`."""


def log_shares(shares: np.ndarray) -> np.ndarray:
    """Probabilities as scores. A forest's or a neighbourhood's 0 is no certainty."""
    return np.log(shares + 0.01)


def weakest_wins(margins: np.ndarray, n_classes: int) -> np.ndarray:
    """Scores from scikit-learn's margins for each pair of classes: a class's least against any other."""
    first, second = np.triu_indices(n_classes, 1)
    against = np.full((len(margins), n_classes, n_classes), np.inf)
    # A lone margin speaks for the second class, and each of several for the first.
    against[:, first, second] = margins if n_classes > 2 else -margins.reshape(-1, 1)
    against[:, second, first] = -against[:, first, second]
    return against.min(axis=2)


class Run(NamedTuple):
    """One pass of the papers' protocol over all samples."""

    repeat: int
    seed: int


class InSample(NamedTuple):
    repeats: list[int]
    """The repeat that each row belongs to."""
    classes: np.ndarray
    """Rows × samples."""
    clusters: np.ndarray = np.empty(0, dtype=int)
    """Each sample's cluster in the first row, if there are clusters."""
    scores: np.ndarray = np.empty(0)
    """Rows × samples × classes, where each row is a cross-validation."""


class Predictor:
    sees_labels: ClassVar[bool]
    """Whether the method is given the training samples' labels too."""
    n_classes: int

    def fit(self, columns: Matrix, y: np.ndarray) -> Self:
        raise NotImplementedError

    def classify(self, columns: Matrix) -> Calls:
        raise NotImplementedError

    def with_defaults(self, estimator: dict[str, Any]) -> dict[str, Any]:
        """A method's `class` and `params`, with any that the task settles."""
        return estimator

    def within(self, method: Any, X: Matrix, y: np.ndarray) -> Predictor | None:
        """The predictor that a method holds itself, once fitted on X, to be used in place of this one."""
        return None

    def in_sample(
        self, method: Any, columns: Matrix, y: np.ndarray, splits: Splits, runs: Sequence[Run]
    ) -> InSample:
        """The papers' protocol, on the columns of a method that was fitted on all samples."""
        raise NotImplementedError

    def _spread(self, scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Scores for some classes, as scores for all."""
        spread = np.full((len(scores), self.n_classes), NEVER, dtype=np.float32)
        spread[:, classes] = scores
        return spread

    def always(self, label: int, n_samples: int) -> Calls:
        return Calls(np.full(n_samples, label), self._spread(np.zeros((n_samples, 1)), np.array([label])))


@dataclass
class Constant(Predictor):
    """For a model with no gene to go by."""

    n_classes: int
    label: int
    sees_labels = False

    def classify(self, columns: Matrix) -> Calls:
        return self.always(self.label, columns.shape[0])

    def in_sample(
        self, method: Any, columns: Matrix, y: np.ndarray, splits: Splits, runs: Sequence[Run]
    ) -> InSample:
        repeats = sorted({run.repeat for run in runs})
        classes, scores = (np.array([part] * len(repeats)) for part in self.always(self.label, len(y)))
        return InSample(repeats, classes, scores=scores)

"""The last part of a model, which turns a method's columns into classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from genesieve.data.matrices import Matrix
from genesieve.evaluation.splits import Splits


class Calls(NamedTuple):
    classes: np.ndarray
    """Each sample's class, as a code."""
    scores: np.ndarray
    """Samples × classes; higher is likelier. A class that the predictor cannot give has −∞."""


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


class Predictor:
    sees_labels: ClassVar[bool]
    """Whether the method is given the training samples' labels too."""
    n_classes: int

    def fit(self, columns: Matrix, y: np.ndarray) -> Self:
        raise NotImplementedError

    def classify(self, columns: Matrix) -> Calls:
        raise NotImplementedError

    def within(self, method: Any) -> "Predictor | None":
        """The fitted predictor that a fitted method holds itself, to be used in place of this one."""
        return None

    def in_sample(
        self, method: Any, columns: Matrix, y: np.ndarray, splits: Splits, runs: Sequence[Run]
    ) -> InSample:
        """The papers' protocol, on the columns of a method that was fitted on all samples."""
        raise NotImplementedError

    def _spread(self, scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Scores for some classes, as scores for all."""
        spread = np.full((len(scores), self.n_classes), -np.inf, dtype=np.float32)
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
        return InSample(repeats, np.full((len(repeats), len(y)), self.label))

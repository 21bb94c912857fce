"""Search for a reduct: a few genes over which no sample has a neighbour of another class.

A *rival* of a sample is a sample of another class within the radius, and a sample without one is *positive*.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from genesieve.methods.compiling import compiler

MIN_SIGNIFICANCE = 1e-5
# Added to the squared radius, so that rounding does not decide for a pair that lies exactly on it.
SLACK = 1e-12
# The most rivals listed at once. This bounds the working memory, whatever the number of samples.
MAX_PAIRS = 2**20
# So many genes are summed for all pairs, in vector instructions. Few pairs are close enough to need more.
LEADING_GENES = 24

# From the number of positive samples (or an array of such numbers) and the number of all samples.
Dependency = Callable[[Any, int], np.ndarray]
DEPENDENCIES: dict[str, Dependency] = {
    "gamma": lambda positive, n: positive / n,
    "printed": lambda positive, n: positive * (n - positive) / n**2,
}


@dataclass(frozen=True)
class DecisionSystem:
    """Genes are named by their row of `profiles`, and the earlier row wins a tie."""

    profiles: np.ndarray
    """Genes × samples, C-ordered."""
    classes: np.ndarray
    radius: float
    dependency: Dependency = DEPENDENCIES["gamma"]

    def grow(self, start: list[int]) -> list[int]:
        """Add the most significant gene while there is one. An empty start takes one gene at least."""
        chosen, n = list(start), len(self.classes)
        undecided = np.arange(n)
        while len(undecided) and len(chosen) < len(self.profiles):
            # Distances only grow, so a positive sample stays positive and is never visited again.
            undecided, gained = self._survey(chosen, undecided, drop=False)
            positive = n - len(undecided)
            gains = self.dependency(positive + gained, n) - self.dependency(positive, n)
            gains[chosen] = -np.inf
            best = int(gains.argmax())
            if chosen and gains[best] <= MIN_SIGNIFICANCE:
                break
            chosen.append(best)
        return chosen

    def core(self) -> list[int]:
        """The genes that the full set cannot do without, the most significant first."""
        losses = self._losses(list(range(len(self.profiles))))
        return np.argsort(-losses, kind="stable")[: np.count_nonzero(losses > MIN_SIGNIFICANCE)].tolist()

    def prune(self, genes: list[int]) -> list[int]:
        """Drop redundant genes one at a time, the latest first, down to one gene at most."""
        kept = list(genes)
        while len(kept) > 1 and len(redundant := np.flatnonzero(self._losses(kept) <= MIN_SIGNIFICANCE)):
            del kept[redundant[-1]]
        return kept

    def _losses(self, genes: list[int]) -> np.ndarray:
        """How far the dependency on `genes` falls without each one of them."""
        n = len(self.classes)
        undecided, positive = self._survey(genes, np.arange(n), drop=True)
        return self.dependency(n - len(undecided), n) - self.dependency(positive, n)

    def _survey(self, genes: list[int], samples: np.ndarray, drop: bool) -> tuple[np.ndarray, np.ndarray]:
        """Those of `samples` that have a rival over `genes`, and how many are positive after each change.

        A change adds one of all the genes, or with `drop` removes one of `genes`.
        """
        chosen = self.profiles[genes]
        changes = chosen if drop else self.profiles
        limit = self.radius**2 + SLACK
        positive = np.zeros(len(changes), dtype=np.int64)
        undecided = []
        step = max(1, MAX_PAIRS // len(self.classes))
        for block in np.split(samples, range(step, len(samples), step)):
            starts, rivals, room, nearest = _list_rivals(chosen, self.classes, block, limit, drop)
            undecided.append(block[nearest <= limit])
            _count_positive(changes, block, starts, rivals, room, -1.0 if drop else 1.0, positive)
            if drop:
                positive += np.count_nonzero(np.diff(starts) == 0)
        return np.concatenate(undecided), positive


@compiler()
def _list_rivals(
    chosen: np.ndarray, classes: np.ndarray, samples: np.ndarray, limit: float, drop: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each sample's possible rivals after one change, as the rows of a CSR matrix.

    Returns the rows' starts, the rivals, `limit` less their squared distances, and each sample's squared
    distance to the nearest other class, which is exact up to `limit`. `largest` is what one dropped gene
    can take off a squared distance at most.
    """
    n = len(classes)
    starts = np.zeros(len(samples) + 1, np.uint32)
    rivals, room = np.empty(len(samples) * n, np.uint32), np.empty(len(samples) * n)
    nearest = np.empty(len(samples))
    distances, largest = np.empty(n), np.empty(n)
    end = 0
    for row, i in enumerate(samples):
        for j in range(n):
            distances[j] = np.inf if classes[j] == classes[i] else 0.0
            largest[j] = 0.0
        for gene in range(min(len(chosen), LEADING_GENES)):
            own_value = chosen[gene, i]
            for j in range(n):
                distances[j] += (chosen[gene, j] - own_value) ** 2
            if drop:
                for j in range(n):
                    largest[j] = max(largest[j], (chosen[gene, j] - own_value) ** 2)
        if len(chosen) > LEADING_GENES:
            for j in range(n):
                gene = LEADING_GENES
                while distances[j] - largest[j] <= limit and gene < len(chosen):
                    square = (chosen[gene, j] - chosen[gene, i]) ** 2
                    distances[j] += square
                    largest[j] = max(largest[j], square) if drop else 0.0
                    gene += 1
        first = closest = end
        least = np.inf
        for j in range(n):
            rivals[end], room[end] = j, limit - distances[j]
            if distances[j] < least:
                least, closest = distances[j], end
            end += distances[j] - largest[j] <= limit
        if closest < end:  # The nearest rival is the likeliest to remain one, so it is tried first.
            rivals[first], rivals[closest] = rivals[closest], rivals[first]
            room[first], room[closest] = room[closest], room[first]
        starts[row + 1], nearest[row] = end, least
    return starts, rivals, room, nearest


@compiler()
def _count_positive(
    changes: np.ndarray,
    samples: np.ndarray,
    starts: np.ndarray,
    rivals: np.ndarray,
    room: np.ndarray,
    sign: float,
    positive: np.ndarray,
) -> None:
    """Add to `positive`, for each gene, the samples that have listed rivals and would keep none of them."""
    rows = np.flatnonzero(starts[1:] > starts[:-1])
    for gene in range(len(changes)):
        profile = changes[gene]
        for row in rows:
            own_value = profile[samples[row]]
            for pair in range(starts[row], starts[row + 1]):
                if sign * (profile[rivals[pair]] - own_value) ** 2 <= room[pair]:
                    break
            else:
                positive[gene] += 1

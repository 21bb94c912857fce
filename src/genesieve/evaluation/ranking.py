"""Methods over many datasets: mean ranks, and Wilcoxon's tests of pairs (Benavoli et al. 2016)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import stats

from genesieve.evaluation.differences import LEVEL
from genesieve.evaluation.statistics import holm

MOST_FOR_EXACT_TEST = 50


@dataclass(frozen=True)
class Ranking:
    methods: list[str]
    values: np.ndarray
    """Datasets × methods, none below chance."""
    informative: np.ndarray
    """Likewise, whether it is clearly above chance. Those that are not tie with each other."""
    blocks: np.ndarray
    """Each dataset's number. Those that share samples share one, and count once."""

    @property
    def n_blocks(self) -> int:
        return int(self.blocks.max()) + 1

    def by_block(self, by_dataset: np.ndarray) -> np.ndarray:
        return np.array([by_dataset[self.blocks == block].mean(axis=0) for block in range(self.n_blocks)])

    @cached_property
    def _ranks(self) -> np.ndarray:
        by_dataset = stats.rankdata(-(self.values * self.informative).round(9), axis=1)
        return stats.rankdata(self.by_block(by_dataset).round(9), axis=1)

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        """Best first; 1 is best."""
        return {
            name: rank
            for rank, name in sorted(zip(self._ranks.mean(axis=0).tolist(), self.methods, strict=True))
        }

    @cached_property
    def places(self) -> dict[str, tuple[int, int]]:
        """Each method's highest and lowest place in that order, when any one block is left out."""
        places = stats.rankdata((self._ranks.sum(axis=0) - self._ranks).round(9), "min", axis=1)
        return {
            name: (int(method_places.min()), int(method_places.max()))
            for name, method_places in zip(self.methods, places.T, strict=True)
        }

    @cached_property
    def friedman(self) -> tuple[float, float]:
        """χ² and p. This form corrects for ties; SciPy's own refuses two methods."""
        k = len(self.methods)
        centred = self._ranks - (k + 1) / 2
        spread = (centred**2).sum()
        chi_square = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / spread) if spread else 0.0
        return chi_square, float(stats.chi2.sf(chi_square, k - 1))

    def gaps(self, method: str, rival: str) -> np.ndarray:
        """By block."""
        pair = [self.methods.index(method), self.methods.index(rival)]
        ours, theirs = self.values[:, pair].T
        return self.by_block((ours - theirs) * self.informative[:, pair].any(axis=1)).round(9)

    def gain(self, method: str, rival: str) -> tuple[float, float, float]:
        """The mean gap, and its 95% t interval."""
        gaps = self.gaps(method, rival)
        reach = stats.t.ppf(1 - LEVEL / 2, len(gaps) - 1) * gaps.std(ddof=1) / np.sqrt(len(gaps))
        return float(gaps.mean()), float(gaps.mean() - reach), float(gaps.mean() + reach)

    @cached_property
    def _adjusted(self) -> dict[frozenset[str], float]:
        pairs = list(combinations(self.methods, 2))
        return dict(
            zip(map(frozenset, pairs), holm([_wilcoxon(self.gaps(*pair)) for pair in pairs]), strict=True)
        )

    def p(self, method: str, rival: str) -> float:
        """Adjusted over all pairs."""
        return self._adjusted[frozenset((method, rival))]

    def beats(self, method: str, rival: str) -> bool:
        if method == rival or self.p(method, rival) >= LEVEL or self.friedman[1] >= LEVEL:
            return False
        gaps = self.gaps(method, rival)
        return bool(np.sign(gaps) @ stats.rankdata(np.abs(gaps)) > 0)

    @property
    def front(self) -> list[str]:
        """The methods that no other clearly beats, best first."""
        return [
            name for name in self.mean_ranks if not any(self.beats(other, name) for other in self.methods)
        ]


def _wilcoxon(gaps: np.ndarray) -> float:
    """Two-sided, without the zeros. With tied sizes, the exact test errs on the safe side."""
    gaps = gaps[gaps != 0]
    method = "exact" if len(gaps) <= MOST_FOR_EXACT_TEST else "asymptotic"
    return float(stats.wilcoxon(gaps, method=method).pvalue) if len(gaps) else 1.0

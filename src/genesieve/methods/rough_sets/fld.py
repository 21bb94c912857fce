"""Rank genes by their weight in Fisher's linear discriminant."""

from functools import cached_property

import numpy as np
from scipy.linalg import solve

from genesieve.methods.supervised import class_moments

# Keeps the score of a gene that is constant within every class finite, and the highest.
SCATTER_FLOOR = 1e-12


class Discriminant:
    """The discriminant of samples × genes in [0, 1], with genes in units of their within-class deviation."""

    def __init__(self, X: np.ndarray, classes: np.ndarray) -> None:
        self._X, self._classes = X, classes
        sizes, self._means, scatters = class_moments(X, classes)
        self._deviation = np.sqrt(np.maximum(scatters.sum(axis=0), SCATTER_FLOOR))
        centre = (sizes * self._means).sum(axis=0) / len(X)
        self._between = np.sqrt(sizes) * (self._means - centre) / self._deviation  # S_B = BᵀB
        self._scores = {1.0: np.square(self._between).sum(axis=0)}

    def scores(self, shrinkage: float = 1.0) -> np.ndarray:
        """Σₖ λₖwₖ² for each gene, where S_B wₖ = λₖ S wₖ, wₖᵀSwₖ = 1 and S = (1 − s) S_W + s I.

        The sum is the squared norm of a row of S⁻¹Bᵀ, so no eigenvectors are needed.
        At s = 1 it is the Fisher score.
        """
        if shrinkage not in self._scores:
            within, between = self._within, self._between.T
            shrunk = (1 - shrinkage) * self._gram + shrinkage * np.eye(len(self._gram))
            if len(shrunk) == len(between):
                weights = solve(shrunk, between, assume_a="pos")
            else:  # Woodbury's identity: only samples × samples is factored.
                correction = within.T @ solve(shrunk, within @ between, assume_a="pos")
                weights = (between - (1 - shrinkage) * correction) / shrinkage
            self._scores[shrinkage] = np.square(weights).sum(axis=1)
        return self._scores[shrinkage]

    @cached_property
    def _within(self) -> np.ndarray:
        """Z, such that S_W = ZᵀZ."""
        within = self._means[self._classes]
        np.subtract(self._X, within, out=within)
        within /= self._deviation
        return within

    @cached_property
    def _gram(self) -> np.ndarray:
        """The smaller of ZZᵀ and ZᵀZ."""
        within = self._within
        return within @ within.T if within.shape[0] < within.shape[1] else within.T @ within

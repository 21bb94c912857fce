"""One expression matrix, with what every fit on it can share."""

from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import laplacian

from genesieve.methods.graphs import neighbour_graph
from genesieve.methods.selector import varying_genes


class Expression:
    def __init__(self, X: np.ndarray) -> None:
        self.genes = np.ascontiguousarray(X.T)
        """Genes × samples, as in the equations, which makes a subset of genes quick to gather."""
        self.n_genes, self.n_samples = self.genes.shape
        self.varying = varying_genes(X)
        self._graph: tuple[tuple, np.ndarray] | None = None

    @cached_property
    def wide(self) -> bool:
        """Whether samples × samples is the smaller form."""
        return self.n_genes >= self.n_samples

    @cached_property
    def sample_gram(self) -> np.ndarray:
        return self.genes.T @ self.genes

    @cached_property
    def gene_gram(self) -> np.ndarray:
        return self.genes @ self.genes.T

    @cached_property
    def scale(self) -> float:
        """The length of the most variable gene, centred: the unit of relative penalties.

        No gene's product with a centred target of unit length exceeds it, so lasso penalties
        near it leave almost no gene in the fit.
        """
        variance = self.genes.var(axis=1).max(where=self.varying, initial=0)
        return float(np.sqrt(self.n_samples * variance)) or 1.0

    def laplacian(self, n_neighbors: int, weight: str, sigma: float | None) -> np.ndarray:
        """The neighbour graph's dense Laplacian. The latest one is kept."""
        settings = (n_neighbors, weight, sigma)
        if self._graph is None or self._graph[0] != settings:
            self._graph = settings, laplacian(neighbour_graph(self.genes.T, *settings).toarray())
        return self._graph[1]

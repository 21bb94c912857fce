"""Which genes a fitted method keeps, needs and ranks highest, whoever wrote it."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import OneToOneFeatureMixin
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer

from genesieve.data.matrices import Matrix, dense
from genesieve.methods.selector import fitted_spread


def selection(fitted: Any, n_genes: int) -> np.ndarray | None:
    """The indices of the genes that a selector keeps; None for any other method."""
    if not hasattr(fitted, "get_support"):
        return None
    mask = np.asarray(fitted.get_support())
    if mask.shape != (n_genes,) or not (mask.dtype == bool or np.isin(mask, (0, 1)).all()):
        raise ValueError(
            f"get_support must give True or False for each of the {n_genes} genes, "
            f"but gave {mask.dtype} of shape {mask.shape}"
        )
    return np.flatnonzero(mask)


def copied_genes(X: Matrix, output: Matrix) -> np.ndarray | None:
    """The genes that a transformer's output merely repeats, as that of a selector with no `get_support`."""
    if output.shape[1] >= X.shape[1]:
        return None
    suspects = np.flatnonzero(np.isin(dense(X[:1])[0], dense(output[:1])[0]))
    by_values = {
        column.tobytes(): gene for gene, column in zip(suspects, dense(X[:, suspects]).T, strict=True)
    }
    genes = [by_values.get(column.tobytes(), -1) for column in dense(output).T]
    return None if -1 in genes else np.unique(np.array(genes, dtype=int))


def needed_genes(fitted: Any, X: Matrix) -> np.ndarray:
    """The genes of the training samples X that the method's output can depend on."""
    fitted, genes = getattr(fitted, "best_estimator_", fitted), np.arange(X.shape[1])
    if not isinstance(fitted, Pipeline):
        return genes[_needed(fitted, len(genes))]
    for step in (step for _, step in fitted.steps if step not in (None, "passthrough")):
        kept = selection(step, len(genes))
        scales_each_gene = isinstance(step, OneToOneFeatureMixin) and not isinstance(step, Normalizer)
        if kept is None and not scales_each_gene:
            return genes[needed_genes(step, X)]
        X = step.transform(X)
        genes = genes if kept is None else genes[kept]
    return genes


def _needed(fitted: Any, n_genes: int) -> np.ndarray | slice:
    if (kept := selection(fitted, n_genes)) is not None:
        return kept
    # Through its graph or its loss, our NMF family also needs the genes that have no loading.
    for name in (
        "coef_",
        "feature_importances_",
        *(() if hasattr(fitted, "embeddings_") else ["components_"]),
    ):
        if (weights := _per_gene(fitted, name, n_genes)) is not None:
            return np.count_nonzero(np.atleast_2d(weights), axis=0) > 0
    if getattr(fitted, "shrink_threshold", None):
        return np.ptp(fitted.centroids_, axis=0) > 0
    return slice(None)


def _per_gene(fitted: Any, name: str, n_genes: int) -> np.ndarray | None:
    # DBSCAN's components are samples.
    values: Any = None if hasattr(fitted, "core_sample_indices_") else getattr(fitted, name, None)
    if (isinstance(values, np.ndarray) or sparse.issparse(values)) and values.shape[-1:] == (n_genes,):
        return dense(values).astype(float, copy=False)
    return None


def ranked_genes(
    fitted: Any, genes: np.ndarray | None, embedding: Matrix | None, n_genes: int, n_listed: int
) -> tuple[np.ndarray, np.ndarray]:
    """A selector's `genes`, or another method's `n_listed` best, from best to worst; and their scores."""
    scores = _gene_scores(fitted, embedding, n_genes)
    if scores is None:
        if genes is None:
            return np.empty(0, dtype=int), np.empty(0)
        scores = np.ones(n_genes)
    candidates = np.flatnonzero(scores > 0) if genes is None else genes
    ranked = candidates[np.argsort(-scores[candidates], kind="stable")][: n_listed if genes is None else None]
    return ranked, scores[ranked]


def _gene_scores(fitted: Any, embedding: Matrix | None, n_genes: int) -> np.ndarray | None:
    if isinstance(fitted, Pipeline):
        fitted = fitted[-1]
    for name in ("scores_", "feature_importances_", "coef_", "components_"):
        if (values := _per_gene(fitted, name, n_genes)) is None:
            continue
        if name in ("scores_", "feature_importances_") and values.ndim == 1:
            return values
        if (
            name == "components_"
            and values.min() >= 0
            and embedding is not None
            and embedding.shape[1] == len(values)
        ):
            return fitted_spread(dense(embedding), values)  # the sum of such loadings is just the gene's mean
        return np.abs(np.atleast_2d(values)).sum(axis=0)
    return None

"""NRS and FLD-NRS as their equations read, with no regard for speed. X is samples × genes."""

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

MIN_SIGNIFICANCE = 1e-5


def scale(X):
    """The columns that vary, and their values on [0, 1]."""
    columns = np.flatnonzero(np.ptp(X, axis=0))
    X = X[:, columns]
    return columns, (X - X.min(axis=0)) / np.ptp(X, axis=0)


def dependency(X, y, genes, radius, printed=False):
    """γ, or equation 2.11, from the lower (2.7) and upper (2.6) approximations of the classes."""
    near = cdist(X[:, genes], X[:, genes]) <= radius + 1e-12
    lower = np.count_nonzero(~(near & (y[:, None] != y)).any(axis=1))
    if not printed:
        return lower / len(y)
    upper = np.count_nonzero(np.any([near[:, y == label].any(axis=1) for label in np.unique(y)], axis=0))
    return (upper - lower) * lower / (len(y) * upper)


def fisher_scores(X, y):
    groups = [X[y == label] for label in np.unique(y)]
    between = sum(len(group) * (group.mean(axis=0) - X.mean(axis=0)) ** 2 for group in groups)
    return between / sum(len(group) * group.var(axis=0) for group in groups)


def discriminant_scores(X, y, shrinkage):
    """Equations 1.1, 1.2 and 1.8, on genes × genes matrices."""
    groups = [X[y == label] for label in np.unique(y)]
    offsets = [group.mean(axis=0) - X.mean(axis=0) for group in groups]
    between = sum(len(group) * np.outer(d, d) for group, d in zip(groups, offsets, strict=True))
    within = sum((group - group.mean(axis=0)).T @ (group - group.mean(axis=0)) for group in groups)
    values, directions = eigh(between, (1 - shrinkage) * within + shrinkage * np.diag(np.diag(within)))
    return np.diag(within) * (directions**2 @ values)


def grow(K, candidates, start):
    """Step 8. Of equally significant candidates, the earliest wins."""
    reduct = list(start)
    while (current := K(reduct)) < 1 and (rest := [gene for gene in candidates if gene not in reduct]):
        values = [K([*reduct, gene]) for gene in rest]
        if reduct and max(values) - current <= MIN_SIGNIFICANCE:
            break
        reduct.append(rest[np.argmax(values)])
    return reduct


def inner_significance(K, genes, gene):
    return K(genes) - K([other for other in genes if other != gene])


def core(K, candidates):
    """Step 7."""
    significance = {gene: inner_significance(K, candidates, gene) for gene in candidates}
    indispensable = [gene for gene in candidates if significance[gene] > MIN_SIGNIFICANCE]
    return sorted(indispensable, key=lambda gene: -significance[gene])


def prune(K, genes):
    """Definition 4's second condition."""
    for gene in reversed(genes):
        if len(genes) > 1 and inner_significance(K, genes, gene) <= MIN_SIGNIFICANCE:
            return prune(K, [other for other in genes if other != gene])
    return genes


def nrs(X, y, radius=0.15):
    """The selected columns, in the order of selection."""
    columns, X = scale(X)
    by_fisher_score = np.argsort(-fisher_scores(X, y)).tolist()
    return columns[grow(lambda genes: dependency(X, y, genes, radius), by_fisher_score, [])].tolist()


def fld_nrs(X, y, radius=0.15, n_candidates=50, shrinkage=0.99, printed=False):
    columns, X = scale(X)
    candidates = np.argsort(-discriminant_scores(X, y, shrinkage))[:n_candidates]
    candidates = candidates[np.argsort(-fisher_scores(X, y)[candidates])].tolist()

    def K(genes):
        return dependency(X, y, genes, radius, printed)

    return columns[prune(K, grow(K, candidates, core(K, candidates)))].tolist()

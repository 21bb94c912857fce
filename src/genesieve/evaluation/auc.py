"""The area under the ROC curve, as a credit for each sample, so that it is treated as accuracy is."""

import numpy as np

GRID = np.linspace(0, 1, 101)
"""The false positive rates at which a ROC curve is kept."""
# Samples are compared in sets of at most this many, since time and memory grow with its square.
LARGEST_SET = 400


def credits(scores: np.ndarray, y: np.ndarray, fold_of: np.ndarray) -> np.ndarray:
    """From class scores, … × repeats × samples × classes. The mean of the classes' mean credits is the AUC.

    Only samples of one fold are compared, since each fit has a scale of its own. Two samples are in order
    if the scores' difference between their classes is (Kleiman and Page 2019). A credit is the jackknife's
    pseudo-value, so any subset of samples scores as if it had been compared within itself.
    """
    earned = np.full(scores.shape[:-1], 0.5, dtype=np.float32)
    for repeat, folds in enumerate(fold_of):
        for rows in _sets(y, folds):
            fold_scores, codes = scores[..., repeat, rows, :], y[rows]
            members = codes[:, None] == np.unique(codes)
            weights = (codes[:, None] != codes) / np.bincount(codes)[codes] / max(members.shape[1] - 1, 1)
            leads = fold_scores[..., np.arange(len(rows)), codes][..., None] - fold_scores[..., codes]
            placed = 0.5 + (np.sign(leads + leads.swapaxes(-1, -2)) * weights).sum(axis=-1) / 2
            earned[..., repeat, rows] = 2 * placed - (placed @ members / members.sum(axis=0)) @ members.T
    return earned


def _sets(y: np.ndarray, folds: np.ndarray) -> list[np.ndarray]:
    """The folds or, if one has a single class, all samples together."""
    sets = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    if not all(np.ptp(y[rows]) for rows in sets):
        sets = [np.arange(len(y))]
    chunks: list[np.ndarray] = []
    for rows in sets:
        by_class = rows[np.argsort(y[rows], kind="stable")]
        n_chunks = len(rows) // LARGEST_SET + 1
        chunks += [by_class[start::n_chunks] for start in range(n_chunks)]
    return chunks


def as_shares(earned: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Credits in the form of calls, … × samples × classes, whose balanced accuracy is the AUC."""
    k = y.max() + 1
    return np.where(np.eye(k, dtype=bool)[y], earned[..., None], (1 - earned[..., None]) / (k - 1))


def roc_curves(scores: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """Classes × `GRID`: the true positive rate of each class against the rest. NaN where either is absent."""
    curves = np.full((k, len(GRID)), np.nan)
    for label in np.unique(y) if np.ptp(y) else ():
        margins = scores[:, label] - np.delete(scores, label, axis=1).max(axis=1)
        levels = np.unique(-margins, return_inverse=True)[1]
        false, true = (
            np.r_[0, np.bincount(levels, is_member).cumsum() / is_member.sum()]
            for is_member in (y != label, y == label)
        )
        curves[label] = np.interp(GRID, false, true)
    return curves

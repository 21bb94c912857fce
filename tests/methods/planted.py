"""Labelled data whose informative genes are known."""

import numpy as np


def planted(seed=0, n_samples=40, n_genes=30, n_classes=3, shift=1.5):
    """Gaussian noise, in which gene i is higher by `shift` in class i."""
    y = np.arange(n_samples) % n_classes
    X = np.random.default_rng(seed).normal(size=(n_samples, n_genes))
    X[np.arange(n_samples), y] += shift
    return X, y

"""What each task does with a method's columns: k-means, or a classifier."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances_argmin

from genesieve.data.dataset import Matrix, dense
from genesieve.evaluation.folds import Design
from genesieve.evaluation.metrics import match_clusters

LINEAR_SVM = {"class": "sklearn.svm.SVC", "params": {"kernel": "linear"}}
KMEANS_STARTS = 10


def narrowed(columns: Matrix) -> Matrix:
    """The same distances between samples in no more columns than samples, which k-means runs faster on."""
    if sparse.issparse(columns) or columns.shape[1] <= 4 * columns.shape[0]:
        return columns
    centred = columns - columns.mean(axis=0)
    variances, directions = np.linalg.eigh(centred @ centred.T)
    return directions * np.sqrt(np.maximum(variances, 0))


def cluster(columns: Matrix, k: int, seed: int) -> np.ndarray:
    if columns.shape[1] == 0:
        return np.zeros(columns.shape[0], dtype=int)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct samples than clusters
        # tol=0 iterates until no sample moves, which does not depend on the number of columns.
        kmeans = KMeans(min(k, columns.shape[0]), n_init=KMEANS_STARTS, tol=0, random_state=seed)
        return kmeans.fit(columns).labels_


def predict_by_clusters(train: Matrix, y: np.ndarray, test: Matrix, k: int, seed: int) -> np.ndarray:
    """Each test sample takes the class that its nearest cluster was matched to on the training samples."""
    clusters = cluster(narrowed(train), k, seed)
    classes, used = match_clusters(y, clusters, k), np.unique(clusters)
    if len(used) == 1:
        return np.full(test.shape[0], classes[used[0]])
    centres = np.vstack([np.asarray(train[clusters == index].mean(axis=0)) for index in used])
    if not sparse.issparse(test):
        # A strong graph term leaves embeddings nearly constant, where distances from the origin cancel.
        test, centres = test - centres[0], centres - centres[0]
    return classes[used[pairwise_distances_argmin(test, centres)]]


def predict_by_classifier(train: Matrix, y: np.ndarray, test: Matrix, classifier: Any) -> np.ndarray:
    """The classifier on standardised columns; the largest class where it has nothing to go by."""
    if train.shape[1] == 0 or len(np.unique(y)) == 1:
        return np.full(test.shape[0], np.bincount(y).argmax())
    train, test = dense(train), dense(test)
    mean, deviation = train.mean(axis=0), train.std(axis=0)
    deviation = np.where(np.ptp(train, axis=0) > 0, deviation, 1)
    return clone(classifier).fit((train - mean) / deviation, y).predict((test - mean) / deviation)


def cross_validate_columns(columns: Matrix, design: Design, classifier: Any, raw: bool = False) -> np.ndarray:
    """Out-of-fold predictions on columns that were chosen beforehand. `raw` skips standardising them."""
    predicted = np.empty_like(design.y)
    for fold in np.unique(design.fold_of):
        train, test = design.split(fold)
        if raw:
            predicted[test] = clone(classifier).fit(columns[train], design.y[train]).predict(columns[test])
        else:
            predicted[test] = predict_by_classifier(
                columns[train], design.y[train], columns[test], classifier
            )
    return predicted

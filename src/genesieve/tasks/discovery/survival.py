"""Survival by subtype: Kaplan–Meier curves and the log-rank test."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from genesieve.data.dataset import Dataset
from genesieve.tasks.discovery.patients import is_tumour, one_per_patient


class Curve(NamedTuple):
    subtype: int
    n: int
    n_events: int
    times: np.ndarray
    surviving: np.ndarray
    """The share that survives beyond each of the times."""
    censored: np.ndarray
    """The times at which follow-up ended with no event."""
    median: float
    """NaN if it was not reached."""


class Survival(NamedTuple):
    time_column: str
    event_column: str
    curves: list[Curve]
    chi_square: float
    p: float


def survival(dataset: Dataset, subtypes: np.ndarray) -> list[Survival]:
    """For each endpoint that has an event and at least two subtypes. Each patient counts once."""
    found = []
    for name, column in dataset.columns_of("survival time").items():
        times, events = column.numbers, dataset.columns[column.event].numbers
        rows = one_per_patient(dataset, ~np.isnan(times + events) & is_tumour(dataset))
        times, events, labels = times[rows], events[rows] == 1, subtypes[rows]
        if events.any() and len(present := np.unique(labels).tolist()) > 1:
            curves = [_curve(label, times[labels == label], events[labels == label]) for label in present]
            found.append(Survival(name, column.event, curves, *log_rank(times, events, labels)))
    return found


def _curve(subtype: int, times: np.ndarray, events: np.ndarray) -> Curve:
    estimate = stats.ecdf(stats.CensoredData.right_censored(times, ~events)).sf
    at, surviving = estimate.quantiles, estimate.probabilities
    censored = np.sort(times[~events])
    return Curve(subtype, len(times), int(events.sum()), at, surviving, censored, _median(at, surviving))


def _median(times: np.ndarray, surviving: np.ndarray) -> float:
    """Where the curve stays at exactly a half, the middle of that stretch, as in R."""
    reached, passed = times[surviving <= 0.5 + 1e-12], times[surviving < 0.5 - 1e-12]
    if not len(reached):
        return np.nan
    return float(reached[0] + passed[0]) / 2 if len(passed) else float(reached[0])


def log_rank(times: np.ndarray, events: np.ndarray, subtypes: np.ndarray) -> tuple[float, float]:
    """Chi-squared and its p-value, for any number of subtypes. SciPy's takes only two."""
    members = (subtypes[:, None] == np.unique(subtypes)).astype(float)
    moments = np.unique(times[events])[:, None]
    at_risk, failed = (times >= moments) @ members, ((times == moments) & events) @ members
    n, d = at_risk.sum(axis=1), failed.sum(axis=1)
    shares, weights = at_risk / n[:, None], d * (n - d) / np.maximum(n - 1, 1)
    excess = failed.sum(axis=0) - d @ shares
    covariance = np.diag(weights @ shares) - (shares.T * weights) @ shares
    chi_square = float(excess @ np.linalg.pinv(covariance, rcond=1e-10, hermitian=True) @ excess)
    freedom = np.linalg.matrix_rank(covariance, tol=1e-10 * covariance.trace(), hermitian=True)
    return chi_square, float(stats.chi2.sf(chi_square, freedom)) if freedom else 1.0

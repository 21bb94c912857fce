"""Survival by subtype: finding its columns, Kaplan–Meier curves and the log-rank test."""

import re
from typing import NamedTuple

import numpy as np
from scipy import stats

from genesieve.data.readers.names import plain
from genesieve.discovery.clinical import Columns, as_numbers, cleaned, independent_rows

TIME_WORDS = {"time", "futime", "days", "weeks", "months", "years", "followup"}
EVENT_WORDS = {"event", "status", "fustat", "vital", "dead", "death", "died", "deceased"}
ENDPOINTS = {"os", "dss", "dfs", "dfi", "pfs", "pfi", "rfs", "efs", "dmfs", "relapse", "recurrence"}
FILLERS = {"overall", "survival", "surv", "follow", "up", "to", "in", "of", "t", "e"}
EVENTS = dict.fromkeys(("1", "1.0", "true", "yes", "dead", "deceased", "died", "event"), 1.0)
EVENTS |= dict.fromkeys(("0", "0.0", "false", "no", "alive", "living", "censored"), 0.0)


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


def survival(columns: Columns, subtypes: np.ndarray, groups: np.ndarray) -> list[Survival]:
    """For each pair of survival columns that has an event and at least two subtypes."""
    found = []
    for time_column, event_column in survival_columns(columns):
        times, events = _times(cleaned(columns[time_column])), _events(cleaned(columns[event_column]))
        rows = independent_rows(~np.isnan(times + events), subtypes, groups)
        times, events, own = times[rows], events[rows] == 1, subtypes[rows]
        if events.any() and len(names := np.unique(own).tolist()) > 1:
            curves = [_curve(name, times[own == name], events[own == name]) for name in names]
            found.append(Survival(time_column, event_column, curves, *log_rank(times, events, own)))
    return found


def with_follow_up(columns: Columns) -> Columns:
    """TCGA has one column of days for the dead and another for the living. This makes them one."""
    names = {plain(name): name for name in columns}
    death, last = names.get("daystodeath"), names.get("daystolastfollowup")
    if not (death and last):
        return columns
    others = {name: cells for name, cells in columns.items() if name not in (death, last)}
    days = [
        str(one or other) for one, other in zip(cleaned(columns[death]), cleaned(columns[last]), strict=True)
    ]
    return others | {"survival days": others.get("survival days", days)}


def survival_columns(columns: Columns) -> list[tuple[str, str]]:
    """Pairs of time and event columns of one endpoint, such as OS.time and OS, or OS_MONTHS and OS_STATUS."""
    times: dict[frozenset[str], str] = {}
    events: dict[frozenset[str], str] = {}
    for name in columns:
        words = set(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
        endpoint = frozenset(words - TIME_WORDS - EVENT_WORDS - FILLERS - {"os"})
        cells = cleaned(columns[name])
        is_binary = not np.isnan(_events(cells)).all()
        # A time to death alone is blank for the living, who would all be lost.
        is_time = not (is_binary or np.isnan(_times(cells)).all() or ("death" in words and "" in cells))
        if is_binary and words & (EVENT_WORDS | ENDPOINTS):
            events.setdefault(endpoint, name)
        elif is_time and words & (TIME_WORDS | ENDPOINTS | {"survival"}):
            times.setdefault(endpoint, name)
    return [(name, events[endpoint]) for endpoint, name in times.items() if endpoint in events]


def _times(cells: np.ndarray) -> np.ndarray:
    numbers = as_numbers(cells)
    return np.full(len(cells), np.nan) if numbers is None else np.where(numbers >= 0, numbers, np.nan)


def _events(cells: np.ndarray) -> np.ndarray:
    """1, 0 or NaN. All are NaN if any cell is of another kind. cBioPortal writes 1:DECEASED."""
    codes = [cell.casefold().partition(":")[0].rstrip(".") for cell in cells]
    if not set(codes) <= {"", *EVENTS}:
        return np.full(len(cells), np.nan)
    return np.array([EVENTS.get(code, np.nan) for code in codes])


def _curve(subtype: int, times: np.ndarray, events: np.ndarray) -> Curve:
    estimate = stats.ecdf(stats.CensoredData.right_censored(times, ~events)).sf
    at, surviving = estimate.quantiles, estimate.probabilities
    median = float(next(iter(at[surviving <= 0.5 + 1e-12]), np.nan))
    return Curve(subtype, len(times), int(events.sum()), at, surviving, np.sort(times[~events]), median)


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

"""Whether a gap separates the subtypes, or they are only stretches of a gradient or of a cycle.

An evenly filled axis is not Gaussian, so it passes the test for clusters. Here neighbouring subtypes are
projected on the line between their centres, and Hartigan and Hartigan's (1985) dip test looks for two modes.
"""

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

LEVEL = 0.02
N_UNIFORM = 1000
MOST_PATIENTS = 300
DENSITIES = np.geomspace(0.05, 20, 80)
"""The heights at which a density is cut, where a uniform one has the height 1."""
ROUND = 0.25
"""The most that the samples' distances from the middle vary on a ring, as a share of their mean."""


def has_gap(components: np.ndarray, subtypes: np.ndarray) -> bool:
    """`components` are one sample of each patient × the first principal components, which no split chose."""
    names = np.unique(subtypes)
    if len(names) < 2:
        return False
    centres = np.array([components[subtypes == name].mean(axis=0) for name in names])
    # Only neighbours: between two others lies a third subtype, whose absence would look like a gap.
    neighbours = list(zip(*minimum_spanning_tree(cdist(centres, centres)).nonzero(), strict=True))
    plane = components[:, :2] / np.maximum(components[:, :2].std(axis=0), 1e-12)
    radii = np.linalg.norm(plane, axis=1)
    # Seen from the side, a ring is dense at both ends, so it is followed round.
    points, along = (plane, _along_ring) if radii.std() < ROUND * radii.mean() else (components, _along_line)
    for pair in neighbours:
        first, second = (points[subtypes == names[at]] for at in pair)
        positions = along(np.vstack([first, second]), first.mean(axis=0), second.mean(axis=0))
        ends = positions[: len(first)].mean(), positions[len(first) :].mean()
        if min(dip_test(positions), _spacing_test(positions, *ends)) < LEVEL / len(neighbours):
            return True
    return False


def _spacing_test(values: np.ndarray, low: float, high: float) -> float:
    """The chance that uniform values leave a stretch as wide as the widest empty one between two centres.

    The dip test misses a small subtype, however far away it lies.
    """
    widest = np.diff(np.sort(values.clip(low, high))).max() / np.ptp(values)
    return float((len(values) - 1) * (1 - widest) ** (len(values) - 2))


def _along_line(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return points @ (end - start)


def _along_ring(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Angles, from halfway between the two centres."""
    first = complex(*start[:2])
    turn = np.angle(complex(*end[:2]) / first)
    return np.sign(turn) * np.angle((points[:, 0] + 1j * points[:, 1]) / first / np.exp(0.5j * turn))


def dip_test(values: np.ndarray) -> float:
    """The p-value, from uniform samples of the same size."""
    random = np.random.default_rng(0)
    values = random.permutation(values)[:MOST_PATIENTS]
    by_chance = dips(random.random((N_UNIFORM, len(values))))
    return (1 + np.count_nonzero(by_chance >= dips(values[None]))) / (1 + N_UNIFORM)


def dips(samples: np.ndarray) -> np.ndarray:
    """Of each row: half of what a second interval adds to the excess mass (Müller and Sawitzki 1991)."""
    ordered, n = np.sort(samples, axis=1), samples.shape[1]
    ordered = (ordered - ordered[:, :1]) / np.maximum(np.ptp(ordered, axis=1, keepdims=True), 1e-12)
    most = np.zeros(len(samples))
    for density in DENSITIES:
        # An interval's excess mass is the rise of this between its ends, plus one sample.
        excess = np.arange(n) / n - density * ordered
        ending_here = excess - np.minimum.accumulate(excess, axis=1) + 1 / n
        starting_here = np.maximum.accumulate(excess[:, ::-1], axis=1)[:, ::-1] - excess + 1 / n
        one = np.maximum.accumulate(ending_here, axis=1)
        two = (one[:, :-1] + starting_here[:, 1:]).max(axis=1)
        most = np.maximum(most, two - one[:, -1])
    return most / 2

"""The lasso path of MCFS. The one in scikit-learn is ten times slower, and stops at duplicate genes."""

import numpy as np

from genesieve.methods.compiling import compiler

compiled = compiler(fastmath={"reassoc", "contract"}, error_model="numpy")

LAST_PENALTY = float(np.finfo(np.float32).eps)
"""A lasso's path ends below this share of its first penalty, as in scikit-learn's LARS."""
ROUNDING = 1e-10


@compiled
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    """On short vectors, a call to BLAS costs more than the sum."""
    total = 0.0
    for at in range(len(a)):
        total += a[at] * b[at]
    return total


@compiled
def _extend(factor: np.ndarray, genes: np.ndarray, active: np.ndarray, row: int) -> bool:
    """Fills in a row of the Cholesky factor of the active genes' Gram matrix. False if that is singular."""
    gene = genes[active[row]]
    for at in range(row):
        factor[row, at] = (_dot(gene, genes[active[at]]) - _dot(factor[at, :at], factor[row])) / factor[
            at, at
        ]
    left = _dot(gene, gene) - _dot(factor[row, :row], factor[row])
    factor[row, row] = np.sqrt(left)
    return left > 1e-14 * _dot(gene, gene)


@compiled
def _solve(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    """x such that L Lᵀ x = `right`, where L is the top left corner of `factor`."""
    x = right.copy()
    for row in range(len(x)):
        x[row] = (x[row] - _dot(factor[row, :row], x)) / factor[row, row]
    for row in range(len(x) - 1, -1, -1):
        x[row] = known = x[row] / factor[row, row]
        for at in range(row):
            x[at] -= known * factor[row, at]
    return x


@compiled
def lasso_path(genes: np.ndarray, target: np.ndarray, n_steps: int) -> tuple[np.ndarray, np.ndarray]:
    """The genes and their coefficients at each knot of LARS (Efron et al. 2004), padded with zeros.

    A gene enters when its product with residual / penalty reaches ±1. That point moves little in a step, so
    a gene is looked at again only once the point has travelled as far as it then was from the gene's limit.
    """
    room = min(len(target), n_steps) + 1
    members, values = np.zeros((n_steps + 1, room), np.int64), np.zeros((n_steps + 1, room))
    active, signs, coef = np.zeros(room, np.int64), np.zeros(room), np.zeros(room)
    factor, residual = np.zeros((room, room)), target.copy()
    lengths = np.array([np.sqrt(_dot(genes[gene], genes[gene])) for gene in range(len(genes))])
    pulls = np.array([_dot(genes[gene], target) for gene in range(len(genes))])
    entering = int(np.abs(pulls).argmax())
    first = penalty = abs(pulls[entering])
    due, travelled, size = np.zeros(len(genes)), 0.0, 0
    for knot in range(1, n_steps + 1):
        if entering >= 0:
            active[size], signs[size], coef[size] = entering, np.sign(_dot(genes[entering], residual)), 0
            if not (penalty and size < len(target) and _extend(factor, genes, active, size)):
                return members[:knot], values[:knot]
            due[entering], size = np.inf, size + 1
        slopes, direction = _solve(factor, signs[:size]), np.zeros(len(target))
        for at in range(size):
            for sample in range(len(target)):
                direction[sample] += slopes[at] * genes[active[at], sample]

        # The penalty falls by `step`, until the path ends, a coefficient reaches 0 or a gene enters.
        step, leaving, entering = penalty - ROUNDING * first, -1, -1
        for at in range(size):
            if 0 < -coef[at] / slopes[at] < step:
                step, leaving = -coef[at] / slopes[at], at
        speed = np.sqrt(np.square(residual / penalty - direction).sum())
        reach = travelled + speed * step / (penalty - step)
        for gene in range(len(genes)):
            if due[gene] > reach:
                continue
            pull, change = _dot(genes[gene], residual), _dot(genes[gene], direction)
            due[gene] = travelled + (1 - ROUNDING - abs(pull) / penalty) / lengths[gene]
            for sign in (1.0, -1.0):
                # A copy of an active gene stays at its limit without closing in.
                gap, closing = max(penalty - sign * pull, 0.0), 1 - sign * change
                if closing > ROUNDING and gap / closing < step:
                    step, leaving, entering = gap / closing, -1, gene
                    reach = travelled + speed * step / (penalty - step)

        coef[:size] += step * slopes
        residual -= step * direction
        penalty, travelled = penalty - step, reach
        if leaving >= 0:
            due[active[leaving]], size = 0, size - 1
            for at in range(leaving, size):
                active[at], signs[at], coef[at] = active[at + 1], signs[at + 1], coef[at + 1]
                _extend(factor, genes, active, at)
        members[knot, :size], values[knot, :size] = active[:size], coef[:size]
        if penalty <= LAST_PENALTY * first:
            return members[: knot + 1], values[: knot + 1]
    return members, values

"""The compiled inner loops of the NMF solver.

They share one file because Numba's cache notices edits only to the file that defines a function.
A *stack* holds one factor of every run, with a row for each component, so that one product with X serves
them all. The dense products take three components and four genes at a time, so each number that is read
is used several times. BLAS would first copy both operands, which costs more than a product this narrow.
"""

import numpy as np

from genesieve.methods.compiling import compiler

compiled = compiler(nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")

COMPONENTS_AT_ONCE, GENES_AT_ONCE = 3, 4
"""The dense products need whole multiples of these, which `layout.padded` provides."""

Four = tuple[float, float, float, float]


@compiled
def _plus(sums: Four, w: float, x: Four) -> Four:
    return sums[0] + w * x[0], sums[1] + w * x[1], sums[2] + w * x[2], sums[3] + w * x[3]


@compiled
def _dot(w: Four, x: Four) -> float:
    return w[0] * x[0] + w[1] * x[1] + w[2] * x[2] + w[3] * x[3]


@compiled
def _down(matrix: np.ndarray, row: int, column: int) -> Four:
    return matrix[row, column], matrix[row + 1, column], matrix[row + 2, column], matrix[row + 3, column]


@compiled
def sum_over_samples(out: np.ndarray, V: np.ndarray, X: np.ndarray) -> None:
    """out = V @ X.T, where X is genes × samples."""
    zero, third = out.dtype.type(0), len(V) // COMPONENTS_AT_ONCE
    for group in range(len(X) // GENES_AT_ONCE):
        gene = group * GENES_AT_ONCE
        for a in range(third):
            b, c = a + third, a + 2 * third
            p = q = r = (zero, zero, zero, zero)
            for sample in range(X.shape[1]):
                x = _down(X, gene, sample)
                p, q, r = _plus(p, V[a, sample], x), _plus(q, V[b, sample], x), _plus(r, V[c, sample], x)
            for i in range(GENES_AT_ONCE):
                out[a, gene + i], out[b, gene + i], out[c, gene + i] = p[i], q[i], r[i]


@compiled
def sum_over_genes(out: np.ndarray, U: np.ndarray, X: np.ndarray) -> None:
    """out += U @ X, where X is genes × samples."""
    third = len(U) // COMPONENTS_AT_ONCE
    for group in range(len(X) // GENES_AT_ONCE):
        gene = group * GENES_AT_ONCE
        for a in range(third):
            # Were these rows adjacent, the compiler could not rule out overlap and would not vectorise.
            b, c = a + third, a + 2 * third
            p, q, r = _down(U.T, gene, a), _down(U.T, gene, b), _down(U.T, gene, c)
            for sample in range(X.shape[1]):
                x = _down(X, gene, sample)
                out[a, sample] += _dot(p, x)
                out[b, sample] += _dot(q, x)
                out[c, sample] += _dot(r, x)


@compiled
def add_sparse_product(
    out: np.ndarray, values: np.ndarray, columns: np.ndarray, starts: np.ndarray, right: np.ndarray
) -> None:
    """out += left @ right, where left is in CSR form with a multiple of four entries in each row."""
    for row in range(len(starts) - 1):
        for j in range(starts[row], starts[row + 1], 4):
            x = values[j], values[j + 1], values[j + 2], values[j + 3]
            a, b, c, d = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
            for i in range(out.shape[1]):
                out[row, i] += _dot(x, (right[a, i], right[b, i], right[c, i], right[d, i]))


@compiled
def improve(
    stack: np.ndarray, targets: np.ndarray, grams: np.ndarray, ridges: np.ndarray, sweeps: int, floor: float
) -> None:
    """Lower ½fᵀ(gram + ridge·I)f − targetᵀf over f ≥ 0, for each column f of each run's factor.

    No `sweeps` means one multiplicative step; otherwise that many sweeps of coordinate descent (HALS).
    """
    k, size = grams.shape[1], stack.shape[1]
    zero = stack.dtype.type(0)
    work = np.empty((k, size), stack.dtype)
    for run in range(len(grams)):
        factor, target = stack[run * k : (run + 1) * k], targets[run * k : (run + 1) * k]
        gram, ridge = grams[run], ridges[run]
        for _ in range(max(sweeps, 1)):
            for a in range(k):
                for i in range(size):
                    work[a, i] = ridge[i] * factor[a, i]
                for b in range(k):
                    weight = gram[a, b]
                    for i in range(size):
                        work[a, i] += weight * factor[b, i]
                if sweeps:
                    diagonal = gram[a, a]
                    for i in range(size):
                        step = (target[a, i] - work[a, i]) / (diagonal + ridge[i])
                        factor[a, i] = (
                            max(factor[a, i] + step, zero) if diagonal + ridge[i] > 0 else factor[a, i]
                        )
        if not sweeps:
            for a in range(k):
                for i in range(size):
                    value = factor[a, i] * target[a, i] / work[a, i] if work[a, i] != 0 else zero
                    # The floor keeps a decaying entry clear of subnormal numbers, which are slow.
                    factor[a, i] = floor if 0 < value < floor else value


@compiled
def add_grams(grams: np.ndarray, stack: np.ndarray) -> None:
    """Add the inner products of each run's k rows of `stack` to its k × k matrix in `grams`."""
    k = grams.shape[1]
    for run in range(len(grams)):
        for a in range(k):
            for b in range(a + 1):
                total = stack.dtype.type(0)
                for i in range(stack.shape[1]):
                    total += stack[run * k + a, i] * stack[run * k + b, i]
                grams[run, a, b] += total
                grams[run, b, a] = grams[run, a, b]

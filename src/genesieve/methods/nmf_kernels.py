"""The compiled inner loops of the NMF solver.

They share one file because Numba's cache notices edits only to the file that defines a function.
A *stack* is a rows × (runs · k) matrix that holds one factor of every run side by side, so that one
product with X serves them all.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

compiled = njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")

# A tile of the result, TILE_ROWS × TILE_VECTORS vectors, must fit in the processor's registers.
_FEATURES = binding.get_host_cpu_features()
VECTOR_BYTES, TILE_VECTORS = (64, 4) if _FEATURES.get("avx512f") else (32, 2)
TILE_ROWS = 6


def new_stack(rows: int, columns: int, dtype: Any) -> np.ndarray:
    """Zeros, padded and aligned so that each row is a whole number of vectors."""
    row_bytes = -(-columns * np.dtype(dtype).itemsize // VECTOR_BYTES) * VECTOR_BYTES
    memory = np.zeros(rows * row_bytes + VECTOR_BYTES, dtype=np.uint8)
    start = -memory.ctypes.data % VECTOR_BYTES
    return memory[start : start + rows * row_bytes].view(dtype).reshape(rows, -1)


@intrinsic
def _add_tile(_: Any, out: Any, left: Any, right: Any, row: Any, column: Any, vectors: Any) -> Any:
    """Add one tile of `left @ right` to `out`, and return how many rows it covered.

    Written as LLVM vector code, since Numba does not keep a tile of sums in registers by itself.
    """
    is_dense = isinstance(left, types.Array)
    height, lanes = TILE_ROWS if is_dense else 1, VECTOR_BYTES * 8 // out.dtype.bitwidth

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(context.get_value_type(out.dtype), lanes)
        zero = ir.Constant(vector, None)

        def index(value: int) -> Any:
            return context.get_constant(types.intp, value)

        def address(kind: Any, value: Any, *indices: Any) -> Any:
            array = context.make_array(kind)(context, builder, value)
            return cgutils.get_item_pointer(context, builder, kind, array, indices)

        def vector_at(kind: Any, value: Any, i: Any, number: int) -> Any:
            start = address(kind, value, i, builder.add(args[4], index(number * lanes)))
            return builder.bitcast(start, vector.as_pointer())

        def csr(part: int, i: Any) -> Any:
            entry = builder.load(address(left[part], builder.extract_value(args[1], part), i))
            return entry if part == 0 else context.cast(builder, entry, left[part].dtype, types.intp)

        def repeated(scalar: Any) -> Any:
            first = builder.insert_element(zero, scalar, index(0))
            return builder.shuffle_vector(
                first, zero, ir.Constant(ir.VectorType(ir.IntType(32), lanes), None)
            )

        def emit(width: int) -> None:
            rows = [builder.add(args[3], index(i)) for i in range(height)]
            sums = [[cgutils.alloca_once_value(builder, zero) for _ in range(width)] for _ in rows]
            if is_dense:
                shape = context.make_array(left)(context, builder, args[1]).shape
                n_rows, depth = cgutils.unpack_tuple(builder, shape)
                # Rows past the end repeat the first one, and are not stored.
                inside = [builder.icmp_signed("<", i, n_rows) for i in rows]
                rows = [builder.select(ok, i, rows[0]) for ok, i in zip(inside, rows, strict=True)]
                span = index(0), depth
            else:
                inside = [cgutils.true_bit]
                span = csr(2, rows[0]), csr(2, builder.add(rows[0], index(1)))
            with cgutils.for_range_slice(builder, *span, index(1)) as (step, _):
                source = step if is_dense else csr(1, step)
                terms = [builder.load(vector_at(right, args[2], source, v), align=1) for v in range(width)]
                for i, totals in zip(rows, sums, strict=True):
                    x = repeated(builder.load(address(left, args[1], i, step)) if is_dense else csr(0, step))
                    for term, total in zip(terms, totals, strict=True):
                        product = builder.fmul(x, term, flags=["contract"])
                        builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
            for ok, i, totals in zip(inside, rows, sums, strict=True):
                with builder.if_then(ok):
                    for v, total in enumerate(totals):
                        target = vector_at(out, args[0], i, v)
                        result = builder.fadd(builder.load(target, align=1), builder.load(total))
                        builder.store(result, target, align=1)

        for width in range(1, TILE_VECTORS + 1):
            with builder.if_then(builder.icmp_signed("==", args[5], index(width))):
                emit(width)
        return index(height)

    return types.intp(out, left, right, types.intp, types.intp, types.intp), generate


@compiled
def add_product(out: np.ndarray, left: Any, right: np.ndarray) -> None:
    """out += left @ right for two stacks; `left` is an array, or CSR as (data, indices, indptr).

    BLAS would copy both operands on every call, which costs more than a product this narrow.
    """
    lanes = VECTOR_BYTES // out.itemsize
    vectors = out.shape[1] // lanes
    strips = -(-vectors // TILE_VECTORS)
    for strip in range(strips):
        first, last = vectors * strip // strips, vectors * (strip + 1) // strips
        row = 0
        while row < len(out):
            row += _add_tile(out, left, right, row, first * lanes, last - first)


@compiled
def _improve(
    factor: np.ndarray,
    target: np.ndarray,
    gram: np.ndarray,
    ridge: np.ndarray,
    sweeps: int,
    floor: float,
    work: np.ndarray,
) -> None:
    """Lower ½fᵀ(gram + ridge·I)f − targetᵀf over f ≥ 0, for each column f of the k × rows `factor`.

    No `sweeps` means one multiplicative step; otherwise that many sweeps of coordinate descent (HALS).
    """
    k, rows = factor.shape
    zero = factor.dtype.type(0)
    for _ in range(max(sweeps, 1)):
        for a in range(k):
            for i in range(rows):
                work[a, i] = ridge[i] * factor[a, i]
            for b in range(k):
                weight = gram[a, b]
                for i in range(rows):
                    work[a, i] += weight * factor[b, i]
            if sweeps:
                own = gram[a, a]
                for i in range(rows):
                    step = (target[a, i] - work[a, i]) / (own + ridge[i])
                    factor[a, i] = max(factor[a, i] + step, zero) if own + ridge[i] > 0 else factor[a, i]
    if not sweeps:
        for a in range(k):
            for i in range(rows):
                value = factor[a, i] * target[a, i] / work[a, i] if work[a, i] > 0 else zero
                # The floor keeps a decaying entry clear of subnormal numbers, which are slow.
                factor[a, i] = max(value, floor) if value > 0 else zero


@compiled
def update_genes(
    by_gene: Any,
    by_sample: Any,
    U: np.ndarray,
    weighted: np.ndarray,
    sample_grams: np.ndarray,
    sweeps: int,
    floor: float,
    scratch: np.ndarray,
    projections: np.ndarray,
    grams: np.ndarray,
) -> None:
    """Update U (runs × k × genes) on one block of genes, and add its share to XᵀU and UᵀU.

    `weighted` is the stack of DVᵀ and `sample_grams` holds VDVᵀ. Negative `sweeps` leave U as it is.
    """
    runs, k, genes = U.shape
    stack = scratch[:genes]
    stack.fill(0)
    if sweeps >= 0:
        add_product(stack, by_gene, weighted)
    target, work = np.empty((k, genes), U.dtype), np.empty((k, genes), U.dtype)
    ridge = np.zeros(genes, U.dtype)
    for run in range(runs):
        factor = U[run]
        if sweeps >= 0:
            for i in range(genes):
                for a in range(k):
                    target[a, i] = stack[i, np.uintp(run * k + a)]
            _improve(factor, target, sample_grams[run], ridge, sweeps, floor, work)
        for i in range(genes):
            for a in range(k):
                stack[i, np.uintp(run * k + a)] = factor[a, i]
        for a in range(k):
            for b in range(a + 1):
                total = U.dtype.type(0)
                for i in range(genes):
                    total += factor[a, i] * factor[b, i]
                grams[run, a, b] += total
                grams[run, b, a] = grams[run, a, b]
    add_product(projections, by_sample, stack)


@compiled
def update_samples(
    V: np.ndarray, targets: np.ndarray, grams: np.ndarray, ridges: np.ndarray, sweeps: int, floor: float
) -> None:
    """Update V (runs × k × samples)."""
    work = np.empty(V.shape[1:])
    for run in range(len(V)):
        _improve(V[run], targets[run], grams[run], ridges[run], sweeps, floor, work)

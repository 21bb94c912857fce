"""The compiled inner loops of the NMF solver.

They share one file because Numba's cache notices edits only to the file that defines a function.
A *stack* is a rows × (runs · k) matrix that holds one factor of every run side by side, so that one
product with X serves them all.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic as _intrinsic

compiled = njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")
# An intrinsic is called without its first argument, which type checkers cannot follow.
intrinsic: Any = _intrinsic

# A tile of the result, TILE_ROWS × TILE_VECTORS vectors, must fit in the processor's registers.
# These are the features that Numba keys its cache by.
_CHOSEN = vars(config)["CPU_FEATURES"]
_FEATURES = codegen.get_host_cpu_features() if _CHOSEN is None else _CHOSEN
VECTOR_BYTES, TILE_VECTORS = (64, 4) if "+avx512f" in _FEATURES else (32, 2)
TILE_ROWS = 6


def new_stack(rows: int, columns: int, dtype: Any) -> np.ndarray:
    """Zeros, padded and aligned so that each row is a whole number of vectors."""
    row_bytes = -(-columns * np.dtype(dtype).itemsize // VECTOR_BYTES) * VECTOR_BYTES
    memory = np.zeros(rows * row_bytes + VECTOR_BYTES, dtype=np.uint8)
    start = -memory.ctypes.data % VECTOR_BYTES
    return memory[start : start + rows * row_bytes].view(dtype).reshape(rows, -1)


class _Vectors:
    """Writes LLVM vector code, for the two loops that Numba cannot keep in registers by itself."""

    def __init__(self, context: Any, builder: Any, dtype: Any) -> None:
        self.context, self.builder = context, builder
        self.lanes = VECTOR_BYTES * 8 // dtype.bitwidth
        self.zero = ir.Constant(ir.VectorType(context.get_value_type(dtype), self.lanes), None)

    def index(self, value: int, base: Any = None) -> Any:
        constant = self.context.get_constant(types.intp, value)
        return constant if base is None else self.builder.add(base, constant)

    def shape(self, kind: Any, array: Any) -> list[Any]:
        fields = self.context.make_array(kind)(self.context, self.builder, array)
        return cgutils.unpack_tuple(self.builder, fields.shape)

    def address(self, kind: Any, array: Any, *indices: Any) -> Any:
        fields = self.context.make_array(kind)(self.context, self.builder, array)
        return cgutils.get_item_pointer(self.context, self.builder, kind, fields, indices)

    def load(self, *place: Any) -> Any:
        return self.builder.load(
            self.builder.bitcast(self.address(*place), self.zero.type.as_pointer()), align=1
        )

    def store(self, vector: Any, *place: Any) -> None:
        self.builder.store(
            vector, self.builder.bitcast(self.address(*place), vector.type.as_pointer()), align=1
        )

    def shuffle(self, first: Any, second: Any, order: list[int]) -> Any:
        mask = ir.Constant(ir.VectorType(ir.IntType(32), self.lanes), order)
        return self.builder.shuffle_vector(first, second, mask)

    def repeat(self, scalar: Any) -> Any:
        return self.shuffle(
            self.builder.insert_element(self.zero, scalar, self.index(0)), self.zero, [0] * self.lanes
        )

    def rows(self, kind: Any, array: Any, first: Any, count: int) -> tuple[list[Any], list[Any]]:
        """`count` row numbers from `first`, which stands in for those past the end, and which are real."""
        rows = [self.index(i, first) for i in range(count)]
        real = [self.builder.icmp_signed("<", i, self.shape(kind, array)[0]) for i in rows]
        return [self.builder.select(ok, i, first) for ok, i in zip(real, rows, strict=True)], real


@intrinsic
def _add_tile(_: Any, out: Any, left: Any, right: Any, row: Any, column: Any, width: Any) -> Any:
    """Add one tile of `left @ right`, `width` vectors wide, to `out`; return how many rows it covered."""
    is_dense = isinstance(left, types.Array)
    height = TILE_ROWS if is_dense else 1

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Vectors(context, builder, out.dtype)
        rows, real = code.rows(out, args[0], args[3], height)

        def csr(part: int, i: Any) -> Any:
            entry = builder.load(code.address(left[part], builder.extract_value(args[1], part), i))
            return entry if part == 0 else context.cast(builder, entry, left[part].dtype, types.intp)

        def emit(columns: list[Any]) -> None:
            sums = [[cgutils.alloca_once_value(builder, code.zero) for _ in columns] for _ in rows]
            if is_dense:
                span = code.index(0), code.shape(left, args[1])[1]
            else:
                span = csr(2, args[3]), csr(2, code.index(1, args[3]))
            with cgutils.for_range_slice(builder, *span, code.index(1)) as (step, _):
                terms = [code.load(right, args[2], step if is_dense else csr(1, step), j) for j in columns]
                for i, totals in zip(rows, sums, strict=True):
                    x = builder.load(code.address(left, args[1], i, step)) if is_dense else csr(0, step)
                    for term, total in zip(terms, totals, strict=True):
                        product = builder.fmul(code.repeat(x), term, flags=["contract"])
                        builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
            for ok, i, totals in zip(real, rows, sums, strict=True):
                with builder.if_then(ok):
                    for j, total in zip(columns, totals, strict=True):
                        place = out, args[0], i, j
                        code.store(builder.fadd(code.load(*place), builder.load(total)), *place)

        for vectors in range(1, TILE_VECTORS + 1):
            with builder.if_then(builder.icmp_signed("==", args[5], code.index(vectors))):
                emit([code.index(v * code.lanes, args[4]) for v in range(vectors)])
        return code.index(height)

    return types.intp(out, left, right, types.intp, types.intp, types.intp), generate


@intrinsic
def _transpose_square(_: Any, out: Any, source: Any, row: Any, column: Any) -> Any:
    """Copy the square of `source` at (row, column), one vector wide, to its mirror image in `out`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Vectors(context, builder, out.dtype)
        lanes, half = code.lanes, code.lanes // 2
        square = [
            code.load(source, args[1], i, args[3]) for i in code.rows(source, args[1], args[2], lanes)[0]
        ]
        # Interleaving the upper and lower rows log₂(lanes) times transposes them.
        orders = [[start + i // 2 + i % 2 * lanes for i in range(lanes)] for start in (0, half)]
        for _ in range(half.bit_length()):
            square = [
                code.shuffle(square[i], square[i + half], order) for i in range(half) for order in orders
            ]
        for i, vector in enumerate(square):
            code.store(vector, out, args[0], code.index(i, args[3]), args[2])

    return types.void(out, source, types.intp, types.intp), generate


@compiled
def _transpose(out: np.ndarray, source: np.ndarray) -> None:
    """Both are stacks, and `out` has a row for each column of `source`, padding included."""
    lanes = VECTOR_BYTES // out.itemsize
    for row in range(0, len(source), lanes):
        for column in range(0, source.shape[1], lanes):
            _transpose_square(out, source, row, column)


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
                value = factor[a, i] * target[a, i] / work[a, i] if work[a, i] != 0 else zero
                # The floor keeps a decaying entry clear of subnormal numbers, which are slow.
                factor[a, i] = floor if 0 < value < floor else value


@compiled
def update_genes(
    by_gene: Any,
    by_sample: Any,
    genes: int,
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
    U's rows are padded like a stack's, and `scratch` has room for three stacks of the block.
    """
    runs, k, padded = U.shape
    columns = weighted.shape[1]
    size = padded * columns
    stack = scratch[:size].reshape(padded, columns)
    targets = scratch[size : 2 * size].reshape(columns, padded)
    work = scratch[2 * size : 2 * size + k * padded].reshape(k, padded)
    ridge = np.zeros(padded, U.dtype)
    if sweeps >= 0:
        stack.fill(0)
        add_product(stack[:genes], by_gene, weighted)
        _transpose(targets, stack)
    for run in range(runs):
        factor = U[run]
        if sweeps >= 0:
            _improve(factor, targets[run * k : (run + 1) * k], sample_grams[run], ridge, sweeps, floor, work)
        for a in range(k):
            for b in range(a + 1):
                total = U.dtype.type(0)
                for i in range(padded):
                    total += factor[a, i] * factor[b, i]
                grams[run, a, b] += total
                grams[run, b, a] = grams[run, a, b]
    _transpose(stack, U.reshape(runs * k, padded))
    add_product(projections, by_sample, stack)


@compiled
def update_samples(
    V: np.ndarray, targets: np.ndarray, grams: np.ndarray, ridges: np.ndarray, sweeps: int, floor: float
) -> None:
    """Update V (runs × k × samples)."""
    work = np.empty(V.shape[1:])
    for run in range(len(V)):
        _improve(V[run], targets[run], grams[run], ridges[run], sweeps, floor, work)

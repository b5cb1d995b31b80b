"""Sixteen float32 values as one Numba value, for kernels whose inner loops are short.

Numba's own vectorizer aims at long loops, and spends a row of 100 topics mostly on set-up and
remainders. LLVM lowers these vectors to whatever the processor has: AVX-512, AVX2 or NEON.
Kernels that use them take C-contiguous float32 matrices made by `padded`. Nothing checks bounds.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from .arrays import Array, Singles

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDICES = ir.VectorType(ir.IntType(32), LANES)


def zeros(n_rows: int, n_columns: int) -> Singles:
    """A zero matrix, widened to whole vectors, with every row starting on a cache line."""
    width = -(-n_columns // LANES) * LANES
    memory = np.zeros(n_rows * width + LANES, dtype=np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + n_rows * width].reshape(n_rows, width)


def padded(matrix: Array) -> Singles:
    """A copy of `matrix` in the layout of `zeros`."""
    result = zeros(*matrix.shape)
    result[:, : matrix.shape[1]] = matrix
    return result


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    offset = builder.add(builder.mul(args[1], builder.extract_value(matrix.shape, 1)), args[2])
    return builder.bitcast(builder.gep(matrix.data, [offset]), _VECTOR.as_pointer())


def _spread(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == _lanes:
        return value
    scalar = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_VECTOR(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


def _is_matrix(array: Any) -> bool:
    return (array.dtype, array.ndim, array.layout) == (types.float32, 2, "C")


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + LANES]."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return (_lanes(matrix, types.intp, types.intp), generate) if _is_matrix(matrix) else None


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    """matrix[row, column : column + LANES] = value."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=4)

    return (types.none(matrix, types.intp, types.intp, _lanes), generate) if _is_matrix(matrix) else None


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start moving matrix[row, column : column + LANES] into the cache."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        read, keep, data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, read.type, keep.type, data.type])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, read, keep, data])

    return (types.none(matrix, types.intp, types.intp), generate) if _is_matrix(matrix) else None


@intrinsic
def fill(_: Any, value: Any) -> Any:
    """One number in every lane."""
    return _lanes(value), lambda context, builder, _, args: _spread(context, builder, args[0], value)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes, by halving."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = args[0]
        for half in (8, 4, 2, 1):
            swapped = builder.shuffle_vector(value, value, _INDICES([i ^ half for i in range(LANES)]))
            value = builder.fadd(value, swapped)
        return builder.extract_element(value, ir.IntType(32)(0))

    return types.float32(_lanes), generate


@intrinsic
def cumulative(_: Any, vector: Any) -> Any:
    """In each lane, the sum of the lanes up to it, by doubling."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = args[0]
        for step in (1, 2, 4, 8):
            earlier = _INDICES([i - step if i >= step else LANES for i in range(LANES)])
            value = builder.fadd(value, builder.shuffle_vector(value, _VECTOR(None), earlier))
        return value

    return _lanes(_lanes), generate


@intrinsic
def last_lane(_: Any, vector: Any) -> Any:
    index = ir.IntType(32)(LANES - 1)
    return types.float32(_lanes), lambda context, builder, _, args: builder.extract_element(args[0], index)


@intrinsic
def count_up_to(_: Any, vector: Any, limit: Any) -> Any:
    """How many lanes are at most `limit`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        below = builder.fcmp_ordered("<=", args[0], _spread(context, builder, args[1], limit))
        return builder.zext(builder.ctpop(builder.bitcast(below, ir.IntType(LANES))), ir.IntType(64))

    return types.int64(_lanes, limit), generate


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    """The lane-wise maximum; either argument may be a number."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x, y = _spread(context, builder, args[0], a), _spread(context, builder, args[1], b)
        return builder.select(builder.fcmp_ordered(">", x, y), x, y)

    return _lanes(a, b), generate


def _define(function: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            x, y = _spread(context, builder, args[0], a), _spread(context, builder, args[1], b)
            return getattr(builder, instruction)(x, y, flags=["contract"])

        return _lanes(a, b), generate

    @overload(function)
    def _(a, b):  # type: ignore[no-untyped-def]  # Numba wants the lambda's own signature
        return (lambda a, b: apply(a, b)) if _lanes in (a, b) else None


for _function, _instruction in [(operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul")]:
    _define(_function, _instruction)

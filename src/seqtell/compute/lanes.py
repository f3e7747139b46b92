"""Short vectors as values inside kernels.

numba vectorises along a sequence, but our hot loops run across matrices or models, with a table lookup
at each letter. These operations emit portable LLVM vector code for that, which becomes AVX or NEON.
They can be called from kernels only.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from seqtell.compute.kernels import Array

CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: type[np.generic]) -> Array:
    """An array that starts on a cache line, so that loading a row touches one line and not two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, lanes: Lanes) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(lanes).as_pointer())


def _less(builder: Any, lanes: Lanes, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if isinstance(lanes.dtype, types.Float) else builder.icmp_unsigned)("<", left, right)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, count: Any) -> Any:
    """`array.flat[index : index + count]`, for a constant count."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    lanes = Lanes(array.dtype, count.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values[0], values[1], lanes), align=1)

    return lanes(array, types.int64, count), emit


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`array.flat[index : index + count] = lanes`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, values[0], values[1], lanes), align=1)

    return types.void(array, types.int64, lanes), emit


@intrinsic
def fill(_: Any, like: Any, value: Any) -> Any:
    """Lanes of the same type as `like`, each holding `value`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(values[0], values[1], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), like.count)(None))

    return like(like, like.dtype), emit


@intrinsic
def add(_: Any, left: Any, right: Any) -> Any:
    """Add floats, or unsigned integers, which stop at their largest value."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(left.dtype, types.Float):
            return builder.fadd(*values)
        vector = values[0].type
        name = f"llvm.uadd.sat.v{left.count}i{left.dtype.bitwidth}"
        function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector, [vector] * 2), name)
        return builder.call(function, values)

    return left(left, left), emit


@intrinsic
def multiply(_: Any, left: Any, right: Any) -> Any:
    """Multiply floats."""
    return left(left, left), lambda context, builder, signature, values: builder.fmul(*values)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of a power of two of floats, added pairwise."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, count = values[0], lanes.count
        while (count := count // 2) >= 1:
            indices = ir.VectorType(ir.IntType(32), count)
            halves = [indices(list(range(first, first + count))) for first in (0, count)]
            vector = builder.fadd(*(builder.shuffle_vector(vector, vector, half) for half in halves))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return lanes.dtype(lanes), emit


@intrinsic
def where_less(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`np.where(left < right, then, otherwise)`, for floats or unsigned integers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(_less(builder, left, *values[:2]), *values[2:])

    return then(left, left, then, then), emit


@intrinsic
def less_bits(_: Any, left: Any, right: Any) -> Any:
    """An integer with bit i set where `left[i] < right[i]`, for floats or unsigned integers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(_less(builder, left, *values), ir.IntType(left.count))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(left, left), emit


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The index of the lowest set bit."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit

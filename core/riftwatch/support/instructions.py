"""Two instructions of the processor that numba lacks, added through its extension API. For kernels only."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from riftwatch.support.array_types import Array
from riftwatch.support.compiled import hot_step

_INT32 = ir.IntType(32)
_TO_READ, _KEEP_CLOSE, _AS_DATA = map(_INT32, (0, 3, 1))  # the arguments of llvm.prefetch


@hot_step
def prefetch(array: Array, row: int) -> None:
    """Begin to load a row into the processor's cache, and do not wait. A row past the end does no harm."""
    _prefetch(np.int64(array.ctypes.data) + np.int64(row) * array.strides[0])


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(arguments[0], ir.PointerType(ir.IntType(8)))
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT32, _INT32, _INT32])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [pointer, _TO_READ, _KEEP_CLOSE, _AS_DATA])

    return types.void(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def trailing_zeros(_: Any, bits: Any) -> Any:
    """Count the zeros below the lowest set bit of a uint64."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.uint64), generate

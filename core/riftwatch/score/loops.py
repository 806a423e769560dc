"""Compilation for code that runs once per byte or token.

Unlike `compiled.kernel`, these switch off numba's reference counting, which otherwise costs more than
the work itself wherever an array is sliced or passed on. In exchange they cannot allocate: the Python
function beside each loop does that.
"""

import zlib
from pathlib import Path
from typing import Any, cast

import numba

from riftwatch.compiled import Function, cached

Record = Any  # one item of a structured array; compiled code reads and writes its fields as attributes

_SOURCE_CHECKSUM = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def loop(function: Function) -> Function:
    """A kernel that Python calls. It is kept on disk with all its steps, and releases the GIL."""
    # Numba notices edits to a loop's own file only, but it names the cached code after the function.
    function.__qualname__ += f"_{_SOURCE_CHECKSUM:08x}"
    return cast(Function, cached(numba.njit(**_OPTIONS)(function)))


def step(function: Function) -> Function:
    """A part of a loop. Python must not call it."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def hot_step(function: Function) -> Function:
    """A step so frequent that it is copied into its callers."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))

"""Settings of the whole process, which a command may choose and a library may not."""

import ctypes
import gc
import os
import platform

_M_ARENA_MAX = -8  # from glibc's malloc.h


def tune_for_arrays() -> None:
    """Tune garbage collection, memory and numpy's threads. Call it before Arrow or numpy is imported."""
    gc.set_threshold(200_000)
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "2000")  # in ms, until Arrow gives memory back
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and ours need the cores
    if platform.libc_ver()[0] == "glibc":  # each thread would get a heap of its own, which keeps up to 64 MB
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)

"""Settings of the whole process, which a command may choose and a library may not."""

import gc
import os


def tune_for_arrays() -> None:
    """Tune garbage collection, Arrow's memory and numpy's threads. Call it before either is imported."""
    gc.set_threshold(200_000)
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "2000")  # in ms, until Arrow gives memory back
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and ours need the cores

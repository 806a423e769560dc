"""Settings of the whole process, which a command may choose and a library may not."""

import gc
import os
import sys
from importlib import import_module


def tune_for_arrays() -> None:
    """Before any library loads. Data lives in large arrays, which are soon freed and needed again."""
    gc.set_threshold(200_000)
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "2000")  # in ms, until Arrow gives memory back


def spare_idle_imports() -> None:
    """Arrow loads pandas, and numba loads scipy, to see if they exist. That is a quarter of the start-up."""
    sys.meta_path.insert(0, hiding := _Hiding())
    try:
        import_module("pyarrow").array([])
        import_module("numba.np.arraymath")
    finally:
        sys.meta_path.remove(hiding)


class _Hiding:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in ("pandas", "scipy"):
            raise ModuleNotFoundError(name)

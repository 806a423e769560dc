"""Saved states of Advance. Each is named after the settings and posts that led to it.

So a checkpoint is valid exactly while the log still holds those posts and no others before its day,
whatever was added, repeated, compacted or restored in between.
"""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from riftwatch.compiled import Array
from riftwatch.files import replacing

State = TypeVar("State")

KEPT = 4
_ROWS_AT_ONCE = 1 << 14
_BYTES_AT_ONCE = 1 << 20


class Checkpoint(NamedTuple):
    next_day: int
    posts: int  # dated before `next_day`
    digest: str

    @property
    def file_name(self) -> str:
        return f"{self.next_day}_{self.posts}_{self.digest}.npz"


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def saved(self) -> list[Checkpoint]:
        """Oldest first."""
        names = (path.stem.split("_") for path in self._folder.glob("*_*_*.npz"))
        return sorted(Checkpoint(int(day), int(posts), digest) for day, posts, digest in names)

    def discard(self, unwanted: Callable[[Checkpoint], bool]) -> None:
        for checkpoint in filter(unwanted, self.saved()):
            (self._folder / checkpoint.file_name).unlink(missing_ok=True)
        for draft in self._folder.glob(".*.draft"):
            draft.unlink()

    def save(self, checkpoint: Checkpoint, state: object) -> None:
        """Write dataclasses as JSON, with their arrays beside it. Nothing is pickled."""
        arrays: list[Array] = []

        def set_aside(array: Array) -> tuple[int, int]:
            arrays.append(_without_spare_room(array))
            return len(arrays) - 1, len(array)

        outline = msgspec.json.encode(state, enc_hook=set_aside)
        with replacing(self._folder / checkpoint.file_name, durable=False) as file:  # zip has checksums
            np.savez(file, *arrays, outline=np.frombuffer(outline, np.uint8), allow_pickle=False)
        self._thin()

    def load(self, checkpoint: Checkpoint, kind: type[State]) -> State | None:
        """None if the file is damaged or gone, which costs only time."""
        try:
            with zipfile.ZipFile(self._folder / checkpoint.file_name) as archive:

                def fetch(_: type, place: tuple[int, int]) -> Array:
                    number, rows = place
                    return _read(archive, f"arr_{number}", rows)

                return msgspec.json.decode(_read(archive, "outline").tobytes(), type=kind, dec_hook=fetch)
        except FileNotFoundError:  # the lock's holder has just thinned it out
            return None
        except (zipfile.BadZipFile, EOFError, KeyError, ValueError):
            (self._folder / checkpoint.file_name).unlink(missing_ok=True)
            return None

    def _thin(self) -> None:
        """Keep the newest two, and of the others those that save the most work."""
        saved = self.saved()
        if len(saved) > KEPT:
            gains = np.diff([checkpoint.posts for checkpoint in saved[:-2]], prepend=0)
            self.discard(saved[int(gains.argmin())].__eq__)


def _read(archive: zipfile.ZipFile, name: str, rows: int = 0) -> Array:
    """Straight into an array that has its spare room again; `np.load` would need it twice in memory."""
    with archive.open(f"{name}.npy") as file:
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        array = np.zeros((max(rows, shape[0]), *shape[1:]), dtype)
        content = array[: shape[0]].reshape(-1).view(np.uint8)
        for start in range(0, len(content), _BYTES_AT_ONCE):
            content[start : start + _BYTES_AT_ONCE] = np.frombuffer(file.read(_BYTES_AT_ONCE), np.uint8)
    return array


def _without_spare_room(array: Array) -> Array:
    """Growing arrays end in many zeros."""
    rows = len(array)
    while rows > _ROWS_AT_ONCE and not array[rows - _ROWS_AT_ONCE : rows].view(np.uint8).any():
        rows -= _ROWS_AT_ONCE
    return np.ascontiguousarray(array[:rows])

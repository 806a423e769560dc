"""Saves dataclasses with large arrays. Nothing is pickled.

A state file holds the packed arrays, then compressed JSON, then the JSON's length and checksum. An array that
is `Shelved` is written once, to the history file of the first state that has it. Later states refer to it.
"""

import operator
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
import pyarrow as pa

from riftwatch.store.packed_arrays import DamagedError, Packed, Piece, read_piece, write_arrays
from riftwatch.support.array_types import Array
from riftwatch.support.files import replacing
from riftwatch.support.shelved import Shelved
from riftwatch.support.threads import map_ahead

State = TypeVar("State")

STATE, HISTORY = ".state", ".history"
_TRAILER = struct.Struct("<QI")
_TINY_BYTES = 4096


class _Contents(msgspec.Struct):
    outline: msgspec.Raw  # the state, with a place in one of the two lists instead of each array
    arrays: list[Packed]
    shelved: list[tuple[str, Packed]]  # with the name of its history file


@dataclass
class _InHistory:
    path: Path
    packed: Packed
    kept: Array | None = None

    def __call__(self) -> Array:
        return self.keeping(self.packed.read(self.path)) if self.kept is None else self.kept

    def keeping(self, array: Array) -> Array:
        """Keep a tiny array in memory too. A forum has thousands, and each review reads them all."""
        if array.nbytes <= _TINY_BYTES:
            self.kept = array.copy()  # a view would keep a larger array alive
        return array


def write_state(path: Path, state: object) -> None:
    """Save a state. From then on, its shelved arrays are read from disk whenever they are needed."""
    arrays: list[Array] = []
    shelved: list[Shelved] = []

    def set_aside(item: Array | Shelved) -> int:
        if isinstance(item, Shelved):
            shelved.append(item)
            return len(shelved) - 1
        arrays.append(item)
        return len(arrays) - 1

    outline = msgspec.Raw(msgspec.json.encode(state, enc_hook=set_aside))
    places = _move_to_history(path.with_suffix(HISTORY), shelved)
    with replacing(path, durable=False) as file:
        contents = _Contents(
            outline, write_arrays(file, arrays), [(at.path.name, at.packed) for at in places]
        )
        ending = pa.compress(msgspec.json.encode(contents), "zstd", asbytes=True)
        file.write(ending + _TRAILER.pack(len(ending), zlib.crc32(ending)))


def read_state(path: Path, kind: type[State], leave_shelved: bool) -> State:
    """Load a state, or the fields that `kind` has. Arrays that are left on disk are not checked yet."""
    contents = _read_contents(path)
    fillers: list[Callable[[], None]] = []

    def allocate(source: Path, packed: Packed) -> Array:
        fillers.extend(packed.fillers(source, array := packed.allocate()))
        return array

    def put_back(wanted: type, place: int) -> Array | Shelved:
        if wanted is not Shelved:
            return allocate(path, contents.arrays[place])
        name, packed = contents.shelved[place]
        return Shelved((_InHistory if leave_shelved else allocate)(path.with_name(name), packed))

    state = msgspec.json.decode(contents.outline, type=kind, dec_hook=put_back)
    list(map_ahead(operator.call, fillers))
    return state


def _move_to_history(path: Path, shelved: list[Shelved]) -> list[_InHistory]:
    """Write the arrays that no history file has yet, and return the place of every array."""
    new = [item for item in shelved if not isinstance(item.source, _InHistory)]
    with replacing(path, durable=False) as file:
        written = write_arrays(file, [item.read() for item in new])
    for item, packed in zip(new, written, strict=True):
        (place := _InHistory(path, packed)).keeping(item.read())
        item.source = place
    return [item.source for item in shelved if isinstance(item.source, _InHistory)]


def _read_contents(path: Path) -> _Contents:
    with path.open("rb") as file:
        end = file.seek(max(0, path.stat().st_size - _TRAILER.size))
        size, checksum = _TRAILER.unpack(file.read().ljust(_TRAILER.size))
    if not 0 < size <= end:
        raise DamagedError
    ending = pa.py_buffer(read_piece(path, Piece(0, end - size, size, checksum)))
    try:
        return msgspec.json.decode(pa.input_stream(ending, compression="zstd").read(), type=_Contents)
    except OSError as error:  # how Arrow says that this is not zstd, as in a file of another release
        raise DamagedError from error

"""Writes arrays to a file as compressed pieces with checksums, and reads them back.

Pieces are handled on several threads, and no array is ever copied whole. Two reversible steps help zstd with
integers, which are most of a model. Frequent values swap places with small ones, and the bytes are then
grouped by significance, so that the high bytes form long runs.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from riftwatch.support.array_types import Array, Bytes, UInt32s
from riftwatch.support.compiled import kernel
from riftwatch.support.threads import in_groups, map_ahead

_PIECE_BYTES = 1 << 20  # small enough to stay in the processor's cache between the steps
_SAMPLE_SIZE, _SAMPLE_STRIDE = 1 << 19, 31  # values are counted in a sample of at most this size and density
_RANKED_BELOW = 1 << 21  # keeps the table of ranks small


class DamagedError(Exception):
    """A file is missing, is cut short or fails a checksum."""


class Piece(NamedTuple):
    start: int  # in the array's bytes
    offset: int  # in the file
    size: int
    checksum: int


class Packed(msgspec.Struct, array_like=True):
    """Describes an array in a file. Pieces that hold only zeros are left out."""

    description: Any  # of the type, as numpy gives it
    shape: tuple[int, ...]
    frequent: list[int]  # see `_frequent_values`
    pieces: list[Piece]

    def allocate(self) -> Array:
        return np.zeros(self.shape, np.lib.format.descr_to_dtype(self.description))

    def fillers(self, path: Path, array: Array) -> list[Callable[[], None]]:
        """Return the tasks that together read this into a new array. They may run on any thread."""
        by_rank = _by_rank(self.frequent)
        return [partial(_fill, array, by_rank, path, piece) for piece in self.pieces]

    def read(self, path: Path) -> Array:
        for fill in self.fillers(path, array := self.allocate()):
            fill()
        return array


class _Task(NamedTuple):
    """A piece to be written."""

    packed: Packed
    start: int
    content: Bytes
    ranks: UInt32s | None  # None unless its bytes are to be grouped by significance

    def compressed(self) -> pa.Buffer:
        if self.ranks is None:
            return pa.compress(self.content, "zstd")
        return pa.compress(_split(self.content.view(np.uint32), self.ranks), "zstd")


def write_arrays(file: BinaryIO, arrays: Sequence[Array]) -> list[Packed]:
    every: list[Packed] = []

    def tasks() -> Iterator[_Task]:
        for array in map(np.ascontiguousarray, arrays):
            description = np.lib.format.dtype_to_descr(array.dtype)
            every.append(packed := Packed(description, array.shape, _frequent_values(array), []))
            ranks = _inverse(_by_rank(packed.frequent))
            for start in range(0, array.nbytes, _PIECE_BYTES):
                yield _Task(packed, start, _bytes_of(array, start), ranks if _is_split(array) else None)

    def compress(group: list[_Task]) -> list[tuple[_Task, pa.Buffer]]:
        return [(task, task.compressed()) for task in group if task.content.max()]

    groups = in_groups(tasks(), lambda task: len(task.content), _PIECE_BYTES)
    for task, content in chain.from_iterable(map_ahead(compress, groups)):
        task.packed.pieces.append(Piece(task.start, file.tell(), len(content), zlib.crc32(content)))
        file.write(content)
    return every


def read_piece(path: Path, piece: Piece) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            file.seek(piece.offset)
            content = file.read(piece.size)
    except FileNotFoundError as error:
        raise DamagedError from error
    if zlib.crc32(content) != piece.checksum:
        raise DamagedError
    return content


def _fill(array: Array, by_rank: UInt32s, path: Path, piece: Piece) -> None:
    target = _bytes_of(array, piece.start)
    content = np.frombuffer(pa.decompress(read_piece(path, piece), len(target), "zstd"), np.uint8)
    if _is_split(array):
        _join(content, by_rank, target.view(np.uint32))
    else:
        target[:] = content


def _bytes_of(array: Array, start: int) -> Bytes:
    return array.reshape(-1).view(np.uint8)[start : start + _PIECE_BYTES]


def _is_split(array: Array) -> bool:
    return array.dtype in (np.int32, np.uint32, np.int64)


def _frequent_values(array: Array) -> list[int]:
    """List the values that recur in a sample of hashed features, commonest first. Other arrays have none."""
    if array.dtype != np.uint32 or array.ndim != 1:
        return []
    sample = array[:: max(_SAMPLE_STRIDE, len(array) // _SAMPLE_SIZE)]
    values, counts = np.unique(sample[sample < _RANKED_BELOW], return_counts=True)
    frequent: list[int] = values[np.argsort(-counts)[: np.count_nonzero(counts > 1)]].tolist()
    return frequent


def _by_rank(frequent: list[int]) -> UInt32s:
    """Order the numbers from 0 to the largest frequent one, with the frequent ones first.

    >>> _by_rank([4, 1]).tolist()
    [4, 1, 0, 2, 3]
    """
    first = np.array(frequent, np.uint32)
    every = np.arange(max(frequent, default=-1) + 1, dtype=np.uint32)
    return np.append(first, np.delete(every, first))


def _inverse(order: UInt32s) -> UInt32s:
    places = np.empty_like(order)
    places[order] = np.arange(len(order), dtype=np.uint32)
    return places


@kernel
def _split(words: UInt32s, ranks: UInt32s) -> Bytes:
    """Replace each word that has a rank by it. Then give all first bytes, all second bytes, and so on."""
    planes = np.empty((4, len(words)), np.uint8)
    for at in range(len(words)):
        code = ranks[words[at]] if words[at] < len(ranks) else words[at]
        for plane in range(4):
            planes[plane, at] = code >> 8 * plane
    return planes.reshape(-1)


@kernel
def _join(content: Bytes, by_rank: UInt32s, words: UInt32s) -> None:
    planes = content.reshape(4, len(words))
    for at in range(len(words)):
        code = np.uint32(planes[0, at] | planes[1, at] << 8 | planes[2, at] << 16 | planes[3, at] << 24)
        words[at] = by_rank[code] if code < len(by_rank) else code

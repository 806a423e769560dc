"""A format of JSON: what a row must look like, and where its cells are."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import pyarrow as pa

from riftwatch.errors import RiftwatchError
from riftwatch.posts.schema import Deletion
from riftwatch.reading.formats.layout import TableLayout
from riftwatch.reading.limits import MAX_ROW_BYTES

MISFIT = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)  # what a decoder may raise
# An X archive assigns its JSON to a JavaScript variable.
PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:window\.YTD\.[\w.]+\s*=\s*)?")

_Content = TypeVar("_Content")


class FlatRows(NamedTuple):
    layout: TableLayout
    row_type: Callable[[tuple[str, ...]], type[msgspec.Struct]]  # for some keys; raises as a decoder does
    keys: Callable[[bytes], list[str]]  # of a row, with paths in place of the objects that may hold columns


class JsonShape(NamedTuple):
    name: str
    marker: bytes  # in every such line; a quick way to pass over a shape
    decoder: Callable[[], Callable[[bytes], Any]]  # makes a function that raises DecodeError on other lines
    columns: Callable[[list[Any]], Mapping[str, pa.Array]] | None  # of a draft; None if the lines are notices
    deletions: Callable[[list[Any]], Iterable[Deletion]] = lambda _: ()  # that some notices ask for
    # For a page or an envelope: the posts in it, which `columns` is given. A row with no posts is a notice.
    unpack: Callable[[Any], list[Any]] | None = None
    # For a format that keeps its authors in a second file: the `unpack` for the file at a path.
    unpack_beside: Callable[[Path], Callable[[Any], list[Any]]] | None = None
    flat: FlatRows | None = None  # for flat rows, so that a whole block can be read at once


def decoder_of(row: type) -> Callable[[], Callable[[bytes], Any]]:
    return lambda: msgspec.json.Decoder(row).decode


def fits(decode: Callable[[bytes], Any], row: bytes) -> bool:
    try:
        decode(row)
    except MISFIT:
        return False
    return True


def read_companion(path: Path, kind: type[_Content]) -> _Content:
    """Reads the small second file in which some formats keep their authors."""
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(PREAMBLE.sub(b"", file.read(MAX_ROW_BYTES), count=1), type=kind)
    except (OSError, *MISFIT) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RiftwatchError(f"its authors are named in {path}, which cannot be read: {cause}") from error

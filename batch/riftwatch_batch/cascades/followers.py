"""Who follows whom, from a table with one row for each link (Pena et al., Appendix C)."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from riftwatch.errors import RiftwatchError, naming
from riftwatch.reading.names import is_rounded, restored, tidy
from riftwatch.reading.recognise import is_parquet, text_head
from riftwatch.reading.text_file import TextFile
from riftwatch.support.array_types import UInt64s
from riftwatch.support.arrays import flags
from riftwatch.support.hashing import hash_rows
from riftwatch.support.small_tables import DELIMITERS, possible_headers

_FOLLOWED = "followed|followee|following|follow|friend"
_SUBJECT = "account|user|source|from|"  # the last is a bare id or screen_name
# Headings of the account that follows, then of the one that it follows. The first pair that fits is used.
_COLUMN_PAIRS = (
    ("follower", f"{_FOLLOWED}|target|to|{_SUBJECT}"),
    (_SUBJECT, _FOLLOWED),
    ("source|from|src", "target|to|dst"),
)
_DECORATION = re.compile(
    r"[\W_]|(?:screen.?name|(?<=.)user.?name|name|handle|id_str|(?:node.?)?id|(?<![a-z])did)$"
)
_BLOCK_BYTES = 16 << 20
_NO_HEADER = "no header says who follows whom; name the two columns follower and followed"


class FollowerList(NamedTuple):
    """Handles or ids as `name_keys`, which take far less memory than the names."""

    path: Path
    followers: UInt64s
    followed: UInt64s


def name_keys(names: pa.Array) -> UInt64s:
    return hash_rows(pc.utf8_lower(names))


def load_followers(path: Path) -> FollowerList:
    """Read delimited text, compressed or not, or Parquet. A row with an empty cell is no link."""
    links = [np.zeros((2, 0), np.uint64)]
    with naming(path):
        try:
            for batch in _parquet_batches(path) if is_parquet(path) else _text_batches(path):
                names = [_names(column) for column in batch.columns]
                given = flags(pc.and_(*(column.is_valid() for column in names)))
                links.append(np.stack([name_keys(column)[given] for column in names]))
        except pa.ArrowException as error:  # its own message would quote the row, and so name accounts
            raise RiftwatchError("not a utf-8 table with equally many cells in each row") from error
    followers, followed = np.concatenate(links, axis=1)
    if len(followers) == 0:
        raise RiftwatchError(f"{path}: the follower list holds no links")
    return FollowerList(path, followers, followed)


def _names(column: pa.Array) -> pa.Array:
    names = restored(tidy(column.cast(pa.string())))
    if is_rounded(names).any():
        raise RiftwatchError("its ids have lost digits, as in 1.23457E+18; save them as text")
    if flags(pc.match_substring_regex(names, "[,;|[]")).any():
        raise RiftwatchError("a cell lists several accounts; write one row for each link")
    return names


def _parquet_batches(path: Path) -> Iterator[pa.RecordBatch]:
    file = pq.ParquetFile(path)
    names = file.schema_arrow.names
    if (places := _link_columns(names)) is None:
        raise RiftwatchError(_NO_HEADER)
    columns = [names[place] for place in places]
    return (batch.select(columns) for batch in file.iter_batches(columns=columns))


def _text_batches(path: Path) -> Iterator[pa.RecordBatch]:
    file, lines = text_head(path, "utf-16" if _has_utf16_mark(path) else "utf-8")
    header_line, delimiter, width, places = _header(lines)
    names = [str(place) for place in range(width)]
    options = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()), include_columns=[names[place] for place in places]
    )
    for number, block in enumerate(_blocks(file)):
        rows = block if number else block.split(file.newline, header_line)[-1]
        if rows.strip():
            yield from pyarrow.csv.read_csv(
                pa.BufferReader(rows),
                pyarrow.csv.ReadOptions(column_names=names),
                pyarrow.csv.ParseOptions(
                    delimiter=delimiter, newlines_in_values=True, invalid_row_handler=_skip_blank
                ),
                options,
            ).to_batches()


def _skip_blank(row: pyarrow.csv.InvalidRow) -> str:
    return "error" if row.text.strip() else "skip"


def _has_utf16_mark(path: Path) -> bool:
    """Whether the file starts with the byte-order mark of UTF-16, which Excel and PowerShell write."""
    with path.open("rb") as file:
        return file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def _blocks(file: TextFile) -> Iterator[bytes]:
    with file.open() as reader:
        while not reader.finished:
            block = reader.read(_BLOCK_BYTES)
            while block.count(b'"') % 2 and not reader.finished:  # inside a cell of several lines
                block = reader.read(_BLOCK_BYTES, before=block)
            yield block
        if reader.cut:
            raise RiftwatchError("the file is cut short or damaged")


def _header(lines: list[bytes]) -> tuple[int, str, int, tuple[int, int]]:
    """Return the header's line, its delimiter, its number of cells and the places of the two columns."""
    texts = (line.decode(errors="replace").removeprefix("# ") for line in lines)
    for number, delimiter, names in possible_headers(texts, DELIMITERS + " "):
        is_prose = delimiter == " " and len(names) > 3
        if not is_prose and (places := _link_columns(names)):
            return number, delimiter, len(names), places
    raise RiftwatchError(_NO_HEADER)


def _link_columns(names: list[str]) -> tuple[int, int] | None:
    """Find the places of the follower's column and of the followed account's.

    >>> _link_columns(["", "user_id", "Follower ID"]), _link_columns(["screen_name", "friends"])
    ((2, 1), (0, 1))
    """
    stems = {_DECORATION.sub("", name.lower()).removesuffix("s"): n for n, name in enumerate(names) if name}
    if {"followers", "following", "friends"}.intersection(map(str.lower, names)) > {"followers"}:
        return None  # a table of profiles, with counts
    for pair in _COLUMN_PAIRS:
        follower, followed = ([stems[word] for word in words.split("|") if word in stems] for words in pair)
        if follower and followed:
            return follower[0], followed[0]
    return None

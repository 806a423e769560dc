"""Reads a table of `from,to` and an optional `sentiment`. A bad row stops it with an error."""

import unicodedata
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.debate.file import check_encoding
from riftwatch.errors import RiftwatchError, naming
from riftwatch.reading.cells import decoded, with_plain_signs
from riftwatch.reading.extract import Slice
from riftwatch.reading.formats.layout import TableLayout
from riftwatch.reading.limits import BLOCK_BYTES
from riftwatch.reading.names import is_rounded, restored, tidy
from riftwatch.reading.reasons import SET_ENCODING
from riftwatch.reading.recognise import text_head
from riftwatch.reading.tables.delimited import open_table
from riftwatch.reading.tables.header import check_decodable, find_header
from riftwatch.support.array_types import Array
from riftwatch.support.arrays import flags, integers
from riftwatch.support.compiled import whole
from riftwatch.support.threads import map_ahead
from riftwatch_batch.network.graph import Mentions

_COLUMNS = ("from", "to", "sentiment")
_LAYOUTS = [
    TableLayout("edges", dict(zip(names, _COLUMNS, strict=True)), names[:2])
    for names in (_COLUMNS, ("source", "target", "sentiment"))
]
_HEADINGS = {"from": "from|source", "to": "to|target", "sentiment": "sentiment"}
_NUMBER = r"^[-+]?(\d{1,15}\.?\d*|\.\d+)([eE](-\d+|\+?0*\d))?$"


def read_edge_list(path: Path, encoding: str = "utf-8") -> tuple[pa.Array, Mentions]:
    """Read the accounts' names, sorted and in lower case, and the mentions between them."""
    try:
        with naming(path):
            edges = _read(path, encoding)
    except RiftwatchError as error:
        raise RiftwatchError(str(error).replace(SET_ENCODING, "give --encoding")) from error
    ends = whole(pa.chunked_array(edges["from"].chunks + edges["to"].chunks).dictionary_encode())
    order = integers(pc.sort_indices(ends.dictionary))
    sources, targets = np.argsort(order).astype(np.int32)[integers(ends.indices)].reshape(2, -1)
    return ends.dictionary.take(order), Mentions(len(order), sources, targets, edges["sentiment"].to_numpy())


def _read(path: Path, encoding: str) -> pa.Table:
    check_encoding(encoding)
    file, lines = text_head(path, encoding)
    header = find_header(lines, _LAYOUTS)
    if header is None:
        check_decodable(next(line for line in lines if line.strip()))
        raise RiftwatchError(
            "not an edge list: no header names the columns from and to, or source and target"
        )
    slices = open_table(file, header, lines[header.line - 1]).slices(BLOCK_BYTES // 4)
    parts = [part for part in map_ahead(_edges, slices) if len(part)]
    if not parts:
        raise RiftwatchError("there are no rows below the header")
    return pa.Table.from_batches(parts)


def _edges(piece: Slice) -> pa.RecordBatch:
    extract = piece.extract()
    if extract.faults:
        raise RiftwatchError("line {}: {}".format(*min(extract.faults)))
    rows, faults = decoded(extract.drafts[0])
    if faults:
        raise RiftwatchError("line {}: {}".format(*faults[0]))
    rows = rows.filter(~_is_header(rows))
    return pa.record_batch([_accounts(rows, "from"), _accounts(rows, "to"), _scores(rows)], names=_COLUMNS)


def _is_header(rows: pa.RecordBatch) -> Array:
    """Find the repeated headers of files that were joined end to end."""
    matches = [
        flags(pc.match_substring_regex(rows[column], rf"^\W*({headings})\W*$", ignore_case=True))
        for column, headings in _HEADINGS.items()
        if column in rows.schema.names
    ]
    return np.asarray(np.all(matches, axis=0))


def _accounts(rows: pa.RecordBatch, column: str) -> pa.Array:
    names = tidy(rows[column])
    _refuse(rows, column, flags(names.is_null()), "names no account; if it is a handle, put @ before it")
    names = restored(names)
    _refuse(rows, column, is_rounded(names), "is an id that has been rounded; save ids as text")
    if not flags(pc.string_is_ascii(names)).all():  # an accent can be written in two ways
        names = pa.array([unicodedata.normalize("NFC", name) for name in names.to_pylist()])
    return pc.utf8_lower(names)


def _scores(rows: pa.RecordBatch) -> pa.Array:
    if "sentiment" not in rows.schema.names:
        return pa.array(np.full(len(rows), np.nan))
    spelled = with_plain_signs(pc.utf8_trim_whitespace(rows["sentiment"]))
    is_number = flags(pc.match_substring_regex(spelled, _NUMBER))
    _refuse(rows, "sentiment", ~is_number, "is not a score such as -0.25; write 0 for no sentiment")
    return spelled.cast(pa.float64())


def _refuse(rows: pa.RecordBatch, column: str, wrong: Array, problem: str) -> None:
    if wrong.any():
        row = rows.slice(int(wrong.argmax()), 1).to_pylist()[0]
        raise RiftwatchError(f"line {row['position']}: {row[column][:40]!r} in column {column} {problem}")

"""JSON Lines. Each line is recognised by itself, so one file or feed may mix shapes."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from riftwatch.errors import RiftwatchError
from riftwatch.posts import Batch, Deletion
from riftwatch.reading import reasons
from riftwatch.reading.extract import Container, Extract, Slice
from riftwatch.reading.formats import SHAPES
from riftwatch.reading.formats.shape import Shape
from riftwatch.reading.limits import BLOCK_ROWS, MAX_ROW_BYTES
from riftwatch.reading.normalise import normalise
from riftwatch.reading.text_file import TextFile

_MISFIT = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_Lines = dict[int, bytes]  # by position


def parse_json_lines(data: bytes, source: str, first_position: int) -> Batch:
    """Whole lines from anywhere, the first of them at `first_position`. Bad input only ever makes rejects.

    With no file to settle the order of day and month, a date such as 03/04/2021 is a reject.
    """
    return normalise(_extract(data, b"\n", first_position), source, day_first=lambda: None)


def open_json_lines(file: TextFile, head: Sequence[bytes]) -> Container:
    """The format is named after the first line that has a known shape."""
    for line in head:
        for shape in SHAPES:
            if shape.marker in line and _decode(shape, {0: _mend(line) or line})[0]:
                return Container(shape.name, partial(_slices, file))
    number, line = next((number, line) for number, line in enumerate(head, 1) if line.strip())
    raise RiftwatchError(f"not JSON Lines that Riftwatch reads (line {number}: {_why_not(line)})")


def _slices(file: TextFile, size: int) -> Iterator[Slice]:
    with file.open() as reader:
        line = 1
        while not reader.finished:
            for data, count in _bounded(reader.read(size), file.newline):
                extract = partial(_extract, data, file.newline, line)
                line += count
                yield Slice(line - 1, reader.bytes_done, len(data), extract)
        yield from reader.remains(line)


def _bounded(data: bytes, newline: bytes) -> Iterator[tuple[bytes, int]]:
    """Stretches of at most BLOCK_ROWS lines, and how many lines each has."""
    count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(newline)))
    if count > BLOCK_ROWS:
        middle = data.rfind(newline, 0, len(data) // 2) + 1 or data.index(newline) + 1
        yield from _bounded(data[:middle], newline)
        yield from _bounded(data[middle:], newline)
    elif count:
        yield data, count


def _extract(data: bytes, newline: bytes, first_position: int) -> Extract:
    lines = data.split(newline)
    unread = dict(enumerate(lines, first_position))
    faults = []
    if len(data) > MAX_ROW_BYTES:
        faults = [(at, reasons.LONG_ROW) for at, line in unread.items() if len(line) > MAX_ROW_BYTES]
        unread = {at: line for at, line in unread.items() if len(line) <= MAX_ROW_BYTES}

    deletions: list[Deletion] = []
    drafts, notices, unread = _draft(unread, [shape for shape in SHAPES if shape.marker in data], deletions)
    unread = {at: _mend(line) or line for at, line in unread.items() if line.strip(b" \t\r\xef\xbb\xbf")}
    mended_drafts, mended_notices, unread = _draft(unread, SHAPES, deletions)
    faults += [(at, _why_not(line)) for at, line in unread.items()]

    def raw(position: int) -> bytes:
        return lines[position - first_position].rstrip(b"\r")

    return Extract(drafts + mended_drafts, faults, raw, notices + mended_notices, deletions)


def _draft(
    lines: _Lines, shapes: Sequence[Shape], deletions: list[Deletion]
) -> tuple[list[pa.RecordBatch], int, _Lines]:
    """Drafts, the number of notices, and the lines that have none of the shapes. Adds to `deletions`."""
    drafts, notices = [], 0
    for shape in shapes:
        records, misfits = _decode(shape, lines)
        if shape.columns is None:
            notices += len(records)
            deletions += shape.deletions(records)
        elif records:
            positions = np.fromiter(lines, np.int64, len(lines))
            positions = np.delete(positions, positions.searchsorted(list(misfits)))
            drafts.append(pa.record_batch({"position": positions, **shape.columns(records)}))
        lines = misfits
    return drafts, notices, lines


def _decode(shape: Shape, lines: _Lines) -> tuple[list[Any], _Lines]:
    decode, records, misfits = shape.decoder(), [], {}
    for position, line in lines.items():
        try:
            records.append(decode(line))
        except _MISFIT:
            misfits[position] = line
    return records, misfits


def _mend(line: bytes) -> bytes | None:
    """Strict JSON for what real writers emit: NaN, half an emoji, a byte-order mark, a bare tab."""
    try:
        document = json.loads(line.decode("utf-8-sig"), parse_constant=lambda _: None, strict=False)
        return json.dumps(document, ensure_ascii=False).encode(errors="replace")
    except (ValueError, RecursionError):
        return None


def _why_not(line: bytes) -> str:
    """The complaint of the shape that the line is most like."""
    try:
        line.decode()
        if not isinstance(msgspec.json.decode(line), dict):
            return reasons.NOT_JSON
        shape = next(shape for shape in SHAPES if shape.columns and shape.marker in line)
        shape.decoder()(line)
    except UnicodeDecodeError:
        return reasons.ENCODING
    except RecursionError:
        return reasons.DEEP_JSON
    except msgspec.ValidationError as error:
        return f"not a post in a known shape: {error}".replace("`$.", "`")
    except msgspec.DecodeError:
        pass
    return reasons.NOT_JSON

"""JSON Lines. Each line is recognised by itself, so one file or feed may mix shapes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from riftwatch.errors import RiftwatchError
from riftwatch.posts import Batch, Deletion
from riftwatch.reading import reasons
from riftwatch.reading.brackets import too_deep
from riftwatch.reading.extract import Container, Extract, Fault, Slice
from riftwatch.reading.formats import SHAPES
from riftwatch.reading.formats.shape import Shape
from riftwatch.reading.limits import BLOCK_ROWS, MAX_DEPTH, MAX_ROW_BYTES
from riftwatch.reading.normalise import normalise
from riftwatch.reading.text_file import TextFile

_MISFIT = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_Lines = dict[int, bytes]  # by position


def parse_json_lines(data: bytes, source: str, first_position: int) -> Batch:
    """Whole lines from anywhere, the first of them at `first_position`. Bad input only ever makes rejects.

    With no file to settle the order of day and month, a date such as 03/04/2021 is a reject.
    """
    return normalise(_extract(data, b"\n", first_position, SHAPES), source, day_first=lambda: None)


def open_json_lines(file: TextFile, head: Sequence[bytes], known: Sequence[Shape]) -> Container:
    shapes = shapes_of(head, known, "JSON Lines", "line")
    shapes_beside(file.path, shapes)  # so that a missing companion stops a run before it starts
    return Container(shapes[0].name, partial(_slices, file, shapes))


def shapes_of(head: Iterable[bytes], known: Sequence[Shape], container: str, unit: str) -> list[Shape]:
    """Every shape, led by the format of the first row that has one. Empty if there are no rows."""
    complaint = None
    for number, row in enumerate(head, 1):
        mended = {0: _mend(row) or row}
        for shape in known:
            if shape.marker in row and _decode(shape, mended)[0]:
                return sorted(known, key=lambda other: other.name != shape.name)
        if row.strip():
            complaint = complaint or f"{unit} {number}: {_why_not(row, known)}"
    if complaint:
        raise RiftwatchError(f"not {container} that Riftwatch reads ({complaint})")
    return []


def shapes_beside(path: Path, shapes: Sequence[Shape]) -> list[Shape]:
    """The shapes, of which the file's own have read what they need from the files beside it."""
    return [
        shape._replace(unpack=shape.unpack_beside(path))
        if shape.unpack_beside and shape.name == shapes[0].name
        else shape
        for shape in shapes
    ]


def _slices(file: TextFile, shapes: Sequence[Shape], size: int) -> Iterator[Slice]:
    shapes = shapes_beside(file.path, shapes)
    with file.open() as reader:
        line = 1
        while not reader.finished:
            for data, count in _bounded(reader.read(size), file.newline):
                extract = partial(_extract, data, file.newline, line, shapes)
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


def _extract(data: bytes, newline: bytes, first_position: int, shapes: Sequence[Shape]) -> Extract:
    return extract_rows(data.split(newline), first_position, shapes)


def extract_rows(lines: list[bytes], first_position: int, shapes: Sequence[Shape]) -> Extract:
    """Each row has the first of the shapes that fits it."""
    unread = dict(enumerate(lines, first_position))
    faults = _beyond_limits(unread)
    for position, _ in faults:
        del unread[position]

    deletions: list[Deletion] = []
    drafts, notices, unread = _draft(unread, shapes, deletions)
    unread = {at: _mend(line) or line for at, line in unread.items() if line.strip(b" \t\r\xef\xbb\xbf")}
    mended_drafts, mended_notices, unread = _draft(unread, shapes, deletions)
    faults += [(at, _why_not(line, shapes)) for at, line in unread.items()]

    def raw(position: int) -> bytes:
        return lines[position - first_position].rstrip(b"\r")

    return Extract(drafts + mended_drafts, faults, raw, notices + mended_notices, deletions)


def _beyond_limits(lines: _Lines) -> list[Fault]:
    large = {at: line for at, line in lines.items() if len(line) > 2 * MAX_DEPTH}
    faults = [(at, reasons.LONG_ROW) for at, line in large.items() if len(line) > MAX_ROW_BYTES]
    if large := {at: line for at, line in large.items() if len(line) <= MAX_ROW_BYTES}:
        faults += [(at, reasons.DEEP_JSON) for at in compress(large, too_deep(list(large.values())))]
    return faults


def _draft(
    lines: _Lines, shapes: Sequence[Shape], deletions: list[Deletion]
) -> tuple[list[pa.RecordBatch], int, _Lines]:
    """Drafts, the number of notices, and the lines that have none of the shapes. Adds to `deletions`."""
    drafts, notices = [], 0
    for shape in shapes:
        if not any(shape.marker in line for line in lines.values()):
            continue
        records, misfits = _decode(shape, lines)
        deletions += shape.deletions(records)
        if shape.columns is None:
            notices += len(records)
        elif records:
            positions = np.fromiter(lines, np.int64, len(lines))
            positions = np.delete(positions, positions.searchsorted(list(misfits)))
            if shape.unpack:
                pages = list(map(shape.unpack, records))
                positions = positions.repeat(list(map(len, pages)))
                records, notices = [post for page in pages for post in page], notices + pages.count([])
            if records:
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


def _why_not(line: bytes, shapes: Sequence[Shape]) -> str:
    """The complaint of the shape that the line is most like."""
    if len(line) > MAX_ROW_BYTES:
        return reasons.LONG_ROW
    try:
        line.decode()
        if not isinstance(members := msgspec.json.decode(line), dict):
            return reasons.NOT_JSON
        nested = any(isinstance(value, dict | list) for value in members.values())
        telling = line if nested else b"{"  # a flat row is most like a table's, whatever its keys
        shape = next(shape for shape in shapes if shape.columns and shape.marker in telling)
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

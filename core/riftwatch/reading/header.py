"""Finds the header of a delimited table, below any title, and with it the delimiter."""

import csv
from collections.abc import Sequence
from typing import NamedTuple

from riftwatch.errors import RiftwatchError
from riftwatch.reading import reasons
from riftwatch.reading.formats import LAYOUTS
from riftwatch.reading.formats.layout import Layout, closest_layout

DELIMITERS = ",;\t|"
_MAX_HEADER_BYTES = 100_000  # within the csv module's limit on a field


class Header(NamedTuple):
    line: int  # counted from 1
    delimiter: str
    names: list[str]
    layout: Layout


def find_header(lines: Sequence[bytes]) -> Header | None:
    """The first line with all of a layout's columns, or else the nearest miss, if any line comes near."""
    nearest, most = None, 1
    for number, line in enumerate(lines, 1):
        text = line[:_MAX_HEADER_BYTES].decode(errors="replace").replace("\r", " ").replace("\n", " ")
        for delimiter in DELIMITERS:
            if delimiter in text:
                names = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
                layout = closest_layout(LAYOUTS, names)
                if not layout.missing(names):
                    return Header(number, delimiter, names, layout)
                if (found := layout.count(names)) > most:
                    nearest, most = Header(number, delimiter, names, layout), found
    return nearest


def no_header(lines: Sequence[bytes]) -> RiftwatchError:
    """Why no line is a header."""
    first = next(line for line in lines if line.strip())
    if b"\0" in first or "\ufffd" in first[:1000].decode(errors="replace")[:-1]:
        return RiftwatchError(f"the first line cannot be decoded; if this is text, {reasons.SET_ENCODING}")
    return RiftwatchError(
        f"not a format that Riftwatch reads: no header names the columns {', '.join(LAYOUTS[-1].required)}"
    )

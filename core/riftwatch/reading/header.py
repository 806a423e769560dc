"""Finds the header of a delimited table, below any title, and with it the delimiter."""

import csv
from collections.abc import Sequence
from typing import NamedTuple

from riftwatch.errors import RiftwatchError
from riftwatch.reading import reasons
from riftwatch.reading.cells import is_utf8
from riftwatch.reading.formats import LAYOUTS
from riftwatch.reading.formats.layout import Layout, closest_layout

DELIMITERS = ",;\t|"
_MAX_HEADER_BYTES = 100_000  # within the csv module's limit on a field


class Header(NamedTuple):
    line: int  # counted from 1
    delimiter: str
    names: list[str]
    layout: Layout


def find_header(lines: Sequence[bytes], layouts: Sequence[Layout] = LAYOUTS) -> Header | None:
    """The first line with all of a layout's columns, or else the nearest miss, if any line comes near."""
    nearest, most = None, 1
    for number, line in enumerate(lines, 1):
        text = line[:_MAX_HEADER_BYTES].decode(errors="replace").replace("\r", " ").replace("\n", " ")
        for delimiter in DELIMITERS:
            if delimiter in text:
                names = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
                layout = closest_layout(layouts, names)
                if not layout.missing(names):
                    return Header(number, delimiter, names, layout)
                if (found := layout.count(names)) > most:
                    nearest, most = Header(number, delimiter, names, layout), found
    return nearest


def check_decodable(line: bytes) -> None:
    if b"\0" in line or not is_utf8(line):
        raise RiftwatchError(f"the header cannot be decoded; if this is a text file, {reasons.SET_ENCODING}")

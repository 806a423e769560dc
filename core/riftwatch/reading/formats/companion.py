"""The small second file in which some formats keep their authors."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from riftwatch.errors import RiftwatchError
from riftwatch.reading.limits import MAX_ROW_BYTES

# An X archive assigns its JSON to a JavaScript variable.
PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:window\.YTD\.[\w.]+\s*=\s*)?")

_Content = TypeVar("_Content")


def read_companion(path: Path, kind: type[_Content]) -> _Content:
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(PREAMBLE.sub(b"", file.read(MAX_ROW_BYTES), count=1), type=kind)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RiftwatchError(f"its authors are named in {path}, which cannot be read: {cause}") from error

"""Known sides, from a table of `account,side`."""

import csv
from collections.abc import Iterator
from pathlib import Path

from riftwatch.debate import Debate
from riftwatch.errors import RiftwatchError
from riftwatch.reading.header import DELIMITERS
from riftwatch.reading.limits import HEAD_LINES


def load_labels(path: Path, debate: Debate) -> dict[str, str]:
    """The side of each account, by its handle or id in lower case. An empty side means none is known."""
    sides = {name.casefold(): name for name in debate.sides} | {name: name for name in debate.sides}
    labels: dict[str, str] = {}
    for line, account, given in _rows(path, debate.input.encoding):
        side = sides.get(given) or sides.get(given.casefold())
        if side is None:
            raise RiftwatchError(
                f"{path}, line {line}: {given!r} is not one of the sides: {', '.join(debate.sides)}"
            )
        if labels.setdefault(account.lstrip("'@").lower(), side) != side:
            raise RiftwatchError(f"{path}, line {line}: {account!r} is given two sides")
    return labels


def _rows(path: Path, encoding: str) -> Iterator[tuple[int, str, str]]:
    try:
        lines = path.read_text(encoding).removeprefix("\ufeff").splitlines(keepends=True)
    except UnicodeError as error:
        raise RiftwatchError(f"{path}: not {encoding} text; save it as such") from error
    header_line, delimiter, names = _header(path, lines)
    places = names.index("account"), names.index("side")
    rows = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            account, side = (cells[place].strip() if place < len(cells) else "" for place in places)
            if account and side and (account.lower(), side.lower()) != ("account", "side"):
                yield header_line + rows.line_num, account, side
    except csv.Error as error:
        raise RiftwatchError(f"{path}, line {header_line + rows.line_num}: {error}") from error


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    for line, text in enumerate(lines[:HEAD_LINES], 1):
        for delimiter in DELIMITERS:
            names = [name.strip().strip('"') for name in text.lower().split(delimiter)]
            if "account" in names and "side" in names:
                return line, delimiter, names
    raise RiftwatchError(f"{path}: no header names the columns account and side")

"""Marks: how far each source has been read, committed together with the rows that came from it."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from riftwatch.store.log import Snapshot
from riftwatch.store.schema import MARK, RECORDS


class Mark(NamedTuple):
    source: str
    position: int  # everything up to here is in the log
    finished: bool = False
    notices: int = 0  # rows that left no record of their own, since the source's last mark
    filtered: int = 0

    def then(self, other: "Mark") -> "Mark":
        """One mark that says what these two do, whichever came first."""
        return max(self, other)._replace(
            notices=self.notices + other.notices, filtered=self.filtered + other.filtered
        )


def marks_table(marks: Iterable[Mark]) -> pa.Table:
    return pa.Table.from_pylist([mark._asdict() for mark in marks], RECORDS[MARK])


def latest_marks(snapshot: Snapshot) -> dict[str, Mark]:
    """One mark for each source."""
    latest: dict[str, Mark] = {}
    for mark in (Mark(**row) for row in snapshot.table(MARK).to_pylist()):
        latest[mark.source] = latest[mark.source].then(mark) if mark.source in latest else mark
    return latest

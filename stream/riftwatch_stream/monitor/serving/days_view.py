"""What the page of any 7 days shows of each side."""

from datetime import date
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.analysis.subjects import subjects_of
from riftwatch.results import Results
from riftwatch_stream.monitor.serving.choices import Days
from riftwatch_stream.monitor.serving.store_reader import Answer, StoreReader, wait_briefly
from riftwatch_stream.monitor.state import Row


class SideInDays(NamedTuple):
    name: str
    window: Row | None  # None until the last of the days has closed
    week: Row | None  # None unless the days are a calendar week
    subjects: Answer

    @property
    def columns(self) -> dict[str, Row]:
        rows = {"Sides then": self.window, "Today’s sides": self.week}
        return {heading: row for heading, row in rows.items() if row}


def sides_in(days: Days, first_side: str | None, results: Results, reader: StoreReader) -> list[SideInDays]:
    """List the sides that have figures in these days. Posts are read for those sides only."""
    windows, weeks = _by_side(results.windows, days.last), _by_side(results.weeks, days.first)
    sides = []
    for side in sorted(results.debate.sides, key=lambda side: side != first_side):
        if side in windows or side in weeks:
            read = partial(subjects_of, side=side, first_day=days.first, last_day=days.last)
            subjects = reader.ask((side, days), results.overview.log_version, read)
            sides.append(SideInDays(side, windows.get(side), weeks.get(side), subjects))
    wait_briefly(side.subjects for side in sides)
    return sides


def _by_side(table: pa.Table, day: date) -> dict[str, Row]:
    return {row["side"]: row for row in table.filter(pc.equal(table[0], day)).to_pylist()}

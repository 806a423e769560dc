"""The days that a reader chooses in the address of a page."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from riftwatch.errors import RiftwatchError
from riftwatch.posts.days import WEEK_DAYS
from riftwatch_stream.monitor.serving.selection import date_in

_TO_LAST_DAY = timedelta(WEEK_DAYS - 1)
_YEARS = range(1000, 9000)  # far from the ends of the calendar, where adding days fails


class Days(NamedTuple):
    """Both ends are included."""

    first: date = date.min
    last: date = date.max

    @property
    def start(self) -> date | None:
        return None if self.first == date.min else self.first

    @property
    def end(self) -> date | None:
        return None if self.last == date.max else self.last

    def overlaps(self, first: date, last: date) -> bool:
        return first <= self.last and self.first <= last


def chosen_period(query: Mapping[str, str]) -> Days:
    """Read `from` and `to`. A form sends an empty field for an open end."""
    days = Days(_day(query, "from") or date.min, _day(query, "to") or date.max)
    if days.first > days.last:
        raise RiftwatchError(f"the period begins on {days.first}, which is after its end on {days.last}")
    return days


def chosen_week(query: Mapping[str, str]) -> Days:
    """Read `until`, the last of any 7 days, or `week`, any day of a calendar week, as `explain` does."""
    until, week = _day(query, "until"), _day(query, "week")
    if week and not until:
        until = week - timedelta(week.weekday()) + _TO_LAST_DAY
    elif week or not until:
        raise RiftwatchError("give either until or week, as in days?until=2018-05-21")
    return Days(until - _TO_LAST_DAY, until)


def _day(query: Mapping[str, str], name: str) -> date | None:
    day = date_in(name, query[name]) if query.get(name) else None
    if day and day.year not in _YEARS:
        raise RiftwatchError(f"{name} is too far from today")
    return day

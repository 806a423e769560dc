"""The JSON API. Every path gives an array of flat rows. A null value is undefined, or not known yet."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from typing import NamedTuple

import msgspec
import pyarrow.compute as pc

from riftwatch.posts.days import WEEK_DAYS, Calendar, from_date, to_datetime
from riftwatch.posts.periods import periods_between
from riftwatch.results import Results
from riftwatch_stream.monitor.serving.results_cache import ResultsCache
from riftwatch_stream.monitor.state import MonitorState, Row

NO_SIDE = "(no side)"


class Resource(NamedTuple):
    rows: Callable[[MonitorState], list[Row]]
    filters: tuple[str, ...] = ()  # the columns that a request may choose rows by
    dated_by: str | None = None  # the column that `from` and `to` apply to


def resources() -> dict[str, Resource]:
    """Return the API's resources, by the name that follows /api/."""
    return {
        "debate": Resource(_debate),
        "sides": Resource(_sides, ("side",)),
        "live": Resource(_live, ("side",)),
        "weeks": _table("weeks", "week", "side", "complete", "hostile"),
        "periods": _table("periods", "period", "side", "complete", "hostile"),
        "windows": _table("windows", "day", "side", "complete", "surge"),
        "alerts": _table("alerts", "week", "side", "kind"),
        "activity": _table("activity", "week", "side"),
        "coverage": _table("coverage", "week"),
        "nightly": Resource(_nightly),
        "headlines": _of_night("headlines"),
        "communities": _of_night("communities", "side"),
        "cascades": _of_night("cascades", "side"),
        "topics": _of_night("topics", "side", "hostile"),
    }


def _table(name: str, dated_by: str, *filters: str) -> Resource:
    rows = ResultsCache(partial(_timed_rows, name, dated_by))
    return Resource(lambda state: rows.of(state.results) if state.results else [], filters, dated_by)


def _of_night(name: str, *filters: str) -> Resource:
    return Resource(lambda state: state.night.figures[name] if state.night else [], filters)


def _nightly(state: MonitorState) -> list[Row]:
    columns = ("finished_at", "log_version", "since", "until", "posts")
    return [{name: getattr(state.night, name) for name in columns}] if state.night else []


def _timed_rows(name: str, dated_by: str, results: Results) -> list[Row]:
    """Return a table's rows with the start and end of their days, since a date has no time zone."""
    start_us = cache(Calendar(results.debate.timezone).start_us)
    rows: list[Row] = getattr(results, name).to_pylist()
    length, last_day = results.overview.period, pc.max(results.windows["day"]).as_py()
    for row in rows:
        first = from_date(row[dated_by]) - (WEEK_DAYS - 1 if dated_by == "day" else 0)
        days = range(first, first + WEEK_DAYS)
        if name == "periods":
            days, row["period_length"] = next(periods_between(first, from_date(last_day), length)), length
        row["start_ms"], row["end_ms"] = start_us(days.start) // 1000, start_us(days.stop) // 1000
        if name == "activity":
            row["label"] = row["side"] or NO_SIDE
    return rows


def _debate(state: MonitorState) -> list[Row]:
    debate, overview = state.debate, state.results.overview if state.results else None
    first, last = (overview.first, overview.last) if overview else (None, None)
    clock_us = state.clock.time_us if state.clock else None
    week_ms = WEEK_DAYS * 86_400_000
    row = {
        "debate": debate.name,
        "simulated": debate.simulated,
        "timezone": debate.timezone,
        "posts": overview and overview.tally.stored,
        "posts_so_far": state.posts and state.posts.distinct,
        "newest_post": state.live and state.live.newest_post,
        "first": first,
        "last": last,
        # Room for the whole of the first and the last week.
        "start_ms": first and int(first.timestamp() * 1000) - week_ms,
        "end_ms": last and int(last.timestamp() * 1000) + week_ms,
        "period_length": overview and overview.period,
        "open_day": overview and overview.open_day,
        "clock": None if clock_us is None else to_datetime(clock_us),
        "last_step": state.stepped_s and datetime.fromtimestamp(state.stepped_s, UTC),
    }
    return [row]


def _sides(state: MonitorState) -> list[Row]:
    overview = state.results.overview if state.results else None
    return [
        {
            "side": side,
            "accounts": overview and overview.authors.get(side),
            "seed_accounts": overview and overview.seed_accounts.get(side),
            "baseline_weeks": overview and overview.baseline_weeks.get(side),
        }
        for side in state.debate.sides
    ]


def _live(state: MonitorState) -> list[Row]:
    if not (live := state.live):
        return []
    return [
        {"as_of": live.as_of, "side": side, **figures, **msgspec.structs.asdict(live.verdicts[side])}
        for side, figures in live.sides.items()
    ]

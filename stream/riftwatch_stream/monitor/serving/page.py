"""The views of the live page: now and the history, any 7 days, and the last nightly report."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache, partial
from hashlib import blake2b
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo

from jinja2 import Environment

from riftwatch.errors import RiftwatchError
from riftwatch.method.alerts import rules
from riftwatch.present import charts
from riftwatch.present.findings.debate import Findings
from riftwatch.present.findings.phrases import long_date
from riftwatch.present.findings.readings import RaisedAlert, raised_alerts
from riftwatch.present.pages import page_environment, results_context
from riftwatch.results import Results
from riftwatch_stream.monitor.serving.choices import Days, chosen_period, chosen_week
from riftwatch_stream.monitor.serving.days_view import sides_in
from riftwatch_stream.monitor.serving.history import closed_days, offered_periods, within
from riftwatch_stream.monitor.serving.results_cache import ResultsCache
from riftwatch_stream.monitor.serving.store_reader import StoreReader
from riftwatch_stream.monitor.serving.troubles import duration, troubles
from riftwatch_stream.monitor.state import MonitorState, latest_rows

SCRIPT = (files(__package__) / "templates" / "live.js").read_text(encoding="utf-8")
_KEPT_PERIODS = 8


class NoSuchPageError(RiftwatchError):
    """The address is well formed, but there is nothing at it."""


class _History(NamedTuple):
    """The largest part of the page. It is not sent again to a browser that already has its version."""

    html: charts.Markup
    version: str


class LivePage:
    """Each view takes the parameters of its address. Only one thread may use it at a time."""

    def __init__(self, reader: StoreReader) -> None:
        self._reader = reader
        self._history = ResultsCache(lambda results: lru_cache(_KEPT_PERIODS)(partial(_history, results)))

    def home(self, state: MonitorState, query: Mapping[str, str]) -> str:
        results, period, now_s = state.results, chosen_period(query), time.time()
        return _render(
            "home.html",
            debate=state.debate,
            state=state,
            now=datetime.fromtimestamp(now_s, UTC),
            stepped=state.stepped_s and datetime.fromtimestamp(state.stepped_s, UTC),
            troubles=troubles(state, now_s),
            windows={window["side"]: window for window in latest_rows(results.windows)} if results else {},
            history=self._history.of(results)(period) if results else None,
            known=query.get("known"),
        )

    def days(self, state: MonitorState, query: Mapping[str, str]) -> str:
        results, days, side = state.results, chosen_week(query), query.get("side")
        if side and side not in state.debate.sides:
            raise NoSuchPageError(f"there is no such side; the sides are {', '.join(state.debate.sides)}")
        return _render(
            "days.html",
            debate=state.debate,
            state=state,
            days=days,
            side=side,
            sides=sides_in(days, side, results, self._reader) if results else [],
            alerts=_alerts_in(days, results) if results else [],
            closed=results and closed_days(results),
            colours={name: charts.side_colour(n) for n, name in enumerate(state.debate.sides)},
        )

    def report(self, state: MonitorState, _: Mapping[str, str]) -> str:
        if report := state.night and self._reader.nightly_report():
            return report
        raise NoSuchPageError("the store holds no nightly report yet; the next `riftwatch nightly` adds one")


def message_page(title: str, text: str, leads_home: bool = True) -> str:
    return _render("message.html", title=title, text=text, leads_home=leads_home)


def _history(results: Results, period: Days) -> _History:
    chosen, whole = within(results, period), Findings(results)
    context = results_context(chosen) | {"findings": Findings(chosen, whole), "whole": whole}
    html = _render(
        "history.html",
        **context,
        period=period,
        offered=offered_periods(results),
        closed=closed_days(results),
        alerts=_alerts_in(Days(), results),
        weeks=chosen.weeks.to_pylist(),
    )
    return _History(charts.Markup(html), blake2b(html.encode(), digest_size=8).hexdigest())


def _alerts_in(days: Days, results: Results) -> list[RaisedAlert]:
    """List the alerts that share a day with `days`. Those that end nearest to its end come first."""
    alerts = (alert for alert in raised_alerts(results) if days.overlaps(alert.first_day, alert.day))
    return sorted(alerts, key=lambda alert: abs(days.last - alert.day))


def _render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = page_environment(__package__)
    environment.filters.update(long_date=long_date, local=_local, moment=_moment, duration=duration)
    environment.globals.update(rules=rules, one_day=timedelta(1))
    return environment


def _local(time: datetime, timezone: str) -> datetime:
    return time.astimezone(ZoneInfo(timezone))


def _moment(time: datetime, timezone: str) -> str:
    local = _local(time, timezone)
    return f"{long_date(local)}, {local:%H:%M %Z}"

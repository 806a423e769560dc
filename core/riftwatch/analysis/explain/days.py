"""Finds the days to explain: those given, those of a surge, or a side's peak week."""

from datetime import date, timedelta
from typing import NamedTuple

from riftwatch.analysis.explain.explanation import Explanation, explain
from riftwatch.analysis.explain.ranking import FigureName
from riftwatch.errors import RiftwatchError
from riftwatch.method.affect.measures import FEWEST_PAIRS
from riftwatch.posts.days import from_datetime, to_date
from riftwatch.store import Store

_TO_LAST_DAY = timedelta(days=6)


class Days(NamedTuple):
    """The days to explain, as a user gives them."""

    week: date | None
    since: date | None
    until: date | None


class ExplainedSide(NamedTuple):
    side: str
    found: Explanation
    surges: list[date]  # the last day of each surge to point out
    length: int  # the days that were asked for


def explain_sides(
    store: Store, side: str | None, days: Days, top: int, by: FigureName
) -> list[ExplainedSide]:
    """Explain one side or each, in the days given, or else in its latest surge or its peak week."""
    week, since, until = days
    if week and until:
        raise RiftwatchError("give either --week or --until, not both")
    if since and not (until and since <= until):
        raise RiftwatchError("--since needs an --until that is the same day or a later one")
    length = (until - since if since and until else _TO_LAST_DAY).days + 1
    explained = []
    for name in [side] if side else store.settings.debate.sides:
        surges = last_days_of_surges(store, name)
        if week:
            first_day = week - timedelta(days=week.weekday())
        elif since:
            first_day = since
        elif until:
            first_day = max(until, date.min + _TO_LAST_DAY) - _TO_LAST_DAY
        else:
            first_day = surges[-1] - _TO_LAST_DAY if surges else peak_week(store, name)
        found = explain(store, first_day, name, top, by, length)
        if week or until:  # only the surges that share days with these
            surges = [day for day in surges if first_day <= day <= found.last_day + _TO_LAST_DAY]
        explained.append(ExplainedSide(name, found, surges, length))
    return explained


def last_days_of_surges(store: Store, side: str) -> list[date]:
    """List the last of the seven days of each surge, oldest first. A surge is raised as that day ends."""
    return [
        to_date(store.calendar.day_of(from_datetime(alert["raised_at"])) - 1)
        for alert in store.alerts().to_pylist()
        if (alert["side"], alert["kind"]) == (side, "surge")
    ]


def peak_week(store: Store, side: str) -> date:
    """Find the week with the highest lower bound of l, since the highest l often rests on few pairs."""
    if not (weeks := store.derived.table("weeks").to_pylist()):
        raise RiftwatchError(f"{store.folder} has no weeks yet")
    ranks = [
        (
            min(week["out_pairs"], week["in_pairs"]) >= FEWEST_PAIRS,
            week["complete"],
            week["l_low"] is not None,
            week["l_low"] or 0,
            week["week"],
        )
        for week in weeks
        if week["side"] == side and week["l"] is not None
    ]
    peak: date = max(ranks)[-1] if ranks else weeks[-1]["week"]  # any week can say why there is no l
    return peak

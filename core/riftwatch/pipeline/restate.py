"""Builds the result tables: decides each account's final side, and recomputes every week with those sides."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.debate.file import Debate
from riftwatch.method.advance import State
from riftwatch.method.affect.measures import Figures, measure
from riftwatch.method.affect.network import COUNT
from riftwatch.method.alerts.watch import SevenDays, Watch, watch
from riftwatch.pipeline.covered_time import CoveredTime
from riftwatch.pipeline.period_tables import Measured, period_table, shortest_supported
from riftwatch.posts.days import WEEK_DAYS, monday_of, to_date
from riftwatch.posts.periods import Period, periods_between
from riftwatch.results import ACCOUNTS, ACTIVITY, COVERAGE, WEEKS, WINDOWS
from riftwatch.support.array_types import Integers
from riftwatch.support.arrays import run_starts
from riftwatch.support.threads import map_ahead

Row = dict[str, Any]


class _Week(NamedTuple):
    days: range
    figures: list[Figures]
    authors: Integers  # of each post that has one, ascending
    activity: list[Row]
    coverage: Row


class Restatement:
    """Computes the result tables from a state, using each account's latest side for every week."""

    def __init__(self, state: State, debate: Debate, covered: CoveredTime) -> None:
        self.covered, self.trust = covered, state.stance.trust
        self._state, self._names = state, list(debate.sides)
        self._same_as = state.registry.same_as[: state.registry.count]
        self.sides, self._confidence, _ = state.stance.judge_all(state.registry.count)
        self._posts = np.zeros(state.registry.count, np.int64)
        self._weeks: list[tuple[range, list[Figures]]] = []
        activity: list[Row] = []
        coverage: list[Row] = []
        for week in map_ahead(self._restate_week, dict.fromkeys(map(monday_of, state.days))):
            self._weeks.append((week.days, week.figures))
            np.add.at(self._posts, week.authors, 1)
            dated = {"week": to_date(week.days[0])}
            activity += (dated | row for row in week.activity)
            coverage.append(dated | week.coverage)
        self.weeks = period_table(self._weeks, self._names, covered).rename_columns(WEEKS.names)
        self.activity = pa.Table.from_pylist(activity, ACTIVITY)
        self.coverage = pa.Table.from_pylist(coverage, COVERAGE)

    @cached_property
    def watches(self) -> dict[str, Watch]:
        """Run the alert rules for each side. They are not restated: each day uses the sides of that day."""
        return {name: watch(windows) for name, windows in zip(self._names, self._windows, strict=True)}

    @cached_property
    def _windows(self) -> list[list[SevenDays]]:
        by_side: list[list[SevenDays]] = [[] for _ in self._names]
        for day, record in self._state.days.items():
            span = day - WEEK_DAYS + 1, day
            complete, share = self.covered.is_complete(*span), self.covered.share(*span)
            for windows, figures in zip(by_side, record.figures, strict=True):
                windows.append(SevenDays(day, figures, complete, share))
        return by_side

    def windows(self) -> pa.Table:
        rows = [
            {"day": to_date(day), "side": name, "complete": complete, "surge": False, **figures._asdict()}
            | (seen.verdicts[day]._asdict() if day in seen.verdicts else {})
            for (name, seen), windows in zip(self.watches.items(), self._windows, strict=True)
            for day, figures, complete, _ in windows
        ]
        return pa.Table.from_pylist(rows, WINDOWS).sort_by("day")

    def measure_by(self, period: Period) -> Measured:
        """Measure each week, month or quarter, or all of the days together."""
        if period == "week" or not self._state.days:
            return self._weeks
        every = periods_between(min(self._state.days), max(self._state.days), period)
        return [(days, measure(self._state.network(days), self.sides, len(self._names))) for days in every]

    def supported_periods(self) -> tuple[Period, pa.Table | None]:
        """Give the shortest period that the data supports, and its table unless it is the week."""
        period, measured = shortest_supported(self._weeks, self.measure_by)
        return period, None if period == "week" else period_table(measured, self._names, self.covered)

    def accounts(self) -> pa.Table:
        """Return the table of accounts, in order of first appearance."""
        unknown = self.sides < 0
        columns = [
            self._state.registry.names(),
            pa.array(self._names).take(pa.array(self.sides, mask=unknown)),
            pa.array(self._confidence.astype(float).round(6), mask=unknown),
            self._posts,
        ]
        table, registry = pa.table(columns, schema=ACCOUNTS), self._state.registry
        return table.take(registry.distinct()) if registry.mergers else table

    def authors(self) -> tuple[dict[str, int], int]:
        """Count the accounts that posted: those on each side, and those whose side is unknown."""
        unknown, *known = self._by_side(np.flatnonzero(self._posts))
        return dict(zip(self._names, known, strict=True)), unknown

    def seed_accounts(self) -> dict[str, int]:
        return dict(
            zip(self._names, self._state.stance.seeds.counts(np.arange(len(self.sides))), strict=True)
        )

    def _restate_week(self, monday: int) -> _Week:
        days = range(monday, monday + WEEK_DAYS)
        records = [self._state.days[day] for day in days if day in self._state.days]
        network = self._state.network(days)
        measured = network.between_sides(self.sides)
        authors = np.sort(self._same_as[np.concatenate([record.known_authors() for record in records])])
        coverage = {
            "interactions": sum(record.interactions for record in records),
            "with_sentiment": int(network.sums[:, COUNT].sum()),
            "measured": int(measured.sums[:, COUNT].sum()),
            "unscored": sum(record.unscored for record in records),
        }
        activity = self._activity_rows(authors, sum(record.posts for record in records))
        return _Week(days, measure(measured, self.sides, len(self._names)), authors, activity, coverage)

    def _by_side(self, accounts: Integers) -> list[int]:
        """Count accounts by side, with those of unknown side first."""
        counts: list[int] = np.bincount(self.sides[accounts] + 1, minlength=len(self._names) + 1).tolist()
        return counts

    def _activity_rows(self, authors: Integers, all_posts: int) -> list[Row]:
        counts = zip(
            [None, *self._names],
            self._by_side(authors),
            self._by_side(authors[run_starts(authors)]),
            strict=True,
        )
        rows: list[Row] = [
            {"side": name, "posts": posts, "accounts": accounts} for name, posts, accounts in counts
        ]
        unknown, *known = rows
        unknown["posts"] = all_posts - sum(row["posts"] for row in known)  # with those that have no author
        return [*known, unknown]

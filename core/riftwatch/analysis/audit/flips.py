"""Sensitivity analysis: how far l and the gap move when sides are flipped at an audit's error rates."""

from collections.abc import Callable
from datetime import date
from statistics import mean
from typing import NamedTuple

import numpy as np

from riftwatch.analysis.audit.accuracy import Accuracy, accuracy, posterior_shares
from riftwatch.analysis.audit.census import Census
from riftwatch.method.affect.band import Band
from riftwatch.method.affect.measures import Figures, measure
from riftwatch.posts.days import to_date
from riftwatch.results import Results
from riftwatch.store import Store
from riftwatch.store.audits import Audit
from riftwatch.support.array_types import Array
from riftwatch.support.threads import map_ahead

LEVEL = 0.9  # the share of draws inside a week's range, and in which a hostile week must stay hostile

# A large study gets fewer draws. Work is counted in pairs, with a fixed cost for each week of each side.
FEWEST_DRAWS, MOST_DRAWS = 20, 100
_WORK, _WORK_PER_FIGURE = 100_000_000, 10_000
_L, _GAP = range(2)


class FlippedWeek(NamedTuple):
    week: date
    complete: bool
    l: float
    median: float | None  # None: l is undefined in too many draws
    low: float | None
    high: float | None
    hostile: bool
    hostile_share: float  # of the draws
    gap: float
    gap_median: float | None
    gap_low: float | None
    gap_high: float | None

    @property
    def survives(self) -> bool:
        return self.hostile and self.hostile_share >= LEVEL


class FlippedSide(NamedTuple):
    weeks: list[FlippedWeek]  # those that have an l, and enough pairs

    @property
    def compared(self) -> list[FlippedWeek]:
        return [week for week in self.weeks if week.complete and week.median is not None]

    @property
    def means(self) -> tuple[float, float]:
        """Mean l as measured, and with flipped sides. At least one week must be in `compared`."""
        return mean(w.l for w in self.compared), mean(w.median for w in self.compared if w.median is not None)

    @property
    def gap_means(self) -> tuple[float, float]:
        """The same for the gap, which is defined wherever l is."""
        medians = (week.gap_median for week in self.compared if week.gap_median is not None)
        return mean(week.gap for week in self.compared), mean(medians)

    @property
    def hostile(self) -> int:
        return sum(week.hostile for week in self.weeks)

    @property
    def surviving(self) -> int:
        return sum(week.survives for week in self.weeks)


class Sensitivity(NamedTuple):
    audit: Audit
    accuracy: Accuracy
    draws: int
    sides: dict[str, FlippedSide]  # none if the audit was made under other settings


def sensitivity(store: Store, results: Results, census: Callable[[], Census]) -> Sensitivity | None:
    """Measure again with flipped sides, or return None without an audit. `census` is called if needed."""
    if (audit := store.audits.last()) is None:
        return None
    found = accuracy(audit.strata, len(audit.sides))
    if audit.settings != store.settings.digest() or audit.sides != list(results.debate.sides):
        return Sensitivity(audit, found, 0, {})
    weeks, as_is, flipped = _draws(census(), audit)
    published = results.weeks.select(["week", "complete"]).to_pylist()
    complete = {row["week"]: row["complete"] for row in published}
    sides = {
        name: _summary(weeks, complete, as_is[:, side], flipped[:, :, side])
        for side, name in enumerate(audit.sides)
    }
    return Sensitivity(audit, found, len(flipped), sides)


def _draws(census: Census, audit: Audit) -> tuple[list[date], Array, Array]:
    """Give the weeks, l and the gap by week and side, and the same for each draw of flipped sides.

    A figure is NaN if it is undefined. As measured, it is also NaN if it has too few pairs.
    """
    movable = (census.pairs > 0) & ~census.pinned
    groups = [(stratum, census.silent & (census.sides == stratum.side)) for stratum in audit.silent]
    for _, silent in groups:
        movable &= ~silent  # without a stratum of their own, silent accounts flip like those that post
    groups += [(s, movable & (census.sides == s.side) & np.isin(census.tiers, s.tiers)) for s in audit.strata]
    members = [(stratum, np.flatnonzero(accounts)) for stratum, accounts in groups]

    def measured(sides: Array) -> list[Figures]:
        weeks = census.weeks.values()
        return [
            side for week in weeks for side in measure(week, sides, census.side_count, with_intervals=False)
        ]

    def table(figures: list[Figures]) -> Array:
        return np.array([(side.l, side.gap) for side in figures], float).reshape(-1, census.side_count, 2)

    def flipped(seed: int) -> Array:
        random, sides = np.random.default_rng(seed), census.sides.copy()
        for stratum, accounts in members:
            # The rate is drawn too, since a sample without errors does not show that there are none.
            [shares] = posterior_shares(stratum, 1, random)
            sides[accounts] = random.choice(len(shares), len(accounts), p=shares)
        sides[sides == census.side_count] = -1  # neutral
        return table(measured(sides))

    work = sum(len(week.pairs) + _WORK_PER_FIGURE * census.side_count for week in census.weeks.values())
    draws = min(max(_WORK // max(work, 1), FEWEST_DRAWS), MOST_DRAWS)
    as_is = table([side if side.has_enough_pairs else Figures() for side in measured(census.sides)])
    return list(map(to_date, census.weeks)), as_is, np.array(list(map_ahead(flipped, range(draws))))


def _summary(weeks: list[date], complete: dict[date, bool], as_is: Array, flipped: Array) -> FlippedSide:
    listed = np.array([week in complete for week in weeks], bool) & ~np.isnan(as_is[:, _L])
    comparable = listed & np.array([complete.get(week, False) for week in weeks], bool)
    hostile = _hostile(as_is[:, _L], comparable)
    shares = np.mean([_hostile(draw[:, _L], comparable) for draw in flipped], axis=0)
    rows = []
    for at in np.flatnonzero(listed):
        l = float(as_is[at, _L]), *_median_and_range(flipped[:, at, _L])
        gap = float(as_is[at, _GAP]), *_median_and_range(flipped[:, at, _GAP])
        verdicts = bool(hostile[at]), float(shares[at])
        rows.append(FlippedWeek._make((weeks[at], complete[weeks[at]], *l, *verdicts, *gap)))
    return FlippedSide(rows)


def _median_and_range(draws: Array) -> tuple[float, float, float] | tuple[None, None, None]:
    """Give the median of some draws, and the range that holds most of them."""
    values = draws[~np.isnan(draws)]
    if len(values) < LEVEL * len(draws):
        return None, None, None
    median, low, high = np.quantile(values, [0.5, (1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return median, low, high


def _hostile(l: Array, complete: Array) -> Array:
    """Mark the weeks above the mean + 1 SD. Flips change every week, so each draw has its own limit."""
    band = Band.of(l[complete & ~np.isnan(l)].tolist())
    return np.asarray(complete & (l > (band.high if band else np.inf)))

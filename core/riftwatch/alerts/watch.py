"""One side's days, judged in order. A day's verdict depends on no later day."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import NormalDist

from riftwatch.affect.measures import Figures
from riftwatch.affect.resample import LEVEL
from riftwatch.alerts.baseline import Baseline, Estimate
from riftwatch.alerts.rules import FEWEST_PAIRS, HOSTILE_WEEK, SURGE
from riftwatch.days import WEEK_DAYS, monday_of

_HALF_WIDTH_IN_ERRORS = NormalDist().inv_cdf((1 + LEVEL) / 2)
_LEAST_ERROR = 1e-3  # identical posts give an interval of no width, which is no reason for certainty


@dataclass
class Alert:
    kind: str
    day: int  # at whose close it is raised
    last_day: int  # of a surge, so far
    l: float
    threshold: float


@dataclass
class Watch:
    alerts: list[Alert] = field(default_factory=list)
    thresholds: dict[int, float] = field(default_factory=dict)  # of a surge, for the days that are judged
    surging: set[int] = field(default_factory=set)
    baseline_weeks: int = 0


def watch(windows: Iterable[tuple[int, Figures, bool]]) -> Watch:
    """`windows` has every day in order, the figures of its trailing 7 days, and whether they are complete."""
    found, baseline = Watch(), Baseline()
    surge: Alert | None = None
    last_week: Estimate | None = None
    for day, figures, complete in windows:
        closes_week = day == monday_of(day) + WEEK_DAYS - 1
        if closes_week and last_week:  # only now does no window overlap it
            baseline.update(last_week)
        seen = _estimate(figures) if complete else None
        if closes_week:
            last_week = seen
            found.baseline_weeks += seen is not None
        usual, band = baseline.usual, baseline.band
        if seen is None or usual is None or band is None:
            surge = None
            continue
        threshold = found.thresholds[day] = usual.threshold(seen.error)
        if surge is None and seen.l > threshold:
            surge = Alert(SURGE, day, day, seen.l, threshold)
            found.alerts.append(surge)
        # It lasts until l is halfway back, or an l that hovers at the threshold would page again and again.
        if surge and seen.l > (usual.level + threshold) / 2:
            surge.last_day = day
            found.surging.add(day)
        else:
            surge = None
        if closes_week and seen.l > band.high:
            found.alerts.append(Alert(HOSTILE_WEEK, day, day, seen.l, band.high))
    return found


def _estimate(figures: Figures) -> Estimate | None:
    """None on too little evidence."""
    l, low, high = figures.l, figures.l_low, figures.l_high
    if l is None or low is None or high is None or min(figures.out_pairs, figures.in_pairs) < FEWEST_PAIRS:
        return None
    # The interval reaches far down when l hangs on one sender, or on the sign of a p near 0.
    reach = max(l - low, (high - low) / 2)
    return Estimate(l, max(reach / _HALF_WIDTH_IN_ERRORS, _LEAST_ERROR))

"""What a report states about the past, and how that differs from what the last report stated.

Late posts, deletions and accounts that get another side all change the figures of earlier periods.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from riftwatch.present.findings.debate import Findings
from riftwatch.present.findings.phrases import counted, listed, period_name, signed, unit_of
from riftwatch.results import Results
from riftwatch.store.nights import Stated, StatedPeriod

LEAST_CHANGE, LEAST_SHARE = 0.02, 0.05
_MOST_NAMED = 3

Periods = Mapping[date, StatedPeriod]


def stated(results: Results, conclusions: list[str]) -> Stated:
    """Record the periods that conclusions can rest on: those that are complete and have enough pairs."""
    sides = {
        side.name: {
            reading.day: StatedPeriod(l, reading.figures.gap, reading.change if reading.hostile else None)
            for reading, l in side.reliable_l.items()
        }
        for side in Findings(results).sides
    }
    return Stated(results.overview.period, sides, conclusions)


def matters(before: float, now: float) -> bool:
    """Say whether a change is large enough to report.

    >>> matters(0.1, 0.13), matters(0.1, 0.11), matters(4000, 4100), matters(4000, 3700)
    (True, False, False, True)
    """
    return abs(now - before) >= max(LEAST_CHANGE, LEAST_SHARE * abs(before))


def restatements(now: Stated, before: Stated) -> Iterator[str]:
    """Say what a reader of the last report must now correct, the most important first."""
    for answer, earlier in zip(now.conclusions, before.conclusions, strict=False):
        if answer != earlier:
            yield f"A conclusion changed. It was: “{earlier}” It is now: “{answer}”"
    if now.period != before.period:
        ours, theirs = (
            "for the whole debate" if each.period == "all" else f"by {each.period}" for each in (now, before)
        )
        yield f"The figures are now given {ours}. They were given {theirs}, so the two cannot be compared."
        return
    for name, periods in now.sides.items():
        earlier_periods = before.sides.get(name, {})
        for sentence in _OfSide(now, periods, earlier_periods).sentences():
            yield f"For {name}, {sentence}."


class _OfSide:
    def __init__(self, report: Stated, now: Periods, before: Periods) -> None:
        self._period, self._unit = report.period, unit_of(report.period)
        self._now, self._before = now, before
        self._common = [day for day in now if day in before]

    def sentences(self) -> Iterator[str]:
        yield from self._marks()
        yield from self._peak()
        yield from self._restated("l", "l")
        yield from self._restated("gap", "the gap")
        if lost := [day for day in self._before if day not in self._now]:
            yield f"there is no longer enough data for the figures of {self._named(lost)}"
        latest = max(self._before, default=date.min)
        if gained := [day for day in self._now if day < latest and day not in self._before]:
            yield f"there is now enough data for the figures of {self._named(gained)}"

    def _marks(self) -> Iterator[str]:
        now, before = (
            {day: period.mark for day, period in periods.items() if period.mark}
            for periods in (self._now, self._before)
        )
        if withdrawn := [day for day in before if day not in now]:
            yield f"the mark of high l is withdrawn from {self._named(withdrawn, len(withdrawn))}"
        for day, mark in now.items():
            if day not in before:
                yield f"{self._named([day])} is now marked for its high l ({mark})"
            elif mark != before[day]:
                yield f"the verdict on {self._named([day])} changed from “{before[day]}” to “{mark}”"

    def _peak(self) -> Iterator[str]:
        if self._now and self._before:
            old, new = _peak_of(self._before), _peak_of(self._now)
            if old != new:
                yield (
                    f"the peak of l moved from {self._named([old])} ({signed(self._before[old].l)}) "
                    f"to {self._named([new])} ({signed(self._now[new].l)})"
                )

    def _restated(self, figure: str, label: str) -> Iterator[str]:
        pairs = {d: (getattr(self._before[d], figure), getattr(self._now[d], figure)) for d in self._common}
        moved = {day: pair for day, pair in pairs.items() if None not in pair and matters(*pair)}
        largest = sorted(moved, key=lambda day: -abs(moved[day][1] - moved[day][0]))[:_MOST_NAMED]
        changes = [
            f"from {signed(moved[day][0])} to {signed(moved[day][1])} in {self._named([day])}"
            for day in largest
        ]
        if rest := len(moved) - len(largest):
            changes.append(f"by less in {counted(rest, f'other {self._unit}')}")
        if changes:
            yield f"{label} was restated {listed(changes, len(changes))}"

    def _named(self, days: Sequence[date], most: int = _MOST_NAMED) -> str:
        return listed([period_name(day, self._period) for day in days], most)


def _peak_of(periods: Periods) -> date:
    return max(periods, key=lambda day: periods[day].l)

"""When a side was more hostile than it usually is."""

from collections.abc import Iterator, Sequence
from datetime import date

from riftwatch.method.alerts.baseline import BaselineFit
from riftwatch.method.alerts.change import COLDER_TO_OPPONENTS
from riftwatch.method.alerts.surge import Tones
from riftwatch.posts.days import WEEK_DAYS
from riftwatch.present.findings.phrases import listed, period_name, signed
from riftwatch.present.findings.side import SideFindings

CHANCE = 0.05  # of naming any period of a calm debate
FEWEST_PERIODS = 3
_MOST_NAMED = 3


def when_sentences(sides: Sequence[SideFindings]) -> Iterator[str]:
    """Name the periods that stand out. If none does, say so."""
    unit = sides[0].unit
    tones, standing_out = _comparable(sides), periods_that_stand_out(sides)
    clear = {side.name: _clear_periods(side, standing_out.get(side.name, [])) for side in sides}
    if any(clear.values()):
        yield f"Hostility rose beyond chance {_for_each(clear)}."
    elif tones:
        coldness, name, day = max(
            (each.coldness.value, name, day) for name in tones for day, each in tones[name].items()
        )
        yield f"No {unit} stands out as more hostile than chance explains."
        coldest = f"that of {name} in {sides[0].name_of(day)} ({signed(-coldness)})"
        yield f"The coldest tone toward opponents was {coldest}."
    else:
        yield f"We cannot tell. It takes {FEWEST_PERIODS} {unit}s with enough data to compare them."
    weaker = {side.name: [p for p in _confirmed_marks(side) if p not in clear[side.name]] for side in sides}
    if any(weaker.values()):
        yield f"There are weaker signs, which may be chance, {_for_each(weaker)}."
    if tones and (untested := [side.name for side in sides if side.name not in tones]):
        yield f"There are too few {unit}s with enough data to compare those of {listed(untested)}."


def periods_that_stand_out(sides: Sequence[SideFindings]) -> dict[str, list[date]]:
    """Give each side's periods that differ from all its others. Those with too few periods are left out."""
    tones = _comparable(sides)
    chance = CHANCE / max(sum(map(len, tones.values())), 1)
    return {name: [day for day in ours if _stands_out(day, ours, chance)] for name, ours in tones.items()}


def _comparable(sides: Sequence[SideFindings]) -> dict[str, dict[date, Tones]]:
    return {side.name: tones for side in sides if len(tones := _tones(side)) >= FEWEST_PERIODS}


def _tones(side: SideFindings) -> dict[date, Tones]:
    return {period.day: tones for period in side.periods if (tones := Tones.of(period.figures))}


def _clear_periods(side: SideFindings, standing_out: list[date]) -> list[str]:
    """Name the weeks of the surges that still stand, and the periods that differ from all the others."""
    surging = [window.day for window in side.windows if window.surge]
    named = {
        (surge.week, period_name(surge.week, "week"))
        for surge in side.surges
        if any(abs((surge.day - day).days) < WEEK_DAYS for day in surging)
    }
    named |= {(day, side.name_of(day)) for day in standing_out}
    return [name for _, name in sorted(named)]


def _stands_out(day: date, tones: dict[date, Tones], chance: float) -> bool:
    """As for a surge, the tone toward opponents must be colder than usual, and the gap wider."""
    others, seen = [each for other, each in tones.items() if other != day], tones[day]
    return seen.coldness.value > BaselineFit.of([each.coldness for each in others]).threshold(
        seen.coldness, chance
    ) and seen.gap.value > BaselineFit.of([each.gap for each in others]).threshold(seen.gap, CHANCE)


def _confirmed_marks(side: SideFindings) -> list[str]:
    return [side.name_of(each.day) for each in side.hostile_periods if each.change == COLDER_TO_OPPONENTS]


def _for_each(periods: dict[str, list[str]]) -> str:
    sides = [side for side, names in periods.items() if names]
    named = [f"for {side} in {listed(periods[side], _MOST_NAMED)}" for side in sides[:_MOST_NAMED]]
    if rest := sides[_MOST_NAMED:]:
        named.append(f"and also for {listed(rest)}")
    return "; ".join(named)

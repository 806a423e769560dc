"""Measures each side's headline figures, and the differences between sides, under every variation."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.analysis.comparison.pooled import (
    Blocks,
    Finding,
    Pooled,
    Tones,
    difference,
    finding,
    tones_by_side,
)
from riftwatch.analysis.comparison.study import Study
from riftwatch.analysis.comparison.variations import variations
from riftwatch.method.affect.measures import FEWEST_PAIRS
from riftwatch.method.affect.polarization import polarization
from riftwatch.posts.days import from_date
from riftwatch.results import Results
from riftwatch.support.array_types import Int32s


class Headlines(NamedTuple):
    """One side's figures under one variation."""

    interactions: Finding
    gap: Finding
    tone_in: Finding
    tone_out: Finding
    mean_l: Finding
    lead: Finding  # its gap minus that of its rival: the other side whose gap was largest as measured


class Contrast(NamedTuple):
    """The side that is ahead in some figure, and its rival: the side whose difference is least certain."""

    side: int
    rival: int
    by: dict[str, Finding]  # its lead under each variation


class VariedFigures(NamedTuple):
    by_side: list[dict[str, Headlines]]  # by variation
    rivals: list[int]
    coldest: Contrast | None  # in the tone toward opponents; None unless two sides have enough pairs
    widest: Contrast | None  # in the gap


def measure_variations(study: Study) -> VariedFigures:
    measurer, found = _Measurer(study), {}
    for variation, samples in variations(study):
        headlines, leads = zip(*map(measurer.measure, samples), strict=True)
        found[variation] = [_averaged(draws) for draws in zip(*headlines, strict=True)]
        for contrast, draws in zip(measurer.contrasts, zip(*leads, strict=True), strict=True):
            contrast.by[variation] = _mean_finding(draws)
    by_side = [dict(zip(found, side, strict=True)) for side in zip(*found.values(), strict=True)]
    coldest, widest = measurer.contrasts or (None, None)
    return VariedFigures(by_side, measurer.rivals, coldest, widest)


class _Measurer:
    """Measures the variations. The data as measured come first, and fix the blocks, periods and rivals."""

    def __init__(self, study: Study) -> None:
        self._blocks = Blocks.of(study.interactions.days)
        self._first_days, self._counted = _counted_periods(study.results)
        self.rivals: list[int] = []
        self.contrasts: list[Contrast] = []

    def measure(self, interactions: ScoredInteractions) -> tuple[list[Headlines], list[Finding]]:
        """Give each side's figures, and the lead in each contrast."""
        parts = interactions.by_side()
        tones = tones_by_side(parts, self._blocks)
        if not self.rivals:
            self.rivals, self.contrasts = _rivals(tones), _contrasts(tones)
        leads = [
            finding(lead(tones[contrast.side], tones[contrast.rival]))
            for contrast, lead in zip(self.contrasts, _LEADS, strict=False)
        ]
        headlines = [
            Headlines(
                Finding(sum(len(part.days) for part in parts[side])),
                finding(gap),
                finding(inside),
                finding(outside),
                Finding(self._mean_l(side, *parts[side])),
                finding(difference(gap, tones[self.rivals[side]].gap)),
            )
            for side, (inside, outside, gap) in enumerate(tones)
        ]
        return headlines, leads

    def _mean_l(self, side: int, inside: ScoredInteractions, outside: ScoredInteractions) -> float | None:
        by_period = [
            part.split(np.searchsorted(self._first_days, part.days, "right") - 1, len(self._first_days))
            for part in (inside, outside)
        ]
        l = []
        for period in self._counted[side]:
            within, across = (parts[period].sample()[0].with_sentiment() for parts in by_period)
            l.append(polarization(within, across, with_interval=False).l)
        return _mean(l)


def _counted_periods(results: Results) -> tuple[Int32s, list[list[int]]]:
    """Give the first day of each period, and for each side the complete periods with enough pairs."""
    rows = results.periods.to_pylist()
    places = {day: place for place, day in enumerate(sorted({row["period"] for row in rows}))}
    counted = [
        row for row in rows if row["complete"] and min(row["in_pairs"], row["out_pairs"]) >= FEWEST_PAIRS
    ]
    return np.array(list(map(from_date, places)), np.int32), [
        [places[row["period"]] for row in counted if row["side"] == side] for side in results.debate.sides
    ]


def _rivals(tones: Sequence[Tones]) -> list[int]:
    gaps = [side.gap.whole.value if side.gap and not side.gap.has_few_pairs else -np.inf for side in tones]
    first, second, *_ = sorted(range(len(gaps)), key=lambda side: -gaps[side])
    return [second if side == first else first for side in range(len(gaps))]


def _colder_by(ours: Tones, theirs: Tones) -> Pooled | None:
    return difference(theirs.outside, ours.outside)


def _wider_by(ours: Tones, theirs: Tones) -> Pooled | None:
    return difference(ours.gap, theirs.gap)


_LEADS = _colder_by, _wider_by


def _contrasts(tones: Sequence[Tones]) -> list[Contrast]:
    """Give a contrast for each of `_LEADS`, among the sides whose gap can be tested."""
    sides = [side for side, of_side in enumerate(tones) if finding(of_side.gap).low is not None]
    contrasts = []
    for lead in _LEADS if len(sides) > 1 else ():
        first = max(sides, key=lambda side: finding(lead(tones[side], tones[sides[0]])).estimate or 0)
        lows = {side: finding(lead(tones[first], tones[side])).low or 0 for side in sides if side != first}
        contrasts.append(Contrast(first, min(lows, key=lows.__getitem__), {}))
    return contrasts


def _mean(values: Sequence[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def _averaged(draws: Sequence[Headlines]) -> Headlines:
    return Headlines(*map(_mean_finding, zip(*draws, strict=True)))


def _mean_finding(draws: Sequence[Finding]) -> Finding:
    return Finding(*map(_mean, zip(*draws, strict=True)))

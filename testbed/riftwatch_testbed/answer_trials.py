"""How often the report's first screen finds something in real talk, where chance alone is at work."""

from dataclasses import replace

import numpy as np

from riftwatch.analysis.comparison.compare import SIGNIFICANCE
from riftwatch.analysis.comparison.conclusions import direction
from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.analysis.comparison.permutation import FEWEST_DRAWS, p_value_toward_opponents
from riftwatch.analysis.comparison.pooled import Blocks, difference, finding, tones_by_side
from riftwatch.method.affect.measures import measure
from riftwatch.method.affect.network import Network
from riftwatch.posts.days import to_date
from riftwatch.posts.periods import Period, periods_between
from riftwatch.present.findings.outlying_periods import periods_that_stand_out
from riftwatch.present.findings.readings import Reading
from riftwatch.present.findings.side import SideFindings


def colder_sides(talk: ScoredInteractions, deals: int, rng: np.random.Generator) -> float:
    """Give the share of random deals of two sides in which one is found colder toward its opponents."""
    blocks, found = Blocks.of(talk.days), 0
    for _ in range(deals):
        dealt = replace(talk, sides=rng.permutation(talk.sides))
        first, second = tones_by_side(dealt.by_side(), blocks)
        if direction(finding(difference(first.outside, second.outside))):
            found += p_value_toward_opponents(dealt, 0, 1, FEWEST_DRAWS) < SIGNIFICANCE
    return found / deals


def hostile_periods(talk: ScoredInteractions, period: Period, deals: int, rng: np.random.Generator) -> float:
    """Give the share of random deals of the dates in which any period of any side stands out.

    All that an account sent on one day moves together, as the mentions of one post must.
    """
    senders = talk.ends[talk.pairs, 0].astype(np.int64)
    keys, sessions = np.unique(senders << 32 | talk.days, return_inverse=True)
    days = (keys & 0xFFFFFFFF).astype(np.int32)
    dealt = (replace(talk, days=rng.permutation(days)[sessions]) for _ in range(deals))
    return sum(any(periods_that_stand_out(_sides(each, period)).values()) for each in dealt) / deals


def _sides(talk: ScoredInteractions, period: Period) -> list[SideFindings]:
    starts = [days.start for days in periods_between(int(talk.days.min()), int(talk.days.max()), period)]
    readings = []
    parts = talk.split(np.searchsorted(starts, talk.days, "right") - 1, len(starts))
    for start, part in zip(starts, parts, strict=True):
        network = Network.of(*part.ends[part.pairs].T, part.scores)
        by_side = measure(network, talk.sides, talk.side_count)
        readings.append([Reading(to_date(start), True, figures) for figures in by_side])
    return [
        SideFindings(str(side), 0, 0, period, periods, windows=[], alerts=[], baseline_weeks=0)
        for side, periods in enumerate(zip(*readings, strict=True))
    ]

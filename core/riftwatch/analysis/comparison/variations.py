"""The other choices that an analyst could have made, each as the interactions that remain."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.analysis.comparison.study import Study

AS_MEASURED = "as measured"
TOP_SHARE = 0.01  # of each side's senders, or targets
SURE_FROM = 0.9
MOST_REDRAWS = 20
_MOST_INTERACTIONS_REDRAWN = 1_000_000  # by all draws together


def variations(study: Study) -> Iterator[tuple[str, list[ScoredInteractions]]]:
    """Give each variation's name and its interactions. A random one has several draws."""
    interactions = study.interactions
    yield AS_MEASURED, [interactions]
    yield "without the top senders", [_without_top(interactions, end=0)]
    yield "without the top targets", [_without_top(interactions, end=1)]
    yield "without copied texts", [interactions.where(~study.is_copied)]
    sure = np.where(study.confidence >= SURE_FROM, interactions.sides, -1).astype(np.int8)
    yield "with only sure sides", [replace(interactions, sides=sure)]
    yield "with sides redrawn", list(_redrawn(study))
    yield "on half the posts", [interactions.where(study.is_in_half)]


def _without_top(interactions: ScoredInteractions, end: int) -> ScoredInteractions:
    """Leave out what each side's busiest senders send (end 0), or its busiest targets receive (end 1)."""
    accounts = interactions.ends[:, end][interactions.pairs]
    volumes = np.bincount(accounts, minlength=len(interactions.sides))
    is_top = np.zeros(len(volumes), bool)
    for side in range(interactions.side_count):
        active = np.flatnonzero((interactions.sides == side) & (volumes > 0))
        busiest = np.argsort(-volumes[active], kind="stable")[: int(np.ceil(TOP_SHARE * len(active)))]
        is_top[active[busiest]] = True
    return interactions.where(~is_top[accounts])


def _redrawn(study: Study) -> Iterator[ScoredInteractions]:
    """Each account keeps its side as often as its confidence says, and otherwise takes any other side."""
    interactions, random = study.interactions, np.random.default_rng(0)
    sides, side_count = interactions.sides, interactions.side_count
    for _ in range(min(max(_MOST_INTERACTIONS_REDRAWN // max(len(interactions.days), 1), 1), MOST_REDRAWS)):
        others = (sides + random.integers(1, side_count, len(sides))) % side_count
        stays = random.random(len(sides)) < study.confidence
        yield replace(interactions, sides=np.where(stays, sides, others).astype(np.int8))

"""Permutation tests of the tones: the sides are shuffled over the accounts, and the interactions stay.

The statistic is the gap divided by its jackknife error. A shuffle changes how many pairs cross sides, and
which accounts they rest on, so the raw gap would be compared with gaps of another precision.
"""

from collections.abc import Sequence

import numpy as np

from riftwatch.analysis.comparison.interactions import ScoredInteractions, pairs_by_side
from riftwatch.method.affect.jackknife import Estimate
from riftwatch.method.affect.tone import pair_means, tone_of_means
from riftwatch.support.array_types import Float64s, Int8s, Int64s
from riftwatch.support.threads import map_ahead

MOST_DRAWS, FEWEST_DRAWS = 999, 99
_MOST_PAIRS_VISITED = 10_000_000  # by all draws together
MOST_PAIRS = 500_000  # in one draw, roughly


def draws_for(interactions: ScoredInteractions) -> int:
    affordable = _MOST_PAIRS_VISITED // max(len(interactions.ends), 1)
    return min(max(affordable // 100 * 100 - 1, FEWEST_DRAWS), MOST_DRAWS)


def p_values(interactions: ScoredInteractions, draws: int) -> list[float]:
    """Give the two-sided p-value of each side's gap."""
    gaps = [(2 * side, 2 * side + 1) for side in range(interactions.side_count)]
    return _permutation_p_values(interactions, draws, gaps)


def p_value_toward_opponents(interactions: ScoredInteractions, side: int, rival: int, draws: int) -> float:
    """Give the two-sided p-value of the difference between two sides' tones toward their opponents.

    The limit on a sender's weight depends on the size of its side. So where busy accounts write differently
    from the rest, a small side and a large one differ by chance more often than the interval allows for.
    """
    return _permutation_p_values(interactions, draws, [(2 * side + 1, 2 * rival + 1)])[0]


def _permutation_p_values(
    interactions: ScoredInteractions, draws: int, contrasts: Sequence[tuple[int, int]]
) -> list[float]:
    """Test the difference in tone of each two groups of pairs, numbered as in `pairs_by_side`.

    A shuffle that leaves a statistic undefined counts as extreme.
    """
    interactions = _sample_of_senders(interactions)
    sample, _ = interactions.sample()
    means, counts = pair_means(sample)

    def tone_of(pairs: Int64s) -> Estimate | None:
        ends = sample.ends.take(pairs, axis=0)
        return tone_of_means(ends, sample.accounts, means.take(pairs), counts.take(pairs))

    def statistics_under(sides: Int8s) -> Float64s:
        groups = pairs_by_side(sample.ends, sides, interactions.side_count)
        return np.array([_t_statistic(tone_of(groups[a]), tone_of(groups[b])) for a, b in contrasts])

    observed, random = statistics_under(interactions.sides), np.random.default_rng(0)
    as_extreme = np.ones(len(observed))
    shuffles = (random.permutation(interactions.sides) for _ in range(draws))
    for shuffled in map_ahead(statistics_under, shuffles):
        as_extreme += ~(shuffled < observed * (1 - 1e-9))
    return [float(count / (draws + 1)) for count in as_extreme]


def _sample_of_senders(interactions: ScoredInteractions) -> ScoredInteractions:
    """Keep all the interactions of the first senders, up to about MOST_PAIRS pairs.

    Accounts are numbered by a hash, so the first senders are a random sample that ignores their sides. The
    test therefore stays exact, and only loses power.
    """
    if len(interactions.ends) <= MOST_PAIRS:
        return interactions
    kept = interactions.where(interactions.ends[interactions.pairs, 0] <= interactions.ends[MOST_PAIRS, 0])
    senders, targets = interactions.ends[kept.pairs].T
    order = np.arange(len(kept.sides))
    return ScoredInteractions.of(
        senders, targets, kept.days, kept.scores, kept.sides, kept.side_count, order
    )[0]


def _t_statistic(ours: Estimate | None, theirs: Estimate | None) -> float:
    """Give the difference of two tones, in standard errors."""
    if ours and theirs and (difference := ours - theirs).error > 0:
        return abs(difference.value) / difference.error
    return np.nan

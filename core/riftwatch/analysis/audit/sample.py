"""A random sample of accounts, stratified by inferred side and by activity.

Accounts that never post are drawn in another way; see `silent`.
"""

import numpy as np

from riftwatch.analysis.audit.census import BUSY, QUIET, TIERS, Census
from riftwatch.analysis.audit.silent import draw_by_interactions
from riftwatch.analysis.audit.ticket import Ticket
from riftwatch.errors import RiftwatchError
from riftwatch.support.array_types import Array

_SHARES = {QUIET: 2, BUSY: 1}  # quiet accounts matter most for accuracy, and busy ones for l


def draw(census: Census, size: int, seed: int) -> dict[int, Ticket]:
    """Draw a stratified sample in random order, so that its first rows are a random sample too."""
    random = np.random.default_rng(seed)
    # An interaction has two ends. Silent accounts get the share of the sample that they have of all ends.
    frames = np.array([census.auditable.sum(), census.silent.sum()])
    if not frames.any():
        raise RiftwatchError("there is nothing to audit: no account in the figures has an inferred side")
    share = census.silent_share / 2
    posting, silent = allot(size, frames, np.array([1 - share, share or 1]))
    drawn = _draw_posting(census, posting, random) + _draw_silent(census, silent, random)
    return dict(drawn[place] for place in random.permutation(len(drawn)))


def _draw_posting(census: Census, size: int, random: np.random.Generator) -> list[tuple[int, Ticket]]:
    strata = {(side, tier): census.stratum(side, tier) for side in range(census.side_count) for tier in TIERS}
    by_side = np.array([len(members) for members in strata.values()]).reshape(census.side_count, len(TIERS))
    of_sides = allot(size, by_side.sum(axis=1), np.ones(census.side_count))
    shares = np.array([_SHARES[tier] for tier in TIERS])
    counts = np.concatenate([allot(*side, shares) for side in zip(of_sides, by_side, strict=True)])
    return [
        (int(account), Ticket(len(members), int(count), side))
        for ((side, _), members), count in zip(strata.items(), counts, strict=True)
        for account in random.choice(members, count, replace=False)
    ]


def _draw_silent(census: Census, size: int, random: np.random.Generator) -> list[tuple[int, Ticket]]:
    strata = [np.flatnonzero(census.silent & (census.sides == side)) for side in range(census.side_count)]
    counts = allot(size, np.array(list(map(len, strata))), np.ones(len(strata)))
    drawn = []
    for side in np.flatnonzero(counts).tolist():
        hits = draw_by_interactions(census.received[strata[side]], counts[side], random)
        draws = int(hits.sum())
        drawn += [
            (int(strata[side][at]), Ticket(draws, int(hits[at]), side, True)) for at in np.flatnonzero(hits)
        ]
    return drawn


def allot(total: int, sizes: Array, shares: Array) -> Array:
    """Divide `total` in proportion to `shares`. What a small stratum cannot take goes to the others.

    >>> allot(100, np.array([500, 10, 500]), np.array([2, 1, 1])).tolist()
    [60, 10, 30]
    """
    counts = np.zeros(len(sizes), int)
    for _ in range(min(total, sizes.sum())):
        counts[np.where(counts < sizes, counts / shares, np.inf).argmin()] += 1
    return counts

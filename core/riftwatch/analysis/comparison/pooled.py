"""Tones over many weeks, with intervals that allow for shared accounts and for shared time.

The jackknife over accounts covers all that an account does, in any week. It misses what moves many accounts
at once, such as the news of a week. So time is cut into a few blocks of whole weeks, so long that most
autocorrelation stays inside them. As in two-way clustering (Cameron, Gelbach and Miller 2011):

    variance = that over accounts + that between blocks - the part of the latter that accounts explain
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.method.affect.jackknife import LEVEL, Estimate
from riftwatch.method.affect.measures import FEWEST_PAIRS
from riftwatch.method.affect.network import COUNT, SCORED
from riftwatch.method.affect.tone import pair_weights, tone
from riftwatch.posts.days import WEEK_DAYS, monday_of
from riftwatch.posts.schema import MILLION
from riftwatch.support.array_types import Float64s, Int32s, Int64s
from riftwatch.support.compiled import kernel

FEWEST_BLOCKS, MOST_BLOCKS = 4, 8
_ROUNDING_ERROR = 1e-12  # an expected square below this is really 0


class Finding(NamedTuple):
    """A figure with its 95% interval, and the p-value for a true value of 0. None means "cannot tell"."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


class Blocks(NamedTuple):
    """Runs of whole weeks, each with about the same number of interactions."""

    monday: int  # of the first week
    of_week: Int64s
    size: int

    @staticmethod
    def of(days: Int32s, wanted: int | None = None) -> "Blocks":
        monday = monday_of(int(days.min())) if len(days) else 0
        volumes = np.bincount((days - monday) // WEEK_DAYS)
        wanted = wanted or min(max(round(sqrt(np.count_nonzero(volumes))), FEWEST_BLOCKS), MOST_BLOCKS)
        middles = (np.cumsum(volumes) - volumes / 2) / max(len(days), 1)
        used, of_week = np.unique((middles * wanted).astype(np.int64), return_inverse=True)
        return Blocks(monday, of_week, len(used))


@dataclass(frozen=True)
class Pooled:
    """A tone, or a difference of tones, over one stretch of time."""

    whole: Estimate  # with the jackknife error over accounts
    by_pair: Float64s  # how much the value falls without each pair
    deviations: list[Estimate]  # how far each block pulls the value from that of the others
    week_shares: Float64s  # each week's share of the total weight
    blocks: Blocks
    has_few_pairs: bool

    def __sub__(self, other: "Pooled") -> "Pooled":
        return Pooled(
            self.whole - other.whole,
            self.by_pair - other.by_pair,
            [ours - theirs for ours, theirs in zip(self.deviations, other.deviations, strict=True)],
            (self.week_shares + other.week_shares) / 2,
            self.blocks,
            self.has_few_pairs or other.has_few_pairs,
        )

    @property
    def expected_squares(self) -> Float64s:
        """The expected square of each block's deviation, if only weeks varied, with a variance of 1."""
        shares, squares = (np.bincount(self.blocks.of_week, self.week_shares**power) for power in (1, 2))
        return np.asarray(squares * (1 - shares) ** 2 + shares**2 * (squares.sum() - squares))


class Tones(NamedTuple):
    """One side's tones. One that has no interactions is None."""

    inside: Pooled | None
    outside: Pooled | None
    gap: Pooled | None


def tones_by_side(
    parts: Sequence[tuple[ScoredInteractions, ScoredInteractions]], blocks: Blocks
) -> list[Tones]:
    """Measure the parts that `ScoredInteractions.by_side` gives."""
    both = [(_pooled(inside, blocks), _pooled(outside, blocks)) for inside, outside in parts]
    return [Tones(inside, outside, difference(inside, outside)) for inside, outside in both]


def difference(first: Pooled | None, second: Pooled | None) -> Pooled | None:
    return first - second if first and second else None


def finding(pooled: Pooled | None) -> Finding:
    """Give a figure's interval and p-value. Those of a single week allow for accounts alone."""
    return _finding(pooled.whole, [(pooled, 1.0)]) if pooled else Finding()


def change(before: Pooled | None, after: Pooled | None, share_after: float) -> Finding:
    """Test `after` minus `before`. `share_after` is the later period's share of the interactions."""
    if not (before and after):
        return Finding()
    # A pair may be in both periods, so its two parts are subtracted before they are squared.
    pair_variance = float(((after.by_pair - before.by_pair) ** 2).sum())
    whole = replace(after.whole - before.whole, pair_variance=pair_variance)
    if all(np.count_nonzero(period.expected_squares > _ROUNDING_ERROR) == 0 for period in (before, after)):
        return Finding(whole.value)  # nothing shows how much weeks usually differ
    return _finding(whole, [(before, 1 - share_after), (after, share_after)])


def _finding(whole: Estimate, periods: Sequence[tuple[Pooled, float]]) -> Finding:
    if any(period.has_few_pairs for period, _ in periods) or not whole.error > 0:
        return Finding(whole.value)
    observed, explained, block_freedom = _between_blocks(periods)
    variance = max(whole.error**2 + observed - explained, whole.error**2 / 2)
    # Satterthwaite's degrees of freedom, which are few when the blocks carry the variance.
    freedom = variance**2 / (whole.error**4 / whole.freedom + observed**2 / block_freedom)
    freedom = max(freedom, min(whole.freedom, block_freedom))
    margin = float(stdtrit(freedom, (1 + LEVEL) / 2)) * sqrt(variance)
    p_value = float(2 * stdtr(freedom, -abs(whole.value) / sqrt(variance)))
    return Finding(whole.value, whole.value - margin, whole.value + margin, p_value)


def _between_blocks(periods: Sequence[tuple[Pooled, float]]) -> tuple[float, float, float]:
    """Give the variance that the blocks show, the part that accounts explain, and the degrees of freedom.

    Periods share one between-week variance, so that a short one can borrow it from a long one.
    """
    observed = explained = expected = satterthwaite_sum = squared_shares = 0.0
    for period, share in periods:
        squares = share**2 * period.expected_squares
        observed += share**2 * sum(block.value**2 for block in period.deviations)
        explained += share**2 * sum(block.error**2 for block in period.deviations)
        expected += float(squares.sum())
        count = int(np.count_nonzero(squares > _ROUNDING_ERROR))
        satterthwaite_sum += float((squares**2).sum()) * count / max(count - 1, 1)
        squared_shares += float((period.week_shares**2).sum())
    if expected <= _ROUNDING_ERROR:
        return 0.0, 0.0, np.inf
    scale = squared_shares / expected
    return scale * observed, scale * explained, max(expected**2 / satterthwaite_sum, 1)


def _pooled(interactions: ScoredInteractions, blocks: Blocks) -> Pooled | None:
    sample, pairs = interactions.sample()
    if (whole := tone(sample)) is None:
        return None
    counts = sample.sums[:, SCORED].astype(np.int64)
    weights = pair_weights(sample.ends, counts.astype(np.float64))
    weeks = (interactions.days - blocks.monday) // WEEK_DAYS
    week_shares = np.bincount(weeks, np.repeat(weights / counts, counts), len(blocks.of_week)).astype(float)
    by_pair = np.zeros(len(interactions.ends))
    by_pair[pairs], values, by_account, pair_variances = _deviations(
        sample.ends,
        sample.accounts,
        counts,
        weights,
        interactions.scores / MILLION - whole.value,
        blocks.of_week[weeks],
        np.bincount(blocks.of_week, week_shares).astype(float),
    )
    deviations = list(map(Estimate, values.tolist(), by_account.T.copy(), pair_variances.tolist()))
    has_few_pairs = np.count_nonzero(sample.sums[:, COUNT]) < FEWEST_PAIRS
    return Pooled(whole, by_pair, deviations, week_shares, blocks, bool(has_few_pairs))


@kernel
def _deviations(
    ends: Int32s,
    accounts: int,
    counts: Int64s,
    weights: Float64s,
    residuals: Float64s,
    blocks: Int64s,
    shares: Float64s,
) -> tuple[Float64s, Float64s, Float64s, Float64s]:
    """Give each pair's influence, and each block's deviation with its parts by account and pair variance.

    A pair adds its weighted residuals in the block, less the block's share of all its weighted residuals.
    """
    size, row = len(shares), 0
    by_pair, by_account = np.empty(len(ends)), np.zeros((accounts, size))
    values, pair_variances, in_block = np.zeros(size), np.zeros(size), np.zeros(size)
    for pair in range(len(ends)):
        total, weight = 0.0, weights[pair] / counts[pair]
        for _ in range(counts[pair]):
            in_block[blocks[row]] += weight * residuals[row]
            total += weight * residuals[row]
            row += 1
        by_pair[pair] = total / (1 - weights[pair])
        sender, target = ends[pair, 0], ends[pair, 1]
        for block in range(size):
            deviation, in_block[block] = in_block[block] - shares[block] * total, 0.0
            values[block] += deviation
            pair_variances[block] += deviation**2
            by_account[sender, block] += deviation
            by_account[target, block] += deviation
    return by_pair, values, by_account, pair_variances

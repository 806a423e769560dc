"""Splits the core of the reply network into sides, and finds whether replies go to opponents or to allies.

The split is a mean-field fit of a degree-corrected block model, in which the seeds keep their sides. It is
made under both assumptions, and again with each fifth of the seeds left out. The assumption that places the
left-out seeds better is kept.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from riftwatch.method.stance.separation import FEWEST_TO_CHECK, Separation, ramp, separation
from riftwatch.support.array_types import Array, Float32s, Float64s, Int8s, Int32s, Integers
from riftwatch.support.compiled import kernel
from riftwatch.support.threads import map_ahead

TO_OPPONENTS, TO_ALLIES = -1, 1
# The AUC on left-out seeds, less its error by chance, at which replies start to count, and count in full.
# Allies need more: accounts also form groups by period, topic and language, which may match a few seeds.
BARS = {TO_OPPONENTS: (0.62, 0.66), TO_ALLIES: (0.77, 0.80)}
CLEARLY_HIGHER_AUC, CLEARLY_LARGER_LEAD = 0.03, 2.0  # a difference, and a factor
COUPLING = 0.6  # the log-odds that one reply gives
FOLDS, SWEEPS = 5, 24
_FITS = FOLDS + 1  # the last one knows every seed
CORE_PAIRS = 30_000  # keeps the cost of a split the same for a debate of any size


class Ties(NamedTuple):
    """Pairs of accounts with replies between them, in either direction."""

    ones: Int32s
    others: Int32s
    weights: Float32s

    def by_account(self, count: int) -> Float64s:
        """Sum the weights of each account's ties."""
        return np.add(*(np.bincount(ends, self.weights, count) for ends in (self.ones, self.others)))


class Blocks(NamedTuple):
    direction: int  # TO_OPPONENTS or TO_ALLIES
    held_out: Separation  # of the seeds, each placed by a fit that did not know its side
    lead: float  # the mean log-odds by which those fits favour the true side of a seed
    accounts: Integers
    beliefs: Float32s  # the probability of each side, by account

    @property
    def weight(self) -> float:
        return ramp(self.held_out.auc - self.held_out.chance_error, BARS[self.direction])


def split(ties: Ties, seed_sides: Int8s, side_count: int) -> Blocks | None:
    """Split the core into sides. Return None unless the split places left-out seeds well enough."""
    accounts, network = _core(ties, seed_sides)
    sides = seed_sides[accounts]
    if np.bincount(sides[sides >= 0], minlength=side_count).min() < FEWEST_TO_CHECK:
        return None
    seeds = np.flatnonzero(sides >= 0)
    seeds = seeds[np.argsort(sides[seeds], kind="stable")]  # so that each fold has its share of each side
    folds = np.arange(len(seeds)) % FOLDS
    given = np.repeat(sides[:, None], _FITS, axis=1)
    given[seeds, folds] = -1
    found = []
    fits = map_ahead(lambda direction: _mean_field(network, given, direction, side_count), BARS)
    for direction, (logits, beliefs) in zip(BARS, fits, strict=True):
        if held_out := separation(logits[:, seeds, folds], sides[seeds]):
            lead = (logits[sides[seeds], seeds, folds] - logits[:, seeds, folds].mean(axis=0)).mean()
            found.append(Blocks(direction, held_out, float(lead), accounts, beliefs[:, :, -1].T))
    best = _better(*found) if len(found) == 2 else None
    return best if best and best.weight else None


def _better(one: Blocks, other: Blocks) -> Blocks | None:
    """Choose the clearly better split. Where people reply only to those who never reply, neither is."""
    if abs(one.held_out.auc - other.held_out.auc) >= CLEARLY_HIGHER_AUC:
        return max(one, other, key=lambda blocks: blocks.held_out.auc)
    worse, better = sorted([one, other], key=lambda blocks: blocks.lead)
    return better if better.lead >= CLEARLY_LARGER_LEAD * worse.lead else None


def _core(ties: Ties, seed_sides: Int8s) -> tuple[Integers, csr_array]:
    """Keep the pairs whose quieter account is busiest. A seed counts as busier than any other account."""
    if len(ties.weights) > CORE_PAIRS:
        busy = ties.by_account(len(seed_sides)).astype(np.float32)
        busy[seed_sides >= 0] += busy.max()
        rank = np.minimum(busy[ties.ones], busy[ties.others])
        least = np.partition(rank, -CORE_PAIRS)[-CORE_PAIRS]
        rows = np.concatenate([np.flatnonzero(rank > least), np.flatnonzero(rank == least)])[:CORE_PAIRS]
        ties = Ties(*(column[rows] for column in ties))
    accounts, ends = np.unique(np.concatenate([ties.ones, ties.others]), return_inverse=True)
    both_ways = np.tile(ties.weights, 2), (ends, np.roll(ends, len(ties.weights)))
    return accounts, coo_array(both_ways, shape=(len(accounts), len(accounts))).tocsr()


def _mean_field(network: csr_array, given: Int8s, direction: int, side_count: int) -> tuple[Array, Array]:
    """Return logits and probabilities by side, account and fit. `given` has a column for each fit."""
    degrees, coupling = network.sum(axis=1), np.float32(direction * COUPLING)
    total = degrees.sum()
    fixed = (given == np.arange(side_count)[:, None, None]).astype(np.float32)
    beliefs = np.where(given >= 0, fixed, np.float32(1 / side_count))
    step = np.float32(0.5) * (given < 0)  # half steps, or opponents would swap sides at every sweep
    for _ in range(SWEEPS):
        logits = coupling * _excess(network.indptr, network.indices, network.data, degrees, total, beliefs)
        odds = np.exp(np.maximum(logits - logits.max(axis=0), -30))
        beliefs += step * (odds / odds.sum(axis=0) - beliefs)
    return logits, beliefs


@kernel
def _excess(
    starts: Integers,
    partners: Integers,
    weights: Float32s,
    degrees: Float32s,
    total: float,
    beliefs: Float32s,
) -> Float32s:
    """Sum the weight of each account's ties with each side, less what chance would give at its degree."""
    excess = np.zeros_like(beliefs)
    for side in range(len(beliefs)):
        of_side, sums, degree_of_side = beliefs[side], excess[side], np.zeros(_FITS, np.float32)
        for account, degree in enumerate(degrees):
            for fit in range(_FITS):
                degree_of_side[fit] += degree * of_side[account, fit]
        for account, degree in enumerate(degrees):
            for tie in range(starts[account], starts[account + 1]):
                for fit in range(_FITS):
                    sums[account, fit] += weights[tie] * of_side[np.uint64(partners[tie]), fit]
            for fit in range(_FITS):
                sums[account, fit] -= degree * degree_of_side[fit] / total
    return excess

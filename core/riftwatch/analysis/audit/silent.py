"""Auditing silent accounts: those that never post here, and have a side only because they are reposted.

A few of them receive most of what is said to them all. So interactions are drawn at random, with replacement,
and the labeller is shown their targets (Hansen and Hurwitz 1943). An answer counts once for each such draw.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from riftwatch.analysis.audit.accuracy import POSTERIOR_DRAWS, Rate, posterior_shares, with_credible_interval
from riftwatch.store.audits import Stratum
from riftwatch.support.array_types import Array

_MOST_DRAWS = 60_000  # a ticket has 16 bits for an account's draws


class SilentAnswer(NamedTuple):
    labelled: int  # a side, or the number of sides for an account that has none
    hits: int  # the draws that fell on this account
    draws: int  # of its side, in all


class SilentAccuracy(NamedTuple):
    """Shares of the interactions that one side's silent accounts receive, by what the labeller says."""

    right: Rate
    other_side: Rate
    neutral: Rate


def draw_by_interactions(received: Array, count: int, random: np.random.Generator) -> Array:
    """Draw interactions until one more would exceed `count` targets. Count the draws of each account."""
    drawn = random.choice(len(received), _MOST_DRAWS, p=received / received.sum())
    firsts = np.sort(np.unique(drawn, return_index=True)[1])
    return np.bincount(drawn[: firsts[count]] if count < len(firsts) else drawn, minlength=len(received))


def silent_stratum(side: int, received: Array, answers: Sequence[SilentAnswer], side_count: int) -> Stratum:
    """Weight one side's answers. Unanswered rows make a second stage of sampling, which adds variance."""
    labelled, hits, draws = np.array(answers).T
    unanswered = max(0, 1 - (hits / draws).sum())
    # Herfindahl's index of all silent accounts counts too, since a much-addressed one may be unanswered.
    concentration = max(((counts / max(counts.sum(), 1)) ** 2).sum() for counts in (hits, received))
    effective_size = 1 / (1 / draws.max() + unanswered * concentration)
    weights = hits / draws * effective_size / (hits / draws).sum()
    counts = (np.bincount(labelled, each, side_count + 1).tolist() for each in (None, weights))
    return Stratum(side, [], len(received), *counts)


def silent_accuracy(stratum: Stratum) -> SilentAccuracy:
    def parts(shares: Array) -> list[Array]:
        others = np.delete(shares[..., :-1], stratum.side, axis=-1)
        return [shares[..., stratum.side], others.sum(axis=-1), shares[..., -1]]

    drawn = posterior_shares(stratum, POSTERIOR_DRAWS, np.random.default_rng(0))
    found = np.divide(stratum.effective, sum(stratum.effective))
    return SilentAccuracy._make(map(with_credible_interval, map(float, parts(found)), parts(drawn)))

"""The reply view: who replies to whom, and how often. It never sees the words or the tone of a reply.

A fit has two steps. `reply_blocks.py` splits the busiest accounts into sides. Then every account is judged by
its partners: talking with an account is evidence for the sides that its other partners are on.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from riftwatch.method.stance.reply_blocks import Blocks, Ties
from riftwatch.support.array_types import Float32s, Float64s, Int8s, Int32s, Int64s, Integers
from riftwatch.support.arrays import grown, run_starts
from riftwatch.support.compiled import kernel
from riftwatch.support.instructions import prefetch
from riftwatch.support.shelved import Shelved
from riftwatch.support.threads import in_parts, map_ahead

REPEATS = 0.75  # a pair with n replies weighs n to this power, so that one long quarrel does not decide
TYPICAL_TIES = 20.0  # an account's partners are taken to be those typical of its side, until it has this many
# An account's ties are not independent. Their sum is scaled by STRENGTH / (1 + weight) ** OVERLAP.
STRENGTH, OVERLAP = 0.65, 0.2
MOST_LOG_ODDS = 4.0  # some people argue mostly with their own side, however many replies there are
PASSES = 2  # the first reaches the partners of the busiest accounts, and the second reaches theirs
_AHEAD = 16  # ties whose accounts are prefetched


class Replies(NamedTuple):
    sources: Integers
    targets: Integers
    same_as: Integers  # for every account, the one that it has turned out to be


@dataclass
class ReplyView:
    sums: Float32s  # by account and side: the log-likelihood of its ties
    pulls: Float32s  # by account and side: what one more reply to or from it adds to the other's sums
    weights: Float32s = field(default_factory=lambda: np.zeros(0, np.float32))  # of each account's ties
    by_day: list[Shelved] = field(default_factory=list)  # a pair for each reply; only a fit reads them

    @staticmethod
    def start(side_count: int) -> "ReplyView":
        return ReplyView(np.zeros((0, side_count), np.float32), np.zeros((0, side_count), np.float32))

    def make_room(self, accounts: int) -> None:
        self.sums, self.pulls = grown(self.sums, accounts), grown(self.pulls, accounts)
        self.weights = grown(self.weights, accounts)

    def merge(self, absorbed: Integers, survivors: Integers) -> None:
        for table in (self.sums, self.weights):
            np.add.at(table, survivors, table[absorbed])
            table[absorbed] = 0

    def update(self, replies: Replies) -> None:
        """Note a day's replies. Until the next fit, they count by what the last one found."""
        if len(replies.sources):
            self.by_day.append(Shelved(np.sort(_pair(replies.sources, replies.targets))))
        _add_replies(replies.sources, replies.targets, self.pulls, self.sums, self.weights)

    def ties(self, same_as: Integers) -> Ties:
        """Return every pair of accounts that has had a reply, with its weight."""
        replies = np.concatenate([np.zeros(0, np.int64), *(of_day.read() for of_day in self.by_day)])
        replies = _pair(same_as[replies >> 32], same_as[replies & 0xFFFFFFFF])
        replies = replies[replies >> 32 != replies & 0xFFFFFFFF]
        replies.sort()
        starts = run_starts(replies)
        pairs, counts = replies[starts], np.diff(starts, append=len(replies))
        ends = (pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32)
        return Ties(*ends, counts.astype(np.float32) ** np.float32(REPEATS))

    def fit(self, ties: Ties, blocks: Blocks, seed_sides: Int8s) -> None:
        """Judge every account afresh. `seed_sides` has an entry for each, which is -1 unless it is a seed."""
        count, side_count = len(seed_sides), self.sums.shape[1]
        self.weights[:count] = weights = ties.by_account(count)
        weights += TYPICAL_TIES
        seeds = np.flatnonzero(seed_sides >= 0)
        beliefs = np.full((count, side_count), 1 / side_count, np.float32)
        votes = np.empty(beliefs.shape)

        def believe(accounts: Integers) -> None:
            beliefs[accounts] = softmax(self.judge(accounts), axis=0).T

        def gather(side: int) -> None:
            self.sums[:count, side] = _gather(*ties, beliefs[:, side], votes[:, side], weights, usual[side])

        for number in range(PASSES):
            if number:
                in_parts(believe, np.arange(count, dtype=np.int32))
            beliefs[blocks.accounts] = blocks.beliefs
            beliefs[seeds] = np.eye(side_count, dtype=np.float32)[seed_sides[seeds]]
            mixing = _count_votes(*ties, beliefs, votes) + 1
            usual = np.log(mixing.sum(axis=0) / mixing.sum())
            _add_typical_ties(votes, beliefs, mixing / mixing.sum(axis=1, keepdims=True))
            list(map_ahead(gather, range(side_count)))
        votes /= weights[:, None]
        np.subtract(np.log(votes, out=votes), usual, out=self.pulls[:count])

    def judge(self, accounts: Integers) -> Float32s:
        """Return a logit for each side and account."""
        logits = np.ascontiguousarray(self.sums.take(accounts, axis=0).T)
        logits *= STRENGTH / (1 + self.weights[accounts]) ** OVERLAP
        limited: Float32s = MOST_LOG_ODDS * np.tanh((logits - logits.max(axis=0)) / MOST_LOG_ODDS)
        return limited


def _pair(ones: Integers, others: Integers) -> Int64s:
    pairs: Int64s = np.minimum(ones, others).astype(np.int64) << 32 | np.maximum(ones, others)
    return pairs


@kernel
def _add_replies(
    sources: Integers, targets: Integers, pulls: Float32s, sums: Float32s, weights: Float32s
) -> None:
    for row in range(len(sources)):
        for account, partner in ((sources[row], targets[row]), (targets[row], sources[row])):
            weights[account] += 1
            for side in range(sums.shape[1]):
                sums[account, side] += pulls[partner, side]


@kernel
def _count_votes(
    ones: Int32s, others: Int32s, weights: Float32s, beliefs: Float32s, votes: Float64s
) -> Float64s:
    """Fill `votes` with the weight of each account's partners, by side. Return their sums for each side."""
    side_count = beliefs.shape[1]
    votes[:] = 0
    for row in range(len(ones)):
        later = others[min(row + _AHEAD, len(ones) - 1)]  # `ones` is in order
        prefetch(beliefs, later)
        prefetch(votes, later)
        for side in range(side_count):
            votes[ones[row], side] += weights[row] * beliefs[others[row], side]
            votes[others[row], side] += weights[row] * beliefs[ones[row], side]
    mixing = np.zeros((side_count, side_count))
    for account in range(len(votes)):
        for own in range(side_count):
            for side in range(side_count):
                mixing[own, side] += beliefs[account, own] * votes[account, side]
    return mixing


@kernel
def _add_typical_ties(votes: Float64s, beliefs: Float32s, partners_by_side: Float64s) -> None:
    for account in range(len(votes)):
        for side in range(len(partners_by_side)):
            typical = 0.0
            for own in range(len(partners_by_side)):
                typical += beliefs[account, own] * partners_by_side[own, side]
            votes[account, side] += TYPICAL_TIES * typical


@kernel
def _gather(
    ones: Int32s,
    others: Int32s,
    weights: Float32s,
    beliefs: Float32s,
    votes: Float64s,
    totals: Float64s,
    usual: float,
) -> Float64s:
    """Sum, over an account's partners, the log of how much more than usual one side talks with them."""
    sums = np.zeros(len(beliefs))
    for row, weight in enumerate(weights):
        later = others[min(row + _AHEAD, len(ones) - 1)]
        prefetch(beliefs, later)
        prefetch(votes, later)
        prefetch(totals, later)
        prefetch(sums, later)
        for account, partner in ((ones[row], others[row]), (others[row], ones[row])):
            # The account's own vote is left out.
            share = (votes[partner] - weight * beliefs[account]) / (totals[partner] - weight)
            sums[account] += weight * (np.log(max(share, 1e-6)) - usual)
    return sums

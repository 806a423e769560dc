"""The graph view: label propagation from accounts to their hashtags, domains and reposts, and back."""

from dataclasses import dataclass

import numpy as np

from riftwatch.method.stance.evidence import FIRST_LINK
from riftwatch.method.stance.memory import LINKS, SIZE, START, Memory, look_ahead
from riftwatch.support.array_types import (
    Float32s,
    Float64s,
    Int8s,
    Int32s,
    Int64s,
    Integers,
    Records,
    UInt32s,
)
from riftwatch.support.arrays import grown
from riftwatch.support.compiled import kernel
from riftwatch.support.instructions import prefetch

STRENGTH = 3.0  # the log-odds given by one link that is known to belong to a side
DOUBT = 4.0  # pseudo-votes for no side, which keep a rare link from counting in full


@dataclass
class GraphView:
    votes: Int32s  # by link and side: how many labelled accounts hold the link
    totals: Int64s  # by side

    def make_room(self, features: int) -> None:
        self.votes = grown(self.votes, features - FIRST_LINK)

    def count(self, memory: Memory, accounts: Integers, labels: Int8s, sign: int) -> None:
        """Cast (+1) or take back (-1) the votes of some accounts. A label of -1 has no vote."""
        _count(accounts, labels, sign, memory.lists, memory.spaces[LINKS].features, self.votes, self.totals)

    def follow(self, changes: Records, labels: Int8s) -> None:
        """Move the votes that have been cast, as each `CHANGE` of links requires. It has one label each."""
        _follow(changes, labels, self.votes, self.totals)

    def judge(self, memory: Memory, accounts: Integers, labels: Int8s) -> Float32s:
        """Return a logit for each side and account, from the votes of the other accounts."""
        # A vote of a larger side counts for less, or that side would take over the graph.
        worth = (self.totals.min() + 1) / (self.totals + 1)
        return _gather(
            accounts,
            labels,
            memory.lists,
            memory.spaces[LINKS].features,
            memory.holders,
            memory.population,
            self.votes,
            worth,
        )


@kernel
def _count(
    accounts: Integers,
    labels: Int8s,
    sign: int,
    lists: UInt32s,
    features: UInt32s,
    votes: Int32s,
    totals: Int64s,
) -> None:
    for row, account in enumerate(accounts):
        look_ahead(lists, features, LINKS, accounts, row)
        if labels[row] >= 0:
            start, size = lists[2 * account + LINKS, START], lists[2 * account + LINKS, SIZE]
            for place in range(start, start + size):
                votes[features[place] - FIRST_LINK, labels[row]] += sign
            totals[labels[row]] += sign * np.int64(size)


@kernel
def _follow(changes: Records, labels: Int8s, votes: Int32s, totals: Int64s) -> None:
    for row, change in enumerate(changes):
        if labels[row] >= 0:
            votes[change.link - FIRST_LINK, labels[row]] += change.sign
            totals[labels[row]] += change.sign


@kernel
def _gather(
    accounts: Integers,
    labels: Int8s,
    lists: UInt32s,
    features: UInt32s,
    holders: Int32s,
    population: int,
    votes: Int32s,
    worth: Float64s,
) -> Float32s:
    side_count = len(worth)
    logits = np.zeros((side_count, len(accounts)), np.float32)
    mass, shares = np.zeros(side_count), np.zeros(side_count)
    for row, account in enumerate(accounts):
        for place in look_ahead(lists, features, LINKS, accounts, row):
            prefetch(holders, features[place])
            prefetch(votes, features[place] - FIRST_LINK)
        start, size = lists[2 * account + LINKS, START], lists[2 * account + LINKS, SIZE]
        support = 0.0
        for place in range(start, start + size):
            total = 0.0
            for side in range(side_count):
                mass[side] = (votes[features[place] - FIRST_LINK, side] - (side == labels[row])) * worth[side]
                total += mass[side]
            # A link that everyone holds, such as the hashtag that the posts were collected by, says nothing.
            weight = (1 - holders[features[place]] / (population + 1)) / (total + DOUBT)
            for side in range(side_count):
                shares[side] += mass[side] * weight
            support += total * weight
        # An account's links are far from independent, so their sum is divided by a square root.
        for side in range(side_count):
            logits[side, row] = STRENGTH * shares[side] / np.sqrt(max(support, 1.0))
            shares[side] = 0.0
    return logits

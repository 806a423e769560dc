"""Which hashtags or reposted accounts best stand for each side of a split."""

from typing import NamedTuple

import numpy as np

from riftwatch.analysis.proposal.matrices import Matrix, damped, grouping, present
from riftwatch.support.array_types import Array

# A term's purity is its rate of use on one side, as a share of that rate plus its highest on another side.
SEED_PURITY = 0.7  # after one standard error is subtracted
RUNNER_UP_PURITY = 0.65
FEWEST_USERS = 4.0  # on its side, among the accounts whose other half shows their side
MOST_SEEDS, MOST_RUNNERS_UP = 12, 8
LEAST_MERIT = 0.05  # of a seed, against the side's best


class Ranking(NamedTuple):
    """Columns of the matrix, the best first."""

    seeds: list[int]
    runners_up: list[int]


def rank_terms(
    counts: Matrix, accounts: Array, members: Array, time_overlap: Array | float = 1.0
) -> list[Ranking]:
    """Rank the terms for each side.

    A use counts for the side of the account's other half, so that no post is evidence for its own side.
    """
    weights, by_account = damped(counts), grouping(accounts)
    uses = (weights.T @ members).T
    rates = uses / np.maximum(uses.sum(axis=1, keepdims=True), 1e-9)
    rankings = []
    for side, (used, rate) in enumerate(zip(uses, rates, strict=True)):
        rival = np.delete(rates, side, axis=0).max(axis=0)
        # A large side must not win by its size, and a small side's seed must not be swamped by the others.
        purity = rate / np.maximum(rate + rival, 1e-9)
        outnumbers = used > uses.sum(axis=0) / 2
        users = present(by_account.multiply(members[:, side]) @ weights).sum(axis=0)
        merit = rate * (2 * purity - 1) ** 2 * time_overlap
        order = np.argsort(-merit, kind="stable")
        order = order[((purity >= RUNNER_UP_PURITY) & (users >= FEWEST_USERS))[order]]
        error = np.sqrt(purity * (1 - purity) / np.maximum(users, 1))
        seeds = order[((purity - error >= SEED_PURITY) & outnumbers)[order]][:MOST_SEEDS]
        seeds = seeds[merit[seeds] >= LEAST_MERIT * merit[seeds].max(initial=0)]
        runners_up = order[~np.isin(order, seeds)][:MOST_RUNNERS_UP]
        rankings.append(Ranking(seeds.tolist(), runners_up.tolist()))
    return rankings

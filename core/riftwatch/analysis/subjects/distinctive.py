"""Tests which terms were used more in some days than around them. Every account has one vote for a term."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betainc, rel_entr

from riftwatch.support.array_types import Array, Bools, UInt64s

FEWEST_ACCOUNTS = 10  # that used a term in the days themselves; fewer could be identified by it
LEAST_RATIO = 2
FAMILYWISE_ERROR = 0.05  # the chance, at most, that any term stands out when the dates mean nothing
_PRIOR_VOTES = 0.5  # Jeffreys' prior, for the days and for the time around them


class Distinctive(NamedTuple):
    term: np.uint64
    accounts: int  # that used it in the days
    ratio: float  # how many times as common it was as around them


def distinctive_terms(terms: UInt64s, accounts: Array, in_the_days: Bools) -> list[Distinctive]:
    """List the terms that stand out, strongest first. The arguments have an entry for each use.

    An account's vote is split between the days and the time around them, as its uses of the term are. If a
    term has n votes and v of them fall in the days, v is compared with a binomial distribution of n trials,
    whose probability is the days' share of all votes. Split votes vary less than whole ones, so the test is
    conservative. It has Bonferroni's correction. The order is that of the log-likelihood ratio.
    """
    numbers, distinct = pd.factorize(terms)
    width = int(accounts.max(initial=0)) + 1
    votes, voters = pd.factorize(numbers * width + accounts)
    split, term_of_vote = np.bincount(votes, in_the_days) / np.bincount(votes), voters // width
    tested = np.flatnonzero(np.bincount(term_of_vote) >= FEWEST_ACCOUNTS)
    n, v, users = (np.bincount(term_of_vote, weights)[tested] for weights in (None, split, split > 0))
    if not 0 < v.sum() < n.sum():
        return []
    share = v.sum() / n.sum()
    ratios = (v + _PRIOR_VOTES) / (n - v + _PRIOR_VOTES) * (1 - share) / share
    is_significant = betainc(v, n - v + 1, share) <= FAMILYWISE_ERROR / len(tested)
    found = np.flatnonzero(is_significant & (ratios >= LEAST_RATIO) & (users >= FEWEST_ACCOUNTS))
    strength = rel_entr(v, n * share) + rel_entr(n - v, n * (1 - share))
    return [
        Distinctive(distinct[tested[place]], int(users[place]), float(ratios[place]))
        for place in found[np.argsort(-strength[found], kind="stable")]
    ]

"""Split-half data: each account's posts are divided at random into two halves.

A pattern that appears in both halves is a stable trait of the account, and not an effect of one post.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from riftwatch.analysis.proposal.matrices import Matrix, grouping, ones, present
from riftwatch.analysis.proposal.terms import Terms
from riftwatch.support.array_types import Array

MOST_DIVISIONS = 4  # the random division is repeated up to this many times in small samples
MOST_PAIRS = 40_000
INLINE_WEIGHT = 0.1  # of a hashtag inside a sentence; one that ends a post more often declares a side
TIME_BINS = 20  # each joins several of the periods of `Terms`
FEWEST_ACCOUNTS = 100  # accounts that have two halves, and a hashtag or repost
LEAST_SHARE = 0.1  # their share of all accounts with a hashtag or repost


@dataclass(frozen=True)
class Halves:
    """Counts of posts, with a row for each half: all the first halves, then the second in that order."""

    accounts: Array  # the account of each half
    hashtags: Matrix
    closing: Matrix  # the hashtags that follow a post's last word
    reposted: Matrix
    words: Matrix
    time_bins: Matrix
    time_overlap: Array  # of each hashtag: the overlap in time of its uses with all posts, from 0 to 1
    across_posts: bool  # if not, accounts have too few posts, and a half is half the terms of one post

    def __len__(self) -> int:
        return len(self.accounts)

    @property
    def weighted_hashtags(self) -> Matrix:
        """Uses of hashtags, weighted by how likely each is to declare a side."""
        weights = self.time_overlap / self.time_overlap.max() if len(self.time_overlap) else self.time_overlap
        return sparse.csr_array((self.closing + INLINE_WEIGHT * (self.hashtags - self.closing)) * weights)


def of_other_half(values: Array) -> Array:
    return np.roll(values, len(values) // 2, axis=0)


def halves_of(terms: Terms, random: np.random.Generator) -> Halves:
    time_bins = grouping(terms.periods * TIME_BINS // (terms.periods.max() + 1)).T.tocsr()
    matrices = (terms.hashtags, terms.closing, terms.reposted, terms.words, time_bins)
    is_tagged = terms.hashtags.sum(axis=1) + terms.reposted.sum(axis=1) > 0
    uses = (terms.hashtags.T @ time_bins).toarray()
    time_overlap = np.minimum(uses / uses.sum(axis=1, keepdims=True), time_bins.mean(axis=0)).sum(axis=1)

    # An account's posts of one period stay together, or a burst on one event would look like a trait.
    period_count = terms.periods.max() + 1
    keys, account_periods = np.unique(terms.accounts * period_count + terms.periods, return_inverse=True)
    owners = keys // period_count
    has_two_periods = np.bincount(owners) > 1
    tagging = np.bincount(terms.accounts, is_tagged) > 0
    needed = min(max(FEWEST_ACCOUNTS, LEAST_SHARE * tagging.sum()), tagging.sum() / 2)
    if (has_two_periods & tagging).sum() < needed:
        return _within_posts(terms, time_bins, time_overlap, np.flatnonzero(is_tagged), random)

    accounts = np.flatnonzero(has_two_periods)
    divisions = int(np.clip(MOST_PAIRS // len(accounts), 1, MOST_DIVISIONS))
    shuffles = [np.lexsort([random.random(len(owners)), owners]) for _ in range(divisions)]
    shape = (len(has_two_periods), len(owners))
    divided = [
        ones(owners[order[n::2]], order[n::2], shape)[accounts] for n in range(2) for order in shuffles
    ]
    members = sparse.vstack(divided, format="csr") @ grouping(account_periods)
    hashtags, closing, reposted, words, time_bins = (members @ matrix for matrix in matrices)
    return Halves(
        np.tile(accounts, 2 * divisions), hashtags, closing, reposted, words, time_bins, time_overlap, True
    )


def _within_posts(
    terms: Terms, time_bins: Matrix, time_overlap: Array, tagged: Array, random: np.random.Generator
) -> Halves:
    tagged = tagged[:MOST_PAIRS]  # they are in order of their accounts' hashes
    rows = np.tile(tagged, int(np.clip(MOST_PAIRS // len(tagged), 1, MOST_DIVISIONS)))

    def divided(matrix: Matrix) -> Matrix:
        first, whole = matrix[rows], matrix[rows]
        starts = np.repeat(random.integers(2, size=len(rows)), np.diff(first.indptr))
        order = np.lexsort([random.random(first.nnz), first.tocoo().row])
        first.data[order] = (np.arange(first.nnz) + starts) % 2
        return sparse.vstack([present(first), present(whole - first)], format="csr")

    both, hashtags = np.tile(rows, 2), divided(terms.hashtags)
    closing = sparse.csr_array(hashtags * terms.closing[both])
    reposted, words = divided(terms.reposted), divided(terms.words)
    return Halves(
        terms.accounts[both], hashtags, closing, reposted, words, time_bins[both], time_overlap, False
    )

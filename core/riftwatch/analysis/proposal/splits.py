"""Ways to split the accounts along their traits, and how much each looks like the sides of a debate."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans2

from riftwatch.analysis.proposal.halves import Halves, of_other_half
from riftwatch.analysis.proposal.matrices import Matrix, damped, rows_scaled
from riftwatch.analysis.proposal.traits import (
    AccountTraits,
    canonical_variates,
    independent_components,
    traits_of,
)
from riftwatch.support.array_types import Array

SPARE_TRAITS = 5  # eigenvectors to try, beyond those that the number of sides needs
CERTAIN_FROM = 0.95  # the quantile at each end of a trait; those near the middle count for little
LEADING_MARKERS = 20  # of each side
RESTARTS = 3
FEWEST_MEMBERS = 10  # accounts on a side


class Opposition(NamedTuple):
    """How opposed two groups are. A distance is 0 for equal use of terms, and 1 for no shared terms."""

    markers: float  # the distance in hashtags and reposts
    hashtags: float  # in hashtags alone
    words: float
    times: float
    agreement: float  # the correlation between an account's kinds of evidence, in different halves
    cohesion: float  # 1 if hashtags and reposts covary positively within groups and negatively between

    @property
    def strength(self) -> float:
        """High if the groups differ in hashtags and reposts, but not in their words or timing."""
        contrast = self.markers - max(0, self.words) - max(0, self.times)
        return max(0, contrast) * max(0, self.agreement) * max(0, self.cohesion)


@dataclass(frozen=True)
class Split:
    # A row for each half and a column for each side: how surely the account's *other* half is on it.
    members: Array
    opposition: Opposition  # of the two sides that are least opposed


def splits_of(halves: Halves, sides: int, random: np.random.Generator) -> list[Split]:
    """List candidate splits of the accounts, the strongest first."""
    traits = traits_of(halves, sides - 1 + SPARE_TRAITS, random)
    candidates = _cuts(traits) if sides == 2 else _clusters(traits.together, sides, random)
    large_enough = [own for own in candidates if _has_members(own, halves.accounts)]
    splits = _SplitScorer(halves, traits).splits(large_enough)
    return sorted(splits, key=lambda split: -split.opposition.strength)


def _cuts(traits: AccountTraits) -> Iterator[Array]:
    rotations = traits.together, independent_components(traits), canonical_variates(traits)
    for projection in np.hstack(rotations).T:
        if projection.std() > 1e-9:
            ends = np.maximum(np.column_stack([projection, -projection]), 0)
            yield np.minimum(ends / np.maximum(np.quantile(ends, CERTAIN_FROM, axis=0), 1e-9), 1) ** 2


def _clusters(scores: Array, sides: int, random: np.random.Generator) -> Iterator[Array]:
    for count in range(sides - 1, min(sides + 2, scores.shape[1] + 1)):
        lengths = np.linalg.norm(scores[:, :count], axis=1, keepdims=True) + 1e-9
        certainty = np.minimum(lengths / np.sqrt(np.mean(lengths**2)), 1)
        points = scores[:, :count] / lengths * certainty
        for _ in range(RESTARTS):
            with warnings.catch_warnings(action="ignore"):  # a cluster left empty is refused later
                clusters = kmeans2(points, sides, minit="++", rng=random)[1]
            yield np.eye(sides)[clusters] * certainty


def _has_members(own: Array, accounts: Array) -> bool:
    return all(np.count_nonzero(np.bincount(accounts[side > 0])) >= FEWEST_MEMBERS for side in own.T)


class _SplitScorer:
    """Measures the opposition of splits. Accounts form two independent panels, as `_distance` needs."""

    def __init__(self, halves: Halves, traits: AccountTraits) -> None:
        hashtags = halves.weighted_hashtags
        markers = sparse.hstack([hashtags, halves.reposted], format="csr")
        self._kinds = markers, hashtags, halves.words, halves.time_bins
        self._traits, self._scores = traits, traits.together
        self._panels = [np.flatnonzero(halves.accounts % 2 == panel) for panel in range(2)]

    def splits(self, candidates: list[Array]) -> list[Split]:
        """Score all candidates in one pass. Each says how surely each half is, by itself, on each side."""
        if not candidates:
            return []
        members = of_other_half(np.hstack(candidates))
        uses = [
            np.split(
                np.stack([members[rows].T @ _shares(kind[rows]) for rows in self._panels], 1), len(candidates)
            )
            for kind in self._kinds
        ]
        return [self._split(own, of_kinds) for own, *of_kinds in zip(candidates, *uses, strict=True)]

    def _split(self, own: Array, uses: list[Array]) -> Split:
        """`uses` has an array for each kind of term, by side, panel and term."""
        pairs = []
        for a, b in combinations(range(own.shape[1]), 2):
            markers, hashtags, words, times = (_distance(use[a], use[b]) for use in uses)
            cohesion = self._cohesion(uses[0][a].sum(axis=0), uses[0][b].sum(axis=0))
            pairs.append(
                Opposition(markers, hashtags, words, times, self._agreement(own[:, a], own[:, b]), cohesion)
            )
        return Split(of_other_half(own), min(pairs, key=lambda pair: pair.strength))

    def _cohesion(self, ours: Array, theirs: Array) -> float:
        """Measure cohesion, which is low if a group consists of two unrelated subgroups."""
        p, q = (uses / max(uses.sum(), 1e-9) for uses in (ours, theirs))
        leanings = (p - q) / np.sqrt(np.maximum(p + q, 1e-12))
        order = np.argsort(leanings, kind="stable")
        leading = np.union1d(order[:LEADING_MARKERS], order[-LEADING_MARKERS:])
        covariance_of_markers = self._traits.covariance_of_markers[np.ix_(leading, leading)]
        support = np.outer(leanings[leading], leanings[leading]) * covariance_of_markers
        return float(support.sum() / max(np.abs(support).sum(), 1e-12))

    def _agreement(self, ours: Array, theirs: Array) -> float:
        projection = (ours / ours.sum() - theirs / theirs.sum()) @ self._scores
        traits = self._traits
        hashtags, reposts, words = (
            by @ projection for by in (traits.by_hashtags, traits.by_reposts, traits.by_words)
        )
        return max(
            _correlation(hashtags, of_other_half(reposts + words)),
            _correlation(reposts, of_other_half(hashtags + words)),
        )


def _shares(counts: Matrix) -> Matrix:
    """A row for each half, adding up to 1 at most."""
    weights = damped(counts)
    return rows_scaled(weights, 1 / np.maximum(weights.sum(axis=1), 1))


def _distance(ours: Array, theirs: Array) -> float:
    """Triangular discrimination, Σ (p - q)² / 2 (p + q), of two groups that each have two panels of accounts.

    Each panel gives one factor of the square, so chance, or one account's habit, adds nothing on average.

    >>> _distance(np.array([[1, 0], [2, 0]]), np.array([[0, 3], [0, 4]]))
    1.0
    """
    p, q = (uses / np.maximum(uses.sum(axis=1, keepdims=True), 1e-9) for uses in (ours, theirs))
    return float(((p - q).prod(axis=0) / np.maximum((p + q).sum(axis=0), 1e-12)).sum())


def _correlation(first: Array, second: Array) -> float:
    """Give Pearson's correlation, or 0 if either does not vary."""
    varies = len(first) > 1 and min(first.std(), second.std()) > 1e-9
    return float(np.corrcoef(first, second)[0, 1]) if varies else 0.0

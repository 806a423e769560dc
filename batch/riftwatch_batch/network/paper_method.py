"""The paper's method for two camps: weighted Louvain, then k-means (Pena et al., section 3.4, Appendix D)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from riftwatch.support.array_types import Array
from riftwatch_batch.network.algorithms import SIGNIFICANT, communities, undirected
from riftwatch_batch.network.graph import Matrix
from riftwatch_batch.network.mixing import NONE
from riftwatch_batch.network.sentiment import AccountSentiment, group_means

MOST_FOR_LOUVAIN = 150_000  # directed pairs; beyond them Leiden, which is several times as fast
MOST_PAIRS = 2_000_000  # beyond them, a random sample of so many


class PaperCamps(NamedTuple):
    algorithm: str
    sampled: bool
    communities: Array  # of each core account; NONE outside the significant ones
    camps: Array  # 0 is the cluster that sends the more positive sentiment


def sentiment_weights(counts: Matrix, sentiment: AccountSentiment) -> Matrix:
    """Weight each link by |mean sentiment sent by its source|, or by 1 if there is no sentiment."""
    strength = np.abs(np.nan_to_num(sentiment.sent))
    return sparse.diags_array(strength if strength.any() else strength + 1) @ counts


def paper_camps(counts: Matrix, sentiment: AccountSentiment, seed: int) -> PaperCamps:
    algorithm = "Louvain" if counts.nnz <= MOST_FOR_LOUVAIN else "Leiden"
    if sampled := counts.nnz > MOST_PAIRS:
        counts = counts.copy()
        counts.data[np.random.default_rng(seed).permutation(counts.nnz)[MOST_PAIRS:]] = 0
        counts.eliminate_zeros()
    found = communities(undirected(sentiment_weights(counts, sentiment)), algorithm, seed)
    sizes = np.bincount(found)
    large = np.flatnonzero(sizes >= SIGNIFICANT)
    centres = np.column_stack([group_means(found, means, len(sizes))[large] for means in sentiment])
    scored = ~np.isnan(centres).any(axis=1)
    large, centres = large[scored], centres[scored]
    clusters = np.full(len(sizes), NONE)
    clusters[large] = two_means(centres)
    return PaperCamps(algorithm, sampled, np.where(sizes[found] >= SIGNIFICANT, found, NONE), clusters[found])


def two_means(points: Array) -> Array:
    """k-means for k = 2 in the plane. Cluster 0 lies further right; all NONE if the points are one.

    A line separates the best two clusters, so every cut along each of 720 directions is tried, and no
    random start is needed. The best has the largest sum of squares between clusters, |Σ x|² n / (k (n - k)).

    >>> two_means(np.array([[0, 0], [5, 4], [1, 0], [4, 5]]))
    array([1, 0, 1, 0])
    """
    count = len(points)
    if count < 2 or not np.ptp(points, axis=0).any():
        return np.full(count, NONE)
    centred, angles = points - points.mean(axis=0), np.linspace(0, np.pi, 720, endpoint=False)
    orders = np.argsort(centred @ np.stack([np.cos(angles), np.sin(angles)]), axis=0, kind="stable")
    sizes = np.arange(1, count)[:, None]
    between = (centred[orders[:-1]].cumsum(axis=0) ** 2).sum(axis=-1) / (sizes * (count - sizes))
    last, direction = np.unravel_index(between.argmax(), between.shape)
    first = np.isin(np.arange(count), orders[: last + 1, direction])
    return np.asarray((first if centred[first, 0].sum() < 0 else ~first).astype(np.int64))

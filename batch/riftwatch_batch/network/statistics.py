"""Sizes, clustering and path lengths (Pena et al., Table 3.2 and Figure 3.2)."""

from typing import NamedTuple

import igraph
import networkx as nx
import numpy as np
from scipy import sparse

from riftwatch.support.array_types import Array
from riftwatch_batch.network.graph import Matrix, neighbours, reciprocated

MOST_TIES_FOR_NETWORKX = 10_000  # it takes 5 µs for each tie, which is 12 to 22 times as long as igraph
_SEARCHES_AT_ONCE = 64  # in one pass over the links, one in each bit of an integer
_SEARCH_BUDGET = 6_000_000  # the batches of searches, multiplied by the linked pairs of accounts


class GraphStatistics(NamedTuple):
    nodes: int
    links: int
    reciprocal_links: int
    transitivity: float | None
    clustering: Array  # of each node; NaN with fewer than two neighbours


class PathLengths(NamedTuple):
    pairs: Array  # the number of ordered pairs at each distance
    starts: int  # all nodes, or the size of a random sample


def shape(counts: Matrix) -> GraphStatistics:
    """Count the nodes and links of a network, and measure its clustering.

    Clustering is on the undirected simple graph. With t triangles at a node of k neighbours, its coefficient
    is t / C(k, 2), and transitivity is Σ t / Σ C(k, 2).
    """
    simple = neighbours(counts)
    degrees = np.diff(simple.indptr).astype(np.int64)
    possible = degrees * (degrees - 1) // 2
    closed = _triangles(sparse.triu(simple, format="coo"), possible)
    return GraphStatistics(
        nodes=counts.shape[0],
        links=int(counts.sum()),
        reciprocal_links=int(reciprocated(counts).sum()),
        transitivity=float(closed.sum() / possible.sum()) if possible.any() else None,
        clustering=closed / np.where(possible, possible, np.nan),
    )


def path_lengths(counts: Matrix, seed: int) -> PathLengths:
    """Count the shortest directed paths in a strongly connected network, by breadth-first search.

    This is written by hand because igraph's search would add 30% to the CPU time of `network --out` on the
    Repeal the 8th network (0.66 s against 0.07 s), and 35% on a planted one of 20,000 accounts.
    """
    nodes, incoming = counts.shape[0], counts.T.tocsr()
    most_starts = _SEARCHES_AT_ONCE * max(1, _SEARCH_BUDGET // counts.nnz)
    starts = np.random.default_rng(seed).permutation(nodes)[:most_starts]
    pairs = np.zeros(nodes + 1, np.int64)
    for first in range(0, len(starts), _SEARCHES_AT_ONCE):
        batch, frontier = starts[first : first + _SEARCHES_AT_ONCE], np.zeros(nodes, np.uint64)
        frontier[batch] = np.uint64(1) << np.arange(len(batch), dtype=np.uint64)
        seen, distance = frontier.copy(), 0
        while frontier.any():
            frontier = np.bitwise_or.reduceat(frontier.take(incoming.indices), incoming.indptr[:-1]) & ~seen
            seen |= frontier
            distance += 1
            pairs[distance] += int(np.bitwise_count(frontier).sum())
    return PathLengths(np.trim_zeros(pairs, "b"), len(starts))


def _triangles(ties: sparse.coo_array, possible: Array) -> Array:
    """Count the triangles at each node. `possible` is the number of pairs of its neighbours."""
    if ties.nnz <= MOST_TIES_FOR_NETWORKX:
        return np.array(list(nx.triangles(nx.from_scipy_sparse_array(ties)).values()))
    graph = igraph.Graph(len(possible), zip(ties.row.data, ties.col.data, strict=True))
    return np.asarray(np.rint(possible * graph.transitivity_local_undirected(mode="zero")))

"""The size and shape of every tree in a forest, and its spread among the sides, in linear time."""

from typing import NamedTuple

import numpy as np

from riftwatch.method.accounts.interactions import NOBODY
from riftwatch.support.array_types import Array, Float64s, Int32s, Int64s
from riftwatch.support.arrays import cross_table
from riftwatch.support.compiled import kernel

NO_SIDE = -1
ENOUGH_WITH_A_SIDE = 10  # accounts in a cascade, as in the paper
LOYALTIES = ("under 50%", "50% to under 60%", "60% to under 100%", "100%")


class Trees(NamedTuple):
    """The trees of two nodes or more, in the order of their seeds."""

    of_node: Array  # each node's tree, or NOBODY if it stands alone
    seeds: Array  # nodes
    size: Array
    max_depth: Array
    mean_depth: Array
    virality: Array


def measure_trees(parents: Array) -> Trees:
    """Measure each tree (Pena et al., eqs. E.3 to E.5). Parents come before children; a seed's is -1.

    With d the number of links between two of a tree's n nodes:

        max_depth  = max d(i, seed)
        mean_depth = Σ d(i, seed) / n
        virality   = Σ Σ d(i, j) / (n (n - 1))

    A link with s nodes below it lies between s (n - s) pairs, so the double sum is 2 Σ s (n - s).

    >>> path = measure_trees(np.array([-1, 0, 1]))
    >>> path.max_depth, path.mean_depth, path.virality
    (array([2]), array([1.]), array([1.33333333]))
    """
    parents = np.ascontiguousarray(parents, np.int32)
    below = subtree_sizes(parents)
    seeds = np.flatnonzero((parents == NOBODY) & (below > 1))
    size = below[seeds].astype(np.int64)
    of_node, max_depth, depth_sum, distance_sum = _sums(parents, below, seeds, depths(parents))
    return Trees(of_node, seeds, size, max_depth, depth_sum / size, 2 * distance_sum / (size * (size - 1)))


@kernel
def subtree_sizes(parents: Int32s) -> Int32s:
    """Count the nodes in each node's subtree, itself included."""
    sizes = np.ones(len(parents), np.int32)
    for node in range(len(parents) - 1, -1, -1):
        if parents[node] != NOBODY:
            sizes[parents[node]] += sizes[node]
    return sizes


@kernel
def depths(parents: Int32s) -> Int32s:
    steps = np.zeros(len(parents), np.int32)
    for node in range(len(parents)):
        if parents[node] != NOBODY:
            steps[node] = steps[parents[node]] + 1
    return steps


@kernel
def _sums(
    parents: Int32s, below: Int32s, seeds: Int64s, depth: Int32s
) -> tuple[Int32s, Int64s, Int64s, Float64s]:
    of_node = np.full(len(parents), NOBODY, np.int32)
    for tree, seed in enumerate(seeds):
        of_node[seed] = tree
    max_depth, depth_sum = np.zeros(len(seeds), np.int64), np.zeros(len(seeds), np.int64)
    distance_sum = np.zeros(len(seeds))  # a chain of four million would overflow an integer
    for node in range(len(parents)):
        if parents[node] != NOBODY:
            tree = of_node[node] = of_node[parents[node]]
            max_depth[tree] = max(max_depth[tree], depth[node])
            depth_sum[tree] += depth[node]
            distance_sum[tree] += float(below[node]) * (below[seeds[tree]] - below[node])
    return of_node, max_depth, depth_sum, distance_sum


class Spread(NamedTuple):
    """How far cascades stay on the side where they start (Pena et al., Figure 3.11)."""

    seed_sides: Array  # by tree
    members: Array  # by tree and side: how many of its accounts have that side, the seed included
    steps: Array  # by the parent's side and the child's: how many links

    @property
    def with_side(self) -> Array:
        return np.asarray(self.members.sum(axis=1))

    @property
    def on_seed_side(self) -> Array:
        """Each tree's accounts on its seed's side. It has no meaning if the seed has no side."""
        return np.asarray(self.members[np.arange(len(self.members)), self.seed_sides])

    def loyalties(self) -> Array:
        """Count the large cascades by their seed's side, and by the share of accounts on that side."""
        counted = (self.with_side >= ENOUGH_WITH_A_SIDE) & (self.seed_sides != NO_SIDE)
        bands = np.digitize(self.on_seed_side[counted] / self.with_side[counted], [0.5, 0.6, 1])
        return cross_table(self.seed_sides[counted], bands, len(self.steps), len(LOYALTIES))


def measure_spread(parents: Array, trees: Trees, node_sides: Array, sides: int) -> Spread:
    """Count each tree's accounts by side, and the links between sides. Unknown sides are left out."""
    nodes = np.flatnonzero((trees.of_node != NOBODY) & (node_sides != NO_SIDE))
    members = cross_table(trees.of_node[nodes], node_sides[nodes], len(trees.seeds), sides)
    children = nodes[(parents[nodes] != NOBODY) & (node_sides[parents[nodes]] != NO_SIDE)]
    steps = cross_table(node_sides[parents[children]], node_sides[children], sides, sides)
    return Spread(node_sides[trees.seeds], members, steps)

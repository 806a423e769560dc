"""Infers the cascades of a corpus, and makes their table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from riftwatch.method.accounts.interactions import NOBODY
from riftwatch.posts.schema import TIME
from riftwatch.support.array_types import Array
from riftwatch.support.compiled import Ragged
from riftwatch_batch.cascades.measures import NO_SIDE, Spread, Trees, measure_spread, measure_trees
from riftwatch_batch.cascades.parents import Forest, SharedPosts, attribute_parents
from riftwatch_batch.corpus import REPOST, Corpus


@dataclass(frozen=True)
class Inferred:
    corpus: Corpus
    forest: Forest  # its posts are rows of the corpus
    node_sides: Array
    trees: Trees
    spread: Spread

    @cached_property
    def largest_first(self) -> Array:
        """The trees by falling size. Among equal sizes, the content that appeared first comes first."""
        return np.argsort(-self.trees.size, kind="stable")

    @cached_property
    def table(self) -> pa.Table:
        trees, spread = self.trees, self.spread
        no_side = spread.seed_sides == NO_SIDE
        nodes = np.flatnonzero((trees.of_node != NOBODY) & (self.forest.posts != NOBODY))
        of_post, posts = trees.of_node[nodes], self.forest.posts[nodes]
        started_us = np.full(len(trees.seeds), np.iinfo(np.int64).max)
        np.minimum.at(started_us, of_post, self.corpus.posts.times_us[posts])
        reposts = of_post[self.corpus.posts.kinds[posts] == REPOST]
        columns = {
            "seed": self.corpus.accounts.names.take(self.forest.accounts[trees.seeds]),
            "seed_side": self.side_names(spread.seed_sides),
            "size": trees.size,
            "max_depth": trees.max_depth,
            "mean_depth": trees.mean_depth,
            "virality": trees.virality,
            "started_at": pa.array(started_us, TIME),
            "reposts": np.bincount(reposts, minlength=len(trees.seeds)),
            "with_side": spread.with_side,
            "on_seed_side": pa.array(spread.on_seed_side, mask=no_side),
        }
        numbers = pa.array(np.arange(len(trees.seeds)) + 1)
        return pa.table(columns).take(self.largest_first).add_column(0, "cascade", numbers)

    def side_names(self, sides: Array) -> pa.Array:
        return pa.array(list(self.corpus.debate.sides)).take(pa.array(sides, mask=sides == NO_SIDE))


def infer(corpus: Corpus, shares: SharedPosts, rows: Array, contacts: Ragged) -> Inferred:
    """Infer the trees. `rows` has the row in the corpus of each of the `shares`."""
    forest = attribute_parents(shares, contacts)
    forest = forest._replace(posts=np.where(forest.posts == NOBODY, NOBODY, rows[forest.posts]))
    trees, node_sides = measure_trees(forest.parents), corpus.accounts.sides[forest.accounts]
    spread = measure_spread(forest.parents, trees, node_sides, len(corpus.debate.sides))
    return Inferred(corpus, forest, node_sides, trees, spread)

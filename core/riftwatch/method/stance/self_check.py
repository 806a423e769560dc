"""The model's check of itself: each view is weighed by how well it places seeds whose side it was not told.

docs/method.md explains the checks, and how their bars were chosen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from riftwatch.method.stance.memory import Memory
from riftwatch.method.stance.reply_blocks import Blocks
from riftwatch.method.stance.separation import Separation, ramp, separation
from riftwatch.support.array_types import Array, Bools, Int8s, Int32s, Integers
from riftwatch.support.arrays import integers

# Each pair gives the figure at which some evidence starts to count, and the one from which it counts in full.
SEEDS_BAR = (0.74, 0.81)  # the AUC of words and links on left-out seeds, less two standard errors
AGREEMENT_BAR = (0.55, 0.60)  # the AUC of one view on another's verdicts
UNCHECKED_BAR = (0.70, 0.80)  # the same less its error, where seeds are too few to be the check
LOYALTY_BAR = (0.85, 0.90)  # the share of the frequent users of seeds who keep to one side's seeds

CHECKED_SEEDS, CHECKED_OTHERS = 1_000, 2_000  # at most: of each side, and of all other accounts
POSTS_TO_CHECK = 3  # accounts with fewer are checked only if the others are too few
ENOUGH_SEEDS, ENOUGH_ACCOUNTS = 5, 100  # of each side; and in all, for the views to show their agreement
LARGE_ERROR = 0.1  # of an AUC: that of about 17 seeds a side
CLEAR_LOG_ODDS = 0.6  # a view has a verdict on an account if one side leads by this much


@dataclass(frozen=True)
class Trust:
    """The weight of each kind of evidence, from 0 to 1."""

    content: float = 1.0  # words and links: the text view and the graph view
    seed_uses: float = 1.0
    replies: float = 0.0
    direction: int = 0  # of replies, if they count: TO_OPPONENTS or TO_ALLIES
    has_few_seeds: bool = False

    @property
    def is_low(self) -> bool:
        """Whether no view has even half of its weight, so that many accounts stay unknown."""
        return max(self.content, self.replies) < 0.5


class Sample(NamedTuple):
    """What the views say about some accounts, as logits by side and account."""

    words: Array
    graph: Array
    replies: Array


def weigh(
    memory: Memory,
    seed_sides: Int8s,
    loyalty: float,
    blocks: Blocks | None,
    views: Callable[[Integers], Sample],
) -> Trust:
    """Weigh the evidence. `seed_sides` has an entry for every account, which is -1 unless it is a seed."""
    others = views(_to_check(seed_sides == -1, memory, CHECKED_OTHERS))
    side_count = len(others.words)
    by_side = [_to_check(seed_sides == side, memory, CHECKED_SEEDS) for side in range(side_count)]
    seeds, has_few_seeds = np.concatenate(by_side), min(map(len, by_side)) < ENOUGH_SEEDS
    on_seeds = _on_left_out_seeds(memory, seeds, seed_sides[seeds], views(seeds).graph)
    content = ramp(on_seeds.auc - 2 * on_seeds.error, SEEDS_BAR) if on_seeds else 1.0

    with_graph = _agreement(others.words, others.graph)
    with_replies = _agreement(others.words + others.graph, others.replies) if blocks else None
    if with_graph:  # links may be rare, so only a clear disagreement counts
        content = min(content, ramp(with_graph.auc + with_graph.chance_error, AGREEMENT_BAR))
    if with_replies:
        content = min(content, ramp(with_replies.auc, AGREEMENT_BAR))
    if has_few_seeds and memory.population >= ENOUGH_ACCOUNTS:
        shown = with_graph.auc - with_graph.chance_error if with_graph else 0.0
        content = min(content, ramp(shown, UNCHECKED_BAR))

    replies = blocks.weight if blocks else 0.0
    if blocks and on_seeds and on_seeds.auc > blocks.held_out.auc:
        # Replies add less where words and links do better.
        replies *= 1 - content * (1 - ((blocks.held_out.auc - 0.5) / (on_seeds.auc - 0.5)) ** 2)
    seed_uses = max(content, replies, ramp(loyalty, LOYALTY_BAR))
    return Trust(content, seed_uses, replies, blocks.direction if blocks else 0, has_few_seeds)


def _on_left_out_seeds(memory: Memory, seeds: Integers, sides: Int8s, graph: Array) -> Separation | None:
    """Measure how well words and links place each seed when its own side is not used.

    The text view has learned from the seeds, so their likeness to one another stands in for it. The graph
    view always leaves out an account's own vote.
    """
    profiles = _profiles(memory, seeds)
    by_likeness = separation(_likeness(profiles, sides, len(graph)), sides)
    by_graph = separation(graph, sides)
    if by_likeness and by_graph:
        return Separation(*np.mean([by_likeness, by_graph], axis=0).tolist())
    if by_likeness and by_likeness.chance_error > LARGE_ERROR:
        # With one check, a few seeds may pass by luck. So each half of the features must pass by itself.
        halves = (separation(_likeness(profiles[:, half::2], sides, len(graph)), sides) for half in (0, 1))
        return min(filter(None, halves), default=by_likeness)
    return by_likeness or by_graph


def _to_check(chosen: Bools, memory: Memory, most: int) -> Int32s:
    """Take some of the chosen accounts that have features, spread evenly in the order of first appearance."""
    accounts = np.flatnonzero(chosen).astype(np.int32)
    accounts = accounts[memory.sizes(accounts) > 0]
    active = accounts[memory.posts[accounts] >= POSTS_TO_CHECK]
    if len(active) >= min(ENOUGH_ACCOUNTS, len(accounts) // 2 + ENOUGH_SEEDS):
        accounts = active
    return accounts[np.linspace(0, len(accounts), min(most, len(accounts)), endpoint=False, dtype=int)]


def _agreement(logits: Array, other_logits: Array) -> Separation | None:
    """Measure how well one view ranks the accounts on which another has a verdict."""
    second, first = np.sort(other_logits, axis=0)[-2:]
    return separation(logits, np.where(first - second >= CLEAR_LOG_ODDS, other_logits.argmax(axis=0), -1))


def _profiles(memory: Memory, accounts: Integers) -> csr_array:
    """Give a row of IDF-weighted features for each account."""
    offsets, features = memory.read(accounts)
    numbered = pa.array(features).dictionary_encode()  # several times faster than `np.unique`
    columns = np.argsort(np.argsort(integers(numbered.dictionary)))
    holders = memory.holders[features]
    idf = np.log((memory.population + 2) / (holders + 1)) * (holders > 1)
    return csr_array((idf, columns[integers(numbered.indices)], offsets[::2]), (len(accounts), len(columns)))


def _likeness(rows: csr_array, sides: Int8s, side_count: int) -> Array:
    """Give each row's mean cosine similarity to the other rows of each side."""
    squares = csr_array((rows.data**2, rows.indices, rows.indptr), rows.shape).sum(axis=1)
    lengths = np.sqrt(squares + 1e-9)
    members = np.eye(side_count)[sides]
    totals = rows @ (rows.T @ (members / lengths[:, None])) - members * (squares / lengths)[:, None]
    likeness: Array = (totals / lengths[:, None] / np.maximum(members.sum(axis=0) - members, 1)).T
    return likeness

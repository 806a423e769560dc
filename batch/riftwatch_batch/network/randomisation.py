"""The three randomisation tests (Pena et al., sections 3.3 and 3.4).

Each keeps the network and draws scores or labels with replacement. One pass over the links serves a whole
block of draws. Each block has its own random generator, so results do not depend on the number of threads.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from riftwatch.support.array_types import Array, Float32s, Float64s, Int8s, Int32s, Int64s
from riftwatch.support.compiled import kernel
from riftwatch.support.threads import map_ahead
from riftwatch_batch.network.graph import Matrix, row_numbers
from riftwatch_batch.network.mixing import assortativity, mixing
from riftwatch_batch.network.sentiment import CLASSES, correlations

DRAWS = 1000
_BLOCK = 64
_LEAST_POOL = 1 << 16  # so that the draws of a small network are almost independent


class RandomisationTest(NamedTuple):
    """An observed statistic, and its values in the random draws in which it is defined."""

    observed: float
    draws: Array

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.quantile(self.draws, [0.025, 0.975])
        return float(low), float(high)

    @property
    def verdict(self) -> str:
        low, high = self.interval
        return "above" if self.observed > high else "below" if self.observed < low else "within"


def correlation_test(
    counts: Matrix, scores: Array, observed: float, seed: int, draws: int = DRAWS
) -> RandomisationTest:
    """Test the correlation of sentiment sent and received, by giving each link a random score.

    A block samples one pool of scores with replacement. Each link has its own random place in it, and in
    the block's d-th draw takes the score d places on. So within a draw the links' scores are independent,
    as in the paper, while a link's scores for a whole block lie side by side in memory.
    """
    sources, targets = (np.repeat(ends, counts.data) for ends in (row_numbers(counts), counts.indices))
    ordered = np.sort(scores)
    standard = ((ordered - ordered.mean()) / ordered.std()).astype(np.float32)  # r is the same on any scale
    pool_size = max(len(scores), _LEAST_POOL)
    places = np.random.default_rng(seed).permutation(pool_size)[: len(scores)]
    degrees = [counts.sum(axis=axis).astype(np.float32)[:, None] for axis in (1, 0)]
    linked = np.flatnonzero(degrees[0] * degrees[1])  # unscored links may leave an account without a mean
    both = slice(None) if len(linked) == counts.shape[0] else linked

    def block(rng: np.random.Generator) -> Array:
        pool = standard.take(rng.integers(len(scores), size=pool_size + _BLOCK, dtype=np.int32))
        sent, received = np.zeros((2, counts.shape[0], _BLOCK), np.float32)
        _add_scores(sources, targets, places, pool, sent, received)
        return correlations(sent[both] / degrees[0][both], received[both] / degrees[1][both])

    return _test_of(observed, _in_blocks(block, seed, draws))


def link_fraction_test(
    counts: Matrix, classes: Array, seed: int, draws: int = DRAWS
) -> dict[tuple[str, str], RandomisationTest]:
    """Test the fractions of links between sentiment classes, by giving accounts random classes."""
    observed = mixing(counts, classes, len(CLASSES)) / counts.sum()
    drawn = random_mixing(counts, classes, len(CLASSES), seed, draws) / counts.sum()
    return {(CLASSES[i], CLASSES[j]): _test_of(observed[i, j], drawn[:, i, j]) for i, j in np.ndindex(3, 3)}


def assortativity_test(counts: Matrix, camps: Array, seed: int, draws: int = DRAWS) -> RandomisationTest:
    """Test the assortativity of two camps, by giving each account a random camp."""
    drawn = assortativity(random_mixing(counts, camps, 2, seed, draws))
    return _test_of(float(assortativity(mixing(counts, camps, 2))), drawn)


def random_mixing(counts: Matrix, groups: Array, count: int, seed: int, draws: int) -> Array:
    """Give a mixing table for each draw, in which every account takes the group of a random account.

    To save a matrix product, the links to the last group are found by subtraction.
    """
    weights, labels = counts.astype(np.float32), groups.astype(np.int8)
    out_degrees = counts.sum(axis=1).astype(np.float32)[:, None]

    def block(rng: np.random.Generator) -> Array:
        drawn = labels.take(rng.integers(len(labels), size=(len(labels), _BLOCK), dtype=np.int32))
        sent = [weights @ (drawn == group).astype(np.float32) for group in range(count - 1)]
        tables = np.zeros((count, _BLOCK, count))
        for group, links in enumerate([*sent, out_degrees - sum(sent)]):
            _add_by_group(drawn, links, tables[group])
        return tables.transpose(1, 2, 0)

    return _in_blocks(block, seed, draws)


def _in_blocks(block: Callable[[np.random.Generator], Array], seed: int, draws: int) -> Array:
    generators = np.random.default_rng(seed).spawn(-(-draws // _BLOCK))
    return np.concatenate(list(map_ahead(block, generators)))[:draws]


def _test_of(observed: float, drawn: Array) -> RandomisationTest:
    return RandomisationTest(float(observed), drawn[np.isfinite(drawn)].astype(np.float64))


@kernel
def _add_scores(
    sources: Int32s, targets: Int32s, places: Int64s, pool: Float32s, sent: Float32s, received: Float32s
) -> None:
    for link in range(len(sources)):
        scores, sender, receiver = pool[places[link] :], sent[sources[link]], received[targets[link]]
        for draw in range(len(sender)):
            sender[draw] += scores[draw]
            receiver[draw] += scores[draw]


@kernel
def _add_by_group(groups: Int8s, links: Float32s, totals: Float64s) -> None:
    for node in range(len(groups)):
        for draw in range(groups.shape[1]):
            totals[draw, groups[node, draw]] += links[node, draw]

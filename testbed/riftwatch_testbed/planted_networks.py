"""Mention networks with known sides."""

import numpy as np
import pyarrow as pa

from riftwatch_batch.network.graph import Mentions
from riftwatch_batch.network.study import NetworkStudy


def planted(sizes, links_each=12, mixing=0.15, circles=1, seed=0):
    """Mentions between accounts of heavy-tailed activity, and each account's side.

    A share `mixing` of the mentions goes to anybody. Half of the rest stay in one of the side's `circles`.
    A fifth are answered. The first side is the more positive.
    """
    rng = np.random.default_rng(seed)
    sides = np.repeat(np.arange(len(sizes)), sizes)
    circle = np.concatenate([np.arange(size) * circles // size for size in sizes]) + sides * circles
    ends = np.concatenate([[0], np.cumsum(rng.lognormal(0, 1, len(sides)))])

    def one_of(first, last):
        return (np.searchsorted(ends, rng.uniform(ends[first], ends[last]), "right") - 1).astype(np.int32)

    sources = one_of(np.zeros(len(sides) * links_each, np.int32), len(sides))
    luck, targets = rng.random(len(sources)), np.empty_like(sources)
    for groups, chosen in (
        (sides * 0, luck < mixing),
        (sides, (luck >= mixing) & (luck < (1 + mixing) / 2)),
        (circle, luck >= (1 + mixing) / 2),
    ):
        bounds, own = np.searchsorted(groups, np.arange(groups[-1] + 2)), groups[sources[chosen]]
        targets[chosen] = one_of(bounds[own], bounds[own + 1])
    answered = slice(len(sources) // 5)
    sources, targets = np.append(sources, targets[answered]), np.append(targets, sources[answered])
    scores = np.round(rng.normal(0.1 - 0.2 * (sides[sources] > 0), 0.3), 2)
    return Mentions(len(sides), sources, targets, scores), sides


def with_repeats(mentions, chosen, times, seed=0):
    """The chosen links recur, `times` more on average. One link in a hundred recurs 100 times besides."""
    rng = np.random.default_rng(seed)
    repeats = rng.geometric(1 / (1 + times * chosen)) + 100 * (rng.random(len(chosen)) < 0.01)
    return Mentions(mentions.nodes, *(np.repeat(column, repeats) for column in mentions[1:]))


def shuffled(mentions, seed=0):
    """Every account sends and receives as many links as before."""
    return mentions._replace(targets=np.random.default_rng(seed).permutation(mentions.targets))


def study_of(mentions, **settings):
    return NetworkStudy(
        pa.array([f"user{number:06}" for number in range(mentions.nodes)]), mentions, **settings
    )

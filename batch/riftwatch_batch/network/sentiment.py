"""The sentiment that each account sends and receives (Pena et al., section 3.3)."""

from typing import NamedTuple

import numpy as np

from riftwatch.support.array_types import Array
from riftwatch_batch.network.graph import Mentions

CLASSES = ("negative", "unknown", "positive")
_BITS = 30  # kept of each score; a float has 53, so sums of 2**23 scores are exact


class AccountSentiment(NamedTuple):
    """Each account's mean sentiment. It is NaN if none of the account's links has a score."""

    sent: Array
    received: Array

    @property
    def classes(self) -> Array:
        """Each account's place in CLASSES, by the sign of what it sends."""
        signs: Array = np.sign(np.nan_to_num(self.sent)).astype(np.int64)
        return signs + 1

    @property
    def correlation(self) -> float | None:
        sent, received = (means[~np.isnan(self.sent + self.received)] for means in self)
        if len(sent) < 3 or not (np.ptp(sent) and np.ptp(received)):
            return None
        return float(correlations(sent[:, None], received[:, None])[0])


def account_sentiment(core: Mentions) -> AccountSentiment:
    """Average each account's scored links. Sums are of integers, so their order cannot matter."""
    core = core.scored()
    unit = 2.0 ** (np.frexp(np.abs(core.scores).max(initial=0))[1] - _BITS)
    units = np.rint(core.scores / unit)

    def means(ends: Array) -> Array:
        mean = group_means(ends, units, core.nodes)
        return np.where(np.abs(mean) <= 0.5, 0, mean * unit)  # so that 0.1 + 0.2 - 0.3 is 0

    return AccountSentiment(means(core.sources), means(core.targets))


def group_means(groups: Array, values: Array, count: int) -> Array:
    """Average the values in each group, leaving out NaN. A group without values gets NaN.

    >>> group_means(np.array([0, 0, 1]), np.array([0.5, np.nan, np.nan]), 2)
    array([0.5, nan])
    """
    if (unknown := np.isnan(values)).any():
        groups, values = groups[~unknown], values[~unknown]
    sizes = np.bincount(groups, minlength=count)
    return np.asarray(np.bincount(groups, values, count) / np.where(sizes, sizes, np.nan))


def correlations(first: Array, second: Array) -> Array:
    """Pearson's r between matching columns; NaN where one is constant."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    xy, xx, yy = (np.einsum("nd,nd->d", *pair) for pair in ((first, second), (first,) * 2, (second,) * 2))
    spread = np.sqrt(xx) * np.sqrt(yy)
    r: Array = np.clip(xy / np.where(spread, spread, np.nan), -1, 1)
    return r

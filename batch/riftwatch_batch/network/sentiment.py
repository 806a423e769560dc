"""The sentiment that each account sends and receives (Pena et al., section 3.3)."""

from typing import NamedTuple

import numpy as np

from riftwatch.compiled import Array
from riftwatch_batch.network.graph import Mentions

CLASSES = ("negative", "unknown", "positive")
_BITS = 30  # of a score, which leaves 23 of a float's for exact sums


class Sentiment(NamedTuple):
    sent: Array
    received: Array

    @property
    def classes(self) -> Array:
        """Each account's place in CLASSES, by the sign of what it sends."""
        signs: Array = np.sign(self.sent).astype(np.int64)
        return signs + 1

    @property
    def correlation(self) -> float | None:
        if len(self.sent) < 3 or not (np.ptp(self.sent) and np.ptp(self.received)):
            return None
        return float(correlations(self.sent[:, None], self.received[:, None])[0])


def account_sentiment(core: Mentions) -> Sentiment:
    """Means over each account's links. Scores are summed as whole numbers, so their order cannot matter."""
    unit = 2.0 ** (np.frexp(np.abs(core.scores).max(initial=0))[1] - _BITS)
    units = np.rint(core.scores / unit)

    def means(ends: Array) -> Array:
        mean = np.bincount(ends, units, core.nodes) / np.bincount(ends, minlength=core.nodes)
        return np.where(np.abs(mean) > 0.5, mean * unit, 0)  # 0.1 + 0.2 - 0.3 has no sign

    return Sentiment(means(core.sources), means(core.targets))


def correlations(first: Array, second: Array) -> Array:
    """Pearson's r between matching columns; NaN where one is constant."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    xy, xx, yy = (np.einsum("nd,nd->d", *pair) for pair in ((first, second), (first,) * 2, (second,) * 2))
    spread = np.sqrt(xx) * np.sqrt(yy)
    r: Array = xy / np.where(spread, spread, np.nan)
    return r

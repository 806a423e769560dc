"""Ranks groups of interactions by their leave-one-out effect on the gap or on l.

Measuring again without each of thousands would be slow, so first-order approximations make a shortlist.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from riftwatch.method.affect.measures import Figures, measure
from riftwatch.method.affect.network import Network
from riftwatch.method.affect.polarization import earth_movers_distance
from riftwatch.method.affect.tone import pair_weights
from riftwatch.posts.schema import MILLION
from riftwatch.support.array_types import Array, Float64s, Int8s

FigureName = Literal["gap", "l"]

_SHORTLIST = 3  # each approximation picks this many times as many names as are listed


class Mover(NamedTuple):
    """A sender, target, pair, hashtag or post, with its leave-one-out effect on the figure."""

    name: str
    rows: Array  # of its interactions
    across: int  # how many of those are aimed at another side
    mean_score: float
    moved: float | None  # how much higher the figure is with it; None if the figure is undefined without it
    without: Figures


class Ranking:
    """`interactions` has the source, target and score of each interaction. Side 0 sends them all."""

    def __init__(self, interactions: pd.DataFrame, sides: Int8s, by: FigureName, top: int) -> None:
        self._interactions, self._sides, self._by, self._top = interactions, sides, by, top
        self._network, self._scores = _network(interactions), interactions["score"].to_numpy(float) / MILLION
        # Pairs are numbered in the order of `Network`.
        self._pair_of = interactions.groupby(["source", "target"]).ngroup().to_numpy()
        self.across: Array = sides[interactions["target"].to_numpy()] == 1
        [self.figures] = measure(self._network, sides, side_count=1)

    @cached_property
    def gap_weights(self) -> Float64s:
        """The weight of each score in the gap, which is negative across sides."""
        network, counts = self._network, np.bincount(self._pair_of).astype(float)
        ends, weights = np.column_stack([network.sources, network.targets]).astype(np.int32), counts.copy()
        for way, sign in enumerate((1, -1)):
            pairs = self._sides[network.targets] == way
            weights[pairs] = sign * pair_weights(ends[pairs], counts[pairs])
        return np.asarray((weights / counts)[self._pair_of])

    def movers(self, names: pd.Series) -> list[Mover]:
        """List the names that raised the figure most, and last the one that lowered it most.

        A name without which the figure is undefined comes first. `names` is indexed by interaction.
        """
        numbers, distinct = pd.factorize(names, sort=True)
        rows, shortlist = names.index.to_numpy(int), set[int]()
        approximations = self._gap_approximations if self._by == "gap" else self._l_approximations
        for effects in approximations(numbers, rows):
            shortlist.update(effects.nlargest(_SHORTLIST * self._top).index)
            shortlist.update(effects.nsmallest(_SHORTLIST).index)
        movers = [self._mover(distinct[number], rows[numbers == number]) for number in sorted(shortlist)]
        movers.sort(key=lambda mover: -np.inf if mover.moved is None else -mover.moved)
        raising = [mover for mover in movers if mover.moved is None or mover.moved > 0]
        return raising[: self._top] + [mover for mover in movers if (mover.moved or 0) < 0][-1:]

    def _mover(self, name: str, rows: Array) -> Mover:
        rest = self._network - _network(self._interactions.iloc[rows])
        [without] = measure(rest, self._sides, side_count=1, with_intervals=False)
        figure, left = getattr(self.figures, self._by), getattr(without, self._by)
        moved = None if left is None else figure - left
        return Mover(
            name, rows, int(self.across[rows].sum()), float(self._scores[rows].mean()), moved, without
        )

    def _gap_approximations(self, numbers: Array, rows: Array) -> Iterator[pd.Series]:
        """Approximate each name's effect by its weighted residuals, and also give its share of interactions.

        Residuals are taken from the tone and from the sender's mean, which applies if its weight is capped.
        """
        scores = pd.Series(self._scores)
        tones = np.where(self.across, self.figures.tone_out or 0, self.figures.tone_in or 0)
        for usual in (tones, scores.groupby([self._interactions["source"], self.across]).transform("mean")):
            yield (self.gap_weights * (scores - usual)).iloc[rows].groupby(numbers).sum()
        yield _largest_share(pd.Series(1.0, scores.index), self.across, numbers, rows)

    def _l_approximations(self, numbers: Array, rows: Array) -> Iterator[pd.Series]:
        """Approximate each name's effect on the earth mover's distance, a sum of the pairs' dual potentials.

        Also give its largest share of the four totals in p, because a large share can flip the sign of l.
        """
        has_sentiment = self._scores != 0
        numbers, rows = numbers[has_sentiment[rows]], rows[has_sentiment[rows]]
        w, sizes = np.bincount(self._pair_of, self._scores), np.bincount(self._pair_of, has_sentiment)
        across = self._sides[self._network.targets] == 1
        samples = [w[(sizes > 0) & (across == way)] for way in (False, True)]
        _, *potentials = earth_movers_distance(*samples)
        steps, firsts = np.unique(np.concatenate(samples), return_index=True)
        heights = np.concatenate(potentials)[firsts]

        parts = pd.Series(self._scores[rows]).groupby([numbers, self._pair_of[rows]]).agg(["sum", "size"])
        pairs = parts.index.get_level_values(1).to_numpy(int)
        usual = np.where(across[pairs], potentials[1].mean(), potentials[0].mean())
        after = np.where(
            parts["size"] == sizes[pairs], usual, np.interp(w[pairs] - parts["sum"], steps, heights)
        )
        mass = np.where(across[pairs], -1 / len(samples[1]), 1 / len(samples[0])) * np.sign(
            self.figures.l or 1
        )
        moves = mass * (np.interp(w[pairs], steps, heights) - after)
        yield pd.Series(moves, parts.index).groupby(level=0).sum()
        yield _largest_share(pd.Series(self._scores), 2 * self.across + (self._scores > 0), numbers, rows)


def _largest_share(amounts: pd.Series, totals: Array, numbers: Array, rows: Array) -> pd.Series:
    """Find each name's largest share of any total. `totals` says which one each amount belongs to."""
    shares = (amounts / amounts.groupby(totals).transform("sum")).iloc[rows]
    return shares.groupby([numbers, totals[rows]]).sum().groupby(level=0).max()


def _network(interactions: pd.DataFrame) -> Network:
    return Network.of(*(interactions[name].to_numpy() for name in ("source", "target", "score")))

"""Collects the posts that a side wrote itself, in some days and in the time around them."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.analysis.explain.ranking import FigureName
from riftwatch.analysis.subjects import authors, uses
from riftwatch.posts.days import from_date
from riftwatch.store.view import EVER, PostView
from riftwatch.support.arrays import flags, integers

COLUMNS = tuple(dict.fromkeys([*authors.COLUMNS, *uses.COLUMNS, "kind"]))
LEAST_DAYS_AROUND = 14  # at each end; a longer period is compared with its own length
MOST_POSTS = 60_000  # for one comparison
_HASH_BITS = (1 << 40) - 1  # of a post's rank; they depend on nothing but its content


class Days(NamedTuple):
    """Some days of one side, both ends included."""

    side: str
    first_day: date
    last_day: date
    by: FigureName = "gap"  # the figure that made them of interest, for `explain` to rank by

    @property
    def own(self) -> range:
        return range(from_date(self.first_day), from_date(self.last_day) + 1)

    @property
    def with_surroundings(self) -> range:
        margin = max(LEAST_DAYS_AROUND, len(self.own))
        return range(self.own.start - margin, self.own.stop + margin)


class Sample:
    """A side's posts in and around some days. If they are too many, the busiest accounts lose some."""

    _SCHEMA = pa.schema(
        {"platform": pa.string(), "text": pa.string(), "rank": pa.int64(), "account": pa.int64()}
    )

    def __init__(self, days: Days) -> None:
        self.days, self.is_cut = days, False
        self.posts = self._SCHEMA.empty_table().append_column("inside", pa.array([], pa.bool_()))

    def add(self, day: int, posts: pa.Table) -> None:
        posts = posts.select(self._SCHEMA.names).filter(pc.equal(posts["side"], self.days.side))
        inside = pa.repeat(day in self.days.own, len(posts))
        self.posts = pa.concat_tables([self.posts, posts.append_column("inside", inside)])
        if len(self.posts) > 2 * MOST_POSTS:
            self.trim()

    def trim(self) -> "Sample":
        """Keep each account's first post in a random order, then each one's second, and so on."""
        if len(self.posts) > MOST_POSTS:
            shuffled = np.argsort(integers(self.posts["rank"]) & _HASH_BITS, kind="stable")
            writers = pd.Series(integers(self.posts["account"])[shuffled])
            turns = writers.groupby(writers).cumcount().to_numpy()
            self.posts = self.posts.take(shuffled[np.argsort(turns, kind="stable")[:MOST_POSTS]])
            self.is_cut = True
        return self


class Sampler:
    """Takes posts in order of time. It hands on each sample once its days have passed, to save memory."""

    def __init__(self, accounts: pa.Table, wanted: Sequence[Days], hand_on: Callable[[Sample], None]) -> None:
        self._authors, self._hand_on = authors.AuthorFinder(accounts), hand_on
        self._waiting = sorted(
            map(Sample, dict.fromkeys(wanted)), key=lambda sample: -sample.days.with_surroundings.stop
        )

    def update(self, day: int, posts: pa.Table) -> None:
        self.finish(before=day)
        if samples := [sample for sample in self._waiting if day in sample.days.with_surroundings]:
            own_words = posts.select([*COLUMNS, "rank"]).filter(~flags(pc.equal(posts["kind"], "repost")))
            own_words = self._authors.with_authors(own_words)
            for sample in samples:
                sample.add(day, own_words)

    def finish(self, before: int = EVER) -> None:
        while self._waiting and self._waiting[-1].days.with_surroundings.stop <= before:
            self._hand_on(self._waiting.pop().trim())

    def read(self, view: PostView) -> None:
        """Take the posts from a view, of which only the days that the samples span are read."""
        spans = [sample.days.with_surroundings for sample in self._waiting]
        for day, posts in view.days(COLUMNS, min(span[0] for span in spans), max(span[-1] for span in spans)):
            self.update(day, posts)
        self.finish()

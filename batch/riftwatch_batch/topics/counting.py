"""Each side's use of each topic: week by week, and as means over hostile and other weeks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.debate.topics import Topics
from riftwatch.posts.days import WEEK_DAYS, from_date, monday_of
from riftwatch.score.vocabulary import plurals
from riftwatch.support.array_types import Array, Column
from riftwatch.support.arrays import flags, integers
from riftwatch.support.compiled import whole
from riftwatch_batch.corpus import DayRange, Piece

TOP_HASHTAGS = 100
HASHTAGS, POSTS = "top hashtags", "posts"
TOPICS = pa.schema(
    dict.fromkeys(("topic", "measure", "side"), pa.string())
    | {"hostile": pa.bool_(), "weeks": pa.int64(), "share": pa.float64()}
    | {"standard_error": pa.float64()}  # null with one week
)


def in_texts(words: Sequence[str], texts: Column) -> Array:
    """Find the texts with one of the words or its plural, in any case, outside handles and link paths.

    >>> in_texts(["flood", "heat wave"], pa.array(["#Floods!", "floodlit", "@flood", "a heat-wave", None]))
    array([ True, False, False,  True, False])
    """
    forms = (_spelled(form, r"[\s_-]*") for word in words for form in (word, *plurals(word)))
    return _matches(texts, rf"(?:^|[^\pL\pN_@/])(?:{'|'.join(forms)})(?:$|[^\pL\pN_])")


def in_hashtags(words: Sequence[str], hashtags: Column) -> Array:
    """Find the hashtags that contain one of the words anywhere, since hashtags have no spaces.

    >>> in_hashtags(["flood", "heat wave"], pa.array(["ukheatwave", "heat"]))
    array([ True, False])
    """
    return _matches(hashtags, "|".join(_spelled(word, "_?") for word in words))


def _spelled(phrase: str, between: str) -> str:
    return between.join(map(re.escape, phrase.replace("-", " ").split()))


def _matches(column: Column, pattern: str) -> Array:
    return flags(pc.match_substring_regex(column, pattern, ignore_case=True))


class Use(NamedTuple):
    """One side's use of a topic in one week."""

    topic: str
    measure: str  # HASHTAGS or POSTS
    side: int
    monday: int
    share: float


class TopicCounter:
    """A `TextReader` that counts each side's uses of each topic. It holds one week's hashtags at a time."""

    columns = ("text", "hashtags")

    def __init__(self, topics: Topics) -> None:
        self._topics = topics
        self._uses: list[Use] = []
        self._monday = 0
        self._posts: Counter[int] = Counter()  # by side
        self._matches: Counter[tuple[str, int]] = Counter()  # by topic and side
        self._hashtags: list[pa.Table] = []

    def update(self, piece: Piece) -> None:
        if (monday := monday_of(piece.day)) != self._monday:
            self._close_week()
            self._monday = monday
        has_side = piece.sides >= 0
        sides, posts = piece.sides[has_side], piece.table.select(self.columns).filter(has_side)
        texts, lists = posts["text"], whole(posts["hashtags"])
        self._posts.update(dict(enumerate(np.bincount(sides).tolist())))
        for topic, words in self._topics.items():
            for side, count in enumerate(np.bincount(sides[in_texts(words, texts)]).tolist()):
                self._matches[topic, side] += count
        users = sides[integers(pc.list_parent_indices(lists))]
        self._hashtags.append(pa.table({"side": users, "hashtag": lists.flatten()}))

    def snapshot(self) -> list[Use]:
        """Return every weekly use. Call it after the last day."""
        self._close_week()
        return self._uses

    def _close_week(self) -> None:
        if not self._hashtags:
            return
        counts = pa.concat_tables(self._hashtags).group_by(["side", "hashtag"]).aggregate([([], "count_all")])
        for side, posts in sorted((+self._posts).items()):
            top = _commonest(counts.filter(pc.equal(counts["side"], side)))
            for topic, words in self._topics.items():
                self._uses.append(Use(topic, POSTS, side, self._monday, self._matches[topic, side] / posts))
                if len(top):
                    self._uses.append(
                        Use(topic, HASHTAGS, side, self._monday, in_hashtags(words, top).mean())
                    )
        self._posts, self._matches, self._hashtags = Counter(), Counter(), []


def _commonest(counts: pa.Table) -> pa.ChunkedArray:
    """Return the most used hashtags. Ties are broken alphabetically, so post order does not matter."""
    order = [("count_all", "descending"), ("hashtag", "ascending")]
    return counts["hashtag"].take(
        pc.select_k_unstable(counts, TOP_HASHTAGS, order) if len(counts) else pa.array([], pa.int64())
    )


def compare_weeks(uses: Iterable[Use], weeks: pa.Table, sides: Sequence[str], period: DayRange) -> pa.Table:
    """Average each topic's weekly share over marked weeks and over other weeks.

    The week is the unit, because the posts of one week are not independent: the error is SD / √weeks.

    A week counts if its side's `hostile` is defined and all of it lies in the period.
    """
    hostile = {(row["side"], from_date(row["week"])): row["hostile"] for row in weeks.to_pylist()}
    rows = [
        (topic, measure, sides[side], is_marked, float(share))
        for topic, measure, side, monday, share in uses
        if (is_marked := hostile.get((sides[side], monday))) is not None
        and period.first_day <= monday <= period.last_day - WEEK_DAYS + 1
    ]
    keys = TOPICS.names[:4]
    shares = pd.DataFrame(rows, columns=[*keys, "share"]).groupby(keys)["share"]
    summary = shares.agg(weeks="size", share="mean", standard_error="sem").reset_index()
    return pa.Table.from_pandas(summary, TOPICS).replace_schema_metadata()

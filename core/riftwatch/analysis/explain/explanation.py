"""Reads the interactions behind a side's figures, and names what moved those figures most."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.analysis.explain.ranking import FigureName, Mover, Ranking
from riftwatch.analysis.explain.words import WordEffects, Words
from riftwatch.debate.file import Debate
from riftwatch.errors import RiftwatchError
from riftwatch.method.affect.measures import Figures
from riftwatch.pipeline.published_week import PublishedWeek
from riftwatch.posts.days import WEEK_DAYS, from_date, to_date
from riftwatch.posts.schema import POSTS
from riftwatch.store import Store
from riftwatch.support.array_types import Int8s
from riftwatch.support.arrays import integers

_OF_POSTS = [*POSTS.names, "hashtags"]


@dataclass(frozen=True)
class Explanation:
    """What moved a figure. It contains names and post text. `Ranking.movers` gives the order of each list."""

    first_day: date
    last_day: date
    figures: Figures
    senders: list[Mover] = field(default_factory=list)
    targets: list[Mover] = field(default_factory=list)
    pairs: list[Mover] = field(default_factory=list)
    hashtags: list[Mover] = field(default_factory=list)
    posts: list[Mover] = field(default_factory=list)
    words: Words | None = None  # None if the scores do not come from words

    @property
    def lists(self) -> dict[str, list[Mover]]:
        lists = self.senders, self.targets, self.pairs, self.hashtags, self.posts
        return dict(zip(("sender", "target", "pair", "hashtag", "post"), lists, strict=True))


def explain(
    store: Store, first_day: date, side: str, top: int = 5, by: FigureName = "gap", length: int = WEEK_DAYS
) -> Explanation:
    """Explain a side's gap or l in `length` days from `first_day`, with the same sides as in `weeks`."""
    debate = store.settings.debate
    require_side(debate, side)
    store.warn_if_stale()
    week = PublishedWeek(store, from_date(first_day), length)
    # 0: the side to explain; 1: any other side; -1: no side
    sides = integers(pc.not_equal(week.sides, side).cast(pa.int8()).fill_null(-1)).copy()
    interactions, posts = _interactions(week, sides)
    ranking, last_day = Ranking(interactions, sides, by, top), to_date(week.last_day)
    if getattr(ranking.figures, by) is None:
        return Explanation(first_day, last_day, ranking.figures)

    source, target = (
        pd.Series(week.names.take(interactions[end].to_numpy()), dtype=str) for end in ("source", "target")
    )
    tags = posts["hashtags"].to_pandas().explode().dropna()
    tags = tags[~tags.reset_index().duplicated().to_numpy()]
    id, text = (pd.Series(posts[name].fill_null(""), dtype=str) for name in ("id", "text"))
    has_words = not (debate.sentiment.column or debate.sentiment.model)
    of_posts = ranking.movers(source + ", post " + id + ": " + text)
    return Explanation(
        first_day,
        last_day,
        ranking.figures,
        senders=ranking.movers(source),
        targets=ranking.movers(target),
        pairs=ranking.movers(source + " → " + target),
        hashtags=ranking.movers("#" + tags.astype(str)),
        posts=of_posts,
        words=WordEffects(debate, posts, interactions).words(ranking, of_posts, top) if has_words else None,
    )


def require_side(debate: Debate, side: str) -> None:
    if side not in debate.sides:
        raise RiftwatchError(f"there is no side {side!r}; the sides are {', '.join(debate.sides)}")


def _interactions(week: PublishedWeek, sides: Int8s) -> tuple[pd.DataFrame, pa.Table]:
    """List the interactions that the side's figures are made of, and the post and named target of each."""
    interactions, tables = [np.zeros((0, 3), np.int64)], []
    for posts, day in week.days(_OF_POSTS):
        addressing, talk = day.addressing, day.talk
        sources, targets = week.same_as[talk.sources], week.same_as[talk.targets]
        rows = day.is_scored() & (sources != targets) & (sides[sources] == 0) & (sides[targets] >= 0)
        interactions.append(np.column_stack([sources, targets, addressing.scores[talk.entries]])[rows])
        named = addressing.targets.take(talk.entries[rows])
        tables.append(posts.select(_OF_POSTS).take(talk.posts[rows]).append_column("target", named))
    frame = pd.DataFrame(np.concatenate(interactions), columns=["source", "target", "score"])
    return frame, pa.concat_tables(tables or [pa.table({})])

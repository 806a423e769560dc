"""Each camp's activity and sentiment over time (Pena et al., Figure 3.7)."""

import numpy as np

from riftwatch.posts.days import Calendar, to_date
from riftwatch.posts.periods import Period, periods_between
from riftwatch.present.charts import Figure, Line, time_lines
from riftwatch.support.array_types import Array
from riftwatch_batch.corpus import Corpus
from riftwatch_batch.network.mixing import NONE
from riftwatch_batch.network.report.parts import camp_colours
from riftwatch_batch.network.sentiment import group_means
from riftwatch_batch.network.study import NetworkStudy

_MOST_POINTS = 130  # of a line; with more, it is a blur


def figures_over_time(study: NetworkStudy, corpus: Corpus, link_posts: Array) -> list[Figure]:
    """Draw the two figures. `link_posts` has the row in `corpus.posts` of each of the study's mentions."""
    if not study.camps.names:
        return []
    calendar, times_us = Calendar(corpus.debate.timezone), corpus.posts.times_us
    first, last = calendar.days_of(times_us[[0, -1]]).tolist()
    period, starts = _periods(first, last)
    per_day = np.diff(np.searchsorted(times_us, [calendar.start_us(day) for day in range(first, last + 2)]))
    of_day = (np.searchsorted(starts, np.arange(first, last + 1), "right") - 1).astype(np.int32)
    of_post = np.repeat(of_day, per_day)
    recorded = np.bincount(of_day, per_day > 0)  # a day without any post is a gap, not a quiet day
    recorded[recorded == 0] = np.nan
    camps = np.full(study.mentions.nodes, NONE, np.int8)
    camps[study.core] = study.camps.groups[study.core]

    def line(name: str, colour: str, values: Array) -> Line:
        known = (None if np.isnan(value) else value for value in values.tolist())
        return Line(name, colour, dict(zip(map(to_date, starts), known, strict=True)))

    activity, sentiment = [], []
    for camp, (name, colour) in enumerate(camp_colours(study).items()):
        members = camps == camp
        posts = np.bincount(of_post[members[corpus.posts.authors]], minlength=len(starts))
        activity.append(line(name, colour, posts / members.sum() / recorded))
        sent = members[study.mentions.sources]
        means = group_means(of_post[link_posts[sent]], study.mentions.scores[sent], len(starts))
        sentiment.append(line(name, colour, means))

    def figure(name: str, caption: str, lines: list[Line], y_title: str) -> Figure:
        title = f"{name.capitalize()} by {period}"
        return Figure(title, caption, time_lines(title, lines, period, y_title), name=f"core-{name}")

    return [
        figure("activity", "Of each camp's accounts in the core.", activity, "Posts per account and day"),
        figure("sentiment", "Of the scored links that they send.", sentiment, "Mean score"),
    ]


def _periods(first: int, last: int) -> tuple[Period, list[int]]:
    """Choose the shortest period that gives a readable line, and list the first day of each.

    >>> [_periods(0, days)[0] for days in (100, 400, 3000)]
    ['day', 'week', 'month']
    """
    period: Period
    for period in ("day", "week", "month", "quarter"):
        starts = [days.start for days in periods_between(first, last, period)]
        if len(starts) <= _MOST_POINTS:
            break
    return period, starts

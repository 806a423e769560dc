"""The report's section on posts per account and on each side's top hashtags."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from riftwatch.analysis.subjects.distinctive import FEWEST_ACCOUNTS
from riftwatch.present.charts import GREY, side_colour
from riftwatch.present.findings.phrases import counted, listed, percent
from riftwatch.support.array_types import Array
from riftwatch_batch.activity.hashtags import TopHashtag
from riftwatch_batch.corpus import Corpus
from riftwatch_batch.report import Figure, Section, Table
from riftwatch_batch.report.parts import curves, table, tail

TITLE = "Accounts and hashtags"
_BUSIEST = 0.1  # of the accounts


def activity_section(corpus: Corpus, hashtags: Mapping[str, list[TopHashtag]]) -> Section:
    posts, sides = corpus.accounts.posts, corpus.accounts.sides
    if not posts.any():
        return Section(TITLE, too_little="No account posted in this period.")
    groups = [(name, side_colour(n), n) for n, name in enumerate(corpus.debate.sides)]
    series = [
        tail(name, colour, counts)
        for name, colour, side in [*groups, ("side unknown", GREY, -1)]
        if len(counts := posts[(sides == side) & (posts > 0)])
    ]
    caption = "The share of accounts with at least so many posts, reposts included, of those that posted."
    parts: list[Figure | Table] = [
        replace(
            curves("Posts per account", caption, series, "Posts", "Share of accounts", log=True), narrow=False
        ),
        *(_hashtag_table(side, top) for side, top in hashtags.items() if top),
    ]
    return Section(TITLE, [*_concentration(posts[posts > 0]), *_on_hashtags(hashtags)], parts)


def _concentration(posts: Array) -> Iterator[str]:
    ordered = np.sort(posts)[::-1]
    yield (
        f"The median account has {counted(int(ordered[len(ordered) // 2]), 'post')}, "
        f"and the busiest has {ordered[0]:,}."
    )
    if busiest := int(_BUSIEST * len(posts)):
        share = percent(int(ordered[:busiest].sum()), int(posts.sum()))
        yield f"The busiest {_BUSIEST:.0%} of the accounts have {share} of the posts."


def _on_hashtags(hashtags: Mapping[str, list[TopHashtag]]) -> Iterator[str]:
    if any(hashtags.values()):
        yield (
            "Hashtags are ranked by the accounts that used them, in their own posts or in reposts. One is "
            f"left out if it spells an account’s name, or if fewer than {FEWEST_ACCOUNTS} accounts used it."
        )
    if without := [side for side, top in hashtags.items() if not top]:
        yield f"For {listed(without)}, no hashtag with {FEWEST_ACCOUNTS} accounts or more can be shown."


def _hashtag_table(side: str, top: list[TopHashtag]) -> Table:
    headings = ("Hashtag", "Accounts", "Uses", "Share of uses")
    return replace(table(f"Top hashtags of {side}", "", headings, top), narrow=True)

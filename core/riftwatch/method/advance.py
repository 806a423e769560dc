"""Advance: adds one day of posts to the accounts, their sides and the rolling network.

Learning happens only here, a whole day at a time and in the view's order. That is why results do not depend
on how the posts arrived. A large day is read in pieces, once for each numbered step of `State.advance`. Every
step ends for the whole day before the next begins, so results do not depend on the size of a piece either.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.method.accounts import interactions
from riftwatch.method.accounts.interactions import NOBODY, Addressing, ResolvedDay
from riftwatch.method.accounts.possible_repeats import PossibleRepeats
from riftwatch.method.accounts.registry import Registry
from riftwatch.method.affect.measures import Figures, measure
from riftwatch.method.affect.network import Network
from riftwatch.method.affect.window import TimedScores, Window
from riftwatch.method.stance.account_sides import Reposts, Stance
from riftwatch.method.stance.evidence import Evidence
from riftwatch.method.stance.reply_view import Replies
from riftwatch.posts.days import HOUR_US
from riftwatch.posts.identity import has_author
from riftwatch.posts.sorted_day import SortedDay
from riftwatch.settings import Settings
from riftwatch.support.array_types import Array, Int32s, Int64s
from riftwatch.support.arrays import distinct, run_starts
from riftwatch.support.shelved import Shelved
from riftwatch.support.threads import Behind

COLUMNS = (*interactions.COLUMNS, "evidence")
LARGE_DAY_POSTS = 2_000  # a smaller day is not worth another thread


class Day:
    """The pieces of a day's posts, prepared without the state, so that another thread can do it."""

    def __init__(self, posts: SortedDay) -> None:
        self.number = posts.number
        self.addressing = posts.prepared(Addressing, interactions.COLUMNS)
        self.evidence = posts.prepared(_evidence_of, ("author_id", "author_handle", "evidence"))


def _evidence_of(posts: pa.Table) -> Evidence:
    """Return the evidence of each post that has an author."""
    known = has_author(posts)
    return Evidence.of(posts["evidence"] if known.all() else posts["evidence"].filter(known))


def posts_by_hour(times_us: Int64s) -> Array:
    """Return three rows: the first time, the last time and the number of posts of each hour that has any."""
    starts = run_starts(times_us // HOUR_US)
    posts = np.diff(starts, append=len(times_us))
    return np.stack([times_us[starts], times_us[starts + posts - 1], posts])


def _joined_hours(pieces: list[Array]) -> Array:
    """Join the `posts_by_hour` of successive pieces, which may share an hour."""
    firsts, lasts, posts = np.concatenate(pieces, axis=1)
    starts = run_starts(firsts // HOUR_US)
    return np.stack([firsts[starts], np.maximum.reduceat(lasts, starts), np.add.reduceat(posts, starts)])


class _Piece(NamedTuple):
    """All that is kept of a piece until its day closes: a few numbers for each post."""

    authors: Int32s  # of each post, or NOBODY
    reposts: Reposts
    replies: tuple[Int32s, Int32s]
    timed_scores: TimedScores
    hours: Array
    aimed: tuple[int, int]  # see `ResolvedDay.count_aimed`

    @staticmethod
    def of(day: ResolvedDay) -> "_Piece":
        hours = posts_by_hour(day.addressing.times_us)
        reposts = Reposts(*day.reposts())
        return _Piece(day.authors, reposts, day.replies(), day.timed_scores(), hours, day.count_aimed())


@dataclass
class DayRecord:
    figures: list[Figures]  # of the trailing 7 days, under that day's sides
    posts: int
    authors: Shelved  # of each post, or NOBODY
    hours: Array  # see `posts_by_hour`
    interactions: int  # mentions, replies and quotes aimed at another account
    unscored: int  # of those

    def known_authors(self) -> Array:
        """Read the author of each post that has one."""
        authors = self.authors.read()
        return np.asarray(authors[authors != NOBODY])


@dataclass
class State:
    stance: Stance
    registry: Registry = field(default_factory=Registry)
    window: Window = field(default_factory=Window)
    possible_repeats: PossibleRepeats = field(default_factory=PossibleRepeats)
    days: dict[int, DayRecord] = field(default_factory=dict)  # every day so far, quiet ones too

    @staticmethod
    def start(settings: Settings) -> "State":
        return State(Stance.start(len(settings.debate.sides), settings.pins))

    @property
    def next_day(self) -> int:
        return next(reversed(self.days)) + 1

    def network(self, days: range) -> Network:
        """Give the network of some whole weeks or months. Accounts that were merged later count as one."""
        network = self.window.network(days)
        if not self.registry.mergers:
            return network
        same_as = self.registry.same_as
        return network.renumbered(same_as) - self.window.taken_back_from(days).renumbered(same_as)

    def advance(self, day: Day, behind: Behind) -> None:
        """Add a day. The window and the day's figures are left to `behind`: learning never reads them."""
        self.pass_quiet_days(day.number, behind)
        # 1. Link ids to handles.
        newly_named, absorbed = self.registry.link(piece.references for piece in day.addressing)
        self.stance.meet(self.registry.count, newly_named)
        if len(absorbed):
            self._merge(absorbed, behind)

        # 2. Find the account behind every name.
        authors, reposts, replies, timed_scores, hours, aimed = map(
            list, zip(*self._resolve(day), strict=True)
        )

        # 3. Learn from the evidence.
        same_as = self.registry.same_as[: self.registry.count]
        sources, targets = map(np.concatenate, zip(*replies, strict=True))
        known = [of_piece[of_piece != NOBODY] for of_piece in authors]
        self.stance.update(day.number, known, day.evidence, reposts, Replies(sources, targets, same_as))

        all_authors, counts = np.concatenate(authors), np.sum(aimed, axis=0).tolist()
        record = DayRecord([], len(all_authors), Shelved(all_authors), _joined_hours(hours), *counts)
        self._close(day.number, record, TimedScores.joined(timed_scores), behind)

    def pass_quiet_days(self, until: int, behind: Behind) -> None:
        if self.days:
            for quiet in range(self.next_day, until):
                record = DayRecord([], 0, Shelved(np.zeros(0, np.int32)), np.zeros((3, 0), np.int64), 0, 0)
                self._close(quiet, record, TimedScores.none(), behind)

    def _resolve(self, day: Day) -> Iterator[_Piece]:
        posts = scores = 0
        for addressing in day.addressing:
            resolved = addressing.resolve(self.registry)
            self.stance.meet(self.registry.count, resolved.changes.newly_named)
            self.possible_repeats.update(day.number, resolved, posts, scores)
            yield (piece := _Piece.of(resolved))
            posts, scores = posts + len(piece.authors), scores + len(piece.timed_scores.scores)

    def _merge(self, absorbed: Int32s, behind: Behind) -> None:
        """Follow a merger. An earlier post that named one account by id and by handle then counts once."""
        same_as = self.registry.same_as[: self.registry.count].copy()
        self.stance.merge(absorbed, same_as[absorbed])
        behind.run(partial(self.window.renumber, same_as))
        repeats = self.possible_repeats.pop_repeats(same_as)
        for day in distinct(repeats["day"]).tolist():
            of_day = repeats[repeats["day"] == day]
            aimed, scored = of_day[of_day["is_aimed"]], of_day[of_day["is_scored"]]
            self.days[day].interactions -= len(aimed)
            self.days[day].unscored -= int(np.count_nonzero(aimed["is_unscored"]))
            network = Network.of(same_as[scored["source"]], same_as[scored["target"]], scored["score"])
            behind.run(partial(self.window.take_back, day, scored["place"], network))

    def _close(self, day: int, record: DayRecord, timed_scores: TimedScores, behind: Behind) -> None:
        self.days[day], sides = record, self.stance.sides[: self.registry.count].copy()

        def measure_window() -> None:
            self.window.update(day, timed_scores)
            record.figures = measure(self.window.trailing, sides, self.stance.side_count)

        behind.run(measure_window, is_small=record.posts < LARGE_DAY_POSTS)

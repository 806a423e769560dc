"""The live figure: the trailing 7 days, up to the newest post, while its day is still open.

An account keeps the side that the last closed day left it with. One without a side is judged on the open
day's posts by the current model, which does not learn from them.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.method import advance
from riftwatch.method.accounts.interactions import Addressing, ResolvedDay, resolve_day
from riftwatch.method.accounts.registry import Directory, Registry
from riftwatch.method.advance import State
from riftwatch.method.affect.measures import Figures, measure
from riftwatch.method.affect.network import Network
from riftwatch.method.affect.window import TimedScores
from riftwatch.method.stance.account_sides import Reposts, Stance
from riftwatch.method.stance.evidence import Evidence
from riftwatch.method.stance.newcomers import Newcomers, frozen_model
from riftwatch.posts import copies
from riftwatch.posts.days import DAY_US, WEEK_DAYS
from riftwatch.posts.seen_posts import SeenPosts
from riftwatch.settings import NO_SIDE, Settings
from riftwatch.support.array_types import Array, Bools, Int8s
from riftwatch.support.arrays import distinct, grown

COLUMNS = tuple(dict.fromkeys([*copies.COLUMNS, *advance.COLUMNS]))


@dataclass(frozen=True)
class ClosedDays:
    """What the live figure needs of a state. The state may then advance on another thread.

    It takes about 40 bytes for each account. The last 7 days are shared, except what the state may change.
    """

    directory: Directory
    model: Stance
    pins: dict[str, int]
    sides: Int8s
    placed: Bools  # the accounts that have a side, or that may not get one
    trailing: Network
    scores: list[TimedScores]  # those that add up to `trailing`

    @staticmethod
    def of(state: State, settings: Settings) -> "ClosedDays":
        stance, count = state.stance, state.registry.count
        sides = stance.sides[:count].copy()
        return ClosedDays(
            state.registry.directory(),
            frozen_model(stance, count),
            settings.pins,
            sides,
            (sides >= 0) | (stance.seeds.pinned[:count] == NO_SIDE),
            state.window.trailing,
            [replace(scores, targets=scores.targets.copy()) for scores in state.window.days.values()],
        )


class OpenDay:
    """The posts since the last closed day. They are of several days while the closing of days is behind."""

    def __init__(self, closed: ClosedDays) -> None:
        self._closed, self._network = closed, closed.trailing
        self._registry = Registry()  # of the open day alone
        self._newcomers = Newcomers(closed.model, closed.pins)
        # The open day's accounts by the state's numbers; those that it does not know come after its own.
        self._numbers = np.zeros(0, np.int32)
        self._sides, self._placed = closed.sides.copy(), closed.placed.copy()
        self._unexpired = [_Span.of(scores) for scores in closed.scores if len(scores.times_us)]
        self._seen = SeenPosts()
        self._expired_us = np.iinfo(np.int64).min

    @property
    def posts(self) -> int:
        return self._seen.posts

    def update(self, posts: pa.Table) -> None:
        """Take in more posts, in any order. Of copies, the first to arrive counts until the day closes."""
        rows = self._seen.update(copies.fingerprints(posts))
        if len(rows) == 0:
            return
        posts = posts.take(rows)
        [resolved] = resolve_day([Addressing(posts)], self._registry)
        self._number(resolved.changes.accounts, resolved.addressing.references.keys)
        resolved = resolved.without_repeats(self._numbers)  # closed days may link an id and a handle
        scores = resolved.timed_scores().renumbered(self._numbers)
        if len((scores := scores.where(scores.times_us >= self._expired_us)).times_us):
            self._network += scores.network()
            self._unexpired.append(_Span.of(scores))
        self._judge_unplaced(posts, resolved)

    def figures(self, until_us: int) -> list[Figures]:
        """Measure the 7 days up to a time, which must not be earlier than in the last call."""
        start_us = until_us - WEEK_DAYS * DAY_US
        gone = [
            scores.where((scores.times_us >= self._expired_us) & (scores.times_us < start_us)).network()
            for first_us, _, scores in self._unexpired
            if first_us < start_us
        ]
        if gone:
            self._network -= Network.total(gone)
        self._unexpired = [span for span in self._unexpired if span.last_us >= start_us]
        self._expired_us = start_us
        return measure(self._network, self._sides, self._closed.model.side_count)

    def _judge_unplaced(self, posts: pa.Table, resolved: ResolvedDay) -> None:
        """Remember the evidence of the accounts that have no side yet, and give them a provisional one."""
        count, (accounts, newly_named) = self._registry.count, resolved.changes
        reposters, reposted = resolved.reposts()
        reposted = self._numbers[reposted]
        wanted = self._are_unplaced(reposters) & (reposted < self._closed.directory.count)
        rows = np.flatnonzero(resolved.addressing.has_author)[self._are_unplaced(resolved.known_authors)]
        evidence = Evidence.of(posts["evidence"].take(rows))
        reposts = Reposts(reposters[wanted], reposted[wanted])
        self._newcomers.update(count, newly_named, resolved.authors[rows], evidence, reposts)
        active = distinct(accounts[self._are_unplaced(accounts)])
        self._sides[self._numbers[active]] = self._newcomers.judge(active)

    def _are_unplaced(self, accounts: Array) -> Bools:
        return np.logical_not(self._placed[self._numbers[accounts]])

    def _number(self, accounts: Array, keys: Array) -> None:
        known, count = self._closed.directory.count, self._registry.count
        self._sides = grown(self._sides, known + count, fill=-1)
        self._placed = grown(self._placed, known + count)
        self._numbers = grown(self._numbers, count, fill=-1)
        fresh = self._numbers[accounts] < 0
        found = self._closed.directory.find(keys[fresh])
        self._numbers[accounts[fresh]] = known + accounts[fresh]
        self._numbers[accounts[fresh][found >= 0]] = found[found >= 0]


class _Span(NamedTuple):
    first_us: int
    last_us: int
    scores: TimedScores

    @staticmethod
    def of(scores: TimedScores) -> "_Span":
        return _Span(int(scores.times_us.min()), int(scores.times_us.max()), scores)

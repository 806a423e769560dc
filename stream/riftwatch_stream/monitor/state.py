"""The monitor's state after its last step. It is immutable, so other threads may read it at any time."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.debate.file import Debate
from riftwatch.errors import RiftwatchError
from riftwatch.pipeline.clock import PATIENCE_S, Clock, feed_of, find_gaps
from riftwatch.results import Results
from riftwatch.store import Store
from riftwatch.store.log import Snapshot
from riftwatch.store.marks import FEED, Marks
from riftwatch.store.nights import Night
from riftwatch.store.schema import POST, REJECT
from riftwatch_stream.monitor.feed_history import Outage, Period
from riftwatch_stream.monitor.live import Live
from riftwatch_stream.monitor.outbox import Outbox

Row = dict[str, Any]


class PostCount(NamedTuple):
    """The posts so far. Unlike the tables, it moves while a day is open."""

    distinct: int  # in the closed days and the open one
    in_open_day: int
    unsorted: int  # rows that are late or duplicates; the next catch-up tells which
    accepted: int  # all the rows
    grew_s: float  # when `accepted` last grew, or else when the monitor started


@dataclass(frozen=True)
class MonitorState:
    """What the monitor serves. It holds no account names or post texts. None means "not known yet"."""

    debate: Debate
    results: Results | None = None
    live: Live | None = None
    clock: Clock | None = None
    rows: dict[str, int] = field(default_factory=dict)  # by outcome
    feeds_stored_s: dict[str, float] = field(default_factory=dict)  # by the wall clock, like the next two
    started_s: float = field(default_factory=time.time)
    stepped_s: float | None = None
    publisher_stepped_s: float | None = None  # of the thread that closes days
    catch_up_s: float | None = None  # how long the last one took
    night: Night | None = None
    live_periods: Sequence[Period] = ()
    outages: Sequence[Outage] = ()
    posts: PostCount | None = None
    failure: OSError | None = None  # that ended the last attempt at a step
    patience_s: float = PATIENCE_S
    # The one part that changes. After the start, only the thread that serves the metrics uses it.
    outbox: Outbox = field(default_factory=lambda: Outbox(time.time()))

    @staticmethod
    def left_in(store: Store) -> "MonitorState":
        """Loads the last published results, so that alerts stay visible during the first catch-up."""
        outbox = Outbox.of(store, time.time())
        with suppress(RiftwatchError):  # there are none, or the catch-up will replace them
            results = store.derived.results()
            if results.debate == store.settings.debate:
                return MonitorState(results.debate, results, outbox=outbox)
        return MonitorState(store.settings.debate, outbox=outbox)

    def with_posts_counted(self) -> "MonitorState":
        """Call it when `results`, `live` and `rows` are of the same step."""
        if self.results is None:
            return self
        overview, accepted = self.results.overview, self.rows["accepted"]
        in_open_day = self.live.open_posts if self.live else 0
        distinct = (pc.sum(self.results.activity["posts"]).as_py() or 0) + in_open_day
        stored = overview.tally.stored - overview.strays - overview.left_out_posts
        unsorted = max(0, stored + accepted - overview.accepted - distinct)
        grew_s = self.posts.grew_s if self.posts else self.started_s
        if self.posts and accepted != self.posts.accepted:
            grew_s = self.stepped_s or grew_s
        return replace(self, posts=PostCount(distinct, in_open_day, unsorted, accepted, grew_s))

    @property
    def missed_s(self) -> dict[str, float]:
        """The seconds that each feed lost in short outages during the 7 days of the live figure."""
        missed: dict[str, float] = {}
        for outage in self.outages:
            if self.live and outage.end > self.live.as_of - timedelta(days=7):
                missed[outage.feed] = missed.get(outage.feed, 0) + (outage.end - outage.start).total_seconds()
        return missed

    @property
    def silent_feeds(self) -> list[str]:
        since_s = (self.stepped_s or 0) - self.patience_s
        return [feed for feed, stored_s in self.feeds_stored_s.items() if stored_s < since_s]

    @property
    def lag_posts(self) -> int | None:
        """The number of posts that are in the log but not yet in the tables, including the open day's."""
        if not (self.results and self.rows):
            return None
        in_tables: int = pc.sum(self.results.activity["posts"]).as_py() or 0
        overview = self.results.overview
        never_in_tables = (
            overview.tally.duplicate + overview.deleted + overview.strays + overview.left_out_posts
        )
        return self.rows["accepted"] - never_in_tables - in_tables


def last_night(store: Store) -> Night | None:
    with suppress(RiftwatchError):  # damage to the batch's results must not stop the monitor
        return store.nights.manifest()
    return None


def rows_by_outcome(snapshot: Snapshot) -> dict[str, int]:
    """Counts the rows read. "accepted" includes duplicate and deleted posts, so it never decreases."""
    purged = snapshot.marks.purged()
    return {
        "accepted": snapshot.rows(POST) + purged,
        "notice": sum(mark.notices for mark in snapshot.marks),
        "filtered": sum(mark.filtered for mark in snapshot.marks) - purged,
        "rejected": snapshot.rows(REJECT),
    }


def contents_of(snapshot: Snapshot) -> object:
    """Returns a value that changes when the results would, but not on maintenance."""
    return rows_by_outcome(snapshot), snapshot.deletions, find_gaps(snapshot.marks)


def running_feeds(marks: Marks) -> dict[str, float]:
    """Returns the time at which each running feed last stored a post or a heartbeat."""
    sessions = sorted((mark.stored_us or 0, mark.finished, mark.source) for mark in marks)
    latest = {
        feed_of(source): (stored_us, finished)
        for stored_us, finished, source in sessions
        if source.startswith(FEED)
    }
    return {feed: stored_us / 1e6 for feed, (stored_us, finished) in latest.items() if not finished}


def latest_rows(table: pa.Table) -> list[Row]:
    """Returns the rows of a table's last week or day. The first column must hold the date."""
    rows: list[Row] = table.filter(pc.equal(table[0], pc.max(table[0]))).to_pylist()
    return rows

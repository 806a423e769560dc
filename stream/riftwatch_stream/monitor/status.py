"""A store's counts, clock, lag and last checkpoint. Reading them needs no lock and names no account."""

import time
from datetime import date, datetime

import msgspec
import pyarrow.compute as pc

from riftwatch.errors import RiftwatchError
from riftwatch.pipeline.clock import Clock, find_gaps
from riftwatch.pipeline.publish import count_rows
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.posts.days import to_date, to_datetime
from riftwatch.results import Tally
from riftwatch.store import Store
from riftwatch.store.marks import Marks
from riftwatch_stream.kafka.topic import Topic
from riftwatch_stream.monitor.feed_history import Outage, short_outages
from riftwatch_stream.monitor.live import Live, read_live


class StoreStatus(msgspec.Struct, frozen=True):
    debate: str
    rows: Tally
    clock: datetime | None
    held_by: str | None
    waiting_for: tuple[str, ...]
    gaps: list[tuple[datetime, datetime | None]]
    silences: list[tuple[datetime, datetime]]  # the gaps that were found from the times of the posts
    outages: list[Outage]
    topic_lag: int | None  # messages that no worker has stored; None unless a topic is given
    monitor_lag: int  # posts that are stored but not yet in the tables, including the open day's
    checkpoint: date | None  # the last day that it covers
    live: Live | None
    baseline_weeks: dict[str, int]


def read_status(store: Store, topic: Topic | None = None) -> StoreStatus:
    manifest = store.derived.manifest()
    in_tables = pc.sum(store.derived.table("activity")["posts"]).as_py() if manifest else 0
    snapshot = store.log.snapshot()
    view = view_without_strays(store, snapshot)
    rows, clock = count_rows(snapshot, view), Clock.read(snapshot.marks, time.time_ns() // 1000)
    return StoreStatus(
        debate=store.settings.debate.name,
        rows=rows,
        clock=_time(clock.time_us),
        held_by=clock.held_by,
        waiting_for=clock.waiting_for,
        gaps=[
            (to_datetime(start), _time(end))
            for start, end in find_gaps(snapshot.marks)
            if end or not clock.waiting_for
        ],
        silences=manifest.overview.silences if manifest else [],
        outages=short_outages(snapshot.marks),
        topic_lag=_topic_lag(topic, snapshot.marks) if topic else None,
        monitor_lag=max(0, view.posts_by_day.total() - (in_tables or 0)),  # tables may hold deleted posts
        checkpoint=max((to_date(saved.next_day - 1) for saved in store.checkpoints.saved()), default=None),
        live=read_live(store.folder),
        baseline_weeks=manifest.overview.baseline_weeks if manifest else {},
    )


def _topic_lag(topic: Topic, marks: Marks) -> int:
    if (layout := topic.layout()) is None:
        raise RiftwatchError(f"there is no topic {topic.name!r}")
    return sum(end - marks.position(layout.source(n)) for n, end in enumerate(topic.end_offsets(layout)))


def _time(time_us: int | None) -> datetime | None:
    return None if time_us is None else to_datetime(time_us)

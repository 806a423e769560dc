"""The figures of the trailing 7 days. They are saved in the store, where `status` reads them."""

from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from riftwatch.method.affect.measures import Figures
from riftwatch.pipeline import open_day
from riftwatch.pipeline.open_day import ClosedDays, OpenDay
from riftwatch.posts.days import to_datetime
from riftwatch.posts.left_out import LeftOut
from riftwatch.posts.parents import QUESTION_COLUMNS, SEEKS_PARENT
from riftwatch.store import Store
from riftwatch.store.checked_json import read_json, write_json
from riftwatch.store.data_files import DataFile
from riftwatch.store.deleted_copies import with_copies
from riftwatch.store.log import Snapshot
from riftwatch.store.schema import POST
from riftwatch.support.arrays import integers
from riftwatch.support.threads import in_groups, map_ahead
from riftwatch_stream.event_time import EventTime
from riftwatch_stream.monitor.live_parents import ID_COLUMNS, LiveParents
from riftwatch_stream.monitor.verdict import LiveJudge, Verdict

_FILE = "live.json"
_OPEN_DAYS = 2  # the clock trails the posts, so the day after its own may have begun
MOST_AHEAD = 2_000_000  # posts; a longer backlog, as of a fast replay, waits until its days have closed
_POSTS_AT_ONCE = 100_000
_COLUMNS = (*open_day.COLUMNS, *QUESTION_COLUMNS, SEEKS_PARENT)


class Live(msgspec.Struct, frozen=True):
    as_of: datetime  # the end of the 7 days, in event time
    open_posts: int  # how many posts belong to days that have not closed
    sides: dict[str, dict[str, int | float | None]]
    verdicts: dict[str, Verdict] = {}  # by side; a file of 0.1.0 has none
    newest_post: datetime | None = None  # in event time


@dataclass(frozen=True)
class Basis:
    """What a catch-up hands to the live figure. Nothing changes it, so threads may share it."""

    closed: ClosedDays
    first_day: int  # that is open
    newest_us: int
    judge: LiveJudge = field(default_factory=LiveJudge)
    left_out: LeftOut = field(default_factory=LeftOut)


class LiveFigure:
    """Adds the posts of the open days to a basis, as they arrive.

    It cannot take a post back. So it becomes `is_outdated` by a deletion or by a parent that comes after its
    reply, and goes on until a new one is ready. Any one thread may use it, with a `shareable` snapshot.
    """

    def __init__(self, store: Store, basis: Basis, snapshot: Snapshot, clock_us: int | None) -> None:
        self.basis, self.is_outdated = basis, False
        self._store, self._calendar, self._open = store, store.calendar, OpenDay(basis.closed)
        self._start_us, self._end_us = self._calendar.start_us(basis.first_day), self._end_for(None)
        self._as_of_us = self._newest_us = min(basis.newest_us, self._start_us)
        self._time, self._parents, self._left_out = EventTime(), LiveParents(), deepcopy(basis.left_out)
        self._read: set[DataFile] = set()
        self._follow_clock(snapshot, clock_us)
        self._deletions = snapshot.deletions
        self._deleted = with_copies(snapshot, self._files_before(snapshot, self._end_us))
        self._measured: tuple[int, int] | None = None
        self._figures: dict[str, Figures] = {}

    def update(self, snapshot: Snapshot, clock_us: int | None, now_us: int) -> Live:
        self._follow_clock(snapshot, clock_us)
        new_files = (file for file in snapshot.files(POST) if file not in self._read)
        self.is_outdated = (
            self.is_outdated
            or snapshot.deletions != self._deletions
            or self._parents.are_among(snapshot.log.read(file, ID_COLUMNS) for file in new_files)
        )
        self._read_new_posts(snapshot, now_us)
        self._as_of_us = max(self._as_of_us, self._time.newest_us or 0, min(clock_us or 0, self._end_us))
        if self._measured != (self._as_of_us, self._open.posts):
            figures = self._open.figures(self._as_of_us)
            self._figures = dict(zip(self._store.settings.debate.sides, figures, strict=True))
            self._measured = (self._as_of_us, self._open.posts)
        sides = {side: figures._asdict() for side, figures in self._figures.items()}
        # The marks can change the covered time without a post.
        verdicts = self.basis.judge.verdicts(self._figures, self._as_of_us, snapshot.marks)
        newest = to_datetime(min(self._newest_us, self._as_of_us))  # a later date may be an odd one
        return Live(to_datetime(self._as_of_us), self._open.posts, sides, verdicts, newest)

    def _follow_clock(self, snapshot: Snapshot, clock_us: int | None) -> None:
        """Take in more days if the clock has passed the first open one, whose closing may take a while."""
        end_us = self._end_for(clock_us)
        if end_us > self._end_us:
            if sum(file.rows for file in self._files_before(snapshot, end_us)) <= MOST_AHEAD:
                self._read = {file for file in self._read if (file.last_us or 0) < self._end_us}
                self._end_us = end_us
        elif clock_us is not None and end_us < self._end_us:  # it had followed an odd date
            self.is_outdated = True

    def _end_for(self, clock_us: int | None) -> int:
        day = self.basis.first_day if clock_us is None else self._calendar.day_of(clock_us)
        return self._calendar.start_us(max(day, self.basis.first_day) + _OPEN_DAYS)

    def _files_before(self, snapshot: Snapshot, end_us: int) -> list[DataFile]:
        return [
            file
            for file in snapshot.files(POST)
            if (file.last_us or 0) >= self._start_us and (file.first_us or 0) < end_us
        ]

    def _read_new_posts(self, snapshot: Snapshot, now_us: int) -> None:
        files = [file for file in self._files_before(snapshot, self._end_us) if file not in self._read]
        columns = list(dict.fromkeys([*_COLUMNS, *(self._deleted.columns if self._deleted else ())]))
        view, arrived = cache(lambda: self._store.view(snapshot)), []
        tables = map_ahead(lambda file: snapshot.log.read(file, columns), files)
        for group in in_groups(tables, len, _POSTS_AT_ONCE):
            posts = pa.concat_tables(group).combine_chunks()
            posts = posts.filter(~self._deleted.cover(posts)) if self._deleted else posts
            posts = self._parents.named(posts, lambda keys: view().parents(keys))
            posts = self._left_out.without(posts)
            times = integers(posts["created_at"])
            rows = np.flatnonzero((times >= self._start_us) & (times < self._end_us))
            if len(rows):
                self._open.update(posts.take(rows))
                arrived.append(np.minimum(times[rows], now_us))
        if arrived:
            self._time.update(in_order := np.sort(np.concatenate(arrived)))
            self._newest_us = max(self._newest_us, int(in_order[-1]))
        self._read = set(snapshot.files(POST))


def shareable(snapshot: Snapshot) -> Snapshot:
    """Load the parts of a snapshot that go through its log's caches, which only one thread may use."""
    _ = snapshot.marks, snapshot.tombstones
    return snapshot


def write_live(folder: Path, live: Live) -> None:
    write_json(folder / _FILE, live)


def read_live(folder: Path) -> Live | None:
    return read_json(folder / _FILE, Live, "delete it, and `monitor` will write it again")

"""The monitor reads the log, closes each day when the clock passes it, and updates the live figures.

Three threads share the work, so that the live figure never waits for a slow job:

1. The publisher closes and restates days, and maintains the store. After each catch-up it leaves a `Basis`.
2. The renewal makes a live figure from a basis and all the posts of the open days.
3. The loop adds new posts to the live figure that it has, and takes the renewal's when that is ready.

They share only values that never change. Each of the first and the last reads the log through its own `Log`.
"""

import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import TypeVar

import pyarrow as pa

from riftwatch.pipeline.clock import PATIENCE_S, Clock
from riftwatch.store import Store
from riftwatch.store.log import Log, Snapshot
from riftwatch.store.schema import POST
from riftwatch_stream.monitor.feed_history import live_periods, short_outages
from riftwatch_stream.monitor.inflow import Inflow
from riftwatch_stream.monitor.live import Basis, Live, LiveFigure, shareable, write_live
from riftwatch_stream.monitor.publisher import Published, Publisher
from riftwatch_stream.monitor.schedule import STEP_S, Schedule
from riftwatch_stream.monitor.state import MonitorState, last_night, rows_by_outcome, running_feeds
from riftwatch_stream.service import retry

Result = TypeVar("Result")


class Monitor:
    """Publishes a store's results as posts arrive. The caller must hold the store's lock."""

    def __init__(
        self,
        store: Store,
        patience_s: float = PATIENCE_S,
        given_up: Collection[str] = (),
        schedule: Schedule | None = None,
    ) -> None:
        store.require_current_scores()
        self._patience_s, self._given_up, self._schedule = patience_s, given_up, schedule or Schedule()
        self._publisher = Publisher(store, self._schedule, self._read_clock)
        self._publisher_stepped_s: float | None = None
        self._store = Store(store.folder, Log(store.log.storage))  # the loop's, which is only read
        self._inflow = Inflow()
        self._figure: LiveFigure | None = None
        self._renewal: Future[LiveFigure] | None = None
        self._failures: dict[str, OSError | None] = {"loop": None, "publisher": None}
        self._state = replace(MonitorState.left_in(store), patience_s=patience_s)

    @property
    def state(self) -> MonitorState:
        """Any thread may read it."""
        return replace(self._state, failure=self._failures["loop"] or self._failures["publisher"])

    def run(self, stop: threading.Event, drain: bool = False, hurry: threading.Event | None = None) -> None:
        """Run until `stop` is set. An error on any thread sets it too, and is raised once all have ended.

        A long catch-up is left to the next start once `hurry` is set, which by default is `stop`.
        """
        self._publisher.hurry = hurry or stop
        with ThreadPoolExecutor(2, "monitor") as pool:
            publishing = pool.submit(self._keep_publishing, stop, drain)
            publishing.add_done_callback(lambda done: stop.set() if done.exception() else None)
            try:
                while wait([publishing], STEP_S).not_done:
                    self._retry("loop", lambda: self._follow(time.time(), pool), stop)
            except BaseException:
                stop.set()
                if wait([publishing]) and publishing.exception() is None:
                    raise
            publishing.result()
            self._retry("loop", lambda: self._follow(time.time(), pool, waits=True, last=True), stop)

    def step(self, now_s: float, last: bool = False) -> bool:
        """Do each thread's work in turn. Return whether posts have arrived and every source has finished."""
        has_finished = self._publish(now_s, last)
        with ThreadPoolExecutor(1) as pool:
            self._follow(now_s, pool, waits=True, last=last)
        return has_finished

    def _keep_publishing(self, stop: threading.Event, drain: bool) -> None:
        if results := self._state.results:
            self._retry("publisher", lambda: self._publisher.resume(results, time.time()), stop)
        while not stop.is_set():
            if self._retry("publisher", lambda: self._publish(time.time()), stop) and drain:
                break
            stop.wait(STEP_S)
        self._retry("publisher", partial(self._publish, time.time(), last=True), stop)

    def _publish(self, now_s: float, last: bool = False) -> bool:
        read_time = self._schedule.time_from(now_s)
        has_finished = self._publisher.step(now_s, last)
        self._publisher_stepped_s = read_time()
        return has_finished

    def _retry(self, thread: str, step: Callable[[], Result], stop: threading.Event) -> Result:
        def noting_failure() -> Result:
            try:
                result = step()
            except OSError as error:
                self._failures[thread] = error
                raise
            self._failures[thread] = None
            return result

        return retry(noting_failure, stop)

    def _read_clock(self, snapshot: Snapshot, now_s: float) -> Clock:
        return Clock.read(snapshot.marks, int(now_s * 1e6), self._patience_s, self._given_up)

    def _follow(self, now_s: float, pool: Executor, waits: bool = False, last: bool = False) -> None:
        """Update the live figure and the state. With `waits`, a figure that is outdated is renewed first."""
        published = self._publisher.published  # before the snapshot, which then has all of its posts
        snapshot = shareable(self._store.log.snapshot())
        self._inflow.update(now_s, snapshot.rows(POST))
        if published is None:
            return
        self._state = replace(self._state, results=published.results, catch_up_s=published.took_s)
        clock = self._read_clock(snapshot, now_s)
        # To follow the clock through a backlog would repeat the publisher's work, and so delay it.
        followed_us = None if self._inflow.is_backlog and not last else clock.time_us
        self._take_renewal(waits)
        live = self._figure.update(snapshot, followed_us, int(now_s * 1e6)) if self._figure else None
        if published.basis is None:
            self._figure = live = None
        elif self._renewal is None and self._is_renewal_due(published.basis, now_s, last):
            self._renewal = pool.submit(self._renewed, published.basis, snapshot, followed_us, now_s)
            if waits and self._take_renewal(waits) and self._figure:
                live = self._figure.update(snapshot, followed_us, int(now_s * 1e6))
        if live and live != self._state.live:
            write_live(self._store.folder, live)
        self._update_state(published, live, snapshot, clock, now_s)
        if self._schedule.release.is_due(now_s) and not self._inflow.is_backlog:  # which would reuse it
            _release_unused_memory()
            self._schedule.release.restart(now_s)

    def _is_renewal_due(self, basis: Basis, now_s: float, last: bool) -> bool:
        if self._figure is None or self._figure.basis is not basis:
            return True
        return self._figure.is_outdated and (last or self._schedule.recount.is_due(now_s))

    def _renewed(self, basis: Basis, snapshot: Snapshot, clock_us: int | None, now_s: float) -> LiveFigure:
        started_s = self._schedule.stopwatch()
        figure = LiveFigure(self._store, basis, snapshot, clock_us)
        figure.update(snapshot, clock_us, int(now_s * 1e6))
        self._schedule.recount.restart(now_s, self._schedule.stopwatch() - started_s)
        return figure

    def _take_renewal(self, waits: bool) -> bool:
        if (renewal := self._renewal) is None or not (waits or renewal.done()):
            return False
        self._renewal = None
        self._figure = renewal.result()
        return True

    def _update_state(
        self, published: Published, live: Live | None, snapshot: Snapshot, clock: Clock, now_s: float
    ) -> None:
        state = replace(
            self._state,
            live=live,
            clock=clock,
            rows=rows_by_outcome(snapshot),
            feeds_stored_s=running_feeds(snapshot.marks),
            live_periods=live_periods(snapshot.marks),
            outages=short_outages(snapshot.marks),
            stepped_s=now_s,
            publisher_stepped_s=self._publisher_stepped_s,
            night=last_night(self._store),
        )
        is_of_basis = (self._figure and self._figure.basis) is published.basis
        is_of_results = is_of_basis and published.took_s is not None
        self._state = state.with_posts_counted() if is_of_results else state


def _release_unused_memory() -> None:
    """The allocators of Arrow and of numpy would each keep the most that any job has ever needed."""
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()

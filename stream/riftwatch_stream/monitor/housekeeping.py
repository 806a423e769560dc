"""Compacts, purges and vacuums a monitored store, each when it is due."""

import math
from collections.abc import Callable

from riftwatch.store import Store
from riftwatch.store.compaction import compact
from riftwatch.store.log import Snapshot
from riftwatch.store.marks import FORGET
from riftwatch.store.purge import ROUNDS, purge, round_bytes
from riftwatch.store.schema import TOMBSTONE
from riftwatch.store.upkeep import KEPT_VERSIONS, prune_history, vacuum
from riftwatch_stream.monitor.schedule import PURGE_PAUSE_S, PURGE_RETRY_S, Schedule
from riftwatch_stream.monitor.state import contents_of


class Housekeeping:
    def __init__(self, store: Store, schedule: Schedule) -> None:
        self._store, self._schedule = store, schedule
        self._pruned_version = 0
        self._purged: object = None  # what the last purge saw
        self._requests: list[str] = []  # to `forget`
        self._is_purge_requested = False
        self._rounds = 0  # of the purge that has begun

    def step(self, snapshot: Snapshot, read_time: Callable[[], float], is_end: bool) -> None:
        """`is_end` says that the monitor is stopping, and that no source is still running."""

        def upkeep_time() -> float:
            return read_time() * self._schedule.upkeep_speed

        now_s = upkeep_time()
        if (requests := snapshot.marks.sources(FORGET)) != self._requests:
            self._requests, self._schedule.purge.due_s, self._is_purge_requested = requests, now_s, True
        compact(snapshot)
        purging = (is_end or self._schedule.purge.is_due(now_s)) and snapshot.files(TOMBSTONE)
        pruning = snapshot.version - self._pruned_version >= KEPT_VERSIONS // 2
        if (purging or pruning or self._schedule.vacuum.is_due(now_s)) and self._store.nights.is_running():
            return  # the batch needs the files of its snapshot, however long it takes
        if purging and contents_of(snapshot) != self._purged:
            self._purge(snapshot, upkeep_time, at_once=is_end or self._is_purge_requested)
        if pruning or self._schedule.vacuum.is_due(now_s):  # a vacuum may need the entries that are pruned
            self._vacuum(upkeep_time())
        if pruning:
            prune_history(snapshot)
            self._pruned_version = snapshot.version

    def _purge(self, snapshot: Snapshot, upkeep_time: Callable[[], float], at_once: bool) -> None:
        if self._rounds:
            self._vacuum(upkeep_time())  # so that the old files of two rounds are never there together
        if is_done := purge(self._store, math.inf if at_once else round_bytes(snapshot)):
            self._purged, self._is_purge_requested = contents_of(snapshot), False
        elif self._store.log.snapshot().marks.purged() == snapshot.marks.purged():
            self._schedule.purge.due_s = upkeep_time() + PURGE_RETRY_S
            return
        # The last round has reached every file that was due at the first. Newer deletions can wait.
        self._rounds = 0 if is_done else (self._rounds + 1) % ROUNDS
        pause_s = PURGE_PAUSE_S if self._rounds else self._schedule.purge.period_s
        self._schedule.purge.due_s = upkeep_time() + pause_s
        self._schedule.vacuum.due_s = 0  # an old file's retention starts when a vacuum first finds it

    def _vacuum(self, now_s: float) -> None:
        """A time from before the slow jobs would shorten the retention of the files that they replaced."""
        vacuum(self._store.log.snapshot(), self._store.folder, now_s)
        self._schedule.vacuum.restart(now_s)

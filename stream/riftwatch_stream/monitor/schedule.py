"""When each of the monitor's recurring jobs is due. Times are wall-clock seconds."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from riftwatch.store.log import RETENTION_S

STEP_S = 0.2  # between two readings of the log
PURGE_RETRY_S = 60  # if the nightly batch was running
PURGE_PAUSE_S = RETENTION_S + 60  # between the rounds of a purge, until the last one's old files are gone
_HOUR_S = 3600


@dataclass
class Timer:
    period_s: float = 0.0
    share: float = 1.0  # of the time, at most; a job whose cost grows with the store then runs less often
    due_s: float = 0.0

    def is_due(self, now_s: float) -> bool:
        return now_s >= self.due_s

    def restart(self, started_s: float, took_s: float = 0.0) -> None:
        self.due_s = started_s + max(self.period_s, took_s / self.share)


class Schedule:
    """`stopwatch` times the jobs. `upkeep_speed` speeds up the clock of purges and vacuums, for a soak."""

    def __init__(self, stopwatch: Callable[[], float] = time.monotonic, upkeep_speed: float = 1.0) -> None:
        self.stopwatch, self.upkeep_speed = stopwatch, upkeep_speed
        self.close = Timer(share=1 / 4)  # close the days that the clock has passed
        self.work_ahead = Timer(1)  # while that rests, go through the days of a backlog
        self.restate = Timer(5, share=1 / 10)  # recompute the closed days that have gained or lost posts
        self.tally = Timer(_HOUR_S, share=1 / 10)  # publish whatever else has changed, such as the counts
        self.recount = Timer(1, share=1 / 10)  # make the live figure anew, after a deletion or a late parent
        self.release = Timer(2)  # give unused memory back to the system
        self.purge = Timer(9 * _HOUR_S)  # remove deleted posts from the files; with its pauses, within a day
        self.vacuum = Timer(RETENTION_S / 4)  # remove the files that the log no longer uses

    def time_from(self, now_s: float) -> Callable[[], float]:
        """Return a clock that runs on from the given time."""
        offset_s = now_s - self.stopwatch()
        return lambda: offset_s + self.stopwatch()

    def caught_up(self, started_s: float, took_s: float) -> None:
        for timer in (self.close, self.restate, self.tally):
            timer.restart(started_s, took_s)
        self.work_ahead.restart(started_s)

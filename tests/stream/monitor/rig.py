"""A store with a monitor and feeds, with no broker and an injected wall clock."""

import threading
import time

import pandas as pd

import riftwatch
from riftwatch.reading import parse_json_lines
from riftwatch.store import Store
from riftwatch_stream.feeds.session import Session
from riftwatch_stream.monitor.monitor import Monitor
from riftwatch_stream.monitor.schedule import Schedule
from riftwatch_stream.worker.commit import StoreOutlet

COLUMNS = ["id", "author", "created_at", "text"]


def json_lines(rows):
    return (rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows, columns=COLUMNS)).to_json(
        orient="records", lines=True
    )


class Rig:
    def __init__(self, folder, settings):
        self.folder, self.store = folder, Store.open_or_create(folder, settings)
        self.schedule = Schedule(stopwatch=lambda: 0)  # so that a slow machine changes no timer
        self.monitor = Monitor(Store.open(folder), patience_s=300, schedule=self.schedule)
        self.tables = riftwatch.open_store(folder)
        self.ahead_s = 0

    def now_s(self):
        return time.time() + self.ahead_s

    def feed(self, name="stdin"):
        return Session(StoreOutlet(self.store, threading.Event()), name, lateness_s=60, wall_s=self.now_s)

    def step(self, after_s=10, **options):
        self.ahead_s += after_s
        return self.monitor.step(self.now_s(), **options)

    def send(self, session, rows):
        session.send(parse_json_lines(json_lines(rows).encode(), "test", 1))
        self.step()

    def days(self):
        return self.tables.windows()["day"].dt.day.unique().tolist()

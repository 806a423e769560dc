"""One odd date must not move the clock."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
import pytest

from helpers import QUARREL, assert_same_results, run_files, write_posts
from riftwatch.pipeline.clock import find_gaps
from riftwatch_stream.feeds.foreign_topic import ForeignTopic
from riftwatch_stream.kafka.committed_reader import Block
from riftwatch_stream.kafka.replay import _paced
from riftwatch_stream.monitor.live import read_live
from stream.monitor.rig import json_lines

HOUR, DAY = pd.Timedelta(hours=1), pd.Timedelta(days=1)
BACKLOG = pd.Timestamp("2017-09-04", tz="UTC")


def posts(start, end, every="20min"):
    times = pd.date_range(start, end, freq=every)
    return [
        (f"p{time.value}", QUARREL[n % 4][1], time.isoformat(), QUARREL[n % 4][3])
        for n, time in enumerate(times)
    ]


def odd(time):
    return [("odd", "ann", time.isoformat(), "hello")]


def test_a_post_dated_20_hours_ahead_completes_neither_today_nor_tomorrow(rig):
    feed, now = rig.feed(), pd.Timestamp.now("UTC")
    rig.send(feed, posts(now - 10 * DAY, now, every="6h") + odd(now + 20 * HOUR))
    feed.finish()
    rig.step(last=True)
    windows = rig.tables.windows()
    assert windows["day"].max().date() == now.date()
    assert windows.query("complete")["day"].max().date() == (now - DAY).date()


@pytest.mark.parametrize(("place", "is_now"), [(0, True), (1, True), (100, True), (180, False)])
def test_a_post_dated_ahead_of_a_backlog_leaves_the_clock_and_the_live_figure(rig, place, is_now):
    feed, rows = rig.feed(), posts(BACKLOG, BACKLOG + 2.5 * DAY)
    ahead = pd.Timestamp.now("UTC") if is_now else pd.Timestamp(rows[place][2]) + 20 * HOUR
    for batch in (rows[:place], odd(ahead), rows[place:]):
        if batch:
            rig.send(feed, batch)
    rig.step(last=True)
    live = read_live(rig.folder)
    assert rig.days() == [4, 5]
    assert (live.as_of, live.sides["cats"]["out_pairs"]) == (BACKLOG + 2.5 * DAY, 1)


def test_a_backlog_with_odd_dates_ends_like_the_file_without_them(rig, tmp_path):
    feed, rows = rig.feed(), posts(BACKLOG, BACKLOG + 8 * DAY)
    rig.send(feed, [("old", "zed", "1972-05-01T00:00:00Z", "#CatsRule"), *rows[:200]])
    rig.send(feed, odd(pd.Timestamp.now("UTC")) + rows[200:])
    feed.finish()
    rig.step(last=True)
    run_files(tmp_path / "clean", write_posts(tmp_path / "a.csv", rows))
    assert_same_results(rig.folder, tmp_path / "clean")


@pytest.mark.parametrize("alone", [False, True])
def test_an_old_post_after_an_outage_does_not_hide_the_gap(rig, alone):
    before, after, stopped = rig.feed(), rig.feed(), BACKLOG + 8 * DAY
    rig.send(before, posts(BACKLOG, stopped, every="4h"))
    before.finish()
    old, rows = odd(stopped - 4 * DAY), posts(stopped + 20 * HOUR, stopped + 24 * HOUR)
    for batch in [old, rows] if alone else [rows[:3] + old + rows[3:]]:
        rig.send(after, batch)
    after.finish()
    [gap] = find_gaps(rig.store.log.snapshot().marks)
    assert gap.end_us - gap.start_us == 20 * 3600 * 10**6


def test_a_true_jump_is_believed_once_most_posts_have_made_it(rig):
    feed, later = rig.feed(), posts(BACKLOG + 9 * DAY + HOUR, BACKLOG + 10 * DAY)
    rig.send(feed, posts(BACKLOG, BACKLOG + 1.5 * DAY))
    rig.send(feed, later[:10])
    assert rig.days() == [4]
    rig.send(feed, later[10:11])
    assert rig.days() == list(range(4, 13))


def test_a_post_dated_now_in_a_topics_backlog_leaves_the_clock(rig):
    feed, rows = rig.feed(), posts(BACKLOG, BACKLOG + DAY) + odd(pd.Timestamp.now("UTC"))
    values = json_lines(rows).encode().splitlines()
    block = Block(0, list(range(len(values))), values)
    reader = SimpleNamespace(blocks=lambda _: [block], offsets=dict, behind=lambda: [0])
    topic = SimpleNamespace(name="theirs", save_offsets=lambda *_: None)
    with ThreadPoolExecutor(1) as sender:
        ForeignTopic(topic, "group", feed, threading.Event())._forward(reader, sender)
    assert pd.Timestamp(feed.watermark_us, unit="us", tz="UTC") == BACKLOG + DAY - HOUR / 60


def test_a_timed_replay_does_not_wait_for_a_stray():
    days = [pa.table({"created_at": [pd.Timestamp(day).value // 1000]}) for day in ("1972", "2017", "2026")]
    stop = threading.Event()
    stop.wait = lambda seconds: seconds > 1  # it gives up instead of waiting
    assert list(_paced(iter(days), 86_400, stop)) == days

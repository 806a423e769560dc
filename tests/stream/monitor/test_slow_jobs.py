"""The monitor's slow jobs: when they run, and what goes on meanwhile."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from helpers import (
    QUARREL,
    assert_same_results,
    wait_until,
)
from riftwatch.method.advance import State
from riftwatch.pipeline import checkpoint_spacing as spacing
from riftwatch.pipeline.catch_up import CatchUp
from riftwatch.pipeline.forget import forget, plan_to_forget
from riftwatch.reading import parse_json_lines
from riftwatch.settings import Settings
from riftwatch.store import Store
from riftwatch_stream.monitor import inflow, publisher
from riftwatch_stream.monitor.live import LiveFigure, read_live
from riftwatch_stream.monitor.monitor import Monitor
from stream.monitor.rig import Rig, json_lines


def test_the_live_figure_goes_on_while_days_close(rig, monkeypatch):
    feed, stop, has_advanced, may_publish = rig.feed(), *(threading.Event() for _ in range(3))
    rig.send(feed, QUARREL)
    catch_up, before = CatchUp.catch_up, read_live(rig.folder).sides["cats"]["out_pairs"]

    def held_up(*arguments):
        results = catch_up(*arguments)  # which changes the state that the live figure began with
        has_advanced.set()
        may_publish.wait(90)
        return results

    def send(id, day, text):
        row = (id, "ann", f"2021-03-0{day}T10:00:00Z", text)
        feed.send(parse_json_lines(json_lines([row]).encode(), "test", 1))

    monkeypatch.setattr(CatchUp, "catch_up", held_up)
    rig.schedule.close.due_s = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(rig.monitor.run, stop)
        try:
            send("5", 4, "hello")
            assert has_advanced.wait(90)
            send("6", 7, "@ben you fool")
            wait_until(lambda: read_live(rig.folder).newest_post.day == 7)
            meanwhile = read_live(rig.folder)
        finally:
            may_publish.set()
            stop.set()
        running.result()
    assert meanwhile.sides["cats"]["out_pairs"] == before + 1
    assert (read_live(rig.folder).sides, read_live(rig.folder).open_posts) == (meanwhile.sides, 1)


@pytest.mark.parametrize(
    ("owner", "job"), [(CatchUp, "catch_up"), (LiveFigure, "__init__"), (Monitor, "_update_state")]
)
def test_an_error_on_any_thread_ends_the_monitor(rig, monkeypatch, owner, job):
    rig.feed().send(parse_json_lines(json_lines(QUARREL).encode(), "test", 1))
    monkeypatch.setattr(owner, job, lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        rig.monitor.run(threading.Event())
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("monitor")]


def send_unseen(feed, *rows):
    feed.send(parse_json_lines(json_lines(list(rows)).encode(), "test", 1))


@pytest.fixture
def feed(rig):
    return rig.feed()


@pytest.fixture
def outdated(rig, feed):
    """A store whose monitor has gone, and whose only checkpoint a late post has outdated."""
    rig.send(feed, QUARREL)
    send_unseen(feed, ("5", "ann", "2021-03-01T10:01:00Z", "late"))
    send_unseen(feed, ("6", "ann", "2021-03-03T10:01:00Z", "@ben you fool"))
    assert len(rig.store.checkpoints.saved()) == 1
    return rig.store


@pytest.mark.parametrize("forgets", [False, True])
def test_a_restarted_monitor_has_a_live_figure_before_its_first_catch_up(outdated, monkeypatch, forgets):
    before, stop, seen = read_live(outdated.folder).sides["cats"]["out_pairs"], threading.Event(), []
    if forgets:
        with Store.open(outdated.folder).lock():
            assert not forget(outdated, plan_to_forget(outdated, "bob"))
    monitor, catch_up = Monitor(Store.open(outdated.folder)), CatchUp.catch_up

    def held_up(*arguments):
        seen.append(monitor._publisher.published and wait_until(lambda: monitor.state.live))
        stop.set()
        return catch_up(*arguments)

    monkeypatch.setattr(CatchUp, "catch_up", held_up)
    monitor.run(stop)
    if forgets:
        assert seen == [None]
    else:
        assert seen[0].sides["cats"]["out_pairs"] == before + 1
        assert seen[0].sides == monitor.state.live.sides


@pytest.mark.parametrize("case", ["long", "quick", "forget", "drain", "end of input"])
def test_a_stop_gives_up_only_a_long_catch_up(rig, feed, outdated, monkeypatch, case):
    monkeypatch.setattr(publisher, "QUICK_POSTS", 100 if case == "quick" else 0)
    saved, stop = outdated.checkpoints.saved(), threading.Event()
    if case == "forget":
        with Store.open(outdated.folder).lock():
            forget(outdated, plan_to_forget(outdated, "bob"))
    if case == "drain":
        feed.finish()
    else:
        stop.set()
    Monitor(Store.open(rig.folder)).run(
        stop, case == "drain", hurry=threading.Event() if case == "end of input" else None
    )
    assert (outdated.results().overview.accepted == 4) == (case == "long")
    assert (outdated.checkpoints.saved() == saved) == (case == "long")


def test_a_backlog_is_advanced_while_publishing_rests(simulated, tmp_path, monkeypatch):
    rig = Rig(tmp_path, Settings.of(simulated.debate, {}))
    rows, feed = pd.read_csv(simulated.posts, dtype=str), rig.feed()
    rig.send(feed, rows[:2_000])
    published, saved, days = rig.monitor.state.results, rig.store.checkpoints.saved(), []
    rig.schedule.close.due_s = math.inf
    for start in (2_000, 11_000):
        rig.send(feed, rows[start : start + 9_000])
    assert rig.monitor.state.results is published
    assert rig.store.checkpoints.saved() == saved

    advance = State.advance
    monkeypatch.setattr(State, "advance", lambda *arguments: days.append(advance(*arguments)))
    feed.finish()
    assert rig.step()
    assert len(days) == spacing.USUAL_LATENESS + 1  # and the day that was open
    assert_same_results(tmp_path, simulated.store)


def test_the_live_figure_waits_out_a_backlog_and_then_follows_the_clock(simulated, tmp_path, monkeypatch):
    monkeypatch.setattr(inflow, "_MOST_LIVE_POSTS", 1_000)
    rig = Rig(tmp_path, Settings.of(simulated.debate, {}))
    rows, feed = pd.read_csv(simulated.posts, dtype=str), rig.feed()
    rig.send(feed, rows[:500])
    rig.schedule.close.due_s = math.inf
    feed.send(parse_json_lines(json_lines(rows[500:6_000]).encode(), "test", 1))
    rig.monitor.step(rig.monitor.state.stepped_s + 1)
    newest = pd.Timestamp(rows["created_at"][5_999])
    assert read_live(tmp_path).as_of < newest - pd.Timedelta(days=7)
    rig.step(after_s=10)
    assert read_live(tmp_path).as_of == newest


def test_posts_on_time_restate_nothing_and_a_slow_restatement_rests(rig):
    feed = rig.feed()
    rig.send(feed, QUARREL)
    published = rig.monitor.state.results
    rig.send(feed, [("5", "ann", "2021-03-03T10:01:00Z", "hello")])
    assert rig.monitor.state.results is published

    rig.schedule.caught_up(rig.now_s(), took_s=20)
    rig.send(feed, [("6", "ann", "2021-03-01T10:01:00Z", "late")])
    rig.step(after_s=100)
    assert rig.monitor.state.results is published
    rig.step(after_s=100)
    assert rig.monitor.state.results.overview.tally.stored == 6

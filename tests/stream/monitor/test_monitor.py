"""The time rules, with no broker and an injected wall clock."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import reference
import riftwatch
from helpers import (
    DEBATE,
    QUARREL,
    TOML,
    assert_same_results,
    command,
    run_files,
    tally,
    wait_until,
    write_posts,
)
from riftwatch.debate.file import LEFT_OUT
from riftwatch.method.advance import State
from riftwatch.pipeline import checkpoint_spacing as spacing
from riftwatch.pipeline.catch_up import CatchUp
from riftwatch.pipeline.forget import forget, plan_to_forget
from riftwatch.posts.schema import Batch
from riftwatch.reading import parse_json_lines
from riftwatch.reading.labels import load_labels
from riftwatch.results import Tally
from riftwatch.settings import Settings
from riftwatch.store import Store, upkeep
from riftwatch.store.log import RETENTION_S
from riftwatch.store.upkeep import vacuum
from riftwatch_stream.feeds.session import Session
from riftwatch_stream.monitor import inflow, publisher
from riftwatch_stream.monitor.live import LiveFigure, read_live
from riftwatch_stream.monitor.monitor import Monitor
from riftwatch_stream.monitor.schedule import Schedule
from riftwatch_stream.monitor.status import read_status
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


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path / "store", Settings.of(DEBATE, {}))


def test_the_trace_in_the_docs(rig, tmp_path):
    posts = [
        ("1", "bob", "2021-03-01T10:00:00Z", "walkies #DogsRule"),
        ("2", "bob", "2021-03-02T00:00:30Z", "good night"),
        ("3", "amy", "2021-03-01T23:59:50Z", "@bob you are an idiot #CatsRule"),
        ("4", "bob", "2021-03-02T00:05:00Z", "good morning"),
        ("5", "ann", "2021-03-01T12:00:00Z", "@bob what a liar #CatsRule"),
    ]
    feed, seen = rig.feed(), []
    for post in posts:
        rig.send(feed, [post])
        closed = rig.tables.windows().query("side == 'cats'")["out_pairs"].tolist()
        seen.append((closed, read_live(rig.folder).sides["cats"]["out_pairs"]))
    assert seen == [([], 0), ([], 0), ([], 1), ([1], 1), ([2], 2)]

    rig.send(feed, [("6", "bob", "2021-03-03T00:05:00Z", "good morning")])
    assert rig.tables.windows().query("side == 'cats'")["out_pairs"].tolist() == [2, 2]
    assert read_live(rig.folder).sides["cats"]["out_pairs"] == 2


def test_posts_that_are_left_out_are_not_lag(simulated, tmp_path):
    rows = pd.read_csv(simulated.posts, dtype=str)[:2_000]
    rows.loc[0, "created_at"] = "2001-01-01 00:00:00"
    rig = Rig(tmp_path, Settings.of(simulated.debate, {rows["author"][1].lower(): LEFT_OUT}))
    rig.send(feed := rig.feed(), rows)
    feed.finish()
    rig.step(last=True)
    overview = rig.monitor.state.results.overview
    assert overview.strays == 1 and overview.left_out_posts > 0
    assert (rig.monitor.state.lag_posts, read_status(Store.open(tmp_path)).monitor_lag) == (0, 0)


def test_a_dead_feed_lets_go_of_the_clock_and_leaves_a_gap(rig):
    dying, living = rig.feed("a"), rig.feed("b")
    rig.send(dying, QUARREL)
    rig.send(living, [("5", "ann", "2021-03-20T10:00:00Z", "hello")])
    assert rig.days() == [1, 2]

    rig.step(after_s=400)
    assert rig.days() == list(range(1, 21))
    assert not rig.tables.weeks()["complete"].any()


def test_a_feed_that_comes_back_closes_its_gap_where_it_resumes(rig):
    rig.send(rig.feed(), QUARREL)
    later = rig.feed()
    rig.send(
        later, [("5", "ann", "2021-03-14T10:00:00Z", "hello"), ("6", "ann", "2021-03-23T10:00:00Z", "hello")]
    )
    rig.step(after_s=400)
    later.finish()
    rig.step()
    assert rig.tables.weeks().query("side == 'cats'")["complete"].tolist() == [False, False, True, False]


def test_an_idle_feed_moves_the_clock_as_the_wall_clock_does(rig):
    feed = rig.feed()
    rig.send(feed, [*QUARREL, ("5", "ann", "2021-03-03T23:59:00Z", "hello")])
    assert rig.days() == [1, 2]
    rig.ahead_s += 150
    feed.idle()
    rig.step()
    assert rig.days() == [1, 2, 3]


def test_a_restarted_feed_opens_the_last_day_again(rig):
    feed = rig.feed()
    rig.send(feed, QUARREL)
    feed.finish()
    assert rig.step()
    assert rig.days() == [1, 2, 3]
    rig.send(rig.feed(), [("5", "ann", "2021-03-03T10:01:00Z", "@ben you fool")])
    assert rig.days() == [1, 2]
    assert read_live(rig.folder).sides["cats"]["out_pairs"] == 2


@pytest.mark.parametrize("days_close", [True, False])
def test_the_live_figure_is_the_seven_days_up_to_the_newest_post(simulated, tmp_path, days_close):
    labels = load_labels(simulated.folder / "truth/labels.csv", simulated.debate)
    rig = Rig(tmp_path, Settings.of(simulated.debate, labels))
    rows, feed = pd.read_csv(simulated.posts, dtype=str), rig.feed()
    talk = riftwatch.open_store(simulated.store).interactions()
    for start, end in [(0, 50), (50, 6_000), (5_900, 6_100), (6_100, 6_150), (6_150, 7_000)]:
        rig.send(feed, rows[start:end])
        if not days_close:
            rig.schedule.close.due_s = math.inf
        live, newest = read_live(tmp_path), pd.Timestamp(rows["created_at"][end - 1])
        within = talk[
            talk["post_id"].isin(rows["id"][:end]) & (talk["created_at"] >= newest - pd.Timedelta(days=7))
        ]
        assert live.as_of == newest
        expected = reference.measure(within, labels, simulated.debate.sides)
        reference.assert_figures_equal(pd.DataFrame(live.sides.values()), expected)
    assert (len(rig.tables.windows()) > 14) == days_close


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


def test_a_newcomer_is_judged_on_the_open_day_without_teaching_the_model(rig):
    feed, day = rig.feed(), "2021-03-01T12:00:00Z"
    crowd = [(f"c{n}", f"cat{n}", day, "whiskers and naps #purr #CatsRule") for n in range(20)]
    crowd += [(f"d{n}", f"dog{n}", day, "walkies and bones #woof #DogsRule") for n in range(20)]
    rig.send(feed, [*crowd, ("n", "pup", "2021-03-02T09:00:00Z", "@cat1 you idiot #woof")])
    assert read_live(rig.folder).sides["dogs"]["out_pairs"] == 1
    assert "pup" not in rig.tables.accounts()["account"].tolist()


def test_late_posts_restarts_and_compaction_end_like_a_run(simulated, tmp_path):
    rig = Rig(tmp_path, Settings.of(simulated.debate, {}))
    rows, feed = pd.read_csv(simulated.posts, dtype=str), rig.feed()
    late = rows.sample(300, random_state=0)
    on_time = rows.drop(late.index)
    for number, start in enumerate(range(0, len(on_time), 500)):
        rig.send(feed, pd.concat([on_time[start : start + 500], late[late.index < start][-3:]]))
        rig.ahead_s = 0 if number % 2 else 20
        if number % 9 == 0:
            rig.step(last=True)
            rig.monitor = Monitor(Store.open(tmp_path))
    reading = rig.store.view()
    rig.send(feed, late)
    feed.finish()
    assert rig.step(last=True)
    assert_same_results(tmp_path, simulated.store)
    assert len(rig.store.log.snapshot().all_files) < 36
    (tmp_path / "unlisted.json").unlink()
    vacuum(rig.store.log.snapshot(), tmp_path, now_s=0)
    vacuum(rig.store.log.snapshot(), tmp_path, now_s=RETENTION_S - 1)
    assert sum(len(posts) for _, posts in reading.days(["text"])) == reading.posts_by_day.total()
    vacuum(rig.store.log.snapshot(), tmp_path, now_s=RETENTION_S)
    assert len(list(tmp_path.glob("log/_data/record=*/*"))) == len(rig.store.log.snapshot().all_files)
    assert tally(tmp_path).stored == 20_000


def test_old_history_is_pruned_and_a_sleeper_still_appends(rig, monkeypatch):
    monkeypatch.setattr(upkeep, "KEPT_VERSIONS", 10)
    sleeper, busy = Rig(rig.folder, rig.store.settings).feed("sleeper"), rig.feed()
    rig.send(sleeper, QUARREL[:1])
    for _ in range(70):
        busy.send(Batch(notices=1))
    upkeep.prune_history(rig.store.log.snapshot())
    assert len(list(rig.folder.glob("log/_delta_log/*.json"))) < 30
    rig.send(sleeper, QUARREL[1:])
    assert tally(rig.folder) == Tally(stored=4, notice=70)


def test_a_pipe_straight_into_a_store(tmp_path):
    (tmp_path / "debate.toml").write_text(TOML)
    lines = f'{json_lines(QUARREL[::-1])}\n{{"limit": {{"track": 5}}}}\n{{"id": "cut sho'
    done = command(
        "collect", "stdin", "--debate", "debate.toml", "--store", "store", input=lines, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    assert tally(tmp_path / "store") == Tally(stored=4, notice=1, rejected=1)
    assert riftwatch.open_store(tmp_path / "store").rejects()["position"].tolist() == [7]
    run_files(tmp_path / "from_file", write_posts(tmp_path / "a.csv", QUARREL))
    assert_same_results(tmp_path / "store", tmp_path / "from_file")
    status = command("status", "--store", "store", cwd=tmp_path).stdout
    assert "6 read = 4 stored + 0 duplicate + 1 notice + 0 filtered + 1 rejected" in status
    assert "cats: l +" in status


def test_the_live_figure_finds_parents_of_closed_days_and_parents_that_come_later(rig):
    def send(*row):
        rig.send(feed, pd.DataFrame([row], columns=[*COLUMNS, "reply_post_id"]))
        return read_live(rig.folder).sides["cats"]["out_pairs"]

    feed = rig.feed()
    rig.send(feed, QUARREL[2:])
    assert send("a", "ann", "2021-03-03T11:00:00Z", "you idiot #CatsRule", "3") == 1
    assert send("b", "amy", "2021-03-03T12:00:00Z", "you liar #CatsRule", "c") == 1
    assert send("c", "ben", "2021-03-03T11:30:00Z", "walkies #DogsRule", None) == 2
    assert send("d", "[deleted]", "2021-03-03T13:00:00Z", "you liar #CatsRule", "c") == 2

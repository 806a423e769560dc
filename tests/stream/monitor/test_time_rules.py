"""The time rules, with no broker and an injected wall clock."""

from helpers import (
    QUARREL,
)
from riftwatch_stream.monitor.live import read_live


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

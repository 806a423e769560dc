"""Accounts that the user marks as neutral, or leaves out."""

import shutil
import time
from datetime import date

import msgspec
import numpy as np
import pandas as pd
import pytest

from helpers import QUARREL, TOML, assert_same_results, run_files, tally, tweet, write_posts, write_tweets
from riftwatch import RiftwatchError, open_store
from riftwatch.analysis.audit.census import Census
from riftwatch.debate.file import load_debate, parse_debate
from riftwatch.method.advance import State
from riftwatch.pipeline.catch_up import state_of
from riftwatch.pipeline.open_day import ClosedDays
from riftwatch.pipeline.run import run
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.posts.days import from_date
from riftwatch.reading.labels import load_labels
from riftwatch.settings import Settings
from riftwatch.store import Store
from riftwatch_stream.monitor.live import Basis, LiveFigure

NEUTRAL, LEFT_OUT = (parse_debate(f'{TOML}{kind}_accounts = ["@Wire"]') for kind in ("neutral", "left_out"))
ANN, AMY, BOB, WIRE = ("1", "ann"), ("2", "amy"), ("3", "bob"), ("9", "wire")
OTHERS = [
    tweet(1, ANN, "@amy wonderful #CatsRule"),
    tweet(2, AMY, "@bob idiot #CatsRule"),
    tweet(3, BOB, "#DogsRule"),
    tweet(4, AMY, "@ann lovely #CatsRule", day=2),
]
WITH_WIRE = [
    tweet(5, WIRE, "@ann awful #DogsRule"),
    tweet(6, ("9", "renamed"), "@ann awful #DogsRule", day=2),
    tweet(7, ANN, "horrible #CatsRule", day=2, reply_to=("9", None)),
]


def labels(folder, *rows):
    return write_posts(folder / "labels.csv", rows, ("account", "side"))


def test_a_neutral_account_has_no_side_teaches_nothing_and_is_still_active(tmp_path):
    posts = write_tweets(tmp_path / "a.jsonl", OTHERS + WITH_WIRE)
    assert run_files(tmp_path / "plain", posts).weeks()["out_pairs"].tolist() == [2, 1]
    tables = run_files(tmp_path / "file", posts, debate=NEUTRAL)
    assert tables.weeks()["out_pairs"].tolist() == [1, 0]
    wire = tables.accounts().set_index("account").loc["renamed"]
    assert (pd.isna(wire["side"]), wire["posts"]) == (True, 2)
    census = Census.of(Store.open(tmp_path / "file"))
    [[account]] = census.find(["9"])
    seeds = census.state.stance.seeds.counts(np.arange(census.state.registry.count))
    assert (census.state.stance.roles[account], seeds) == (-1, [2, 1])
    run_files(tmp_path / "labels", posts, labels_file=labels(tmp_path, ("9", "Neutral")))
    run_files(tmp_path / "labels")  # the store keeps the label
    assert_same_results(tmp_path / "file", tmp_path / "labels")


def test_an_account_is_left_out_under_all_its_names_as_if_it_had_never_been_there(tmp_path):
    before = [tweet(8, ("9", "earlier"), "@amy awful #DogsRule"), tweet(9, AMY, "@earlier liar #CatsRule")]
    repost = tweet(10, BOB, "RT @wire: awful #CatsRule", day=2) | {"retweeted_status": WITH_WIRE[0]}
    files = (
        write_tweets(tmp_path / "a.jsonl", OTHERS + before),
        write_tweets(tmp_path / "b.jsonl", [*WITH_WIRE, repost]),
    )
    unaddressed = [tweet(9, AMY, "liar #CatsRule"), tweet(7, ANN, "horrible #CatsRule", day=2)]
    run_files(tmp_path / "clean", write_tweets(tmp_path / "c.jsonl", OTHERS + unaddressed))
    for file in files:  # only the second one says who "earlier" is
        tables = run_files(tmp_path / "file", file, debate=LEFT_OUT)
    run_files(tmp_path / "labels", *files, labels_file=labels(tmp_path, ("9", "Left out")))
    for store in ("file", "labels"):
        assert_same_results(tmp_path / store, tmp_path / "clean")
    assert set(tables.interactions()["target"]) == {"ann", "amy", "bob"}
    pd.testing.assert_frame_equal(tables.periods("day"), open_store(tmp_path / "clean").periods("day"))
    assert tally(tmp_path / "file").stored == len(tables.posts()) == 10


@pytest.mark.parametrize("debate", [NEUTRAL, LEFT_OUT])
@pytest.mark.parametrize("closed_days", [0, 1])
def test_the_live_figure_agrees(tmp_path, debate, closed_days):
    tables = run_files(
        tmp_path / "store", write_tweets(tmp_path / "a.jsonl", OTHERS + WITH_WIRE), debate=debate
    )
    store, open_day = Store.open(tmp_path / "store"), from_date(date(2021, 3, 1)) + closed_days
    state = (
        state_of(store, view_without_strays(store), before_day=open_day)
        if closed_days
        else State.start(store.settings)
    )
    closed, snapshot, now_us = (
        ClosedDays.of(state, store.settings),
        store.log.snapshot(),
        time.time_ns() // 1000,
    )
    basis = Basis(closed, open_day, now_us, left_out=view_without_strays(store).left_out)
    live = LiveFigure(store, basis, snapshot, None).update(snapshot, None, now_us)
    found = [[side["in_pairs"], side["out_pairs"]] for side in live.sides.values()]
    assert found == tables.weeks()[["in_pairs", "out_pairs"]].to_numpy().tolist() == [[2, 1], [0, 0]]


def test_each_account_has_one_answer(tmp_path):
    with pytest.raises(RiftwatchError, match="@ann is listed under both 'cats' and 'neutral_accounts'"):
        parse_debate(f'{TOML}sides.cats.accounts = ["ann"]\nneutral_accounts = ["Ann"]')
    with pytest.raises(RiftwatchError, match="given two sides"):
        load_labels(labels(tmp_path, ("ann", "neutral"), ("ann", "cats")), NEUTRAL)
    overruled = Settings.of(LEFT_OUT, {"wire": "dogs"})
    assert (overruled.pins, overruled.left_out) == ({"wire": 1}, set())
    assert not Settings.of(LEFT_OUT, {}).without({"wire"}).pins


def test_a_side_named_neutral_is_a_side_and_stored_labels_keep_their_meaning(tmp_path):
    three, posts = (
        parse_debate(f'{TOML}sides.neutral.accounts = ["bob"]'),
        write_posts(tmp_path / "a.csv", QUARREL),
    )
    file = labels(tmp_path, ("ann", "NEUTRAL"))
    accounts = run_files(tmp_path / "three", posts, debate=three, labels_file=file).accounts()
    assert accounts.set_index("account")["side"]["ann"] == "neutral"
    run_files(tmp_path / "two", posts, labels_file=file)
    for store, debate in (("three", parse_debate(TOML)), ("two", three)):
        with pytest.raises(RiftwatchError, match="has labels for 'neutral'"):
            run_files(tmp_path / store, debate=debate, rebuilding=True)


def test_a_misspelt_name_is_pointed_out(tmp_path):
    _, notes = run([str(write_posts(tmp_path / "a.csv", QUARREL))], LEFT_OUT, tmp_path / "store")
    assert notes == {"Only 0 of the 1 accounts to leave out are in the posts by that name."}


def test_news_agencies_can_be_taken_out_of_congress(shared, corpus_store, tmp_path):
    debate = load_debate(shared / "data/congress/debate.toml")
    debate = msgspec.structs.replace(
        debate, neutral_accounts=("ap", "foxnews"), left_out_accounts=("nypost",)
    )
    store = shutil.copytree(corpus_store("congress"), tmp_path / "store")
    before, after = open_store(corpus_store("congress")), run_files(store, debate=debate, rebuilding=True)
    agencies = "account in ('ap', 'foxnews', 'nypost')"
    assert before.accounts().query(agencies)["side"].notna().tolist() == [True] * 3
    assert after.accounts().query(agencies)["side"].notna().tolist() == [False] * 2
    assert {"ap", "foxnews", "nypost"} - set(after.interactions()["target"]) == {"nypost"}
    assert after.weeks()["interactions"].sum() < before.weeks()["interactions"].sum()

"""A large day is read and advanced in pieces. No result may depend on their size."""

import random
from functools import partialmethod

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from helpers import assert_same_results, run_files, tweet, write_tweets
from riftwatch.method import advance
from riftwatch.method.stance import account_sides
from riftwatch.pipeline import archives
from riftwatch.pipeline.catch_up import state_of
from riftwatch.posts import sorted_day
from riftwatch.posts.day_sorter import DaySorter
from riftwatch.posts.days import DAY_US, Calendar
from riftwatch.posts.schema import TIME
from riftwatch.reading import Archive
from riftwatch.store import Store
from riftwatch.support import threads

ACCOUNTS, DAYS, POSTS_A_DAY = 80, 9, 150


def tangled_tweets():
    """Accounts go by id, by handle or by both, and some take another's handle. Many posts share a second."""
    chance = random.Random(0)

    def name(number):
        id, handle = str(100 + number), f"user{number if chance.random() < 0.98 else number // 2}"
        return chance.choices([(id, None), (None, handle), (id, handle)], [10, 10, 1])[0]

    for id in range(DAYS * POSTS_A_DAY):
        author, other = (int(ACCOUNTS * chance.random() ** 3) for _ in range(2))  # some fill their memory
        words = [f"w{'ab'[author % 2]}{chance.randrange(400)}" for _ in range(12)]
        words += [f"#tag{chance.randrange(600)}" for _ in range(6)]
        words += chance.choices(
            ["good", "awful", f"@user{other}", ("#CatsRule", "#DogsRule")[author % 2]], k=3
        )
        day, kind = 1 + id // POSTS_A_DAY, chance.choice(["post", "reply", "repost"])
        post = tweet(id, name(author), " ".join(words), day, name(other) if kind == "reply" else (None, None))
        if kind == "repost":
            post["retweeted_status"] = tweet(10_000 + id, name(other), post["full_text"], day)
        yield post


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    tweets = list(tangled_tweets())
    random.Random(1).shuffle(tweets)
    run_files(folder / "store", write_tweets(folder / "posts.jsonl", tweets))
    return folder


def learned(folder):
    """All that later days depend on, which is more than the tables show."""
    store = Store.open(folder)
    state = state_of(store, store.view())
    stance, accounts = state.stance, np.arange(state.registry.count)
    assert state.registry.mergers and state.window.taken_back and len(stance.replies.by_day) == DAYS
    return [
        *stance.memory.read(accounts),
        *stance.logits(accounts),
        stance.roles[accounts],
        stance.replies.sums[accounts],
        *(record.hours for record in state.days.values()),
        *(record.authors.read() for record in state.days.values()),
        *(scores.targets for scores in state.window.days.values()),
        state.possible_repeats.interactions[: state.possible_repeats.count],
    ]


@pytest.mark.parametrize(("piece_posts", "memory_bytes"), [(7, 1 << 30), (64, 20_000)])
def test_results_do_not_depend_on_the_size_of_a_piece(
    whole, tmp_path, monkeypatch, piece_posts, memory_bytes
):
    def tables(store):
        return store.posts(), store.interactions(), store.network("2021-03-01"), store.periods("day")

    expected_tables, expected = tables(run_files(whole / "store")), learned(whole / "store")
    monkeypatch.setattr(sorted_day, "PIECE_POSTS", piece_posts)
    monkeypatch.setattr(DaySorter, "__init__", partialmethod(DaySorter.__init__, memory_bytes=memory_bytes))
    monkeypatch.setattr(advance, "LARGE_DAY_POSTS", 1)  # nor may they depend on threads
    for module in (account_sides, threads):
        monkeypatch.setattr(module, "WORTH_THREADS", 1)
    monkeypatch.setattr(archives, "COMMIT_BYTES", 100_000)
    monkeypatch.setattr(Archive, "blocks", partialmethod(Archive.blocks, block_bytes=100_000))
    store = run_files(tmp_path, whole / "posts.jsonl")

    assert len(list(Store.open(tmp_path).view().pieces([]))) >= 2 * DAYS
    assert_same_results(tmp_path, whole / "store")
    assert Store.open(tmp_path).results().coverage == Store.open(whole / "store").results().coverage
    for ours, theirs in zip(learned(tmp_path), expected, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    for ours, theirs in zip(tables(store), expected_tables, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


@pytest.mark.parametrize("distinct_times", [1, 20, DAY_US])
def test_pieces_are_small_and_in_order_however_posts_arrive(monkeypatch, distinct_times):
    monkeypatch.setattr(sorted_day, "PIECE_POSTS", 320)
    chance, sorter = np.random.default_rng(0), DaySorter(Calendar("UTC"), memory_bytes=10_000)
    times, ranks = chance.integers(distinct_times, size=5_000), chance.integers(1 << 62, size=5_000)
    posts = pa.table({"created_at": pa.array(times, TIME), "rank": ranks})
    for batch in posts.to_batches(300):
        sorter.add(pa.table(batch))
    [day] = sorter.pop()
    expected = posts.sort_by([("created_at", "ascending"), ("rank", "ascending")])
    assert pa.concat_tables(day.pieces()) == day.whole() == expected
    assert all(0 < len(piece) < 420 for piece in day.pieces())

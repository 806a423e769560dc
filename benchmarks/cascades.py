"""How the time for one cascade grows with its size, and how many true parents the rule recovers.

Usage: cascades.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from riftwatch.debate.file import load_debate
from riftwatch.method.accounts.interactions import NOBODY
from riftwatch.pipeline.run import run
from riftwatch.simulation import Scenario, write_simulation
from riftwatch.support.compiled import Ragged
from riftwatch_batch.cascades import analyse_cascades
from riftwatch_batch.cascades.contacts import mentioned
from riftwatch_batch.cascades.inference import infer
from riftwatch_batch.cascades.measures import depths
from riftwatch_batch.cascades.parents import contact_lists
from riftwatch_testbed.stored_corpus import reading_of

REPEATS = 5


def viral_store(shares: int, folder: Path) -> Path:
    """Each account reposts account 0, and in a later post mentions one who shared before it."""
    accounts = np.arange(1, shares + 1)
    earlier = pd.Series(np.random.default_rng(0).integers(accounts)).astype(str)
    posts = {
        "id": np.arange(2 * shares),
        "author": "u" + pd.Series(np.tile(accounts, 2)).astype(str),
        "created_at": pd.to_datetime(1_600_000_000 + np.arange(2 * shares) // 10, unit="s", utc=True),
        "text": ["RT @u0: Everybody should read this"] * shares + list("@u" + earlier),
    }
    pd.DataFrame(posts).to_parquet(folder / "posts.parquet")
    (folder / "debate.toml").write_text(
        'name = "viral"\nsides.a.accounts = ["u1"]\nsides.b.accounts = ["u2"]\n'
    )
    run([str(folder / "posts.parquet")], load_debate(folder / "debate.toml"), folder / "store")
    return folder / "store"


def best_seconds(shares: int) -> float:
    """The analysis of posts that have been read: grouping, parents, measures, the table and the sections."""
    with tempfile.TemporaryDirectory() as folder:
        store, seconds = viral_store(shares, Path(folder)), []
        for _ in range(REPEATS):
            reading = reading_of(store)
            start = time.perf_counter()
            found = analyse_cascades(reading.corpus, reading.texts.contents)
            seconds.append(time.perf_counter() - start)
    assert found.table["size"].to_pylist() == [shares + 1]
    return min(seconds)


def recovery(folder: Path) -> pd.DataFrame:
    """The share of the default simulation's reposts that are given their true parent."""
    posts = write_simulation(Scenario(), folder)
    run([str(posts)], load_debate(folder / "debate.toml"), folder / "store")
    reading = reading_of(folder / "store")
    corpus, in_order = reading.corpus, reading.texts.contents.shares(reading.corpus)
    rows = pd.Index([int(id) for _, day in corpus.days(["id"]) for id in day["id"].to_pylist()])
    truth = pd.read_csv(folder / "truth/cascades.csv")
    reposts = rows.get_indexer(truth["id"])
    children, parents = (corpus.posts.authors[rows.get_indexer(truth[name])] for name in ("id", "parent_id"))

    direct = (truth["depth"] == 1).to_numpy()

    def judge(right: np.ndarray, depth: np.ndarray) -> list[str]:
        shares = (f"{part.mean():.1%}" for part in (right, right[direct], right[~direct]))
        return [*shares, f"{depth.mean():.2f}", str(depth.max())]

    def attribute(contacts: Ragged) -> list[str]:
        forest = infer(corpus, *in_order, contacts).forest
        nodes = np.flatnonzero(forest.parents != NOBODY)
        guesses, depth = np.full(len(rows), NOBODY), np.zeros(len(rows), int)
        guesses[forest.posts[nodes]] = forest.accounts[forest.parents[nodes]]
        depth[forest.posts[nodes]] = depths(forest.parents)[nodes]
        return judge(guesses[reposts] == parents, depth[reposts])

    rules = {
        "truth": judge(np.ones_like(direct), truth["depth"].to_numpy()),
        "mentions": attribute(mentioned(corpus)),
        "follower links that were used": attribute(
            contact_lists(children, parents, len(corpus.accounts.names))
        ),
        "always the original's author": judge(direct, np.ones(len(truth), int)),
    }
    return pd.DataFrame(
        rules, [f"all {len(truth):,} reposts", "direct", "indirect", "mean depth", "deepest"]
    ).T


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(recovery(Path(folder)).to_string(), flush=True)
    small, large = best_seconds(100_000), best_seconds(1_000_000)
    print(f"100k shares: {small:.3f} s; 1M shares: {large:.3f} s; {large / small:.1f} times as long")


if __name__ == "__main__":
    main()

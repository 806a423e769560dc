import pandas as pd
import pytest

import riftwatch
from helpers import QUARREL, run_files, write_posts
from riftwatch.debate import load_debate
from riftwatch.simulation import Scenario, write_simulation

DAY = "2021-03-01T12:00:00Z"


def accuracy_and_coverage(store, labels_file):
    both = pd.read_csv(labels_file, dtype=str).merge(
        store.accounts(), "left", "account", suffixes=("_true", "")
    )
    judged = both.dropna(subset="side")
    return (judged["side"] == judged["side_true"]).groupby(judged["side_true"]).mean().mean(), len(
        judged
    ) / len(both)


@pytest.mark.parametrize(("corpus", "accuracy", "coverage"), [("congress", 0.96, 0.9), ("brexit", 0.8, 0.7)])
def test_real_accounts_get_their_side_from_seeds_alone(shared, corpus_store, corpus, accuracy, coverage):
    found = accuracy_and_coverage(
        riftwatch.open_store(corpus_store(corpus)), shared / "data" / corpus / "labels.csv"
    )
    assert found[0] >= accuracy
    assert found[1] >= coverage


def test_three_simulated_sides_are_told_apart(tmp_path):
    posts = write_simulation(Scenario(posts=30_000, accounts=1_000, weeks=4, sides=3, seed=5), tmp_path)
    store = run_files(tmp_path / "store", posts, debate=load_debate(tmp_path / "debate.toml"))
    accuracy, coverage = accuracy_and_coverage(store, tmp_path / "truth/labels.csv")
    assert accuracy >= 0.9
    assert coverage >= 0.7


@pytest.fixture
def sides_of(tmp_path):
    """Sides in a one-day debate of 40 seed accounts and some more posts."""

    def judge(*posts):
        crowd = [(f"cat{n}", "whiskers and naps #purr #CatsRule") for n in range(20)]
        crowd += [(f"dog{n}", "walkies and bones #woof #DogsRule") for n in range(20)]
        rows = [(n, author, DAY, text) for n, (author, text) in enumerate([*crowd, *posts])]
        store = run_files(tmp_path / "store", write_posts(tmp_path / "posts.csv", rows))
        return store.accounts().set_index("account")["side"].fillna("unknown")

    return judge


def test_words_or_hashtags_are_each_enough(sides_of):
    sides = sides_of(("wordy", "whiskers naps"), ("taggy", "#woof"), ("aloof", "the weather"))
    assert sides[["wordy", "taggy", "aloof"]].tolist() == ["cats", "dogs", "unknown"]


def test_an_account_that_never_posts_takes_the_side_of_its_reposters(sides_of):
    assert sides_of(*((f"dog{n}", "RT @kennel: today") for n in range(5)))["kennel"] == "dogs"


def test_whom_one_addresses_and_in_what_tone_is_no_evidence(sides_of):
    insults = [(f"cat{n}", "@vet you horrible idiot #stupid") for n in range(20)]
    sides = sides_of(*insults, ("rude", "@vet horrible idiot #stupid"))
    assert sides[["vet", "rude"]].tolist() == ["unknown", "unknown"]


def test_a_borrowed_seed_hashtag_is_outweighed(sides_of):
    assert sides_of(("mocker", "#CatsRule they say; walkies and bones #woof"))["mocker"] == "dogs"


def test_labels_pin_sides_whatever_the_evidence(tmp_path):
    (tmp_path / "labels.csv").write_text("Account;Side\n@ANN;Dogs\n\nvet;cats\n")
    posts = write_posts(tmp_path / "posts.csv", [*QUARREL, ("5", "bob", DAY, "@vet hello")])
    accounts = run_files(tmp_path / "store", posts, labels_file=tmp_path / "labels.csv").accounts()
    pinned = accounts.set_index("account").loc[["ann", "vet"]]
    assert pinned.to_numpy().tolist() == [["dogs", 1.0, 1], ["cats", 1.0, 0]]

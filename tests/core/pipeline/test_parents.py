"""A reply or quote that names only its parent's id reaches the parent's author."""

import random
from datetime import date

import pandas as pd
import pytest

from helpers import DEBATE, TOML, assert_same_results, run_files, write_posts
from riftwatch.analysis.explain.explanation import explain
from riftwatch.debate.file import parse_debate
from riftwatch.pipeline.forget import forget, plan_to_forget
from riftwatch.pipeline.ingest import Ingest
from riftwatch.posts.schema import POSTS, Batch
from riftwatch.reading import parse_json_lines
from riftwatch.settings import Settings
from riftwatch.store import Store
from riftwatch_testbed.stored_corpus import reading_of

HEADER = ("id", "author", "created_at", "text", "reply_post_id", "quote_post_id", "author_id")


def post(id, author, day, text="hello", reply=None, quote=None, author_id=None):
    return id, author, f"2021-03-{day:02}T10:00:00Z", text, reply, quote, author_id


THREAD = [
    post("a", "ann", 1, "#CatsRule"),
    post("b", "bob", 2, "you are an idiot #DogsRule", reply="a"),
    post("c", "amy", 3, "you are wonderful #CatsRule", reply="a"),
    post("d", "amy", 3, "what a horrible liar", quote="z"),  # dated before its parent
    post("e", "ben", 4, "I love this #DogsRule", reply="b"),
    post("f", "ben", 4, "awful", reply="missing"),
    post("g", "[deleted]", 5, "@zed you fool #DogsRule", reply="a"),
    post("h", "ann", 6, "you fool", reply="g"),
    post("y", "ann", 8),
    post("z", "ben", 9),
]
EDGES = [("bob", "ann", "reply"), ("amy", "ann", "reply"), ("amy", "ben", "quote"), ("ben", "bob", "reply")]


@pytest.fixture
def run_posts(tmp_path):
    def run(*files, store="store", debate=DEBATE):
        paths = [
            write_posts(tmp_path / f"{len(list(tmp_path.iterdir()))}.csv", rows, HEADER) for rows in files
        ]
        return run_files(tmp_path / store, *paths, debate=debate)

    return run


def edges(results):
    return sorted(results.interactions()[["source", "target", "kind"]].itertuples(index=False, name=None))


def test_replies_and_quotes_reach_the_author_and_a_deleted_author_is_no_account(run_posts, tmp_path):
    results = run_posts(THREAD)
    assert edges(results) == sorted(EDGES)
    posts = results.accounts().set_index("account")["posts"].to_dict()
    assert posts == {"ann": 3, "bob": 1, "amy": 2, "ben": 3}
    assert results.posts().query("author.isna()")["id"].tolist() == ["g"]
    assert Store.open(tmp_path / "store").results().activity["posts"].to_numpy().sum() == len(THREAD)

    corpus = reading_of(tmp_path / "store").corpus
    ids = [id for _, posts in corpus.days(["id"]) for id in posts["id"].to_pylist()]
    assert sorted(ids[row] for row in corpus.interactions.posts) == ["b", "c", "d", "e"]
    assert corpus.posts.authors[corpus.interactions.posts].tolist() == corpus.interactions.sources.tolist()
    words = explain(Store.open(tmp_path / "store"), date(2021, 3, 1), "dogs").words
    assert [word.text for word in words.raising] == ["you are an idiot", "love"]


@pytest.mark.parametrize(
    "text", ["you are an idiot", "@Ann you are an idiot", "@ann you idiot, but @cy is great", "@cy is great"]
)
def test_the_scores_are_those_of_a_reply_that_names_the_author(run_posts, tmp_path, text):
    by_id = run_posts([THREAD[0], post("b", "bob", 2, f"{text} #DogsRule", reply="a")]).interactions()
    rows = [(*THREAD[0][:4], None), (*post("b", "bob", 2, f"{text} #DogsRule")[:4], "ann")]
    by_name = run_files(tmp_path / "named", write_posts(tmp_path / "n.csv", rows, (*HEADER[:4], "reply_to")))
    ours, theirs = (
        table.sort_values("target", ignore_index=True) for table in (by_id, by_name.interactions())
    )
    pd.testing.assert_frame_equal(ours, theirs)


def test_late_parents_give_the_same_tables_even_if_dated_after_a_checkpoint(run_posts, tmp_path):
    run_posts(THREAD, store="whole")
    rest = random.Random(0).sample(THREAD[1:-1], len(THREAD) - 2)
    run_posts(rest[:4], rest[4:], rest[:2], THREAD[:1])
    run_posts(THREAD[-1:])
    assert_same_results(tmp_path / "store", tmp_path / "whole")


def test_a_forgotten_parent_resolves_to_nobody(run_posts, tmp_path):
    results = run_posts(THREAD)
    store = Store.open(tmp_path / "store")
    forget(store, plan_to_forget(store, "ben"))
    assert edges(results) == sorted(EDGES[:2])
    run_posts([row for row in THREAD if row[1] != "ben"], store="without")
    assert_same_results(tmp_path / "store", tmp_path / "without")


def test_a_reply_to_an_account_that_is_left_out_makes_no_edge(run_posts):
    debate = parse_debate(f'left_out_accounts = ["ann"]\n{TOML}')
    assert edges(run_posts(THREAD, debate=debate)) == sorted(EDGES[2:])


def test_an_old_parent_does_not_give_its_author_the_old_handle_back(run_posts):
    renamed = [post("a", "ann", 1, "#CatsRule", author_id="u1"), post("b", "anna", 2, author_id="u1")]
    results = run_posts([*renamed, post("c", "bob", 3, "@ann idiot #DogsRule", reply="a", author_id="u2")])
    assert edges(results) == [("bob", "anna", "reply")]


def test_row_numbers_of_several_files_are_never_guessed(run_posts):
    first = [post(1, "ann", 1, "#CatsRule"), post(2, "amy", 1, reply=1), post(3, "ann", 1), post(4, "amy", 1)]
    longer = [
        post(5, "ann", 2),
        post(6, "amy", 2, reply=5),
        post(7, "cy", 2, reply=1),
        post(8, "di", 2, reply=3),
    ]
    assert len(edges(run_posts(first + longer, THREAD[1:2]))) == 4
    # The second file has lost its row 3, and its row 2 answers a row 5 that it does not hold.
    second = [post(1, "bob", 3), post(2, "ben", 3, reply=5), post(4, "bob", 3)]
    assert edges(run_posts(second)) == [("amy", "ann", "reply")]


def test_deleted_authors_with_the_same_row_number_are_different_posts(run_posts):
    results = run_posts(
        THREAD[:2], [post(1, "[deleted]", 3)], [post(1, "[removed]", 4)], [post(1, "[deleted]", 3)]
    )
    assert results.posts()["author"].isna().sum() == 2


def test_a_placeholder_in_an_older_log_or_topic_is_no_account_either(tmp_path):
    batch = parse_json_lines(
        b'{"id": "a", "author": "ann", "created_at": "2021-03-01", "text": "hi"}', "test", 1
    )
    posts = batch.posts.set_column(POSTS.get_field_index("author_handle"), "author_handle", [["[deleted]"]])
    log = Store.open_or_create(tmp_path, Settings.of(DEBATE, {})).log
    [file] = Ingest(log, DEBATE).stage(Batch(posts))
    assert log.read(file)["author_handle"].to_pylist() == [None]

"""From posts in a store to the table and the sections."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import run_files, tweet, write_posts, write_tweets
from riftwatch.errors import RiftwatchError
from riftwatch.posts import sorted_day
from riftwatch_batch.cascades import analyse_cascades, load_followers
from riftwatch_batch.cascades.grouping import cleaned
from riftwatch_batch.cascades.measures import measure_spread, measure_trees
from riftwatch_batch.report import write_sections
from riftwatch_testbed.stored_corpus import reading_of

SIDES = {"ann": 0, "amy": 0, "bob": 1}
# ann → amy → bob → cy, once each has mentioned the one before; and ann → dee.
CHAIN = [
    "ann Naps are  VITAL #CatsRule",
    "amy RT @ann: Naps are VITAL #CatsRule",
    "bob RT @ann naps are vital",
    "cy naps are vital @bob",
    "dee RT @ann: Naps are vital",
    "bob what, @amy?",
]


def minute_by_minute(lines):
    words = (line.split(" ", 1) for line in lines)
    return [(n, author, f"2021-03-01T10:{n:02}:00Z", text) for n, (author, text) in enumerate(words)]


@pytest.fixture
def analyse(tmp_path):
    def of(posts, write=write_posts, followers=None):
        folder = Path(mkdtemp(dir=tmp_path))
        with suppress(RiftwatchError):  # the posts are stored, though too few to match both sides' seeds
            run_files(folder / "store", write(folder / "posts", posts))
        reading = reading_of(folder / "store")
        corpus = reading.corpus
        sides = np.array([SIDES.get(name, -1) for name in corpus.accounts.names.to_pylist()])
        if followers:
            (folder / "followers").write_text(followers)
            followers = load_followers(folder / "followers")
        corpus = replace(corpus, accounts=corpus.accounts._replace(sides=sides))
        return analyse_cascades(corpus, reading.texts.contents, followers)

    return of


def shapes(found):
    return [(row["seed"], row["size"], row["max_depth"]) for row in found.table.to_pylist()]


def test_a_cascade_worked_by_hand(analyse):
    [row] = analyse(minute_by_minute(CHAIN)).table.to_pylist()
    assert row.pop("started_at").isoformat() == "2021-03-01T10:00:00+00:00"
    assert row == {
        **{"cascade": 1, "seed": "ann", "seed_side": "cats", "size": 5, "max_depth": 3},
        **{"mean_depth": (1 + 2 + 3 + 1) / 5, "virality": (5 + 1) / 3},  # a path of five
        **{"reposts": 3, "with_side": 3, "on_seed_side": 2},
    }


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["amy RT @zed: hi", "bob RT @zed: hi"], [("zed", 3, 1)]),
        (["ann #Yes", "amy RT @ann: #yes", "bob RT @ann: #No", "cy #Yes @ann"], [("ann", 2, 1)] * 2),
        (["ann see https://a.example", "amy @ann see https://b.example"], []),
        (["amy RT @ann:", "bob RT @ann:"], [("ann", 2, 1)] * 2),
    ],
    ids=["an absent original", "nothing but tags", "other links", "no text"],
)
def test_grouping_by_text(analyse, lines, expected):
    assert shapes(analyse(minute_by_minute(lines))) == expected


def test_equal_times_go_by_id_whatever_the_order_of_rows_and_the_size_of_a_piece(analyse, monkeypatch):
    posts = [(7 + n, f"u{n}", "2021-03-01T10:00:00Z", f"@u{n - 1} same words") for n in range(8)]
    found = analyse(posts)
    assert shapes(found) == [("u0", 8, 7)]
    assert analyse(posts[::-1]) == found
    monkeypatch.setattr(sorted_day, "PIECE_POSTS", 3)
    assert analyse(posts) == found


ANN, AMY, BOB = ("1", "Ann"), ("2", "amy"), ("3", "bob")
ORIGINALS = [tweet(1, ANN, "good morning"), tweet(2, ANN, "good morning")]
TWEETS = [
    *ORIGINALS,
    tweet(3, AMY, "RT @Ann: good mor…") | {"retweeted_status": ORIGINALS[0]},
    tweet(4, BOB, "RT @Ann: good morning") | {"retweeted_status": ORIGINALS[0]},
    tweet(5, BOB, "RT @Ann: good morning") | {"retweeted_status": ORIGINALS[1]},
    tweet(6, AMY, "good night"),
    tweet(7, ANN, "@amy good night"),
]


def test_ids_prevail_over_text(analyse):
    assert shapes(analyse(TWEETS, write_tweets)) == [("ann", 3, 1), ("ann", 2, 1)]


def test_a_quote_makes_no_contact(analyse):
    quote = tweet(8, BOB, "look") | {"quoted_status": TWEETS[5]}
    assert shapes(analyse([*TWEETS, quote], write_tweets))[0] == ("ann", 3, 1)


def test_a_follower_list_replaces_mentions_and_may_mix_ids_and_handles(analyse):
    found = analyse(TWEETS, write_tweets, "follower,followed\n2,@ANN\nbob,2\nann,stranger\n")
    assert shapes(found) == [("ann", 3, 2)]
    assert "2 links" in found.sections[0].sentences[1]
    with pytest.raises(RiftwatchError, match="no row names two accounts"):
        analyse(TWEETS, write_tweets, "follower,followed\n77,78\n")


@given(st.lists(st.text("aZÉ @#:\n字", max_size=20), max_size=5))
def test_cleaning_equals_its_literal_reading(texts):
    expected = [" ".join(word for word in text.lower().split() if word[0] not in "@#") for text in texts]
    assert cleaned(pa.array(texts, pa.string())).to_pylist() == expected


def test_spread_worked_by_hand():
    # Stars whose seed has side 0. The last is too small to count as large, as two members have no side.
    stars = [[0] * own + [1] * (10 - own) for own in (4, 5, 6, 9, 10)] + [[0] * 8 + [-1] * 2]
    parents = np.ravel([[-1] + [10 * n] * 9 for n in range(len(stars))])
    spread = measure_spread(parents, measure_trees(parents), np.ravel(stars), 2)
    assert spread.loyalties().tolist() == [[1, 1, 2, 1], [0, 0, 0, 0]]
    assert spread.steps.tolist() == [[3 + 4 + 5 + 8 + 9 + 7, 6 + 5 + 4 + 1], [0, 0]]


def test_too_little_data_is_said_and_is_never_zero(analyse):
    found = analyse(minute_by_minute(["ann hello"]))
    assert all(section.too_little and not section.parts for section in found.sections)
    assert [headline.value for section in found.sections for headline in section.headlines] == [
        0,
        None,
        None,
        None,
    ]


def test_sections_name_nobody_unless_asked(simulated, tmp_path):
    reading = reading_of(simulated.store)
    found = analyse_cascades(reading.corpus, reading.texts.contents)
    for names, sections in ((False, found.sections), (True, found.sections_with_names)):
        page = write_sections(tmp_path, "", "", sections, {}).read_text()
        assert ("sim_" in page) == names
        assert not any("sim_" in str(part.data) for section in sections for part in section.parts)
    assert not any(section.too_little for section in found.sections)
    # They are plain numbers, as the API needs.
    json.dumps([headline.value for section in found.sections for headline in section.headlines])


def test_a_measure_that_hardly_varies_gets_no_chart_of_one_dot(analyse):
    lines = []
    for number, word in enumerate(["ant", "bee", "cod", "doe", "eel", "fox", "gnu", "hen", "jay", "kid"]):
        lines.append(f"ann the {word} is vital")
        lines += (f"{fan} RT @ann: the {word} is vital" for fan in ["amy", "bob", "dee"][: 1 + number % 3])
    titles = [part.title for part in analyse(minute_by_minute(lines)).sections[0].parts]
    assert "Size by the seed's side" in titles
    assert "Maximum depth by the seed's side" not in titles


def test_a_period_without_posts(simulated):
    reading = reading_of(simulated.store, until=date(1970, 1, 2))
    assert len(analyse_cascades(reading.corpus, reading.texts.contents).table) == 0

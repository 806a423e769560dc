"""Topic shares, against answers worked by hand."""

from datetime import date

import pyarrow as pa
import pytest
from scipy.stats import ttest_ind

from helpers import QUARREL, TOML, run_files, write_posts
from riftwatch import RiftwatchError
from riftwatch.debate.file import parse_debate
from riftwatch.debate.topics import DISASTERS
from riftwatch.posts.days import from_date
from riftwatch.score.vocabulary import words_with_valence
from riftwatch_batch.corpus import DayRange
from riftwatch_batch.topics.counting import HASHTAGS, POSTS, Use, compare_weeks
from riftwatch_batch.topics.section import topics_section
from riftwatch_testbed.stored_corpus import reading_of

MONDAY = from_date(date(2021, 3, 1))
WITH_TOPIC = parse_debate(TOML + 'topics.insults = ["Idiot", "mat"]')


def test_shares_of_a_week(tmp_path):
    rare = " ".join(f"#z{n:03}" for n in range(98))
    posts = [
        ("1", "ann", "2021-03-01T10:00:00Z", "Floods again #UKFlood #CatsRule"),
        ("2", "ann", "2021-03-07T23:00:00Z", f"floodlit {rare} #zzflood #CatsRule"),  # it comes 101st
        ("3", "bob", "2021-03-02T10:00:00Z", "@flood hello #DogsRule"),
        ("4", "ann", "2021-03-08T00:00:00Z", "a flood"),
    ]
    run_files(tmp_path / "store", write_posts(tmp_path / "a.csv", posts))
    counter = reading_of(tmp_path / "store", {"water": ("flood",)}).texts.topics
    assert {use[1:4]: use.share for use in counter.snapshot()} == {
        (POSTS, 0, MONDAY): 1 / 2,
        (HASHTAGS, 0, MONDAY): 1 / 100,
        (POSTS, 1, MONDAY): 0,
        (HASHTAGS, 1, MONDAY): 0,
        (POSTS, 0, MONDAY + 7): 1,
    }


def compared(period):
    hostile, shares = [True, True, False, None, False], [0.1, 0.3, 0.05, 0.9, 0.15]
    weeks = pa.table(
        {"side": ["cats"] * 5, "week": [date(2021, 3, 1 + 7 * n) for n in range(5)], "hostile": hostile}
    )
    uses = [Use("insults", POSTS, 0, MONDAY + 7 * n, share) for n, share in enumerate(shares)]
    return compare_weeks(uses, weeks, ["cats"], period)


def test_the_week_is_the_unit_and_partial_weeks_are_left_out():
    def figures(period):
        return [(row["weeks"], row["share"], row["standard_error"]) for row in compared(period).to_pylist()]

    assert figures(DayRange()) == [pytest.approx((2, 0.1, 0.05)), pytest.approx((2, 0.2, 0.1))]
    assert figures(DayRange(MONDAY + 1, MONDAY + 33)) == [(1, 0.05, None), (1, 0.3, None)]


def test_topic_words_have_no_valence_or_the_report_says_so():
    assert words_with_valence(DISASTERS, parse_debate(TOML)) == []
    later, at_once = (
        " ".join(topics_section(compared(DayRange()), WITH_TOPIC.topics, scored_under).sentences)
        for scored_under in (parse_debate(TOML), WITH_TOPIC)
    )
    assert "still carry sentiment in this store (idiot" in later
    assert "still carry" not in at_once
    assert f"p = {ttest_ind([0.1, 0.3], [0.05, 0.15], equal_var=False).pvalue:.3f}" in at_once
    assert "For cats, 20.00% in 2 marked weeks and 10.00% in the other 2" in at_once


def test_a_list_can_be_added_without_a_rebuild(tmp_path):
    store, posts = tmp_path / "store", write_posts(tmp_path / "a.csv", QUARREL)

    def insult(**options):
        return run_files(store, posts, **options).interactions().set_index("post_id")["score"]["2"]

    assert insult() == insult(debate=WITH_TOPIC) < 0
    assert insult(debate=WITH_TOPIC, rebuilding=True) == 0


def test_an_empty_word_is_refused():
    with pytest.raises(RiftwatchError, match="topic 'x'"):
        parse_debate(TOML + 'topics.x = ["#"]')

import json

import pytest
from click.testing import CliRunner

from core.reading.samples import HEADER, NOON, as_csv, as_lines, parquet_of, plain, tweet
from helpers import TOML
from riftwatch.analysis.survey.contents import REUSED_IDS
from riftwatch.debate.file import Input
from riftwatch.errors import RiftwatchError
from riftwatch.reading import open_archive, reasons
from riftwatch.reading.normalise import DAMAGED_IDS
from riftwatch_cli.inspect import inspect


def output(*arguments):
    return CliRunner().invoke(inspect, list(map(str, arguments)), catch_exceptions=False).stdout


def facts(*arguments):
    return json.loads(output(*arguments, "--json"))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv() + f"9,ANN,{NOON},hi,\n8,ann,never,hi,\n".encode())
    (tmp_path / "b.jsonl").write_bytes(as_lines(tweet(9), {"limit": {}}, plain("9", platform="bluesky")))
    return tmp_path


def test_posts_and_authors_count_once_across_files(folder):
    found = facts(folder)
    del found["support"]
    assert found == {
        "format": "plain_csv+twitter_v1",
        "files": 2,
        "posts": 6,
        "authors": 5,  # ann is one account on Twitter, by handle or by id, and another on Bluesky
        "reposts": 1,
        "replies": 2,
        "quotes": 0,
        "first": "2021-03-01T10:00:00Z",
        "last": "2021-04-25T12:00:01Z",
        "duplicates": 1,
        "notices": 1,
        "rejected": 1,
        "problems": [{"reason": reasons.BAD_TIME, "rows": 1, "source": str(folder / "a.csv"), "position": 8}],
        "notes": [],
    }


def test_repeats_count_once_in_a_file_of_many_posts(tmp_path):
    ids = [n % 70_000 for n in range(200_000)]
    columns = {name: [value] * len(ids) for name, value in plain().items()}
    (tmp_path / "a").write_bytes(parquet_of(columns | {"id": ids, "author": [n % 999 for n in ids]}))
    found = facts(tmp_path)
    assert (found["posts"], found["duplicates"], found["authors"]) == (70_000, 130_000, 999)


def test_the_summary_says_where_the_first_reject_is(folder):
    summary = output(folder)
    assert "  replies   2 (33.3%)" in summary
    assert f"{reasons.BAD_TIME} (first at {folder / 'a.csv'}:8)" in summary


def test_no_posts_have_no_dates(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER)
    assert (facts(tmp_path)["posts"], facts(tmp_path)["first"]) == (0, None)
    assert "First       none" in output(tmp_path)


@pytest.mark.parametrize(("id", "posts"), [("7", 2), ("1307530654519832576", 1)])
def test_a_row_number_is_an_id_only_among_its_authors_posts(tmp_path, id, posts):
    rows = (plain(id=id, author=author) for author in ("ann", "ANN", "bob"))
    (tmp_path / "a.jsonl").write_bytes(as_lines(*rows))
    assert facts(tmp_path)["posts"] == posts


def test_the_debate_gives_the_input_settings(tmp_path):
    (tmp_path / "a.csv").write_text(f"{HEADER}\n1,ann,03/04/2021,hi")
    (tmp_path / "d.toml").write_text('name = "d"\nsides = {a = {}, b = {}}\ninput.day_first = false')
    assert facts(tmp_path, "--debate", tmp_path / "d.toml")["first"] == "2021-03-04T00:00:00Z"


def test_the_summary_says_what_the_files_can_support(tmp_path):
    texts = ["@bob @stranger @ann hi #CatsRule", "RT @cy: hi", "@cy hi"]
    rows = zip("123", ("ann", "bob", "bob"), ("01", "02", "05"), texts, ("en", "ga", "und"), strict=True)
    rows = [(id, author, f"2021-03-{day}", text, language) for id, author, day, text, language in rows]
    (tmp_path / "a.csv").write_bytes(as_csv(rows, ("id", "user", "created_at", "text", "language")))
    (tmp_path / "d.toml").write_text(TOML)
    found = facts(tmp_path, "--debate", tmp_path / "d.toml")
    assert found["notes"] == ["Columns were read as follows: user as author."]
    assert found["support"] == {
        "stance": "Not without other seeds for dogs: 33.3% of posts have a hashtag. "
        "Posts with a seed: cats 1, dogs 0.",
        "affect": "Barely: 2 of 3 mentions, replies and quotes (66.7%) "
        "name an account that posts or is reposted here, and so can have a side.",
        "cascades": "Yes, by matching texts: 1 of 1 reposts do not name their original.",
        "languages": "en 33.3%, ga 33.3%, other or unknown 33.3%. Sentiment is scored for English only.",
        "gaps": "No posts on 2 of 5 days (UTC). The longest gap is from 2021-03-03 to 2021-03-04.",
        "mentions_resolved": 2 / 3,
        "parents": None,
        "parents_resolved": None,
    }
    assert "Stance      Yes, given seeds" in output(tmp_path)


def test_replies_by_parent_id_and_reposts_count_once_across_copies(tmp_path):
    rows = [
        ("a", "ann", NOON, "hi", ""),
        ("b", "bob", NOON, "@ann no", "a"),  # one interaction
        ("c", "cy", NOON, "no", "b"),
        ("d", "cy", NOON, "and also", "c"),  # none
        ("e", "cy", NOON, "no", "missing"),
        ("f", "[deleted]", NOON, "no", "a"),
        ("g", "bob", NOON, "no", "f"),
        ("h", "bob", NOON, "RT @cy: no", ""),
    ]
    (tmp_path / "a.csv").write_bytes(
        as_csv(rows * 2, ("id", "author", "created_at", "text", "reply_post_id"))
    )
    found = facts(tmp_path)
    assert (found["authors"], found["reposts"], found["support"]["parents_resolved"]) == (3, 1, 4 / 6)
    assert "1 of 1 reposts" in found["support"]["cascades"]
    assert found["support"]["affect"].startswith("Barely: 2 of 5 ")
    assert "Parents     4 of 6 replies" in output(tmp_path)


@pytest.mark.parametrize(
    ("text", "parent", "language", "verdict"),
    [
        ("no", "p0", "en", "Yes"),
        ("no", "gone", "en", "Barely"),
        ("@far no", "", "en", "Barely"),
        ("nein", "p0", "de", "Barely"),
    ],
)
def test_affect_is_not_promised_where_little_of_the_talk_can_be_measured(
    tmp_path, text, parent, language, verdict
):
    rows = [("p0", "ann", NOON, "hi", "", "en")]
    rows += [(f"q{n}", "bob", NOON, "no", "p0", "en") for n in range(150)]
    rows += [(f"r{n}", "bob", NOON, text, parent, language) for n in range(20_000)]
    (tmp_path / "a.csv").write_bytes(
        as_csv(rows, ("id", "author", "created_at", "text", "reply_post_id", "language"))
    )
    assert facts(tmp_path)["support"]["affect"].startswith(f"{verdict}: ")


def test_an_id_that_may_be_the_accounts_gets_a_note(tmp_path):
    (tmp_path / "a.csv").write_text(f"{HEADER}\n7,ann,2021-03-01,a\n7,ann,2021-03-02,b")
    assert facts(tmp_path)["notes"] == [REUSED_IDS]


def test_public_samples_are_counted_right_or_refused(shared):
    samples = json.loads((shared / "formats/expected.json").read_text())
    samples = {name: expected for name, expected in samples.items() if expected["posts"]}
    with pytest.raises(RiftwatchError, match="no column named author or created_at"):
        open_archive(shared / "formats/kaggle_csv/text_only.csv", Input())
    for name, expected in samples.items():
        found = facts(shared / "formats" / name)
        keys = ("posts", "authors", "reposts", "replies", "first", "last")
        told = {key: expected[key] for key in keys if expected[key] is not None}
        assert {key: found[key] for key in told} == told, name
        assert found["rejected"] == expected["notes"].get("unparseable_lines", 0), name
    assert len(samples) == 27


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("awkward/01_retweet_cut.jsonl", {"posts": 1, "reposts": 1}),
        ("awkward/05_mangled_ids.csv", {"posts": 2, "notes": [DAMAGED_IDS]}),
        ("awkward/07_week_edge.csv", {"first": "2021-03-07T22:30:00Z", "last": "2021-03-07T22:30:00Z"}),
        ("data/congress/posts.csv.gz", {"posts": 112_638, "authors": 1_046, "rejected": 0}),
        ("data/brexit/posts.csv.gz", {"posts": 104_500, "authors": 41_993, "rejected": 0}),
        ("data/threads/posts.csv.gz", {"posts": 102_440, "rejected": 0}),
    ],
)
def test_public_files(shared, name, expected):
    found = facts(shared / name)
    assert {key: found[key] for key in expected} == expected

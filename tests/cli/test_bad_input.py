"""One message that names the cause, and nothing that was stored is lost."""

import zipfile

import pytest

from helpers import DEBATE, QUARREL, TOML, assert_same_results, run_files, write_posts
from riftwatch import RiftwatchError, open_store
from riftwatch.debate.file import load_debate, parse_debate
from riftwatch.pipeline.run import run
from riftwatch.store import Store, log
from riftwatch.support import workbooks

NEUTRAL = parse_debate(f'neutral_words = ["idiot"]\n{TOML}')


@pytest.fixture
def posts(tmp_path):
    return write_posts(tmp_path / "posts.csv", QUARREL)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("name = ", "not valid TOML"),
        (f"nmae = 1\n{TOML}", "unknown field `nmae`"),
        ('name = "x"\nsides.a.hashtags = ["a"]', "needs 2 to 32"),
        (TOML.replace('["CatsRule"]', '"CatsRule"'), "Expected `array`, got `str`"),
        (TOML.replace("CatsRule", "cats rule"), "'cats rule' is not one hashtag"),
        (TOML.replace("CatsRule", "#dogsrule"), "#dogsrule is a seed of both 'cats' and 'dogs'"),
        (f'timezone = "Mars"\n{TOML}', "timezone 'Mars'"),
    ],
)
def test_wrong_settings(tmp_path, toml, message):
    (tmp_path / "debate.toml").write_text(toml)
    with pytest.raises(RiftwatchError, match=f"debate.toml: .*{message}"):
        load_debate(tmp_path / "debate.toml")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("account,side\nann,birds\n", "line 2.*'birds' is not one of the sides: cats, dogs"),
        ("account,side\nann,cats\n@Ann,dogs\n", "line 3.*two sides"),
        ("user,party\nann,cats\n", "account.*side"),
    ],
)
def test_wrong_labels(tmp_path, posts, labels, message):
    (tmp_path / "labels.csv").write_text(labels)
    with pytest.raises(RiftwatchError, match=message):
        run_files(tmp_path / "store", posts, labels_file=tmp_path / "labels.csv")


def test_a_bad_file_is_refused_before_any_is_stored(tmp_path, posts):
    bad = write_posts(tmp_path / "bad.csv", [("1", "ann", "hello")], ("id", "author", "text"))
    with pytest.raises(RiftwatchError, match=r"bad\.csv.*created_at"):
        run_files(tmp_path / "store", posts, bad)
    assert not (tmp_path / "store").exists()


def test_bad_rows_are_kept_with_their_line_and_counted(tmp_path):
    posts = write_posts(tmp_path / "posts.csv", [*QUARREL, ("5", "ann", "soon", "hello"), QUARREL[0]])
    [reject] = run_files(tmp_path / "store", posts).rejects().to_dict("records")
    assert (reject["source"], reject["position"]) == (str(posts), 6)
    tally = Store.open(tmp_path / "store").results().overview.tally
    assert (tally.read, tally.stored, tally.duplicate, tally.rejected) == (6, 4, 1, 1)


def test_seeds_that_match_nobody_can_be_mended_without_the_files(tmp_path, posts):
    with pytest.raises(RiftwatchError, match=r"seeds of 'dogs'.*#dogsrule \(2\)"):
        run_files(tmp_path / "store", posts, debate=parse_debate(TOML.replace("DogsRule", "DogsRool")))
    run_files(tmp_path / "store")
    run_files(tmp_path / "clean", posts)
    assert_same_results(tmp_path / "store", tmp_path / "clean")


def test_other_settings_need_a_rebuild(tmp_path, posts):
    before = run_files(tmp_path / "store", posts).weeks()
    with pytest.raises(RiftwatchError, match=r"other settings \(neutral_words\).*--rebuild"):
        run_files(tmp_path / "store", posts, debate=NEUTRAL)
    assert open_store(tmp_path / "store").weeks().equals(before)

    assert not run_files(tmp_path / "store", debate=NEUTRAL, rebuilding=True).weeks().equals(before)
    run_files(tmp_path / "clean", posts, debate=NEUTRAL)
    assert_same_results(tmp_path / "store", tmp_path / "clean")


def test_labels_stay_with_the_store_until_others_replace_them(tmp_path, posts):
    (tmp_path / "labels.csv").write_text("account,side\nann,dogs\n")
    run_files(tmp_path / "store", posts, labels_file=tmp_path / "labels.csv")
    assert run_files(tmp_path / "store", posts).accounts()["side"][0] == "dogs"
    assert run_files(tmp_path / "store", debate=NEUTRAL, rebuilding=True).accounts()["side"][0] == "dogs"
    with pytest.raises(RiftwatchError, match="has labels for 'dogs'"):
        run_files(tmp_path / "store", debate=parse_debate(TOML.replace("dogs", "hounds")), rebuilding=True)
    (tmp_path / "labels.csv").write_text("account,side\n")
    emptied = run_files(tmp_path / "store", labels_file=tmp_path / "labels.csv", rebuilding=True)
    assert emptied.accounts()["side"][0] == "cats"


def test_a_file_with_no_posts_makes_an_empty_store(tmp_path):
    store = run_files(tmp_path / "store", write_posts(tmp_path / "posts.csv", []))
    assert all(table().empty for table in (store.weeks, store.windows, store.accounts, store.posts))


def test_a_second_writer_is_refused(tmp_path, posts):
    run_files(tmp_path / "store", posts)
    with Store.open(tmp_path / "store").lock(), pytest.raises(RiftwatchError, match="in use"):
        run_files(tmp_path / "store", posts, debate=DEBATE)


def test_a_store_of_a_later_format_is_refused(tmp_path, posts, monkeypatch):
    with monkeypatch.context() as later:
        later.setitem(log._PROPERTIES, "riftwatch.format", "99")
        with pytest.raises(RiftwatchError, match=r"format 99.*upgrade"):
            run_files(tmp_path / "store", posts)


def test_results_that_an_interrupted_run_left_behind_say_so(tmp_path, posts):
    def interrupt(step, *_):
        if step == "Finding sides":
            raise KeyboardInterrupt

    store = run_files(tmp_path / "store", posts)
    more = write_posts(tmp_path / "more.csv", [("5", "ann", "2021-03-04T10:00:00Z", "hello")])
    with pytest.raises(KeyboardInterrupt):
        run_files(tmp_path / "store", more, progress=interrupt)
    with pytest.warns(UserWarning, match="older than its posts"):
        store.weeks()


def test_a_folder_with_somebodys_files_in_the_way_is_refused(tmp_path, posts):
    (tmp_path / "log").mkdir()
    (tmp_path / "log/diary.txt").write_text("mine")
    with pytest.raises(RiftwatchError, match="is not a store, but has files"):
        run_files(tmp_path, posts)


@pytest.mark.parametrize("pattern", [".", "**/*"])
def test_a_store_inside_the_input_folder_is_not_input(tmp_path, posts, pattern):
    run_files(tmp_path / "store", tmp_path / pattern)
    assert len(run_files(tmp_path / "store", tmp_path / pattern).posts()) == 4


def test_labels_may_have_notes_of_several_lines_and_unmatched_ones_are_counted(tmp_path, posts):
    (tmp_path / "labels.csv").write_text(
        'account,side,note\nbob,dogs,"unlike\nann,dogs, I think"\nzed,cats,\n'
    )
    _, notes = run([str(posts)], DEBATE, tmp_path / "store", tmp_path / "labels.csv")
    assert Store.open(tmp_path / "store").settings.labels == {"bob": "dogs", "zed": "cats"}
    assert [note[:13] for note in notes] == ["Only 1 of the"]


def test_a_run_says_which_columns_it_took_by_other_names(tmp_path):
    posts = write_posts(tmp_path / "a.csv", QUARREL, ("id", "author", "time", "text"))
    assert run([str(posts)], DEBATE, tmp_path / "store")[1] == {
        "Columns were read as follows: time as created_at."
    }


def test_a_workbook_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", 100)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as packed:
        packed.writestr("xl/workbook.xml", " " * 101)
    with pytest.raises(RiftwatchError, match="too large to hold"):
        run_files(tmp_path / "store", tmp_path / "a.xlsx")

"""Other scorers on the workers, against a real broker."""

import pandas as pd
import pytest

import riftwatch
from helpers import QUARREL, TOML, run_files, tally, write_posts
from lessons import taught_setting
from riftwatch.debate.file import load_debate


@pytest.fixture
def through_kafka(kafka, topic, start, tmp_path):
    tones = ("0,5", "-1", "", "0.25")
    rows = [
        (f"{n}{id}", *row, tone) for n in range(5) for (id, *row), tone in zip(QUARREL, tones, strict=True)
    ]
    file = write_posts(tmp_path / "a.csv", rows, ("id", "author", "created_at", "text", "tone"))
    on_topic, debate = ["--brokers", kafka.address, "--topic", topic], ["--debate", tmp_path / "debate.toml"]

    def work(setting, replay_knows=True):
        settings = f"{TOML}[sentiment]\n{setting}"
        debate[1].write_text(settings if replay_knows else TOML)
        start("replay", file, *on_topic, *debate).ends()
        debate[1].write_text(settings)
        return start("worker", "--drain", *on_topic, *debate, "--store", tmp_path / "store")

    return work


@pytest.mark.parametrize("scorer", ["column", "taught", "model"])
def test_a_worker_scores_as_run_does(scorer, through_kafka, request, tmp_path):
    setting = {
        "column": lambda: 'column = "tone"',
        "taught": lambda: taught_setting(tmp_path),
        "model": lambda: f'model = "{request.getfixturevalue("model")}"',
    }[scorer]()
    through_kafka(setting).ends()
    direct = run_files(tmp_path / "direct", tmp_path / "a.csv", debate=load_debate(tmp_path / "debate.toml"))
    streamed = riftwatch.open_store(tmp_path / "store").interactions()
    assert len(streamed) == 20
    pd.testing.assert_frame_equal(streamed, direct.interactions(), check_exact=True)


def test_a_replay_that_left_the_column_behind_is_refused(through_kafka, tmp_path):
    assert "`replay --debate`" in through_kafka('column = "tone"', replay_knows=False).ends(2)
    assert tally(tmp_path / "store").read == 0

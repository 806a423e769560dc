"""An unscored post counts toward no figure of sentiment, and is told apart from a neutral one."""

import numpy as np
import pandas as pd
import pytest

import riftwatch
from core.score.scoring import table
from helpers import QUARREL, TOML, command, run_files, write_posts
from riftwatch.analysis.explain import explain
from riftwatch.debate.file import parse_debate
from riftwatch.pipeline import open_day
from riftwatch.pipeline.catch_up import state_of
from riftwatch.posts.days import DAY_US
from riftwatch.present.charts.markup import with_variables
from riftwatch.present.findings.debate import Findings
from riftwatch.store import Store
from riftwatch_batch.network.graph import Mentions
from riftwatch_batch.network.sentiment import account_sentiment
from riftwatch_batch.network.text_readers import AfinnSums, afinn_scores
from riftwatch_batch.nightly import Request, run_nightly

BY_COLUMN = '\n[sentiment]\ncolumn = "tone"\n'


def live_figures(store):
    """With the last day still open."""
    *_, (last, posts) = store.view().days(open_day.COLUMNS)
    state = state_of(store, store.view(), before_day=last)
    today = open_day.OpenDay(open_day.ClosedDays.of(state, store.settings))
    today.update(posts)
    return today.figures((last + 1) * DAY_US)


@pytest.mark.parametrize("share", [0.7, 1])
def test_unscored_talk_from_the_weeks_to_the_night(simulated, tmp_path, share):
    debate = parse_debate((simulated.folder / "debate.toml").read_text() + BY_COLUMN)
    posts, rng = pd.read_csv(simulated.posts, dtype=str, nrows=8000), np.random.default_rng(1)
    tones = pd.Series(rng.uniform(-1, 1, len(posts))).mask(rng.random(len(posts)) < share)
    for name, column in (("neutral", tones.fillna(0)), ("unscored", tones)):
        posts.assign(tone=column).to_csv(tmp_path / f"{name}.csv", index=False)
        talk = run_files(tmp_path / name, tmp_path / f"{name}.csv", debate=debate).interactions()
    # Neither makes an edge for l, but only neutral scores count toward a tone.
    neutral, unscored = (riftwatch.open_store(tmp_path / name).weeks() for name in ("neutral", "unscored"))
    pd.testing.assert_frame_equal(neutral.loc[:, :"hostile"], unscored.loc[:, :"hostile"])
    assert neutral["interactions"].sum() > 2 * unscored["interactions"].sum()

    store = Store.open(tmp_path / "unscored")
    aimed = talk[(talk["kind"] != "repost") & (talk["source"] != talk["target"])]
    findings = Findings(store.results())
    assert findings.coverage.unscored == aimed["score"].isna().sum() > 0
    assert Findings(Store.open(tmp_path / "neutral").results()).coverage.unscored == 0
    for ours, theirs in zip(live_figures(store), live_figures(Store.open(tmp_path / "neutral")), strict=True):
        assert (ours.l, ours.out_pairs, ours.in_pairs) == (theirs.l, theirs.out_pairs, theirs.in_pairs)
        assert ours.interactions < theirs.interactions
    week = store.results().weeks.to_pylist()[0]
    assert explain(store, week["week"], week["side"]).figures.l == pytest.approx(week["l"])
    run_nightly(store, tmp_path / "out", Request())
    (page,) = (path.read_text() for path in (tmp_path / "out/latest").glob("*.html"))
    assert with_variables(findings.unscored_warning) in page
    assert ">nan<" not in page


def test_an_accounts_mean_is_over_its_scored_links():
    links = Mentions(
        3, np.array([0, 0, 1, 2]), np.array([1, 2, 0, 0]), np.array([0.5, np.nan, np.nan, -0.25])
    )
    sentiment = account_sentiment(links)
    np.testing.assert_array_equal(sentiment, [[0.5, np.nan, -0.25], [-0.25, 0.5, np.nan]])
    assert sentiment.classes.tolist() == [2, 1, 0]


def test_a_debate_in_another_language_is_told_why_it_has_no_l(tmp_path):
    (tmp_path / "debate.toml").write_text(TOML + '[sentiment]\nlanguages = ["fr"]')
    header = ("id", "author", "created_at", "text", "lang")
    file = write_posts(tmp_path / "a.csv", [(*row, "de") for row in QUARREL], header)
    done = command("run", file, "--debate", tmp_path / "debate.toml", "--store", tmp_path / "store")
    said = " ".join((done.stdout + done.stderr).split())
    assert "100% of the interactions have no score" in said
    assert "(it covers fr). Under [sentiment]" in said
    assert ",\n" in command("export", "interactions", "--store", tmp_path / "store").stdout


def test_the_papers_scoring_leaves_out_what_is_not_english():
    rows = [("good", None), ("bad", "en"), ("die war fast weg", None), ("war", "de")]
    reader = AfinnSums()
    reader.update(table(*({"text": text, "language": tag} for text, tag in rows)).select(reader.columns))
    scores = afinn_scores(reader.of_posts(), np.ones(len(rows), bool))
    np.testing.assert_array_equal(scores, [5, -5, np.nan, np.nan])

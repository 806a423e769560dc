import json
from datetime import date

import pandas as pd
import pytest
from click.testing import CliRunner

import riftwatch
from helpers import QUARREL, run_files, tweet, write_posts, write_tweets
from riftwatch.analysis.comparison.conclusions import Conclusion
from riftwatch.analysis.comparison.pooled import Finding
from riftwatch.pipeline.catch_up import CatchUp
from riftwatch.posts.days import from_date
from riftwatch.store import Store
from riftwatch_cli.main import riftwatch as cli

TONES = ["gap", "tone_in", "tone_out", "interactions"]


def output(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False).stdout


def test_variations_agree_with_the_tables(simulated):
    store = riftwatch.open_store(simulated.store)
    found, accounts = store.robustness().set_index(["variation", "side"]), store.accounts()
    for variation, sides in (
        ("as measured", accounts),
        ("with only sure sides", accounts[accounts["confidence"] >= 0.9]),
    ):
        expected = riftwatch.polarization(store.interactions().drop(columns="created_at"), sides)
        assert found.loc[variation].sort_index()[TONES].to_numpy() == pytest.approx(
            expected[TONES].to_numpy()
        )
    mean_l = (
        store.periods().query("complete and in_pairs >= 30 and out_pairs >= 30").groupby("side")["l"].mean()
    )
    assert found.loc["as measured", "mean_l"].to_dict() == pytest.approx(mean_l.to_dict())
    assert store.compare()["estimate"][:2].tolist() == found.loc["as measured", "gap"].tolist()

    kept = found["interactions"].groupby("variation").sum() / found.loc["as measured", "interactions"].sum()
    assert kept["on half the posts"] == pytest.approx(0.5, abs=0.03)
    assert kept["with sides redrawn"] == pytest.approx(1, abs=0.001)
    assert (found.loc["with sides redrawn", "gap"] < found.loc["as measured", "gap"]).all()


def test_each_variation_leaves_out_what_it_names(tmp_path):
    campaign = "{} you are a terrible and stupid person https://example.org/{}"
    extra = [("ann", campaign.format("@bob", 1)), ("ann", campaign.format("@ben", 2).capitalize())]
    extra += [("amy", campaign.format("@bob", 3))] + [("ann", "@bob thank you")] * 2
    posts = QUARREL + [(10 + n, who, f"2021-03-04T1{n}:00:00Z", text) for n, (who, text) in enumerate(extra)]
    labels = [("ann", "cats"), ("amy", "cats"), ("bob", "dogs"), ("ben", "dogs")]
    store = run_files(
        tmp_path / "store",
        write_posts(tmp_path / "a.csv", posts),
        labels_file=write_posts(tmp_path / "labels.csv", labels, ("account", "side")),
    )
    found = store.robustness()
    cats = found[found["side"] == "cats"].set_index("variation")["interactions"]
    assert cats["as measured"] == 7
    assert cats["without copied texts"] == 5
    assert cats["without the top senders"] == 2  # ann's are gone
    assert cats["without the top targets"] <= 2  # bob's are gone, and those of one of the cats
    assert found["held"].isna().all() and "too little data" in found.attrs["conclusions"][0]


def test_results_do_not_depend_on_the_order_of_arrival(simulated, tmp_path):
    posts = pd.read_csv(simulated.posts, dtype=str).sample(frac=1, random_state=0)
    for number in (0, 1):
        posts[number::2].to_csv(tmp_path / f"{number}.csv", index=False)
    ours = run_files(tmp_path / "store", tmp_path / "0.csv", tmp_path / "1.csv", debate=simulated.debate)
    theirs = riftwatch.open_store(simulated.store)
    at = theirs.weeks()["week"].iloc[6]
    pd.testing.assert_frame_equal(ours.robustness(), theirs.robustness(), check_exact=True)
    pd.testing.assert_frame_equal(ours.compare(at), theirs.compare(at), check_exact=True)


@pytest.mark.parametrize(("open_day", "interactions"), [(9, 5), (10, 6), (20, 7)])
def test_merged_accounts_and_an_open_day_count_as_in_the_tables(tmp_path, open_day, interactions):
    tweets = [
        tweet(10, ("1", "amy"), "@ben you fool", 4, ("7", None)),  # two accounts, until they are linked
        tweet(11, ("7", "ben"), "hello #DogsRule", 5),
        tweet(12, ("1", "amy"), "@ben you are great", 9),
        tweet(13, ("1", "amy"), "@ann I love you", 10),
    ]
    labels = [("ann", "cats"), ("amy", "cats"), ("bob", "dogs"), ("ben", "dogs")]
    store = run_files(
        tmp_path / "store",
        write_posts(tmp_path / "a.csv", QUARREL),
        write_tweets(tmp_path / "b.jsonl", tweets),
        labels_file=write_posts(tmp_path / "labels.csv", labels, ("account", "side")),
    )
    with (opened := Store.open(tmp_path / "store")).lock():
        CatchUp(opened).catch_up(opened.log.snapshot(), from_date(date(2021, 3, open_day)))
    found = store.robustness().query("variation == 'as measured'")
    assert found["interactions"].tolist() == store.weeks().groupby("side")["interactions"].sum().tolist()
    closed = (
        store.interactions().query(f"created_at < '2021-03-{open_day:02}T00:00Z'").drop(columns="created_at")
    )
    expected = riftwatch.polarization(closed, store.accounts())
    assert store.compare()["estimate"][:2].tolist() == pytest.approx(expected["gap"].tolist())
    assert found["interactions"].sum() == interactions


def test_a_conclusion_says_how_it_failed():
    sure, weak, reversed_ = Finding(0.2, 0.1, 0.3), Finding(0.1, -0.1, 0.3), Finding(-0.2, -0.3, -0.1)
    found = {"as measured": sure, "here": weak, "there": reversed_, "elsewhere": Finding(0.2)}
    assert Conclusion("It", found).sentence == (
        "It is above 0. The direction stayed, but could be chance, here. This did not hold there. "
        "There was too little data to check this elsewhere."
    )
    assert Conclusion("It", found | {"as measured": weak}).sentence == "It cannot be distinguished from 0."


def test_the_commands_and_the_report_show_the_results(simulated, tmp_path):
    tests = json.loads(output("compare", "--store", simulated.store, "--json"))
    assert list(tests[0]) == ["question", "side", "estimate", "low", "high", "p_value"]
    assert [row["question"] for row in tests] == ["gap", "gap", "difference"]
    last_line = output("robustness", "--store", simulated.store).splitlines()[-1]
    output("report", "--store", simulated.store, "--out", tmp_path)
    page = (tmp_path / "index.html").read_text()
    assert last_line in page and f"{tests[0]['low']:.3f}" in page


@pytest.mark.parametrize("posts", [[], [(*row[:3], row[3].partition(" ")[2]) for row in QUARREL]])
def test_a_store_without_talk_gives_nulls(tmp_path, posts):
    run_files(tmp_path / "store", write_posts(tmp_path / "a.csv", posts or QUARREL[::2]))
    for command, column in ((("compare",), "estimate"), (("robustness",), "gap")):
        rows = json.loads(output(*command, "--store", tmp_path / "store", "--json"))
        assert {row[column] for row in rows} == {None}

"""The live figure's provisional verdict, from a feed to everything that shows it."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from click.testing import CliRunner

from made_up import tones
from riftwatch.debate.file import load_debate
from riftwatch.method.affect.measures import Figures
from riftwatch.method.alerts.baseline import BaselineFit
from riftwatch.method.alerts.surge import SurgeTest
from riftwatch.settings import Settings
from riftwatch.simulation import Scenario, write_simulation
from riftwatch.simulation.scenario import FIRST_MONDAY, HostileWeek
from riftwatch.store.marks import Marks
from riftwatch_cli.status import status
from riftwatch_stream.monitor.live import read_live
from riftwatch_stream.monitor.verdict import LiveJudge
from stream.monitor.rig import Rig
from stream.monitor.serving.site_rig import showing

SIDE = "disbelievers"
SCENARIO = Scenario(
    posts=48_000,
    accounts=1_500,
    weeks=8,
    hostile_weeks=(HostileWeek(7, SIDE),),
    hostility=0.9,
    volume_swing=1,
)
PLANTED = pd.Timestamp(FIRST_MONDAY, tz="UTC") + pd.Timedelta(weeks=7)
USUAL = LiveJudge({"a": SurgeTest(gap=BaselineFit(0.2, 0.01, 20), coldness=BaselineFit(0.0, 0.01, 20))})


def judged(tone_in, tone_out, judge=USUAL, pairs=200):
    figures = Figures(out_pairs=pairs, in_pairs=500, **tones(tone_in, tone_out))
    verdict = judge.verdicts({"a": figures}, 0, Marks())["a"]
    return verdict, verdict.in_words(figures._asdict())


@pytest.mark.parametrize(
    ("tone_in", "tone_out", "surge", "words"),
    [
        (0.2, 0.0, False, "No surge so far."),
        (0.2, -0.3, True, "A surge, provisionally."),
        (0.6, 0.0, False, "The gap is high, but"),
        (-0.1, -0.3, False, "The tone toward opponents is low, but"),
    ],
    ids=["calm", "hostile", "praise for allies", "bad news for everyone"],
)
def test_no_surge_is_said_only_if_neither_figure_is_past_its_threshold(tone_in, tone_out, surge, words):
    verdict, said = judged(tone_in, tone_out)
    assert verdict.surge is surge
    assert said.startswith(words)
    assert f"above {verdict.surge_threshold:+.3f}" in said
    assert f"below {verdict.tone_threshold:+.3f}" in said


def test_a_surge_goes_on_below_its_threshold_as_that_of_a_closed_day_does():
    assert judged(0.2, -0.05)[0].surge is False
    verdict, said = judged(0.2, -0.05, replace(USUAL, surging=["a"]))
    assert verdict.surge
    assert said.startswith("The surge goes on")


@pytest.mark.parametrize(
    ("options", "reason", "words"),
    [
        ({"judge": LiveJudge()}, "short_baseline", "baseline is too short"),
        ({"pairs": 29}, "thin", "30 pairs"),
    ],
)
def test_it_says_why_it_cannot_tell(options, reason, words):
    verdict, said = judged(0.2, -0.9, **options)
    assert (verdict.surge, verdict.surge_threshold, verdict.cannot_tell) == (None, None, reason)
    assert said.startswith("Cannot tell")
    assert words in said


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulation")
    posts = pd.read_csv(write_simulation(SCENARIO, folder, "csv"), dtype=str)
    days = (pd.to_datetime(posts["created_at"], utc=True) - PLANTED) / pd.Timedelta(days=1)

    def between(start, end):
        """The posts between two times, in days since the hostile week began."""
        return posts[(days >= start) & (days < end)]

    return Settings.of(load_debate(folder / "debate.toml"), {}), between


def status_of(rig, *options):
    done = CliRunner().invoke(status, ["--store", str(rig.folder), *options], catch_exceptions=False)
    return done.output


def send(rig, feed, posts):
    rig.send(feed, posts)
    rig.step(last=True)


def test_an_outage_of_ten_minutes_does_not_switch_the_surge_off(simulation, tmp_path):
    settings, between = simulation
    rig = Rig(tmp_path, settings)
    before, after = rig.feed(), rig.feed()
    send(rig, before, between(-99, 0.1))
    assert read_live(tmp_path).verdicts[SIDE].surge is False
    before.finish()
    after.begin_at(before.watermark_us + 600_000_000)
    send(rig, after, between(0.1 + 10 / 1440, 5.5))

    [(start, end)] = json.loads(status_of(rig, "--json"))["gaps"]
    assert pd.Timestamp(end) - pd.Timestamp(start) == pd.Timedelta(minutes=10)
    last = rig.tables.windows().query("side == @SIDE").iloc[-1]
    assert (last["complete"], last["surge"]) == (False, True)
    [alert] = rig.tables.alerts().query("kind == 'surge'").itertuples()
    with showing(rig.monitor.state, notify_history=True) as site:
        expected = {"believers": 0, SIDE: 1}
        assert (
            site.samples("riftwatch_surge", "side")
            == site.samples("riftwatch_live_surge", "side")
            == expected
        )
        [live] = site.rows(f"/api/live?side={SIDE}")
        assert live["covered"] == pytest.approx(1 - 11 / (7 * 1440))  # and the minute that the clock trails
        assert live["gap"] > live["surge_threshold"]
        assert live["tone_out"] < live["tone_threshold"]
        metrics = {name: name for name in ("gap", "gap_low", "gap_high", "tone_in", "tone_out")}
        for key, metric in (
            metrics | {n: f"live_{n}" for n in ("surge_threshold", "tone_threshold")}
        ).items():
            assert site.samples(f"riftwatch_{metric}", "side")[SIDE] == live[key]
        for label in (f"{alert.first_day:%F}", f"{alert.last_day:%F}", f"{alert.gap:+.2f}"):
            assert f'="{label}"' in site.ask("/metrics").text
        page = site.ask("/").text
    assert f"<td>gap {alert.gap:+.2f}</td>" in page
    for shown in (page, status_of(rig)):
        assert "A surge, provisionally." in shown


def test_the_live_figure_surges_before_a_day_closes_and_raises_no_alert(simulation, tmp_path):
    settings, between = simulation
    rig = Rig(tmp_path, settings)
    posts = between(-99, 7).copy()
    in_week = posts.index.isin(between(0, 7).index)
    times = pd.to_datetime(posts["created_at"], utc=True)
    posts.loc[in_week, "created_at"] = (PLANTED + (times[in_week] - PLANTED) / 8).map(pd.Timestamp.isoformat)
    send(rig, rig.feed(), posts)
    with showing(rig.monitor.state) as site:
        assert site.samples("riftwatch_surge", "side")[SIDE] == 0
        assert site.samples("riftwatch_live_surge", "side")[SIDE] == 1
        card = site.ask("/").text.split("<article")[2].split("</article>")[0]
    assert "A surge, provisionally." in card
    assert "No surge" not in card
    assert "surge" not in rig.tables.alerts()["kind"].tolist()


@pytest.mark.parametrize("restarts", [True, False], ids=["the feed stops", "the feed falls silent"])
def test_with_three_days_missing_it_cannot_tell(simulation, tmp_path, restarts):
    settings, between = simulation
    rig = Rig(tmp_path, settings)
    feed = rig.feed()
    send(rig, feed, between(-99, 1))
    if restarts:
        feed.finish()
        feed = rig.feed()
    send(rig, feed, between(4, 6.5))
    with showing(rig.monitor.state) as site:
        assert site.samples("riftwatch_live_surge") == {}
        assert site.samples("riftwatch_live_cannot_tell", "reason") == {"low_coverage": 1}
        assert site.samples("riftwatch_live_covered_ratio", "side")[SIDE] == pytest.approx(4 / 7, abs=0.01)
    shown = status_of(rig)
    assert "Cannot tell whether there is a surge: posts were collected for under 70%" in shown
    assert "Silence     2017-10-17 00:00:00 UTC to 2017-10-20 00:00:00 UTC" in shown

"""What the live figure counts."""

import math

import pandas as pd
import pytest

import reference
import riftwatch
from helpers import (
    QUARREL,
)
from riftwatch.reading.labels import load_labels
from riftwatch.settings import Settings
from riftwatch_stream.monitor.live import read_live
from stream.monitor.rig import COLUMNS, Rig


@pytest.mark.parametrize("days_close", [True, False])
def test_the_live_figure_is_the_seven_days_up_to_the_newest_post(simulated, tmp_path, days_close):
    labels = load_labels(simulated.folder / "truth/labels.csv", simulated.debate)
    rig = Rig(tmp_path, Settings.of(simulated.debate, labels))
    rows, feed = pd.read_csv(simulated.posts, dtype=str), rig.feed()
    talk = riftwatch.open_store(simulated.store).interactions()
    for start, end in [(0, 50), (50, 6_000), (5_900, 6_100), (6_100, 6_150), (6_150, 7_000)]:
        rig.send(feed, rows[start:end])
        if not days_close:
            rig.schedule.close.due_s = math.inf
        live, newest = read_live(tmp_path), pd.Timestamp(rows["created_at"][end - 1])
        within = talk[
            talk["post_id"].isin(rows["id"][:end]) & (talk["created_at"] >= newest - pd.Timedelta(days=7))
        ]
        assert live.as_of == newest
        expected = reference.measure(within, labels, simulated.debate.sides)
        reference.assert_figures_equal(pd.DataFrame(live.sides.values()), expected)
    assert (len(rig.tables.windows()) > 14) == days_close


def test_a_newcomer_is_judged_on_the_open_day_without_teaching_the_model(rig):
    feed, day = rig.feed(), "2021-03-01T12:00:00Z"
    crowd = [(f"c{n}", f"cat{n}", day, "whiskers and naps #purr #CatsRule") for n in range(20)]
    crowd += [(f"d{n}", f"dog{n}", day, "walkies and bones #woof #DogsRule") for n in range(20)]
    rig.send(feed, [*crowd, ("n", "pup", "2021-03-02T09:00:00Z", "@cat1 you idiot #woof")])
    assert read_live(rig.folder).sides["dogs"]["out_pairs"] == 1
    assert "pup" not in rig.tables.accounts()["account"].tolist()


def test_the_live_figure_finds_parents_of_closed_days_and_parents_that_come_later(rig):
    def send(*row):
        rig.send(feed, pd.DataFrame([row], columns=[*COLUMNS, "reply_post_id"]))
        return read_live(rig.folder).sides["cats"]["out_pairs"]

    feed = rig.feed()
    rig.send(feed, QUARREL[2:])
    assert send("a", "ann", "2021-03-03T11:00:00Z", "you idiot #CatsRule", "3") == 1
    assert send("b", "amy", "2021-03-03T12:00:00Z", "you liar #CatsRule", "c") == 1
    assert send("c", "ben", "2021-03-03T11:30:00Z", "walkies #DogsRule", None) == 2
    assert send("d", "[deleted]", "2021-03-03T13:00:00Z", "you liar #CatsRule", "c") == 2

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from helpers import run_files, write_posts
from riftwatch.analysis.audit.census import Census
from riftwatch.analysis.audit.flips import sensitivity
from riftwatch.analysis.audit.silent import (
    SilentAnswer,
    draw_by_interactions,
    silent_accuracy,
    silent_stratum,
)
from riftwatch.analysis.audit.ticket import Ticket
from riftwatch.store import Store
from riftwatch_cli.main import riftwatch


def cli(*arguments):
    return CliRunner().invoke(riftwatch, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("answered", [30, 15])
def test_intervals_hold_the_share_of_interactions_though_one_account_gets_a_sixth(answered):
    random, received = np.random.default_rng(0), 1000 // np.arange(1, 301)
    truth = np.where(np.arange(300) % 8 == 0, 2, 0)  # the largest is neutral
    share, rates = received[truth == 2].sum() / received.sum(), []
    for _ in range(100):
        hits = draw_by_interactions(received, 30, random)
        rows = random.permutation(np.flatnonzero(hits))[:answered]
        answers = [SilentAnswer(truth[row], hits[row], hits.sum()) for row in rows]
        rates.append(silent_accuracy(silent_stratum(0, received, answers, 2)).neutral)
    assert sum(rate.low <= share <= rate.high for rate in rates) >= 90
    assert np.mean([rate.value for rate in rates]) == pytest.approx(share, abs=0.03)
    assert share > (truth == 2).mean() + 0.1


def test_a_ticket_of_the_first_release_is_read():
    assert Ticket.read("t33975eeeb1b3a12cb28c", "ann") == Ticket(900, 50, 1, is_silent=False)


def test_an_agency_that_never_posts_is_drawn_shown_and_moves_the_gap(tmp_path):
    posts = []
    for n in range(40):
        posts += [
            (f"cat{n}", f"@cat{(n + 1) % 40} good #CatsRule"),
            (f"cat{n}", f"@dog{n} {'bad' if n % 4 else 'good'} #CatsRule"),
            (f"cat{n}", "@wire awful horrible #CatsRule"),
            (f"dog{n}", "kennel #DogsRule"),
            (f"dog{n}", "RT @wire: the kennel report"),
        ]
    rows = [
        (f"{day}-{n}", a, f"2021-03-0{day}T10:00:00Z", t)
        for day in range(1, 8)
        for n, (a, t) in enumerate(posts)
    ]
    store, path = tmp_path / "store", tmp_path / "sample.csv"
    run_files(store, write_posts(tmp_path / "posts.csv", rows))
    cli("audit", "sample", "--store", store, "--out", path, "--size", 80, "--posts", 2)
    sheet = pd.read_csv(path, dtype=str).set_index("account")
    assert "RT @wire: the kennel report" in set(sheet.loc["wire"])

    opened, gaps = Store.open(store), {}
    for answer in ("dogs", "Neutral"):
        sheet.assign(side=[answer if name == "wire" else f"{name[:3]}s" for name in sheet.index]).to_csv(path)
        found = json.loads(cli("audit", "score", path, "--store", store, "--json"))
        assert (found["scored"], found["silent_share"]) == (79, pytest.approx(1 / 3))
        assert found["silent"]["dogs"]["neutral"]["value"] == (answer == "Neutral")
        flipped = sensitivity(opened, opened.results(), lambda: Census.of(opened)).sides
        assert not flipped["dogs"].weeks  # they speak to nobody
        [week] = flipped["cats"].weeks
        gaps[answer] = week.gap_median / week.gap
    assert gaps["Neutral"] < 0.8 < 0.9 < gaps["dogs"]
    assert "receive 33% of the measured" in cli("audit", "score", path, "--store", store)
    cli("report", "--store", store, "--out", tmp_path / "report")
    assert "Accounts that never post were drawn" in (tmp_path / "report/index.html").read_text()

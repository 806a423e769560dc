"""What a monitor leaves in its store, and reports of it."""

import pandas as pd

import riftwatch
from helpers import (
    QUARREL,
    TOML,
    assert_same_results,
    command,
    run_files,
    tally,
    write_posts,
)
from riftwatch.debate.file import LEFT_OUT
from riftwatch.posts.schema import Batch
from riftwatch.results import Tally
from riftwatch.settings import Settings
from riftwatch.store import Store, upkeep
from riftwatch.store.log import RETENTION_S
from riftwatch.store.upkeep import vacuum
from riftwatch_stream.monitor.monitor import Monitor
from riftwatch_stream.monitor.status import read_status
from stream.monitor.rig import Rig, json_lines


def test_posts_that_are_left_out_are_not_lag(simulated, tmp_path):
    rows = pd.read_csv(simulated.posts, dtype=str)[:2_000]
    rows.loc[0, "created_at"] = "2001-01-01 00:00:00"
    rig = Rig(tmp_path, Settings.of(simulated.debate, {rows["author"][1].lower(): LEFT_OUT}))
    rig.send(feed := rig.feed(), rows)
    feed.finish()
    rig.step(last=True)
    overview = rig.monitor.state.results.overview
    assert overview.strays == 1 and overview.left_out_posts > 0
    assert (rig.monitor.state.lag_posts, read_status(Store.open(tmp_path)).monitor_lag) == (0, 0)


def test_late_posts_restarts_and_compaction_end_like_a_run(simulated, tmp_path):
    rig = Rig(tmp_path, Settings.of(simulated.debate, {}))
    rows, feed = pd.read_csv(simulated.posts, dtype=str), rig.feed()
    late = rows.sample(300, random_state=0)
    on_time = rows.drop(late.index)
    for number, start in enumerate(range(0, len(on_time), 500)):
        rig.send(feed, pd.concat([on_time[start : start + 500], late[late.index < start][-3:]]))
        rig.ahead_s = 0 if number % 2 else 20
        if number % 9 == 0:
            rig.step(last=True)
            rig.monitor = Monitor(Store.open(tmp_path))
    reading = rig.store.view()
    rig.send(feed, late)
    feed.finish()
    assert rig.step(last=True)
    assert_same_results(tmp_path, simulated.store)
    assert len(rig.store.log.snapshot().all_files) < 36
    (tmp_path / "unlisted.json").unlink()
    vacuum(rig.store.log.snapshot(), tmp_path, now_s=0)
    vacuum(rig.store.log.snapshot(), tmp_path, now_s=RETENTION_S - 1)
    assert sum(len(posts) for _, posts in reading.days(["text"])) == reading.posts_by_day.total()
    vacuum(rig.store.log.snapshot(), tmp_path, now_s=RETENTION_S)
    assert len(list(tmp_path.glob("log/_data/record=*/*"))) == len(rig.store.log.snapshot().all_files)
    assert tally(tmp_path).stored == 20_000


def test_old_history_is_pruned_and_a_sleeper_still_appends(rig, monkeypatch):
    monkeypatch.setattr(upkeep, "KEPT_VERSIONS", 10)
    sleeper, busy = Rig(rig.folder, rig.store.settings).feed("sleeper"), rig.feed()
    rig.send(sleeper, QUARREL[:1])
    for _ in range(70):
        busy.send(Batch(notices=1))
    upkeep.prune_history(rig.store.log.snapshot())
    assert len(list(rig.folder.glob("log/_delta_log/*.json"))) < 30
    rig.send(sleeper, QUARREL[1:])
    assert tally(rig.folder) == Tally(stored=4, notice=70)


def test_a_pipe_straight_into_a_store(tmp_path):
    (tmp_path / "debate.toml").write_text(TOML)
    lines = f'{json_lines(QUARREL[::-1])}\n{{"limit": {{"track": 5}}}}\n{{"id": "cut sho'
    done = command(
        "collect", "stdin", "--debate", "debate.toml", "--store", "store", input=lines, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    assert tally(tmp_path / "store") == Tally(stored=4, notice=1, rejected=1)
    assert riftwatch.open_store(tmp_path / "store").rejects()["position"].tolist() == [7]
    run_files(tmp_path / "from_file", write_posts(tmp_path / "a.csv", QUARREL))
    assert_same_results(tmp_path / "store", tmp_path / "from_file")
    status = command("status", "--store", "store", cwd=tmp_path).stdout
    assert "6 read = 4 stored + 0 duplicate + 1 notice + 0 filtered + 1 rejected" in status
    assert "cats: l +" in status

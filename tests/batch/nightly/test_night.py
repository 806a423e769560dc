"""A night depends on its snapshot alone, and replaces the last one whole or not at all."""

import re
import shutil
import threading
import time
from datetime import date, timedelta

import networkx as nx
import pandas as pd
import pyarrow as pa
import pytest

import riftwatch
from chart_checks import colliding_labels, unfold
from helpers import QUARREL, command, run_files, write_posts
from riftwatch import RiftwatchError
from riftwatch.analysis.comparison.study import Study
from riftwatch.analysis.export.tables import read_table
from riftwatch.analysis.export.writers import write_file
from riftwatch.posts.schema import POSTS, TARGET_KINDS, Batch
from riftwatch.present.findings.assessment import assess
from riftwatch.settings import Settings
from riftwatch.store import Store, generations
from riftwatch.store.compaction import compact
from riftwatch.store.nights import TABLES
from riftwatch_batch.nightly import Request, folders, job, run_nightly
from riftwatch_batch.report.marked import marked_periods
from riftwatch_batch.report.page import NightlyPart, render_report, write_report
from riftwatch_stream.feeds.session import Session
from riftwatch_stream.monitor.monitor import Monitor
from riftwatch_stream.worker.commit import StoreOutlet
from riftwatch_testbed.stored_corpus import reading_of
from saved_figures import compare, read_rows


@pytest.fixture(scope="module")
def night(simulated, tmp_path_factory):
    """A folder with a store, and the report of its first night, which shows names."""
    folder = tmp_path_factory.mktemp("night")
    shutil.copytree(simulated.store, folder / "store")
    run_nightly(Store.open(folder / "store"), folder / "out", Request(names=True))
    return folder


@pytest.fixture
def small(tmp_path):
    run_files(tmp_path / "store", write_posts(tmp_path / "a.csv", QUARREL))
    return Store.open(tmp_path / "store")


def tables(store):
    return {name: store.nights.table(name) for name in TABLES}


def test_the_corpus_is_what_export_gives_for_the_period(simulated):
    store, reader = Store.open(simulated.store), riftwatch.open_store(simulated.store)
    first = store.results().overview.first.date() + timedelta(9)
    reading = reading_of(simulated.store, since=first, until=first + timedelta(4))
    assert reading.results.weeks == store.results().weeks
    start, corpus, talk = pd.Timestamp(first, tz="UTC"), reading.corpus, reading.corpus.interactions
    exported = reader.interactions()
    exported = exported[exported["created_at"].between(start, start + pd.Timedelta(days=5), "left")]
    ids = pa.concat_tables(posts for _, posts in corpus.days(["id"]))["id"]
    assert len(exported) > 100
    assert ids.take(talk.posts).to_pylist() == list(exported["post_id"])
    assert corpus.accounts.names.take(talk.sources).to_pylist() == list(exported["source"])
    assert corpus.accounts.names.take(talk.targets).to_pylist() == list(exported["target"])
    assert [TARGET_KINDS[kind] for kind in talk.kinds] == list(exported["kind"])
    assert list(talk.scores / 1e6) == list(exported["score"])


def test_during_a_stream_it_gives_what_a_quiet_copy_of_the_snapshot_does(simulated, tmp_path):
    source = Store.open(simulated.store)
    days = [posts.select(POSTS.names) for _, posts in source.view().days(POSTS.names)]
    store = Store.open_or_create(tmp_path / "busy", Settings.of(simulated.debate, {}))
    feed, monitor = Session(StoreOutlet(store, threading.Event()), "stdin"), Monitor(store)

    def stream(posts, followed):
        feed.send(Batch(pa.concat_tables(posts)))
        if followed:
            monitor.step(time.time(), last=True)
            compact(store.log.snapshot())

    with store.lock():
        stream(days[:3] + days[4:20], followed=True)
        stream(days[20:30], followed=False)  # so the monitor is behind
        shutil.copytree(
            store.folder, tmp_path / "quiet", ignore=shutil.ignore_patterns("checkpoints", "derived")
        )
        to_come, steps = [days[3], *days[30:]], set()  # the first is late, and overturns every checkpoint

        def meanwhile(step, done, total):
            if step not in steps and to_come:
                steps.add(step)
                stream([to_come.pop(0)], followed=True)

        run_nightly(Store.open(store.folder), tmp_path / "busy-out", Request(), meanwhile)
    quiet = Store.open(tmp_path / "quiet")
    run_nightly(quiet, tmp_path / "quiet-out", Request())
    assert len(steps) >= 3
    assert store.nights.manifest().log_version < store.log.snapshot().version
    assert len(tables(quiet)["cascades"]) > 0
    assert tables(store) == tables(quiet)
    busy_page = (tmp_path / "busy-out/index.html").read_text().replace("/busy --side", "/quiet --side")
    assert busy_page == (tmp_path / "quiet-out/index.html").read_text()


@pytest.mark.parametrize(
    ("module", "name"),
    [(job, "render_report"), (folders, "replacing"), (folders, "_link"), (generations, "replacing")],
)
def test_a_crash_leaves_the_last_night_whole(small, tmp_path, monkeypatch, module, name):
    out = tmp_path / "out"
    run_nightly(small, out, Request())
    before, page = (small.nights.manifest(), tables(small)), (out / "index.html").read_text()
    first, request = (out / "latest").resolve(), Request(since=date(2021, 3, 2))
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(module, name, lambda *_, **__: 1 / 0)
        run_nightly(small, out, request)
    assert (small.nights.manifest(), tables(small)) == before
    assert module is generations or (out / "index.html").read_text() == page
    assert "2 posts against 4" in run_nightly(small, out, request)[0]
    assert (out / "index.html").resolve().parent == (out / "latest").resolve() != first
    assert (first / "index.html").read_text() == page


def test_one_nightly_at_a_time(small, tmp_path):
    with small.nights.lock(), pytest.raises(RiftwatchError, match="another `nightly`"):
        run_nightly(small, tmp_path / "out", Request())


def test_a_period_without_posts_says_so(small, tmp_path):
    run_nightly(small, tmp_path / "out", Request(since=date(2030, 1, 1)))
    assert (tmp_path / "out/index.html").read_text().count("Too little data") >= 3
    assert not any(map(len, tables(small).values()))


def test_the_command_says_what_changed(small, tmp_path):
    run_nightly(small, tmp_path / "out", Request())
    run_files(small.folder, write_posts(tmp_path / "b.csv", [("5", *QUARREL[0][1:])]))
    done = command("nightly", "--store", small.folder, "--out", tmp_path / "out", "--seed", 1)
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr.startswith("1 post came in since")
    assert "differ from that report’s: random seed." in done.stderr


def test_communities_keep_the_last_nights_names(night, tmp_path):
    store = Store.open(shutil.copytree(night / "store", tmp_path / "store"))
    last = store.nights.table("communities").to_pandas()
    last["community"] += "0"  # numbers that a first night would not choose
    store.nights.publish(store.nights.manifest(), {"communities": pa.Table.from_pandas(last)}, "")
    run_nightly(store, tmp_path / "out", Request())
    assert last["community"].nunique() >= 2
    pd.testing.assert_frame_equal(store.nights.table("communities").to_pandas(), last)


def test_report_has_the_nights_sections_and_never_its_names(night):
    store = Store.open(night / "store")
    named, page = (
        (night / "out/index.html").read_text(),
        render_report(
            store.results(),
            NightlyPart.left_in(store),
            assessment=assess(Study.of(store, True)),
            marked=marked_periods(store, store.results()),
        ),
    )
    headings = re.compile("<h2>(.*)</h2>")
    assert sorted(headings.findall(named)) == sorted(["What changed", *headings.findall(page)])
    seed = store.nights.table("cascades")["seed"][0].as_py()
    assert seed in named
    assert seed not in page + (night / "store/nightly/manifest.json").read_text()


def test_every_figure_of_a_night_is_saved_with_the_numbers_that_it_draws(night):
    figures = night / "out/figures"
    kinds = {compare(path) for path in figures.glob("*.svg")}
    assert kinds == {
        "sides over time",
        "stacked bars",
        "lines",
        "bars",
        "scatter",
        "histogram",
        "tree",
        "network",
    }
    assert {path.stem for path in figures.glob("*.csv")} == {path.stem for path in figures.glob("*.svg")}
    assert {path.stat().st_mode & 0o777 for path in figures.iterdir()} == {0o600}  # they may show names
    assert list(read_rows(figures / "core-activity.csv")[0]) == ["series", "day", "Posts per account and day"]


def test_report_saves_the_nights_figures_without_names(night, tmp_path):
    store = Store.open(night / "store")
    write_report(store.results(), tmp_path, NightlyPart.left_in(store))
    saved, named = (
        {path.name: path.read_text() for path in out.glob("figures/*")} for out in (tmp_path, night / "out")
    )
    assert saved["the-core.svg"] == named["the-core.svg"]
    assert "sim_" in named["cascade-1.svg"]
    assert "sim_" not in "".join(saved.values())


def test_no_labels_of_a_night_collide_on_a_small_phone(night, chromium):
    page = chromium.new_page(viewport={"width": 320, "height": 700}, offline=True)
    page.goto((night / "out/index.html").as_uri())
    unfold(page)
    assert colliding_labels(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(("suffix", "read"), [("gexf", nx.read_gexf), ("graphml", nx.read_graphml)])
def test_networkx_reads_the_mention_network_back(night, tmp_path, suffix, read):
    write_file(read_table(Store.open(night / "store"), "mentions"), tmp_path / f"mentions.{suffix}")
    graph, pairs = read(tmp_path / f"mentions.{suffix}"), riftwatch.open_store(night / "store").mentions()
    assert len(pairs) > 1000
    assert {(a, b): edge["weight"] for a, b, edge in graph.edges(data=True)} == pairs.set_index(
        ["source", "target"]
    )["weight"].to_dict()

"""Runs the nightly batch: reads a snapshot, analyses it, and publishes the results."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
import pyarrow as pa

from riftwatch.analysis.subjects.account_names import AccountNames
from riftwatch.debate.topics import with_built_in
from riftwatch.pipeline.seed_check import check_seeds
from riftwatch.store import Store
from riftwatch.store.log import Snapshot
from riftwatch.store.nights import Night
from riftwatch.store.schema import FORMAT_VERSION
from riftwatch.support.progress import Progress, unwatched
from riftwatch_batch.nightly.analyses import analyse
from riftwatch_batch.nightly.changes import changes
from riftwatch_batch.nightly.folders import add_night, check_writable
from riftwatch_batch.nightly.reading import read_snapshot
from riftwatch_batch.nightly.request import Request, provenance
from riftwatch_batch.nightly.restatements import stated
from riftwatch_batch.nightly.served import served_figures
from riftwatch_batch.report.page import NightlyPart, render_report, render_sections


def run_nightly(store: Store, out: Path, request: Request, progress: Progress = unwatched) -> list[str]:
    """Write the night's tables and `out`/index.html, and return what changed."""
    check_writable(out)
    with store.nights.lock():
        # 1. Work everything out. Nothing is written, so a crash here changes nothing.
        snapshot, last = _snapshot(store), store.nights.manifest()
        topics = with_built_in(store.settings.debate.topics if request.topics is None else request.topics)
        reading = read_snapshot(store, snapshot, request, topics, progress)
        results, corpus = reading.results, reading.corpus
        check_seeds(store, results)
        names = AccountNames(corpus.accounts.names, store.settings, snapshot.tombstones)
        analysis = analyse(reading, topics, names, request.followers, _last_communities(store), progress)
        sections = analysis.sections
        night = Night(
            format=FORMAT_VERSION,
            generation=store.nights.next_generation(),
            finished_at=datetime.now(UTC),
            settings=store.settings.digest(),
            log_version=snapshot.version,
            since=request.since,
            until=request.until,
            posts=len(corpus.posts.authors) + corpus.authorless_posts,
            alerts=len(results.alerts),
            provenance=provenance(store.settings, snapshot.version, request, topics),
            figures=served_figures(analysis.tables, sections),
            stated=stated(results, analysis.assessment.conclusions),
        )
        news = changes(results, sections, night, last)
        without_names = render_sections(sections, results.debate)
        render = partial(
            render_report,
            results,
            audit=reading.audit,
            assessment=analysis.assessment,
            marked=reading.marked,
            settings=store.settings,
        )
        page = for_monitor = render(NightlyPart(night, without_names, news))
        if request.names:
            shown = render_sections(analysis.sections_with_names, results.debate)
            page = render(NightlyPart(night, shown, news, names=True))
        # 2. Publish the report.
        manifest = msgspec.json.format(msgspec.json.encode(night))
        add_night(out, night.finished_at, page, manifest, private=request.names)
        # 3. Publish to the store, whose manifest marks the night as done.
        store.nights.publish(night, analysis.tables, without_names, for_monitor)
    return news


def _snapshot(store: Store) -> Snapshot:
    """Take a snapshot that matches the loaded settings, even if a rebuild commits meanwhile."""
    while store.was_rebuilt(snapshot := store.log.snapshot()):
        store.reload_settings()
    return snapshot


def _last_communities(store: Store) -> pa.Table | None:
    return store.nights.table("communities") if store.nights.manifest() else None

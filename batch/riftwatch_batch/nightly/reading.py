"""Reads all the input of a night from one snapshot, in a single pass over the log."""

from functools import partial
from operator import call
from typing import NamedTuple

from riftwatch.analysis.audit.census import Census
from riftwatch.analysis.audit.flips import Sensitivity, sensitivity
from riftwatch.analysis.comparison.study import StudyReader
from riftwatch.analysis.subjects import SubjectFinder, samples
from riftwatch.debate.topics import Topics
from riftwatch.method.accounts.registry import Registry
from riftwatch.pipeline.account_history import replay
from riftwatch.pipeline.catch_up import state_of
from riftwatch.pipeline.publish import restate, results_of
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.results import Results
from riftwatch.store import Store
from riftwatch.store.log import Snapshot
from riftwatch.store.view import EVER
from riftwatch.support.progress import Progress
from riftwatch.support.threads import map_ahead
from riftwatch_batch.activity.hashtags import HashtagCounter
from riftwatch_batch.cascades import Contents
from riftwatch_batch.corpus import Corpus, CorpusReader, KnownAccounts
from riftwatch_batch.network import NetworkReader
from riftwatch_batch.nightly.request import Request
from riftwatch_batch.report.marked import MarkedPeriod, marked_days
from riftwatch_batch.topics.counting import TopicCounter


class TextReaders(NamedTuple):
    """What each analysis keeps of the period's texts."""

    contents: Contents
    topics: TopicCounter
    hashtags: HashtagCounter
    network: NetworkReader


class Reading(NamedTuple):
    results: Results
    audit: Sensitivity | None
    marked: list[MarkedPeriod]
    study_reader: StudyReader
    corpus: Corpus  # of the requested period, as are the texts
    texts: TextReaders


def read_snapshot(
    store: Store, snapshot: Snapshot, request: Request, topics: Topics, progress: Progress
) -> Reading:
    """Compute the sides and weeks, whether or not a monitor is running, and then read the posts."""
    view = view_without_strays(store, snapshot)
    state = state_of(store, view, progress)
    restated = restate(store, snapshot, view, state)
    results = results_of(store, snapshot, view, restated, store.alerts(snapshot), EVER)
    audit = sensitivity(store, results, partial(Census, state, view))

    reasons, debate, period = marked_days(results), results.debate, request.period
    subjects = SubjectFinder(store, snapshot, restated.accounts(), list(reasons))
    study_reader = StudyReader(results, state, with_texts=True)
    texts = TextReaders(
        Contents(period.posts_in(view)),
        TopicCounter(topics),
        HashtagCounter(),
        NetworkReader(debate, request.network),
    )
    corpus = CorpusReader(debate, view, KnownAccounts.of(state.registry, restated.sides), period, texts)
    del state, restated  # free their memory before the posts are read

    done, total = 0, view.posts_by_day.total()
    for posts, resolved in replay(
        view, Registry(), [*corpus.columns, *study_reader.columns, *samples.COLUMNS]
    ):
        day = store.calendar.day_of(resolved.addressing.times_us[0])
        updates = [
            partial(corpus.update, day, posts, resolved),
            partial(study_reader.update, day, posts, resolved),
            partial(subjects.sampler.update, day, posts),
        ]
        list(map_ahead(call, updates))
        done += len(posts)
        progress("Reading posts", done, total)
    subjects.sampler.finish()
    marked = [MarkedPeriod(why, subjects.found[days]) for days, why in reasons.items()]
    return Reading(results, audit, marked, study_reader, corpus.corpus(), texts)

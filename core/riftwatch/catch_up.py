"""The second loop: bring the state up to the log, and publish results. It knows nothing of files or Kafka."""

from collections import Counter

import pyarrow.compute as pc

from riftwatch import advance
from riftwatch.advance import Day, State
from riftwatch.progress import Progress, unwatched
from riftwatch.restate import Restatement
from riftwatch.results import Overview, Results, Tally
from riftwatch.store import Store
from riftwatch.store.checkpoints import Checkpoint
from riftwatch.store.log import Snapshot
from riftwatch.store.marks import latest_marks
from riftwatch.store.schema import REJECT
from riftwatch.store.view import PostView
from riftwatch.threads import read_ahead

# Saving takes time in proportion to the state, so each stretch is also as long as all before it.
CHECKPOINT_POSTS = 1_000_000


def catch_up(store: Store, progress: Progress = unwatched) -> Results:
    """The caller holds the store's lock."""
    snapshot = store.log.snapshot()
    view = store.view(snapshot)
    state = _advance(store, view, progress)
    return _publish(store, snapshot, view, state)


def _checkpoint(store: Store, view: PostView, next_day: int) -> Checkpoint:
    digest = f"{store.settings.digest()}{view.digest_before(next_day):016x}"
    return Checkpoint(next_day, view.posts_before(next_day), digest)


def _resume(store: Store, view: PostView) -> State:
    """The latest saved state that no late post has overtaken."""
    store.checkpoints.discard(lambda saved: saved != _checkpoint(store, view, saved.next_day))
    for saved in reversed(store.checkpoints.saved()):
        if state := store.checkpoints.load(saved, State):
            return state
    return State.start(store.settings)


def _advance(store: Store, view: PostView, progress: Progress) -> State:
    state = _resume(store, view)
    if not view.posts_by_day:
        return state
    first_day, last_day = (
        max(state.days) + 1 if state.days else min(view.posts_by_day),
        max(view.posts_by_day),
    )
    done = saved = view.posts_before(first_day)
    total = view.posts_by_day.total()
    for day in read_ahead(Day(*posts) for posts in view.days(advance.COLUMNS, first_day)):
        worth_saving = min(done - saved, total - done) >= max(CHECKPOINT_POSTS, saved)
        # The next files are likely to add to the last day, so the last checkpoint comes before it.
        if worth_saving or (day.number == last_day and done > saved):
            store.checkpoints.save(_checkpoint(store, view, max(state.days) + 1), state)
            saved = done
        state.advance(day)
        done += view.posts_by_day[day.number]
        progress("Finding sides", done, total)
    return state


def _publish(store: Store, snapshot: Snapshot, view: PostView, state: State) -> Results:
    debate = store.settings.debate
    restated = Restatement(state, debate)
    marks = latest_marks(snapshot).values()
    reasons = pc.value_counts(snapshot.table(REJECT, ["reason"])["reason"]).to_pylist()
    rejects = Counter({entry["values"]: entry["counts"] for entry in reasons})
    authors, unknown_authors = restated.authors()
    first, last = view.span()
    overview = Overview(
        log_version=snapshot.version,
        tally=Tally(
            stored=view.posts_by_day.total(),
            duplicate=view.duplicates,
            notice=sum(mark.notices for mark in marks),
            filtered=sum(mark.filtered for mark in marks),
            rejected=rejects.total(),
        ),
        reject_reasons=dict(rejects.most_common()),
        first=first,
        last=last,
        authors=authors,
        unknown_authors=unknown_authors,
        seed_accounts=dict(zip(debate.sides, state.stance.seeds.counts(), strict=True)),
    )
    results = Results(
        debate, overview, restated.weeks, restated.windows(), restated.activity, restated.coverage
    )
    store.derived.publish(results, restated.accounts())
    return results

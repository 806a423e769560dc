"""The second loop: advances the state to match the log and publishes results, whatever the posts' source."""

from collections.abc import Iterator
from typing import TypeVar

from riftwatch.method import advance
from riftwatch.method.advance import Day, State
from riftwatch.pipeline import checkpoint_spacing as spacing
from riftwatch.pipeline.publish import publish
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.results import Results
from riftwatch.store import Store
from riftwatch.store.checkpoints import Checkpoint
from riftwatch.store.log import Snapshot
from riftwatch.store.packed_arrays import DamagedError
from riftwatch.store.schema import POST
from riftwatch.store.view import EVER, PostView
from riftwatch.support.progress import Progress, unwatched
from riftwatch.support.threads import Behind, read_ahead

Saved = TypeVar("Saved")

_STEP = "Finding sides"


class CatchUp:
    """Advances a store's state and keeps it in memory between calls. The caller holds the store's lock.

    Calls may come from any thread, one at a time. New days change `state` in place. To go back, a call puts
    another object in `state`, and leaves the old one as it was.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.state = State.start(store.settings)
        self._reached: Checkpoint | None = None  # what `state` would be saved as

    def catch_up(self, snapshot: Snapshot, open_day: int = EVER, progress: Progress = unwatched) -> Results:
        """Process every day before `open_day` and publish the results, going back if late posts arrived.

        `progress` may raise an error to give up between two days. Its first call precedes any change on disk.
        """
        view = view_without_strays(self._store, snapshot)
        try:
            return self._catch_up(snapshot, view, open_day, progress)
        except DamagedError:  # a history file, which is not read until the weeks are restated
            self._store.checkpoints.discard(lambda _: True)
            self._reached = None
            return self._catch_up(snapshot, view, open_day, progress)

    def work_ahead(self, snapshot: Snapshot, open_day: int, progress: Progress = unwatched) -> bool:
        """Shorten the next catch-up, and write nothing. Return False if that one will have to go back.

        The last days are left to the catch-up, which saves its most useful checkpoints among them.
        """
        view = view_without_strays(self._store, snapshot)
        if not (self._reached and _is_usable(self._reached, self._store, view, EVER)):
            return False
        if (end := _end_of(view, open_day) - spacing.USUAL_LATENESS) > self.state.next_day:
            self._reached = None
            _advance_unsaved(self.state, view, end, progress)
            self._reached = _checkpoint(self._store, view, self.state.next_day)
        return True

    def _catch_up(self, snapshot: Snapshot, view: PostView, open_day: int, progress: Progress) -> Results:
        end = _end_of(view, open_day)
        self._rewind(view, end)
        self._reached = None  # a failure would leave the state half advanced
        progress(_STEP, view.posts_before(_first_day_after(self.state)), view.posts_before(end))
        # Later checkpoints may hold deleted posts.
        self._store.checkpoints.discard(lambda saved: saved.next_day > _first_day_after(self.state))
        disk_bytes = int(spacing.SHARE_OF_LOG * _bytes_of_posts(snapshot, view))
        self._advance(view, end, disk_bytes, progress)
        self._reached = _checkpoint(self._store, view, self.state.next_day) if self.state.days else None
        self._thin_checkpoints(disk_bytes, end)  # deletions may have made the log smaller
        return publish(self._store, snapshot, view, self.state, open_day)

    def _rewind(self, view: PostView, end: int) -> None:
        """Go back to the latest state that no late post or deletion has made invalid."""
        if not (self._reached and _is_usable(self._reached, self._store, view, end)):
            self.state, self._reached = State.start(self._store.settings), None  # frees the old one first
            self.state = _starting_point(self._store, view, end, leave_history=True)

    def _advance(self, view: PostView, end: int, disk_bytes: int, progress: Progress) -> None:
        state, checkpoints = self.state, self._store.checkpoints
        done, total = view.posts_before(_first_day_after(state)), view.posts_before(end)
        places = spacing.days_to_save_before(view.posts_by_day, end)
        with Behind() as behind:
            for day in _days_after(state, view, end):
                if state.days and day.number in places:
                    reached = _checkpoint(self._store, view, state.next_day)
                    is_worth_saving = spacing.is_worth_saving(reached, checkpoints.saved())
                    if is_worth_saving and self._make_room_for(reached, disk_bytes, end):
                        behind.wait()
                        checkpoints.save(reached, state)
                        self._thin_checkpoints(disk_bytes, end)
                state.advance(day, behind)
                done += view.posts_by_day[day.number]
                progress(_STEP, done, total)
            state.pass_quiet_days(end, behind)

    def _make_room_for(self, new: Checkpoint, disk_bytes: int, end: int) -> bool:
        """Drop less useful checkpoints before a new one is written. Return False if that one should go."""
        checkpoints = self._store.checkpoints
        while len(saved := checkpoints.saved()) > 1 and (
            checkpoints.size() + checkpoints.size_of(saved[-1]) > disk_bytes
        ):
            if (unwanted := spacing.least_useful([*saved, new], min(self.state.days), end)) == new:
                return False
            checkpoints.drop(unwanted)
        return True

    def _thin_checkpoints(self, disk_bytes: int, end: int) -> None:
        checkpoints = self._store.checkpoints
        while len(saved := checkpoints.saved()) > 1 and (
            len(saved) > spacing.MOST_KEPT or checkpoints.size() > disk_bytes
        ):
            checkpoints.drop(spacing.least_useful(saved, min(self.state.days), end))


def state_of(store: Store, view: PostView, progress: Progress = unwatched, before_day: int = EVER) -> State:
    """Compute the state after the posts of a view, starting from a checkpoint. It needs no lock."""
    end = _end_of(view, before_day)
    _advance_unsaved(state := _starting_point(store, view, end), view, end, progress)
    return state


def last_saved_state(store: Store, before_day: int) -> State | None:
    """Load the newest checkpoint of the store's settings, even if late posts or deletions have outdated it.

    The caller holds the store's lock.
    """
    for saved in reversed(store.checkpoints.saved()):
        if saved.next_day <= before_day and saved.digest.startswith(store.settings.digest()):
            return store.checkpoints.load(saved, State, leave_history=True)
    return None


def _advance_unsaved(state: State, view: PostView, end: int, progress: Progress) -> None:
    done, total = view.posts_before(_first_day_after(state)), view.posts_before(end)
    with Behind() as behind:
        for day in _days_after(state, view, end):
            state.advance(day, behind)
            done += view.posts_by_day[day.number]
            progress(_STEP, done, total)
        state.pass_quiet_days(end, behind)


def _end_of(view: PostView, open_day: int) -> int:
    return min(open_day, max(view.posts_by_day, default=-EVER) + 1)


def _checkpoint(store: Store, view: PostView, next_day: int) -> Checkpoint:
    digest = f"{store.settings.digest()}{view.digest_before(next_day):016x}"
    return Checkpoint(next_day, view.posts_before(next_day), digest)


def _is_usable(checkpoint: Checkpoint, store: Store, view: PostView, end: int) -> bool:
    return checkpoint.next_day <= end and checkpoint == _checkpoint(store, view, checkpoint.next_day)


def latest_saved(
    store: Store, view: PostView, end: int, kind: type[Saved], leave_history: bool = False
) -> tuple[Saved, Checkpoint] | None:
    """Load the latest checkpoint valid for a view. `kind` is `State`, or a class with some of its fields."""
    for saved in reversed(store.checkpoints.saved()):
        if _is_usable(saved, store, view, end) and (
            state := store.checkpoints.load(saved, kind, leave_history)
        ):
            return state, saved
    return None


def _starting_point(store: Store, view: PostView, end: int, leave_history: bool = False) -> State:
    """Return the latest valid saved state, or a new one."""
    found = latest_saved(store, view, end, State, leave_history)
    return found[0] if found else State.start(store.settings)


def _first_day_after(state: State) -> int:
    return state.next_day if state.days else -EVER


def _days_after(state: State, view: PostView, end: int) -> Iterator[Day]:
    days = map(Day, view.sorted_days(advance.COLUMNS, _first_day_after(state), end - 1))
    are_small = view.posts_by_day.total() < advance.LARGE_DAY_POSTS * len(view.posts_by_day)
    return days if are_small else read_ahead(days)


def _bytes_of_posts(snapshot: Snapshot, view: PostView) -> int:
    """Estimate the size of the log's posts, without the duplicates and those that await a purge."""
    return sum(file.size for file in snapshot.files(POST)) * view.stored // max(1, snapshot.rows(POST))

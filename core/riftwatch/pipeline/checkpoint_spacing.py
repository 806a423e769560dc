"""Which checkpoints are worth saving, and which to give up when they need too much disk.

A late post is restated from the last checkpoint before it. Checkpoints lie close together near the newest day
and far apart in the past, so the days to repeat are at most a few times those by which the post is late.
"""

from collections.abc import Collection, Sequence

from riftwatch.store.checkpoints import Checkpoint

USUAL_LATENESS = 8  # days; a checkpoint at least this old is kept before all others
AGES = (1, USUAL_LATENESS, 48, 288, 1728)  # days before the end; more of the last day is likely to come
MOST_KEPT = 8
# The disk for all checkpoints. A store stays under twice its log, since the index and the tables take about
# a sixth, and the files that a round of a purge has replaced take an eighth.
SHARE_OF_LOG = 0.65

# Work is counted in posts to advance. A day costs something however few posts it has. So does saving, which
# also grows with the state.
DAY_WORK, SAVING_WORK, SAVING_SHARE = 2_000, 20_000, 1 / 40


def days_to_save_before(days: Collection[int], end: int) -> set[int]:
    """Choose the first of these days from each of the `AGES` on.

    >>> sorted(days_to_save_before([0, 40, 60, 91, 93, 99], end=100))
    [0, 60, 93, 99]
    """
    return {min((day for day in days if end - age <= day < end), default=end) for age in AGES} - {end}


def is_worth_saving(new: Checkpoint, saved: Sequence[Checkpoint]) -> bool:
    """Return whether it takes less work to save a state than to reach it again from the last checkpoint."""
    if not saved:
        return True
    work = new.posts - saved[-1].posts + DAY_WORK * (new.next_day - saved[-1].next_day)
    return work >= SAVING_WORK + SAVING_SHARE * new.posts


def least_useful(saved: Sequence[Checkpoint], first_day: int, end: int) -> Checkpoint:
    """Choose, of two or more, the checkpoint whose neighbours are closest in the ratio of their ages.

    >>> least_useful([Checkpoint(day, 0, "") for day in (412, 652, 692, 699)], 0, 700).next_day
    699
    >>> least_useful([Checkpoint(day, 0, "") for day in (412, 652, 692)], 0, 700).next_day
    412
    """
    ages = [end - day for day in (first_day, *(checkpoint.next_day for checkpoint in saved), end)]
    spans = {
        checkpoint: (older + 2) / (newer + 2)
        for checkpoint, older, newer in zip(saved, ages, ages[2:], strict=False)
    }
    old_enough = [checkpoint for checkpoint in saved if end - checkpoint.next_day >= USUAL_LATENESS]
    if old_enough:
        del spans[old_enough[-1]]  # the usual late post is restated from it
    return min(spans, key=spans.__getitem__)

"""Answers three questions: does a side have a gap, do two sides differ, and did a gap change on some day?"""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations

import pyarrow as pa

from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.analysis.comparison.permutation import draws_for, p_values
from riftwatch.analysis.comparison.pooled import Blocks, Finding, change, difference, finding, tones_by_side
from riftwatch.analysis.comparison.study import Study
from riftwatch.errors import RiftwatchError
from riftwatch.posts.days import from_date, to_date
from riftwatch.store import Store

GAP, DIFFERENCE, CHANGE = "gap", "difference", "change"
SIGNIFICANCE = 0.05
DISAGREEMENT = " The interval and the permutation test disagree, and both must show it."
COLUMNS = pa.schema(
    {"question": pa.string(), "side": pa.string()} | dict.fromkeys(Finding._fields, pa.float64())
)


def compare_store(store: Store, at: date | None) -> pa.Table:
    interactions = Study.of(store, with_texts=False).interactions
    return compare(interactions, list(store.settings.debate.sides), from_date(at) if at else None)


def compare(
    interactions: ScoredInteractions, names: Sequence[str], at: int | None = None, draws: int | None = None
) -> pa.Table:
    """Test each side's gap, each difference of two gaps, and each gap's change from day `at` on."""
    changes = [] if at is None else list(_changes(interactions, at))
    gaps = [tones.gap for tones in tones_by_side(interactions.by_side(), Blocks.of(interactions.days))]
    permuted = p_values(interactions, draws or draws_for(interactions))
    rows = []
    for name, gap, p_value in zip(names, gaps, permuted, strict=True):
        found = finding(gap)
        rows.append((GAP, name, *(found if found.p_value is None else found._replace(p_value=p_value))))
    for (first, ours), (second, theirs) in combinations(zip(names, gaps, strict=True), 2):
        rows.append((DIFFERENCE, f"{first} minus {second}", *finding(difference(ours, theirs))))
    rows += [(CHANGE, name, *found) for name, found in zip(names, changes, strict=False)]
    return pa.Table.from_pylist([dict(zip(COLUMNS.names, row, strict=True)) for row in rows], COLUMNS)


def _changes(interactions: ScoredInteractions, at: int) -> Iterator[Finding]:
    days = interactions.days
    first, last = (int(days.min()), int(days.max())) if len(days) else (at - 1, at)
    if not first < at <= last:
        raise RiftwatchError(
            f"there is nothing to compare {'before' if at <= first else 'from'} {to_date(at)}: "
            f"the measured interactions are from {to_date(first)} to {to_date(last)}"
        )
    periods = interactions.split(days >= at, 2)
    share_after = len(periods[1].days) / max(len(days), 1)
    blocks = Blocks.of(days).size + 1  # the second mean uses up one
    before, after = (
        tones_by_side(period.by_side(), Blocks.of(period.days, max(round(share * blocks), 2)))
        for period, share in zip(periods, (1 - share_after, share_after), strict=True)
    )
    return (change(old.gap, new.gap, share_after) for old, new in zip(before, after, strict=True))


def answers(table: pa.Table) -> list[str]:
    """Say in one sentence what each row shows. The interval decides, and for a gap the permutation too."""
    return [_answer(**row) for row in table.to_pylist()]


_WORDS = {  # for a figure above 0, below 0, and neither
    GAP: (
        "The gap of {} is above 0: the side is warmer to its allies than to its opponents.",
        "The gap of {} is below 0: the side is warmer to its opponents than to its allies.",
        "The gap of {} cannot be distinguished from 0.",
    ),
    DIFFERENCE: (
        "{}: the first side has the larger gap.",
        "{}: the second side has the larger gap.",
        "{}: the two gaps cannot be distinguished.",
    ),
    CHANGE: ("The gap of {} rose.", "The gap of {} fell.", "No change in the gap of {} can be shown."),
}


def _answer(question: str, side: str, estimate: float, low: float, high: float, p_value: float | None) -> str:
    if p_value is None:
        return f"{side}: there is too little data to test the {question}."
    above, below, neither = _WORDS[question]
    is_significant, excludes_0 = p_value < SIGNIFICANCE, not low <= 0 <= high
    if is_significant and excludes_0:
        return (above if estimate > 0 else below).format(side)
    return neither.format(side) + (DISAGREEMENT if is_significant != excludes_0 else "")

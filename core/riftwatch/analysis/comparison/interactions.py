"""The scored interactions between accounts that have a side, arranged so that a subset is quick to sum."""

from dataclasses import dataclass, replace

import numpy as np

from riftwatch.method.affect.network import COUNT, NEGATIVE, POSITIVE, SCORED
from riftwatch.method.affect.samples import Sample
from riftwatch.support.array_types import Array, Bools, Float64s, Int8s, Int32s, Int64s, Integers
from riftwatch.support.arrays import run_starts
from riftwatch.support.compiled import kernel


@dataclass(frozen=True)
class ScoredInteractions:
    """Interactions in order of sender and target. A subset keeps the same numbers of accounts and pairs."""

    sides: Int8s  # of each account; -1 leaves it out
    side_count: int
    ends: Int32s  # a row of sender and target for each pair
    pairs: Int32s  # of each interaction, as are the next two
    days: Int32s
    scores: Int32s  # in millionths

    @staticmethod
    def of(
        sources: Integers,
        targets: Integers,
        days: Integers,
        scores: Integers,
        sides: Int8s,
        side_count: int,
        keys: Array,
    ) -> tuple["ScoredInteractions", Int64s, Int64s]:
        """Arrange some interactions. Also give the row of each one kept, and each account's old number.

        Accounts are numbered in order of their `keys`, so no random draw depends on their old numbers.
        """
        rows = np.flatnonzero((sides[sources] >= 0) & (sides[targets] >= 0) & (sources != targets))
        takes_part = np.zeros(len(sides), bool)
        takes_part[sources[rows]] = takes_part[targets[rows]] = True
        accounts = np.flatnonzero(takes_part)[np.argsort(keys[takes_part], kind="stable")]
        numbers = np.zeros(len(sides), np.int64)
        numbers[accounts] = np.arange(len(accounts))
        both = numbers[sources[rows]] << 32 | numbers[targets[rows]]
        order = np.argsort(both)
        rows, both = rows[order], both[order]
        starts = run_starts(both)
        interactions = ScoredInteractions(
            sides[accounts],
            side_count,
            np.column_stack([both[starts] >> 32, both[starts] & 0xFFFFFFFF]).astype(np.int32),
            np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=len(rows))),
            days[rows].astype(np.int32),
            scores[rows].astype(np.int32),
        )
        return interactions, rows, accounts

    def where(self, wanted: Bools) -> "ScoredInteractions":
        return self._take(np.flatnonzero(wanted))

    def _take(self, rows: Int64s) -> "ScoredInteractions":
        return replace(self, pairs=self.pairs[rows], days=self.days[rows], scores=self.scores[rows])

    def split(self, groups: Array, count: int) -> list["ScoredInteractions"]:
        """Divide the interactions by their group, from 0 to `count` - 1. Group -1 is left out."""
        rows, starts = _by_group(groups.astype(np.int32, copy=False), count)
        return [self._take(part) for part in np.split(rows, starts[1:-1])]

    def by_side(self) -> list[tuple["ScoredInteractions", "ScoredInteractions"]]:
        """Give what each side sends to its allies, and to its opponents."""
        parts = self.split(_groups(self.ends, self.sides)[self.pairs], 2 * self.side_count)
        return list(zip(parts[::2], parts[1::2], strict=True))

    def sample(self) -> tuple[Sample, Int32s]:
        """Add up the interactions of each pair. Also give the numbers of those pairs."""
        pairs, sums = _summed(self.pairs, self.scores)
        return Sample(self.ends.take(pairs, axis=0), sums, len(self.sides)), pairs


def pairs_by_side(ends: Int32s, sides: Int8s, side_count: int) -> list[Int64s]:
    """List the pairs that side 0 sends to allies, then those to opponents, and so on for each side."""
    rows, starts = _by_group(_groups(ends, sides), 2 * side_count)
    return np.split(rows, starts[1:-1])


@kernel
def _groups(ends: Int32s, sides: Int8s) -> Int32s:
    groups = np.empty(len(ends), np.int32)
    for pair in range(len(ends)):
        side, other = sides[ends[pair, 0]], sides[ends[pair, 1]]
        groups[pair] = 2 * side + (side != other) if min(side, other) >= 0 else -1
    return groups


@kernel
def _by_group(groups: Int32s, count: int) -> tuple[Int64s, Int64s]:
    """A counting sort, which keeps the order within each group."""
    starts = np.zeros(count + 1, np.int64)
    for group in groups:
        starts[group + 1] += group >= 0
    for group in range(count):
        starts[group + 1] += starts[group]
    rows, places = np.empty(starts[-1], np.int64), starts.copy()
    for row in range(len(groups)):
        if groups[row] >= 0:
            rows[places[groups[row]]] = row
            places[groups[row]] += 1
    return rows, starts


@kernel
def _summed(pairs: Int32s, scores: Int32s) -> tuple[Int32s, Float64s]:
    numbers, sums, last = np.empty(len(pairs), np.int32), np.zeros((len(pairs), 4)), -1
    for row in range(len(pairs)):
        last += row == 0 or pairs[row] != pairs[row - 1]
        numbers[last] = pairs[row]
        sums[last, POSITIVE] += max(scores[row], 0)
        sums[last, NEGATIVE] += max(-scores[row], 0)
        sums[last, COUNT] += scores[row] != 0
        sums[last, SCORED] += 1
    return numbers[: last + 1], sums[: last + 1]

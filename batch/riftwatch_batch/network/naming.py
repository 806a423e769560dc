"""Names for the camps and their communities, kept the same from night to night."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.support.array_types import Array
from riftwatch.support.arrays import integers
from riftwatch.support.compiled import whole
from riftwatch_batch.network.algorithms import SIGNIFICANT
from riftwatch_batch.network.mixing import NONE, confusion

UNNAMED = ("A", "B")


class Grouping(NamedTuple):
    names: Sequence[str]
    groups: Array  # for each account, a place in `names` or NONE

    @staticmethod
    def recorded(table: pa.Table, column: str, accounts: pa.Array) -> "Grouping":
        """Read the grouping of these accounts from a column of a `communities` table."""
        labels = whole(table[column].take(pc.index_in(accounts, whole(table["account"])))).dictionary_encode()
        return Grouping(labels.dictionary.to_pylist(), integers(labels.indices.fill_null(NONE)))

    def labels(self) -> pa.Array:
        return pa.array(self.names, pa.string()).take(pa.array(self.groups, mask=self.groups == NONE))


def name_camps(camps: Array, references: Sequence[Grouping]) -> Sequence[str]:
    """Name the camps after the first reference grouping in which their majorities differ."""
    for names, groups in references:
        shared = confusion(camps, groups, 2, len(names))
        if names and (2 * shared.max(axis=1) > shared.sum(axis=1)).all():
            first, second = shared.argmax(axis=1)
            if first != second:
                return names[first], names[second]
    return UNNAMED


def name_communities(found: Array, camps: Grouping, before: Grouping | None) -> Grouping:
    """Name each significant community's part on each camp "<camp> <number>", or "group <number>".

    From the largest down, a part takes the unused name from last night with which it shares the most
    accounts, if these are a majority of the old or the new group. New names differ from all of last night's.
    """
    stems = [*camps.names, "group"]
    keys = np.where(found == NONE, NONE, found * len(stems) + camps.groups % len(stems))
    parts, sizes = np.unique(keys[keys != NONE], return_counts=True)
    old_names, old_groups = before or Grouping([], np.full(len(found), NONE))
    old_sizes = np.bincount(old_groups[old_groups != NONE], minlength=len(old_names))
    names: list[str] = []
    groups = np.full(len(found), NONE)
    for part in parts[np.argsort(-sizes, kind="stable")][: (sizes >= SIGNIFICANT).sum()]:
        members, stem = keys == part, stems[part % len(stems)]
        shared = np.bincount(old_groups[members & (old_groups != NONE)], minlength=len(old_names))
        inherited = [
            old_names[old]
            for old in np.argsort(-shared, kind="stable")
            if 2 * shared[old] > min(members.sum(), old_sizes[old])
            and old_names[old].rpartition(" ")[0] == stem
            and old_names[old] not in names
        ]
        fresh = (name for n in count(1) if (name := f"{stem} {n}") not in (*names, *old_names))
        groups[members] = len(names)
        names.append(inherited[0] if inherited else next(fresh))
    return Grouping(names, groups)

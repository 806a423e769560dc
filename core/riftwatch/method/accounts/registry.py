"""Numbers accounts in the order in which they appear.

A handle means the id last seen with it. An account known only by its handle becomes one with the
first id seen with that handle. Two ids never merge.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.method.accounts.names import Names
from riftwatch.support.array_types import Bools, Int32s, Int64s, Integers, Records, UInt64s
from riftwatch.support.arrays import find_sorted, flags, grown
from riftwatch.support.compiled import hot_step, kernel
from riftwatch.support.hashing import hash_rows
from riftwatch.support.instructions import prefetch

_SLOT = np.dtype([("key", np.uint64), ("account", np.int64)])  # key 0: free
_ID, _HANDLE = range(2)
_AHEAD = 16  # keys whose slots are prefetched


class References(NamedTuple):
    """Places where posts name an account, in time order."""

    platforms: pa.Array
    ids: pa.Array
    handles: pa.Array  # in lower case
    keys: UInt64s  # a row for each: the hash of its id and of its handle, or 0 for none

    @staticmethod
    def of(platforms: pa.Array, ids: pa.Array, handles: pa.Array) -> "References":
        handles, by_platform = pc.utf8_lower(handles), hash_rows(platforms)
        keys = np.zeros((len(platforms), 2), np.uint64)
        for way, names in ((_ID, ids), (_HANDLE, handles)):
            if names.null_count < len(names):
                given = flags(names.is_valid())
                keys[:, way] = hash_rows(names, start=by_platform + np.uint64(way)) * given
        return References(platforms, ids, handles, keys)


class NewNames(NamedTuple):
    """Accounts, and the name that each has just got."""

    ids: tuple[Int32s, pa.Array]
    handles: tuple[Int32s, pa.Array]

    @staticmethod
    def joined(parts: Sequence["NewNames"]) -> "NewNames":
        def of(way: int) -> tuple[Int32s, pa.Array]:
            accounts = np.concatenate([np.zeros(0, np.int32), *(part[way][0] for part in parts)])
            return accounts, pa.chunked_array([part[way][1] for part in parts], pa.string()).combine_chunks()

        return NewNames(of(_ID), of(_HANDLE))


class Resolved(NamedTuple):
    accounts: Int32s  # for each reference
    newly_named: NewNames


class Links(NamedTuple):
    newly_named: NewNames
    absorbed: Int32s  # accounts that turned out to be another


@dataclass
class Registry:
    count: int = 0
    slots: Records = field(default_factory=lambda: np.zeros(1024, _SLOT))  # an open-addressing hash table
    slots_used: int = 0
    keys: UInt64s = field(default_factory=lambda: np.zeros((0, 2), np.uint64))  # of its id and latest handle
    same_as: Int32s = field(default_factory=lambda: np.zeros(0, np.int32))  # itself, unless absorbed
    mergers: int = 0
    platforms: Names = field(default_factory=Names)
    ids: Names = field(default_factory=Names)
    handles: Names = field(default_factory=Names)

    @property
    def links_names(self) -> bool:
        """Whether any account has both an id and a handle."""
        return bool(self.keys[: self.count].all(axis=1).any())

    def link(self, pieces: Iterable[References]) -> Links:
        """Take in a day's references that have both an id and a handle. A link holds for its whole day."""
        found = [
            self._take_in(piece, linking=True)[1]
            for piece in pieces
            if max(piece.ids.null_count, piece.handles.null_count) < len(piece.keys)
        ]
        return Links(
            NewNames.joined([of.newly_named for of in found]),
            np.concatenate([np.zeros(0, np.int32), *(of.absorbed for of in found)]),
        )

    def update(self, references: References) -> Resolved:
        """Find or create the account of each reference. `link` must have seen their whole day."""
        accounts, changes = self._take_in(references, linking=False)
        return Resolved(accounts, changes.newly_named)

    def find(self, keys: UInt64s) -> Integers:
        """Find the account that each reference means, or -1. The registry is not changed."""
        return _find_references(keys, partial(_look_up, self.slots), self.have_ids)

    def directory(self) -> "Directory":
        used = np.flatnonzero(self.slots["key"])
        used = used[np.argsort(self.slots["key"][used])]
        accounts = np.append(self.slots["account"][used].astype(np.int32), np.int32(-1))
        return Directory(self.slots["key"][used], accounts, self.keys[: self.count, _ID] != 0)

    def have_ids(self, accounts: Integers) -> Bools:
        known: Bools = self.keys[accounts, _ID] != 0
        return known

    def names(self) -> pa.Array:
        """Name each account by its handle, or by its id if it has no handle now. No two names are alike."""
        holds_handle = _look_up(self.slots, self.keys[: self.count, _HANDLE].copy()) == np.arange(self.count)
        names = pc.if_else(holds_handle, self.handles.snapshot(self.count), self.ids.snapshot(self.count))
        hashes = hash_rows(names)
        ordered = np.sort(hashes[self.distinct()])
        shared = find_sorted(ordered[1:][ordered[1:] == ordered[:-1]], hashes) >= 0
        if shared.any():
            colon = pc.if_else(holds_handle, ":", ":id:")
            in_full = pc.binary_join_element_wise(self.platforms.snapshot(self.count), names, colon)
            names = pc.if_else(shared, in_full, names)
        return names.take(self.same_as[: self.count]) if self.mergers else names

    def distinct(self) -> Integers:
        """List the accounts that have not been merged into another."""
        return np.flatnonzero(self.same_as[: self.count] == np.arange(self.count))

    def _take_in(self, references: References, linking: bool) -> tuple[Int32s, Links]:
        self._make_room(len(references.keys), int(np.count_nonzero(references.keys)))
        known = self.count
        accounts, news, absorbed, self.count, added = _resolve(
            references.keys, linking, self.slots, self.keys, self.same_as, self.count
        )
        self.slots_used += added
        self.mergers += len(absorbed)
        newly_named = []
        for way, book, names in (
            (_ID, self.ids, references.ids),
            (_HANDLE, self.handles, references.handles),
        ):
            rows = np.flatnonzero(news[:, way])
            newly_named.append((accounts[rows], names.take(rows)))
            book.update(*newly_named[-1])
        rows = np.flatnonzero((news[:, _ID] | news[:, _HANDLE]) & (accounts >= known))
        self.platforms.update(accounts[rows], references.platforms.take(rows))
        return accounts, Links(NewNames(*newly_named), absorbed)

    def _make_room(self, accounts: int, keys: int) -> None:
        self.keys = grown(self.keys, self.count + accounts)
        self.same_as = grown(self.same_as, self.count + accounts)
        needed = (self.slots_used + keys) * 3 // 2
        if needed >= len(self.slots):
            larger = np.zeros(1 << needed.bit_length(), _SLOT)
            _rehash(self.slots, larger)
            self.slots = larger


@dataclass(frozen=True)
class Directory:
    """A small copy of a registry that can only find accounts, so that another thread may use it."""

    keys: UInt64s  # ascending
    accounts: Int32s  # of each key, and then -1 for any other
    has_id: Bools  # by account

    @property
    def count(self) -> int:
        return len(self.has_id)

    def find(self, keys: UInt64s) -> Integers:
        return _find_references(keys, lambda of: self.accounts[find_sorted(self.keys, of)], self.has_id.take)


def _find_references(
    keys: UInt64s, look_up: Callable[[UInt64s], Integers], have_ids: Callable[[Integers], Bools]
) -> Integers:
    by_id, by_handle = (look_up(keys[:, way].copy()) for way in (_ID, _HANDLE))
    holders = np.flatnonzero(by_handle >= 0)
    taken = (keys[holders, _ID] != 0) & have_ids(by_handle[holders])
    by_handle[holders[taken]] = -1
    return np.where(by_id >= 0, by_id, by_handle)


@hot_step
def _prefetch_slot(slots: Records, key: np.uint64) -> None:
    prefetch(slots, int(key & np.uint64(len(slots) - 1)))


@hot_step
def _slot(slots: Records, key: np.uint64) -> np.uint64:
    """Find the slot that holds `key`, or the free slot where it belongs."""
    mask = np.uint64(len(slots) - 1)
    at = key & mask
    while slots[at]["key"] != key and slots[at]["key"] != 0:
        at = (at + np.uint64(1)) & mask
    return at


@kernel
def _rehash(slots: Records, larger: Records) -> None:
    for slot in slots:
        if slot["key"] != 0:
            larger[_slot(larger, slot["key"])] = slot


@hot_step
def _find(slots: Records, key: np.uint64) -> int:
    slot = slots[_slot(slots, key)]
    return slot["account"] if slot["key"] != 0 else -1


@kernel
def _look_up(slots: Records, keys: UInt64s) -> Int64s:
    accounts = np.empty(len(keys), np.int64)
    for row, key in enumerate(keys):
        _prefetch_slot(slots, keys[min(row + _AHEAD, len(keys) - 1)])
        accounts[row] = _find(slots, key)
    return accounts


@kernel
def _resolve(
    references: UInt64s, linking: bool, slots: Records, keys: UInt64s, same_as: Int32s, count: int
) -> tuple[Int32s, Bools, Int32s, int, int]:
    """Take in the references with both an id and a handle if `linking`, and otherwise the others."""
    accounts = np.empty(len(references), np.int32)
    absorbed = np.empty(len(references), np.int32)
    news = np.zeros(references.shape, np.bool_)
    mergers = added = 0
    for row in range(len(references)):
        for way in (_ID, _HANDLE):
            _prefetch_slot(slots, references[min(row + _AHEAD, len(references) - 1), way])
        both = references[row, _ID] != 0 and references[row, _HANDLE] != 0
        account = accounts[row] = _find(slots, references[row, _ID])
        if both != linking:
            continue
        holder = _find(slots, references[row, _HANDLE])
        if holder >= 0 and (not both or keys[holder, _ID] == 0):
            if account < 0:
                account = holder
            else:
                same_as[holder] = account
                absorbed[mergers] = holder
                mergers += 1
        if account >= 0 and not both:  # an old handle on its own finds the account, but does not rename it
            accounts[row] = account
            continue
        if account < 0:
            account = same_as[count] = count
            count += 1
        accounts[row] = account
        for way in (_ID, _HANDLE):
            key = references[row, way]
            if key != 0:
                at = _slot(slots, key)
                added += slots[at]["key"] == 0
                slots[at]["key"], slots[at]["account"] = key, account
                news[row, way] = keys[account, way] != key
                keys[account, way] = key
    return accounts, news, absorbed[:mergers].copy(), count, added

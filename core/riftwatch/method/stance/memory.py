"""Each account's most recent distinct features, in one list of words and one list of links.

Accounts are judged on these lists and not post by post, so repeating a word adds no evidence.
All lists of one kind lie in one array, and `lists` holds the start and size of each. The two kinds share no
space and no feature, so two threads may add to them at once.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from riftwatch.method.stance.evidence import FIRST_ACCOUNT_LINK
from riftwatch.support.array_types import Int32s, Int64s, Integers, Records, UInt32s
from riftwatch.support.arrays import distinct, grown, run_starts
from riftwatch.support.compiled import Ragged, hot_step, kernel
from riftwatch.support.instructions import prefetch

WORDS, LINKS = range(2)  # account a has lists 2a + WORDS and 2a + LINKS
LIST_LIMIT = 256
START, SIZE = range(2)

# Most accounts say little, so space is given out in several lengths. Space that a list outgrows is reused.
_LENGTHS = np.array([0, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, LIST_LIMIT])
_LENGTH_FOR = _LENGTHS[np.searchsorted(_LENGTHS, np.arange(LIST_LIMIT + 1))]
_END = 0  # ends a chain of free spaces; no list starts there
_FILTER_SIZE = np.uint32(1 << 13)
_AHEAD, _IN_CACHE_LINE = 4, 16  # lists to prefetch, and features


# An account has gained a link (sign +1) or lost one (-1). A link that it repeats is both lost and gained.
CHANGE = np.dtype([("account", np.int32), ("link", np.uint32), ("sign", np.int32)])


@dataclass
class Space:
    """Where the lists of one kind lie."""

    features: UInt32s = field(default_factory=lambda: np.zeros(1, np.uint32))  # newest first in each list
    used: int = 1
    free: UInt32s = field(default_factory=lambda: np.zeros(LIST_LIMIT + 1, np.uint32))  # chains, by length


@dataclass
class Memory:
    spaces: tuple[Space, Space]  # WORDS and LINKS
    lists: UInt32s = field(default_factory=lambda: np.zeros((0, 2), np.uint32))  # START and SIZE
    holders: Int32s = field(default_factory=lambda: np.zeros(0, np.int32))  # accounts, by feature
    population: int = 0  # accounts that hold anything
    posts: Int32s = field(default_factory=lambda: np.zeros(0, np.int32))  # by account; reposts of it too
    total_posts: int = 0

    @staticmethod
    def start() -> "Memory":
        return Memory((Space(), Space()))

    def make_room(self, accounts: int) -> None:
        self.lists = grown(self.lists, 2 * accounts)
        self.posts = grown(self.posts, accounts)
        self.holders = grown(self.holders, FIRST_ACCOUNT_LINK + accounts)

    def update(self, accounts: Integers, features: Ragged) -> None:
        """Add two rows of features for each of `accounts`: its words, and its links."""
        with self.counting(distinct(accounts)):
            self.add(WORDS, accounts, features)
            self.add(LINKS, accounts, features)

    @contextmanager
    def counting(self, accounts: Integers) -> Iterator[None]:
        """Keep `population` right, while `add` and `add_reposts` give features to these distinct accounts."""
        empty = self._empty(accounts)
        yield
        self.population += empty - self._empty(accounts)

    def add(self, kind: int, accounts: Integers, features: Ragged) -> Records:
        """Add one of the two rows of each of `accounts`, and return each `CHANGE` of their links.

        Later rows are newer, within a call or not.
        """
        sizes = features.offsets[kind + 1 :: 2] - features.offsets[kind:-1:2]
        filled = np.flatnonzero(sizes)
        return self._add_rows(kind, accounts[filled], 2 * filled + kind, features, int(sizes.sum()))

    def add_reposts(self, holders: Integers, reposted: Integers) -> Records:
        """Give `holders[i]` the link of the account `reposted[i]`, and return each `CHANGE`."""
        links, rows = (FIRST_ACCOUNT_LINK + reposted).astype(np.uint32), np.arange(len(reposted) + 1)
        return self._add_rows(LINKS, holders, rows[:-1], Ragged(rows, links), len(links))

    def count_posts(self, accounts: Integers) -> None:
        np.add.at(self.posts, accounts, np.int32(1))
        self.total_posts += len(accounts)

    def sizes(self, accounts: Integers) -> UInt32s:
        sizes: UInt32s = self.lists[2 * accounts + WORDS, SIZE] + self.lists[2 * accounts + LINKS, SIZE]
        return sizes

    def newest(self, accounts: Integers, size: int) -> "Memory":
        """Return a view of the newest `size` features of accounts that have more, renumbered from 0."""
        lists = self.lists[lists_of(accounts)]
        lists[:, SIZE] = np.ceil(lists[:, SIZE] * np.repeat(size / self.sizes(accounts), 2))
        return replace(self, lists=lists)

    def keep_newest(self, accounts: Integers, size: int) -> None:
        kept = self.newest(accounts, size).lists[:, SIZE]
        offsets, features = self.take(accounts)
        places = np.arange(len(features)) - np.repeat(offsets[:-1], np.diff(offsets))
        newest = features[places < np.repeat(kept, np.diff(offsets))]
        self.update(accounts, Ragged(np.append(0, np.cumsum(kept, dtype=np.int64)), newest))

    def merge(self, absorbed: Integers, survivors: Integers) -> None:
        self.update(survivors, self.take(absorbed))
        np.add.at(self.posts, survivors, self.posts[absorbed])
        self.posts[absorbed] = 0

    def without_links(self, accounts: Integers) -> "Memory":
        """Return a view of the words of some accounts, renumbered from 0."""
        lists = self.lists[lists_of(accounts)]
        lists[LINKS::2, SIZE] = 0
        return replace(self, lists=lists)

    def read(self, accounts: Integers) -> Ragged:
        """Return the lists of some accounts, as two rows an account."""
        starts, sizes = self.lists[lists_of(accounts)].astype(np.int64).T
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        places = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
        is_word = np.repeat(np.arange(len(sizes)) % 2 == WORDS, sizes)
        words, links = (space.features.take(places, mode="clip") for space in self.spaces)
        return Ragged(offsets, np.where(is_word, words, links))

    def take(self, accounts: Integers) -> Ragged:
        """Empty the lists of some accounts, and return them as two rows an account."""
        self.population -= len(accounts) - self._empty(accounts)
        rows = self.read(accounts)
        np.subtract.at(self.holders, rows.values, 1)
        self.lists[lists_of(accounts)] = 0
        return rows

    def _add_rows(self, kind: int, accounts: Integers, rows: Int64s, fresh: Ragged, count: int) -> Records:
        changes = np.empty(2 * count if kind == LINKS else 0, CHANGE)  # each gain may bring one loss
        if count == 0:
            return changes
        order, space = np.sort((2 * accounts.astype(np.int64) + kind) << 32 | rows), self.spaces[kind]
        touched = order[run_starts(order >> 32)] >> 32
        # A list needs at most twice the space of its old and new features.
        most = 2 * (int(self.lists[touched, SIZE].sum()) + count)
        space.features = grown(space.features, space.used + min(most, LIST_LIMIT * len(touched)))
        space.used, changed = _remember(
            order, *fresh, self.lists, space.features, space.used, space.free, self.holders, changes
        )
        return changes[:changed]

    def _empty(self, accounts: Integers) -> int:
        return int(np.count_nonzero(self.sizes(accounts) == 0))


def lists_of(accounts: Integers) -> Integers:
    numbers = np.repeat(2 * accounts, 2)
    numbers[LINKS::2] += LINKS
    return numbers


@hot_step
def look_ahead(lists: UInt32s, features: UInt32s, kind: int, accounts: Integers, row: int) -> range:
    """Prefetch the lists of the accounts that come after this row, and return the places of the next one's.

    With millions of accounts, a loop over their lists would otherwise spend most of its time waiting.
    """
    last = len(accounts) - 1
    soon, later = accounts[min(row + _AHEAD, last)], accounts[min(row + 2 * _AHEAD, last)]
    _prefetch_lists(lists, features, 2 * soon + kind, 2 * later + kind)
    following = 2 * accounts[min(row + 1, last)] + kind
    start = np.uint64(lists[following, START])
    return range(start, start + lists[following, SIZE])


@hot_step
def _prefetch_lists(lists: UInt32s, features: UInt32s, soon: int, later: int) -> None:
    """Prefetch the features of list `soon`, and the start and size of list `later`."""
    prefetch(lists, later)
    start = np.int64(lists[soon, START])
    for place in range(start, start + lists[soon, SIZE] + _IN_CACHE_LINE - 1, _IN_CACHE_LINE):
        prefetch(features, place)


@kernel
def _remember(
    order: Int64s,
    offsets: Integers,
    fresh: UInt32s,
    lists: UInt32s,
    features: UInt32s,
    used: int,
    free: UInt32s,
    holders: Int32s,
    changes: Records,
) -> tuple[int, int]:
    """Put new features at the front of their lists. Return how much of `features` and `changes` is then used.

    `order` holds list number << 32 | row, ascending. A negative count marks a feature that is in `kept`.
    """
    kept = np.empty(LIST_LIMIT, np.uint32)
    may_be_new = np.zeros(_FILTER_SIZE, np.bool_)  # stays in the processor's cache, which `holders` does not
    at, changed = len(order) - 1, 0
    while at >= 0:
        number, size = order[at] >> 32, 0
        while at >= 0 and order[at] >> 32 == number:
            soon, later = order[max(at - _AHEAD, 0)], order[max(at - 2 * _AHEAD, 0)]
            _prefetch_lists(lists, features, soon >> 32, later >> 32)
            prefetch(offsets, later & 0xFFFFFFFF)
            prefetch(fresh, offsets[soon & 0xFFFFFFFF])
            row = order[at] & 0xFFFFFFFF
            for place in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
                feature = fresh[place]
                if size < LIST_LIMIT and holders[feature] >= 0:
                    holders[feature], may_be_new[feature % _FILTER_SIZE] = -(holders[feature] + 1), True
                    kept[size] = feature
                    size += 1
            at -= 1
        new, start, old_size = size, int(lists[number, START]), lists[number, SIZE]
        for place in range(np.uint64(start), np.uint64(start + old_size)):
            feature = features[place]
            if may_be_new[feature % _FILTER_SIZE] and holders[feature] < 0:  # it was held already
                holders[feature] += 1
            elif size == LIST_LIMIT:  # it is pushed out
                holders[feature] -= 1
            else:
                kept[np.uint64(size)] = feature
                size += 1
                continue
            changed = _note(changes, changed, number, feature, -1)
        length, old_length = _LENGTH_FOR[size], _LENGTH_FOR[old_size]
        if length != old_length:
            if old_length:
                features[start : start + old_size] = 0  # unused space then takes no room in a checkpoint
                features[start], free[old_length] = free[old_length], start
            start = int(free[length])
            if start == _END:
                start, used = used, used + length
            else:
                free[length] = features[start]
        for place in range(np.uint64(size)):
            features[np.uint64(start) + place] = kept[place]
        for feature in kept[:new]:
            holders[feature], may_be_new[feature % _FILTER_SIZE] = -holders[feature], False
            changed = _note(changes, changed, number, feature, +1)
        lists[number, START], lists[number, SIZE] = start, size
    return used, changed


@hot_step
def _note(changes: Records, count: int, number: int, feature: int, sign: int) -> int:
    """Note a change in a list, if it is one of links, and return the new count of changes."""
    if number % 2 == WORDS:
        return count
    changes[count].account, changes[count].link, changes[count].sign = number // 2, feature, sign
    return count + 1

"""Decides which rows are copies of one post, and which copy to keep, from their content alone.

1. A row whose id may be damaged is a copy of a row with the same author, time and text, if that row has a
   less damaged id that can have been rounded to it.
2. Of the other rows, those with the same id are copies. The earliest is kept, then the one of lowest `rank`.
   But different posts can round to one id, so there two of author, time and text must agree as well.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.posts.damaged_ids import CUT, INTACT, NEAR, STAND_IN, LongIds
from riftwatch.posts.identity import IDENTITY
from riftwatch.support.array_types import Array, Bools, Column, Int64s, Records, UInt64s
from riftwatch.support.arrays import distinct, flags, integers, run_starts
from riftwatch.support.compiled import whole
from riftwatch.support.hashing import hash_rows

COLUMNS_WITHOUT_TEXT = (*IDENTITY, "created_at", "rank", "author_handle", "author_id")
COLUMNS = (*COLUMNS_WITHOUT_TEXT, "text")

_AUTHOR_NAMES = ("author_handle", "author_id")
FINGERPRINT = np.dtype(
    [
        # Two hashes of the id. Among tens of millions of posts two may share 64 bits by chance, but not 128.
        ("key", np.uint64),
        ("second_key", np.uint64),
        ("time_us", np.int64),
        ("rank", np.int64),
        ("number", np.uint64),
        *((name, np.uint64) for name in (*_AUTHOR_NAMES, "text")),  # hashes; 0 if not given
        ("damage", np.int8),
    ]
)


def fingerprints(posts: pa.Table) -> Records:
    """Reduce posts to the numbers that tell copies apart. Without the column `text`, all texts are alike."""
    prints, names = np.zeros(len(posts), FINGERPRINT), [posts[name] for name in IDENTITY]
    prints["key"], prints["second_key"] = hash_rows(*names), hash_rows(*reversed(names))
    prints["time_us"], prints["rank"] = integers(posts["created_at"]), integers(posts["rank"])
    prints["number"], prints["damage"] = LongIds.of(posts["id"])
    platforms = hash_rows(posts["platform"])
    prints["author_handle"] = _hashed(pc.utf8_lower(posts["author_handle"]), platforms)
    prints["author_id"] = _hashed(posts["author_id"], platforms)
    if "text" in posts.column_names:
        prints["text"] = hash_rows(posts["text"])
    return prints


def kept_rows(prints: Records) -> Int64s:
    """Return for each row the row that is kept in its place. That is the row itself, unless it is a copy."""
    kept = np.arange(len(prints))
    if prints["damage"].any():
        for author in _AUTHOR_NAMES:
            _follow_less_damaged(prints, kept, author)
    rows = np.flatnonzero(kept == np.arange(len(prints)))
    rows = rows[np.lexsort([prints[name][rows] for name in ("rank", "time_us")])]
    is_rounded = (prints["damage"][rows] != INTACT) & (prints["damage"][rows] != STAND_IN)
    exact, rounded = rows[~is_rounded], rows[is_rounded]
    kept[exact] = exact[_first_alike(prints["key"][exact], prints["second_key"][exact])]
    kept[rounded] = rounded[_first_that_agrees(prints[rounded])]
    while (kept[kept] != kept).any():
        kept = kept[kept]
    return kept


def depend_on_text(prints: Records) -> Bools:
    """Flag the rows for which `kept_rows` needs the text. Reading it is slow, and most rows need none."""
    needy = np.zeros(len(prints), bool)
    if not prints["damage"].any():
        return needy
    compared = [(np.arange(len(prints)), ["key"])]
    compared += [(np.flatnonzero(prints[author]), [author, "time_us"]) for author in _AUTHOR_NAMES]
    for rows, names in compared:
        first, ranks = _first_alike(*(prints[name][rows] for name in names)), prints["rank"][rows]
        is_damaged, varies = np.zeros((2, len(rows)), bool)
        is_damaged[first[prints["damage"][rows] != INTACT]] = True
        varies[first[ranks != ranks[first]]] = True  # rows of one rank are identical
        needy[rows] |= (is_damaged & varies)[first]
    return needy


def _follow_less_damaged(prints: Records, kept: Int64s, author: str) -> None:
    """Apply rule 1, knowing authors by one of their names."""
    rows = np.flatnonzero(prints[author])
    contents = _first_alike(*(prints[name][rows] for name in (author, "time_us", "text")))
    is_shared = np.bincount(contents)[contents] > 1
    rows, contents = rows[is_shared], contents[is_shared]
    order = np.lexsort([prints["number"][rows], contents])
    rows, contents = rows[order], contents[order]
    numbers, damage, keys = (prints[name][rows] for name in ("number", "damage", "key"))
    far_steps = np.cumsum(np.diff(numbers, prepend=numbers[:1]) >= NEAR)
    best_first = np.lexsort([prints["rank"][rows], damage])
    best_near, best_of_all = np.empty((2, len(rows)), np.int64)
    best_near[best_first] = best_first[_first_alike(contents[best_first], far_steps[best_first])]
    best_of_all[best_first] = best_first[_first_alike(contents[best_first])]
    best = np.where(damage == STAND_IN, best_of_all, best_near)
    is_copy = (damage != INTACT) & (keys != keys[best]) & (damage[best] != STAND_IN)
    kept[rows[is_copy]] = rows[best[is_copy]]


def _first_that_agrees(prints: Records) -> Int64s:
    """Find the first row that has each row's id, and two of its author, time and text."""
    own = np.arange(len(prints))
    ids, times, texts = _first_alike(prints["key"], prints["second_key"]), prints["time_us"], prints["text"]
    moments = _first_alike(ids, times)
    handles, author_ids = (_filled(prints[name], moments) for name in _AUTHOR_NAMES)
    # A handle may have changed between two exports. But an id that ends in zeros is seldom intact.
    first = np.where(prints["damage"] == CUT, own, _first_alike(moments, texts, author_ids))
    for authors in (handles, author_ids):
        for other in (times, texts):
            first = np.minimum(first, np.where(authors == 0, own, _first_alike(ids, authors, other)))
    return first


def _filled(names: UInt64s, groups: Int64s) -> UInt64s:
    """Give a row that lacks a name one from its group, because a missing name is not a different one."""
    of_group = np.zeros_like(names)
    np.maximum.at(of_group, groups, names)
    return np.where(names == 0, of_group[groups], names)


def _first_alike(*columns: Array) -> Int64s:
    """Find the first row that has the same values as each row."""
    order = np.lexsort(columns)
    starts = distinct(np.concatenate([run_starts(column[order]) for column in columns]))
    first = np.empty_like(order)
    first[order] = np.repeat(order[starts], np.diff(starts, append=len(order)))
    return first


def _hashed(names: Column, platforms: UInt64s) -> UInt64s:
    hashes: UInt64s = hash_rows(names, start=platforms) * flags(whole(names).is_valid())
    return hashes

"""The `targets` column: each account that a post addresses, once, with the sentiment toward it."""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.compiled import Array, Ragged, byte_rows, whole
from riftwatch.hashing import hash_rows
from riftwatch.posts import MILLION, TARGET, TARGET_KINDS
from riftwatch.score.aim import LEADING
from riftwatch.score.alphabet import alphabet
from riftwatch.score.characters import AT, NO_KEY, Key, key_of
from riftwatch.score.columns import encode, integers, is_given, lists, names, strings, unnest
from riftwatch.score.loops import loop, step

MAX_MENTIONS = 256  # distinct accounts in one post; a replied-to or quoted author is kept besides
HALF_SATURATION = 15  # a valence v scores v / sqrt(v² + this), on the scale of VADER's compound score

_MENTION, _REPLY, _QUOTE, _REPOST = map(TARGET_KINDS.index, ("mention", "reply", "quote", "repost"))
_KIND_NAMES = strings(encode(TARGET_KINDS))
_NONE = -1

# An account as the platform names it: the keys of its id, its handle, and its handle less any @server.
_ACCOUNT = np.dtype([("id", Key), ("handle", Key), ("user", Key)])
_TARGET = np.dtype(
    [
        *_ACCOUNT.descr,
        ("share", np.float64),
        ("id_row", np.int32),  # where its id and handle are spelled out
        ("handle_row", np.int32),
        ("kind", np.int32),
        ("score", np.int32),
        ("first_group", np.int32),  # of the text's handles that name it
        ("last_group", np.int32),
    ]
)


class _Named(NamedTuple):
    """The accounts that the platform names in some posts."""

    accounts: Array  # each post's replied-to author, then quoted, then reposted, then the listed mentions
    has_list: Array
    lists: Array  # offsets into `accounts`


def target_column(posts: pa.Table, is_repost: Array, texts: Ragged, handles: Ragged, totals: Array) -> pa.Array:
    has_list, list_offsets, listed = unnest(posts["mentions"])
    ids, given_handles = (
        pa.concat_arrays([*(whole(posts[f"{kind}_author_{part}"]) for kind in TARGET_KINDS[1:]), mentioned])
        for part, mentioned in zip(("id", "handle"), listed.flatten(), strict=True)
    )
    named = _Named(_accounts(ids, given_handles), has_list, list_offsets + 3 * len(posts))
    targets = np.empty(len(named.accounts) + len(handles.values), _TARGET)
    offsets = np.zeros_like(handles.offsets)
    _find_targets(named, is_repost, *handles, totals, offsets, targets)

    targets = targets[: offsets[-1]]
    all_handles = pa.concat_arrays([given_handles, names(texts.values, handles.values)])
    fields = [
        ids.take(integers(targets["id_row"], targets["id_row"] != _NONE)),
        all_handles.take(integers(targets["handle_row"], targets["handle_row"] != _NONE)),
        _KIND_NAMES.take(integers(targets["kind"])),
        integers(targets["score"]),
    ]
    return lists(offsets, pa.StructArray.from_arrays(fields, fields=list(TARGET)))


def _accounts(ids: pa.Array, handles: pa.Array) -> Array:
    accounts = np.zeros(len(ids), _ACCOUNT)
    if ids.null_count < len(ids):
        accounts["id"] = hash_rows(ids) * is_given(ids)
    _key_handles(*byte_rows(handles), alphabet(), accounts)
    return accounts


@loop
def _key_handles(rows: Array, data: Array, table: Array, accounts: Array) -> None:
    for n in range(len(accounts)):
        account, start, end = accounts[n], rows[n] + 0, rows[n + 1]
        if start < end:
            account.handle = account.user = key_of(data[:end], start, table)
            for at in range(start, end):
                if data[at] == AT:
                    account.user = key_of(data[:at], start, table)
                    break


@loop
def _find_targets(
    named: _Named, is_repost: Array, rows: Array, handles: Array, totals: Array, offsets: Array, targets: Array
) -> None:
    posts = len(totals)
    for row in range(posts):
        found, count = targets[offsets[row] :], np.int64(0)
        in_text = handles[rows[row] : rows[row + 1]]
        if is_repost[row]:
            count = _add_named(found, count, named.accounts, 2 * posts + row, _REPOST)
        else:
            if named.has_list[row]:
                for n in range(named.lists[row], named.lists[row + 1]):
                    if count < MAX_MENTIONS:
                        count = _add_named(found, count, named.accounts, n + 0, _MENTION)
            for n in range(len(in_text)):
                number = _find_handle(found[:count], in_text[n].key)
                if number == count and count < MAX_MENTIONS and not named.has_list[row]:
                    _clear(found[count])
                    found[count].handle = in_text[n].key
                    found[count].handle_row = len(named.accounts) + rows[row] + n
                    count += 1
                if number < count:
                    _credit(found[number], in_text[n])
            count = _add_named(found, count, named.accounts, posts + row, _QUOTE)
            count = _add_named(found, count, named.accounts, row, _REPLY)
            for n in range(count):
                valence = _valence(found[n], in_text, totals[row]) if count > 1 else totals[row]
                found[n].score = round(MILLION * valence / math.sqrt(valence * valence + HALF_SATURATION))
        offsets[row + 1] = offsets[row] + count


@step
def _add_named(found: Array, count: int, accounts: Array, row: int, kind: int) -> int:
    """Add an account to the `count` found so far, or complete the one it is. Returns the new count."""
    account = accounts[row]
    if account.id == NO_KEY and account.handle == NO_KEY:
        return count
    number = _find_account(found[:count], account)
    target = found[number]
    if number == count:
        _clear(target)
    target.kind = kind
    if account.id != NO_KEY:
        target.id, target.id_row = account.id, row
    if account.handle != NO_KEY:
        target.handle, target.user, target.handle_row = account.handle, account.user, row
    return max(count, number + 1)


@step
def _find_account(found: Array, account: Array) -> int:
    """Its number, or len(found). Ids decide where both have one, since handles change hands."""
    by_handle = len(found)
    for n in range(len(found) - 1, -1, -1):
        if account.id != NO_KEY and found[n].id != NO_KEY:
            if found[n].id == account.id:
                return n
        elif account.handle != NO_KEY and found[n].handle == account.handle:
            by_handle = n
    return by_handle


@step
def _find_handle(found: Array, key: Key) -> int:
    """Its number, or len(found). Mastodon lists bob@b.example, but shows @bob."""
    by_user = len(found)
    for n in range(len(found) - 1, -1, -1):
        if found[n].handle == key:
            return n
        if found[n].user == key:
            by_user = n
    return by_user


@step
def _clear(target: Array) -> None:
    target.id = target.handle = target.user = NO_KEY
    target.id_row = target.handle_row = target.first_group = target.last_group = _NONE
    target.kind, target.score, target.share = _MENTION, 0, 0.0


@step
def _credit(target: Array, handle: Array) -> None:
    if target.first_group == _NONE:
        target.first_group = handle.group
    if target.last_group != handle.group:
        target.last_group = handle.group
        target.share += handle.share


@step
def _valence(target: Array, in_text: Array, total: float) -> float:
    """What a post with several targets says to one of them."""
    if target.first_group == _NONE or (target.kind != _MENTION and target.first_group != LEADING):
        return total
    is_addressee = target.first_group == LEADING or in_text[-1].group == 1  # or the only inline group
    return total if is_addressee and target.share == 0 else target.share

"""Dotted paths, such as user.name, which let a layout find its columns inside nested records."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, product

import msgspec

from riftwatch.reading.formats import plain
from riftwatch.reading.formats.layout import TableLayout, canonical

Members = dict[str, msgspec.Raw]
decode_members = msgspec.json.Decoder(Members).decode

_UNRELIABLE_NAME = re.compile(r"^name$|\.(name|id)$")
_ACCOUNTS = ("author", "user", "account", "from", "sender", "owner", "creator", "poster")
_HANDLES = ("screen_name", "username", "handle", "login", "nickname", "name")
_IDS = ("id_str", "id", "user_id")
_TEXTS = ("full_text", "text", "raw_content", "content")
_ORIGINALS = ("retweeted_status", "retweeted_tweet", "retweet", "repost", "reposted_post")
_OTHER_POSTS = {
    "repost": _ORIGINALS,
    "quote": ("quoted_status", "quoted_tweet", "quote", "quoted_post"),
    "reply": ("in_reply_to", "reply_to", "replied_to", "parent"),
}


def _ranks(holders: Sequence[str], keys: Sequence[str]) -> list[list[str]]:
    return [[canonical(f"{holder}.{key}") for holder in holders] for key in keys]


def _usual_paths() -> dict[str, list[list[str]]]:
    paths = {
        "author": _ranks(_ACCOUNTS, _HANDLES),
        "author_id": _ranks(_ACCOUNTS, _IDS),
        "created_at": _ranks(("created_at", "timestamp", "date"), ("$date",)),  # as MongoDB exports it
    }
    for kind, posts in _OTHER_POSTS.items():
        authors = [".".join(path) for path in product(posts, _ACCOUNTS[:2])]
        authors += ["in_reply_to_user", "reply_to_user"] if kind == "reply" else []
        paths[f"{kind}_post_id"] = _ranks(posts, _IDS[:2])
        paths[f"{kind}_author"] = _ranks(authors, _HANDLES) + _ranks(posts, (*_ACCOUNTS[:2], *_HANDLES[:3]))
        paths[f"{kind}_author_id"] = _ranks(authors, _IDS)
    return paths


_USUAL_PATHS = _usual_paths()
_ORIGINAL_TEXTS = _ranks(_ORIGINALS, _TEXTS)  # a repost's own text is often cut
USUAL_PATHS = frozenset(
    path for ranks in (*_USUAL_PATHS.values(), _ORIGINAL_TEXTS) for rank in ranks for path in rank
)


def with_usual_paths(layout: TableLayout, keys: Sequence[str]) -> TableLayout:
    """Adds those of the usual paths that are among the keys, for the columns that go by the plain names."""
    if not (present := USUAL_PATHS.intersection(map(canonical, keys))):
        return layout

    def found(ranks: list[list[str]]) -> list[list[str]]:
        return [paths for rank in ranks if (paths := [path for path in rank if path in present])]

    names = dict(layout.usual_names)
    for column, own in layout.usual_names.items():
        if own is not plain.LAYOUT.usual_names.get(column):
            continue
        # A `name` is often no handle, and an `id` may be rounded, so the paths come before these.
        last = next(
            (place for place, rank in enumerate(own) if any(map(_UNRELIABLE_NAME.search, rank))), len(own)
        )
        first = found(_ORIGINAL_TEXTS) if column == "text" else []
        names[column] = [*first, *own[:last], *found(_USUAL_PATHS.get(column, [])), *own[last:]]
    return replace(layout, usual_names=names)


def known_to(layouts: Iterable[TableLayout]) -> frozenset[str]:
    """Every name and path under which one of the layouts looks for a column."""
    names: list[str] = []
    for layout in layouts:
        names += [*layout.signature, *layout.columns, *(column.name for column in layout.given)]
        names += [name for ranks in layout.usual_names.values() for rank in ranks for name in rank]
    return USUAL_PATHS.union(map(canonical, names))


def holders_of(paths: Iterable[str]) -> frozenset[str]:
    """The objects that some paths go through.

    >>> sorted(holders_of(["a.b.c", "d"]))
    ['a', 'a.b']
    """
    return frozenset(holder for path in paths for holder in accumulate(path.split(".")[:-1], "{}.{}".format))


def flattened(members: Mapping[str, msgspec.Raw], holders: frozenset[str], above: str = "") -> Members:
    """Replaces each of the holders with its own members, which are then named by their paths."""
    flat: Members = {}
    for key, value in members.items():
        if canonical(path := above + key) in holders and memoryview(value)[0] == ord("{"):
            flat |= flattened(decode_members(value), holders, f"{path}.")
        else:
            flat[path] = value
    return flat

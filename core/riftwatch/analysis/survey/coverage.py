"""Counts the interactions of some posts, and those of them that can be measured."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.analysis.survey.hash_set import HashSet
from riftwatch.method.accounts.registry import References
from riftwatch.posts.parent_index import ParentIndex, post_keys
from riftwatch.posts.parents import Questions
from riftwatch.posts.schema import GIVEN_SCORE
from riftwatch.posts.targets import is_named, targets_of
from riftwatch.support.array_types import Records, UInt64s
from riftwatch.support.arrays import find_sorted, flags
from riftwatch.support.compiled import whole

# An account is two keys, as in `References`: of its id and of its handle, or 0 for none.
_SENT = [("post", np.uint64), ("has_author", np.bool_), ("is_scored", np.bool_)]
_TO_ACCOUNT = np.dtype([*_SENT, ("target", np.uint64, 2)])
_TO_PARENT = np.dtype([*_SENT, ("author", np.uint64), ("parent", np.uint64), ("reply", np.uint64)])


class Coverage(NamedTuple):
    interactions: int  # mentions, replies and quotes that are not aimed at their own author
    resolved: int  # of those, the ones between two accounts that can have a side
    scored: int  # of those
    parents_sought: int  # replies and quotes that name only their parent's id
    parents_found: int  # of those


class CoverageTally:
    def __init__(self, has_score_column: bool) -> None:
        self._has_score_column = has_score_column
        self._placeable = HashSet()  # the ids and handles of accounts that can get a side
        self._index = ParentIndex()
        self._to_accounts, self._to_parents = [np.zeros(0, _TO_ACCOUNT)], [np.zeros(0, _TO_PARENT)]

    def update(self, scored: pa.Table, identities: UInt64s) -> None:
        """Take in some scored posts. Copies of one post have the same number in `identities`."""
        platforms, (targets, rows) = whole(scored["platform"]), targets_of(scored)
        authors = References.of(platforms, whole(scored["author_id"]), whole(scored["author_handle"])).keys
        named = References.of(platforms.take(rows), targets.field("id"), targets.field("handle")).keys
        author = np.where(authors[:, 1] != 0, authors[:, 1], authors[:, 0])
        is_reposted, has_name = flags(pc.equal(targets.field("kind"), "repost")), is_named(targets)
        keys = np.concatenate([authors, named[is_reposted]])
        self._placeable.update(keys[keys != 0])
        self._index.update(post_keys(platforms, scored["id"]), author)

        scores = scored[GIVEN_SCORE].take(rows) if self._has_score_column else targets.field("score")
        sent = np.zeros(len(rows), _TO_ACCOUNT)
        sent["post"], sent["has_author"] = identities[rows], author[rows] != 0
        sent["is_scored"], sent["target"] = flags(scores.is_valid()), named
        is_author = ((named == authors[rows]) & (named != 0)).any(axis=1)
        self._to_accounts.append(sent[has_name & ~is_reposted & ~is_author])
        if not has_name.all():
            asked = Questions.of(scored)
            new = np.zeros(len(asked.rows), _TO_PARENT)
            for name, _ in _SENT:
                new[name] = sent[name][~has_name]
            new["author"], new["parent"], new["reply"] = author[asked.rows], asked.parents, asked.replies
            self._to_parents.append(new)

    def snapshot(self, has_copies: bool) -> Coverage:
        named, asked = np.concatenate(self._to_accounts), np.concatenate(self._to_parents)
        if has_copies:
            named, asked = _once(named, named["target"].max(axis=1)), _once(asked, asked["parent"])
        known = (find_sorted(self._placeable.ordered(), named["target"]) >= 0).any(axis=1)
        authors, is_new = np.zeros(0, np.uint64), np.zeros(0, bool)
        if len(asked):
            self._index.settle()
            authors = self._index.find(asked["parent"], asked["reply"])
            mentioned = np.sort((named["post"][:, None] + named["target"]).ravel())
            is_repeat = (authors == asked["author"]) | (find_sorted(mentioned, asked["post"] + authors) >= 0)
            is_new = (authors == 0) | ~is_repeat
        resolved = [named[known & named["has_author"]], asked[is_new & (authors != 0) & asked["has_author"]]]
        return Coverage(
            len(named) + int(is_new.sum()),
            sum(map(len, resolved)),
            sum(int(sent["is_scored"].sum()) for sent in resolved),
            len(asked),
            int(np.count_nonzero(authors)),
        )


def _once(sent: Records, targets: UInt64s) -> Records:
    return np.asarray(sent[np.unique(sent["post"] + targets, return_index=True)[1]])

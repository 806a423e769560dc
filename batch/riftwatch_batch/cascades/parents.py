"""Infers from whom each account saw the content, by the rule of Goel et al. as Pena et al. apply it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from riftwatch.method.accounts.interactions import NOBODY
from riftwatch.support.array_types import Array, Int32s
from riftwatch.support.arrays import distinct
from riftwatch.support.compiled import Ragged, kernel

# Looking a sharer up among an account's contacts costs about as much as checking this many contacts.
_SEARCH_COST = 8


class SharedPosts(NamedTuple):
    """Posts, in order of time and then id."""

    contents: Array  # equal for posts of the same content; numbered from 0
    authors: Array
    reposted: Array  # the account that a repost names as the original's author, or NOBODY


class Forest(NamedTuple):
    """One node for each content and account that shared it. A parent comes before its children."""

    accounts: Array
    posts: Array  # the account's first share, or NOBODY for an original that is not in the data
    parents: Array  # a node, or NOBODY for a seed


def contact_lists(sources: Array, targets: Array, accounts: int) -> Ragged:
    """For each account, the accounts that it has a link to: sorted, and each once."""
    links = distinct(sources.astype(np.int64) << 32 | targets)
    offsets = np.zeros(accounts + 1, np.int64)
    np.cumsum(np.bincount(links >> 32, minlength=accounts), out=offsets[1:])
    return Ragged(offsets, links.astype(np.int32))


def attribute_parents(shares: SharedPosts, contacts: Ragged) -> Forest:
    """Make each sharer's parent its contact that shared most recently. Without one, it is a seed.

    An account counts once for each content. One that is reposted before it is seen to share is a seed,
    and comes first. Pena et al., section 3.5 and Figure 3.8.

    Here accounts 1 and 2 repost account 0, whose post is not in the data, and 2 also mentions 1:

    >>> shares = SharedPosts(np.array([0, 0]), authors=np.array([1, 2]), reposted=np.array([0, 0]))
    >>> forest = attribute_parents(shares, contact_lists(np.array([1, 2, 2]), np.array([0, 0, 1]), 3))
    >>> forest.accounts.tolist(), forest.parents.tolist()
    ([0, 1, 2], [-1, 0, 1])
    """
    contents, authors, reposted = (np.ascontiguousarray(column, np.int32) for column in shares)
    sharers, posts, starts = _sharers(_by_content(contents), authors, reposted, len(contacts.offsets) - 1)
    return Forest(sharers, posts, _parents(sharers, posts, starts, contacts))


def _by_content(contents: Int32s) -> Ragged:
    """The posts of each content, still in order. scipy groups them with a counting sort."""
    posts, shape = np.arange(len(contents), dtype=np.int32), (contents.max(initial=-1) + 1, len(contents))
    groups = sparse.csr_array((np.ones(len(posts), bool), (contents, posts)), shape)
    return Ragged(groups.indptr, groups.indices)


@kernel
def _sharers(
    groups: Ragged, authors: Int32s, reposted: Int32s, accounts: int
) -> tuple[Int32s, Int32s, Int32s]:
    """The account and post of each node, and the first node of each content."""
    sharers, posts = np.empty(2 * len(authors), np.int32), np.empty(2 * len(authors), np.int32)
    starts = np.zeros(len(groups.offsets), np.int32)
    last_shared = np.full(accounts, NOBODY, np.int32)
    is_first_share = np.zeros(len(authors), np.bool_)
    count = 0
    for content in range(len(starts) - 1):
        places = range(groups.offsets[content], groups.offsets[content + 1])
        for place in places:
            origin, author = reposted[groups.values[place]], authors[groups.values[place]]
            if origin != NOBODY and last_shared[origin] != content:
                last_shared[origin] = content
                sharers[count], posts[count] = origin, NOBODY
                count += 1
            is_first_share[place] = last_shared[author] != content
            last_shared[author] = content
        for place in places:
            if is_first_share[place]:
                sharers[count], posts[count] = authors[groups.values[place]], groups.values[place]
                count += 1
        starts[content + 1] = count
    return sharers[:count], posts[:count], starts


@kernel
def _parents(sharers: Int32s, posts: Int32s, starts: Int32s, contacts: Ragged) -> Int32s:
    """Each node searches the shorter list, so neither a viral post nor a mass mentioner is quadratic."""
    parents = np.full(len(sharers), NOBODY, np.int32)
    latest_node = np.full(len(contacts.offsets) - 1, NOBODY, np.int32)
    for content in range(len(starts) - 1):
        first = starts[content]
        for node in range(first, starts[content + 1]):
            account = sharers[node]
            if node > first and posts[node] != NOBODY:
                start, stop = contacts.offsets[account], contacts.offsets[account + 1]
                parent = NOBODY
                if stop - start <= _SEARCH_COST * (node - first):
                    for place in range(start, stop):
                        parent = max(parent, latest_node[contacts.values[place]])
                else:
                    parent = first + _last_known(sharers[first:node], contacts.values[start:stop])
                if parent >= first:
                    parents[node] = parent
            latest_node[account] = node
    return parents


@kernel
def _last_known(earlier: Int32s, known: Int32s) -> int:
    """The last place in `earlier` that holds one of the sorted accounts `known`, or -1."""
    for place in range(len(earlier) - 1, -1, -1):
        found = np.searchsorted(known, earlier[place])
        if found < len(known) and known[found] == earlier[place]:
            return place
    return -1

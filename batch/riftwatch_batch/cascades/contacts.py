"""Each account's contacts: the accounts that it mentions or follows, and may have seen a post from."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.errors import RiftwatchError
from riftwatch.method.accounts.interactions import NOBODY
from riftwatch.support.array_types import Array
from riftwatch.support.arrays import flags, integers
from riftwatch.support.compiled import Ragged, whole
from riftwatch_batch.cascades.followers import FollowerList, name_keys
from riftwatch_batch.cascades.parents import contact_lists
from riftwatch_batch.corpus import QUOTE, Corpus


def mentioned(corpus: Corpus) -> Ragged:
    """List whom each account mentions, replies to or reposts at any time in the period."""
    interactions = corpus.interactions
    links = interactions.kinds != QUOTE
    return contact_lists(interactions.sources[links], interactions.targets[links], len(corpus.accounts.names))


def followed(corpus: Corpus, followers: FollowerList) -> Ragged:
    """List whom each account follows, among the accounts of the corpus."""
    keys, accounts = _aliases(corpus)
    known, accounts = pa.array(keys), np.append(accounts, NOBODY)
    sources, targets = (
        accounts[integers(pc.index_in(pa.array(names), known).fill_null(-1))]
        for names in (followers.followers, followers.followed)
    )
    links = (sources != NOBODY) & (targets != NOBODY)
    if len(corpus.posts.authors) and not links.any():
        raise RiftwatchError(
            f"{followers.path}: no row names two accounts of the period's posts; "
            "the list must give handles or ids as the posts do"
        )
    return contact_lists(sources[links], targets[links], len(corpus.accounts.names))


def _aliases(corpus: Corpus) -> tuple[Array, Array]:
    """Return the hashed ids and handles of authors and reposted accounts, and the account of each.

    A look-up finds the first match, so ids come before handles, and a handle's last owner comes first.
    """
    authors = corpus.posts.authors
    roles = {"author": authors, "repost_author": corpus.interactions.reposted(len(authors))}
    keys, owners = [np.zeros(0, np.uint64)], [np.zeros(0, np.int32)]
    for way in ("handle", "id"):
        for first_row, posts in corpus.days([f"{role}_{way}" for role in roles]):
            for role, accounts in roles.items():
                names = whole(posts[f"{role}_{way}"])
                rows = np.flatnonzero(flags(names.is_valid()))
                keys.append(name_keys(names)[rows])
                owners.append(accounts[first_row + rows])
    return np.concatenate(keys)[::-1], np.concatenate(owners)[::-1]

"""Which posts share the same content: by the reposted post's id where there is one, else by cleaned text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.arrays import integers
from riftwatch.compiled import Array, whole
from riftwatch.hashing import hash_rows
from riftwatch.reading.cells import flags
from riftwatch.reading.names import is_number, lengths
from riftwatch_batch.cascades.cleaning import cleaned
from riftwatch_batch.cascades.parents import NOBODY, Shares
from riftwatch_batch.corpus import REPOST, Corpus


def reposted_accounts(corpus: Corpus) -> Array:
    """For each post, the author of the post that it reposts, or NOBODY."""
    talk = corpus.interactions
    reposts = np.flatnonzero(talk.kinds == REPOST)
    reposted = np.full(len(corpus.posts.authors), NOBODY, np.int32)
    reposted[talk.posts[reposts]] = talk.targets[reposts]
    return reposted


class Contents:
    """A `DayReader` that keeps hashes in place of each post's id and text."""

    columns = ("platform", "id", "repost_post_id", "text")

    def __init__(self, corpus: Corpus) -> None:
        self._authors, self._is_repost = corpus.posts.authors, corpus.posts.kinds == REPOST
        self._reposted = reposted_accounts(corpus)
        self._platforms, self._ids, self._texts = np.zeros((3, len(self._authors)), np.uint64)
        self._names_post = np.zeros(len(self._authors), bool)
        self._order = np.zeros(len(self._authors), np.int32)

    def update(self, first_row: int, posts: pa.Table) -> None:
        rows = slice(first_row, first_row + len(posts))
        ids, reposted_ids = whole(posts["id"]), whole(posts["repost_post_id"])
        self._platforms[rows] = hash_rows(posts["platform"])
        self._names_post[rows] = flags(reposted_ids.is_valid())
        self._ids[rows] = hash_rows(
            pc.coalesce(reposted_ids, ids), start=self._platforms[rows] + np.uint64(1)
        )
        self._texts[rows] = self._text_keys(whole(posts["text"]), rows)
        self._order[rows] = first_row + _by_time_and_id(posts["created_at"], ids)

    def snapshot(self) -> tuple[Shares, Array]:
        """The posts as shares, and the row in the corpus of each."""
        order = self._order
        contents = integers(pa.array(self._keys()[order]).dictionary_encode().indices)
        return Shares(contents, self._authors[order], self._reposted[order]), order

    def _keys(self) -> Array:
        names_post = self._names_post
        if not names_post.any():
            return self._texts
        # Where reposts have ids, equal words are a coincidence, unless a repost has nothing else to go by.
        has_ids = _among(self._platforms, self._platforms[names_post])
        is_copied = _among(self._texts, self._texts[self._is_repost & ~names_post])
        by_id = _among(self._ids, self._ids[names_post]) | (has_ids & ~is_copied)
        return np.where(by_id, self._ids, self._texts)

    def _text_keys(self, texts: pa.Array, rows: slice) -> Array:
        """A post of nothing but tags is matched on those and its origin, and an empty one on its id."""
        words = cleaned(texts)
        keys = hash_rows(words, start=self._platforms[rows])
        wordless = np.flatnonzero(lengths(words) == 0)
        tags = cleaned(texts.take(wordless), keep_tags=True)
        reposted, authors = self._reposted[rows][wordless], self._authors[rows][wordless]
        by_tags = hash_rows(tags, start=np.where(reposted == NOBODY, authors, reposted))
        keys[wordless] = np.where(lengths(tags) > 0, by_tags, self._ids[rows][wordless])
        return keys


def _by_time_and_id(times: pa.ChunkedArray, ids: pa.Array) -> Array:
    """Ids that are numbers go by value, so that 9 comes before 10."""
    table = pa.table({"time": times, "digits": lengths(ids) * is_number(ids), "id": ids})
    return integers(pc.sort_indices(table, [(name, "ascending") for name in table.column_names])).astype(int)


def _among(keys: Array, wanted: Array) -> Array:
    return flags(pc.is_in(pa.array(keys), pa.array(wanted)))

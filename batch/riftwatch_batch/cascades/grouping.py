"""Which posts share the same content: by the reposted post's id where there is one, else by cleaned text."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.method.accounts.interactions import NOBODY
from riftwatch.posts.reposts import without_repost_prefixes
from riftwatch.reading.names import is_number, lengths
from riftwatch.support.array_types import Array, Bytes, Column, Int32s, UInt64s
from riftwatch.support.arrays import flags, integers
from riftwatch.support.compiled import byte_rows, kernel, whole
from riftwatch.support.hashing import hash_rows
from riftwatch_batch.cascades.parents import SharedPosts
from riftwatch_batch.corpus import REPOST, Corpus, GrowingColumns, Piece

_SPACE, _AT, _HASH = b" @#"
# For each byte: A to Z in lower case, and every blank or control character as a space.
_FOLDED = np.maximum(np.frombuffer(bytes(range(256)).lower(), np.uint8), _SPACE)


class _Kept(NamedTuple):
    """What is kept of each post."""

    platforms: Array  # there are few, so half a hash will do
    ids: Array  # the hash of the reposted post's id, or else of its own
    texts: Array  # the hash of the cleaned text
    names_post: Array  # whether it is a repost that gives its original's id
    order: Array  # the rows, by time and then id


class Contents:
    """A `TextReader` that keeps hashes in place of each post's id and text."""

    columns = ("platform", "id", "repost_post_id", "text")

    def __init__(self, expected_posts: int = 0) -> None:
        self._kept = GrowingColumns(expected_posts, np.uint32, np.uint64, np.uint64, np.bool_, np.int32)
        self._latest: list[pa.Table] = []  # the posts of the latest time so far

    def update(self, piece: Piece) -> None:
        posts, first_row = piece.table, self._kept.rows
        ids, reposted_ids = whole(posts["id"]), whole(posts["repost_post_id"])
        platforms = hash_rows(posts["platform"])
        id_keys = hash_rows(pc.coalesce(reposted_ids, ids), start=platforms + np.uint64(1))
        rows = np.arange(first_row, first_row + len(posts))
        self._kept.append(
            platforms, id_keys, _text_keys(piece, platforms, id_keys), flags(reposted_ids.is_valid()), rows
        )
        # Ids that are numbers go by value, so that 9 comes before 10.
        digits = lengths(ids) * is_number(ids)
        self._put_in_order(pa.table({"time": posts["created_at"], "digits": digits, "id": ids, "row": rows}))

    def shares(self, corpus: Corpus) -> tuple[SharedPosts, Array]:
        """Give the posts by time and id, and their rows in the corpus. Call it once: it frees the hashes."""
        kept = _Kept(*self._kept.filled())
        del self._kept
        order = kept.order
        keys = _content_keys(kept, corpus.posts.kinds == REPOST)[order]
        del kept
        reposted = corpus.interactions.reposted(len(order))
        return SharedPosts(_numbered(keys), corpus.posts.authors[order], reposted[order]), order

    def _put_in_order(self, posts: pa.Table) -> None:
        """Sort a piece, together with the last posts of the one before, which may have the same time."""
        posts = pa.concat_tables([*self._latest, posts])
        places = pc.sort_indices(posts, [(name, "ascending") for name in posts.column_names])
        _Kept(*self._kept.filled()).order[-len(posts) :] = integers(posts["row"].take(places))
        self._latest = [posts.filter(pc.equal(posts["time"], posts["time"][-1]))]


def _content_keys(kept: _Kept, is_repost: Array) -> Array:
    """Choose for each post the hash that it is grouped by: that of an id, or that of its text."""
    if not kept.names_post.any():
        return kept.texts
    # Where reposts have ids, equal text is a coincidence, unless a repost without an id copies it.
    has_ids = np.isin(kept.platforms, np.unique(kept.platforms[kept.names_post]))
    is_copied = _is_like_one_of(kept.texts, is_repost & ~kept.names_post)
    by_id = _is_like_one_of(kept.ids, kept.names_post) | (has_ids & ~is_copied)
    return np.where(by_id, kept.ids, kept.texts)


def _text_keys(piece: Piece, platforms: Array, id_keys: Array) -> Array:
    """Hash the words. A post without words is matched by its tags and origin, or else by its id."""
    texts = whole(piece.table["text"])
    words = cleaned(texts)
    keys = hash_rows(words, start=platforms)
    wordless = np.flatnonzero(lengths(words) == 0)
    tags = cleaned(texts.take(wordless), keep_tags=True)
    origins = np.where(piece.reposted == NOBODY, piece.authors, piece.reposted)[wordless]
    keys[wordless] = np.where(lengths(tags) > 0, hash_rows(tags, start=origins), id_keys[wordless])
    return keys


def _is_like_one_of(hashes: Array, chosen: Array) -> Array:
    """Whether each hash equals that of some chosen row."""
    numbers, wanted = _numbered(hashes), np.zeros(len(hashes), bool)
    wanted[numbers[chosen]] = True
    return np.asarray(wanted[numbers])


@kernel
def _numbered(hashes: UInt64s) -> Int32s:
    """Equal hashes get equal numbers, in order of first appearance. Arrow needs several times the memory.

    >>> _numbered(np.array([7, 0, 7, 3], np.uint64)).tolist()
    [0, 1, 0, 2]
    """
    first_rows = np.full(2 * len(hashes), NOBODY, np.int32)  # an open-addressing table
    numbers, count = np.empty(len(hashes), np.int32), 0
    for row in range(len(hashes)):
        at = np.int64(hashes[row] % np.uint64(len(first_rows)))
        while first_rows[at] != NOBODY and hashes[first_rows[at]] != hashes[row]:
            at = (at + 1) % len(first_rows)
        if first_rows[at] == NOBODY:
            first_rows[at], numbers[row] = row, count
            count += 1
        else:
            numbers[row] = numbers[first_rows[at]]
    return numbers


def cleaned(texts: Column, keep_tags: bool = False) -> pa.Array:
    """Lower the case and drop `RT @name`, mentions, hashtags and extra spaces (Pena et al., section 3.5).

    A post and its copies then have the same text. Links stay: words above another link are other content.

    >>> texts = pa.array(["RT @ann: Vote  EARLY, @bob #today", "#Yes @bob", None])
    >>> cleaned(texts).to_pylist(), cleaned(texts, keep_tags=True).to_pylist()
    (['vote early,', '', ''], ['vote early, @bob #today', '#yes @bob', ''])
    """
    texts = without_repost_prefixes(whole(texts))
    beyond_ascii = flags(pc.invert(pc.string_is_ascii(texts)))
    if beyond_ascii.any():  # Unicode's rules of case are too slow to apply to every text
        texts = pc.replace_with_mask(texts, beyond_ascii, pc.utf8_lower(texts.filter(beyond_ascii)))
    offsets, data = _clean(*byte_rows(texts), keep_tags)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data))


@kernel
def _clean(offsets: Int32s, data: Bytes, keep_tags: bool) -> tuple[Int32s, Bytes]:
    ends = np.zeros(len(offsets), np.int32)
    kept = np.empty(offsets[-1] - offsets[0], np.uint8)
    for row in range(len(offsets) - 1):
        text = data[offsets[row] : offsets[row + 1]]
        ends[row + 1] = ends[row] + _copy_words(text, keep_tags, kept[ends[row] :])
    return ends, kept


@kernel
def _copy_words(text: Bytes, keep_tags: bool, kept: Bytes) -> int:
    """Return the length of the copy. It has no branches, which the processor would often mispredict."""
    length, after_blank, in_tag = np.uint64(0), True, False
    for at in range(len(text)):
        byte = _FOLDED[text[at]]
        opens_tag = after_blank & ((byte == _AT) | (byte == _HASH)) & (not keep_tags)
        in_tag = opens_tag | (in_tag & (not after_blank))
        blank = byte == _SPACE
        kept[length] = byte
        length += np.uint64(not (in_tag | (blank & after_blank)))
        after_blank = blank
    size = np.int64(length)
    return int(size - (size > 0 and kept[size - 1] == _SPACE))

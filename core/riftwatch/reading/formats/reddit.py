"""Reddit's comments and submissions, under the API's names, which the dumps and PRAW keep."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.reading.cells import without
from riftwatch.reading.formats import plain
from riftwatch.reading.formats.twitter_v1 import unescaped
from riftwatch.reading.formats.variants import default_platform, taken, variants
from riftwatch.reading.names import NO_ACCOUNT, lengths, tidy
from riftwatch.reading.relations import Columns
from riftwatch.support.arrays import flags

PLATFORM = "reddit"

_NAMES = {
    "thread_id": "link_id > submission_id > post_id",
    "id": "comment_id > id > name",
    "author": "author, comment_author > redditor",
    "created_at": "created_utc, comment_created_utc",
    "selftext": "selftext",
    "text": "body, comment_body",
    "title": "title > subject",
    "url": "url",
    "comment_count": "num_comments > comms_num",
    "reply_post_id": "reply_post_id > parent_id, comment_parent_id",
    # A row that has whole comments under one of these is no single post, and is taken apart first.
    "replies": "replies",
    "comments": "comments",
}
# Such as [removed], [deleted by user], or [ Removed by Reddit on account of violating ... ].
_NO_TEXT = r"^\s*(\[(deleted|removed)( by \w+)?\]|\[ Removed by (?i:reddit|moderator)\b.*\])?\s*$"
_DECIMAL_ID = r"^\d{10,11}(\.0)?$"  # an id in base 36 is shorter


def without_removed(texts: pa.Array) -> pa.Array:
    """Makes null the words that Reddit shows in place of a text, and undoes its HTML escapes."""
    return unescaped(without(texts, flags(pc.match_substring_regex(texts, _NO_TEXT))))


def _refine(cells: Columns) -> Columns:
    columns = dict(cells)
    parent, given_id, thread, count, url = (
        tidy(taken(columns, name)) for name in ("reply_post_id", "id", "thread_id", "comment_count", "url")
    )
    body, selftext, title = (taken(columns, name) for name in ("text", "selftext", "title"))
    for name in ("replies", "comments"):
        columns.pop(name, None)

    if "reply_post_id" in cells:
        is_a_comment = (lengths(body) > 0) & ~flags(
            pc.equal(_without_type_prefix(thread), _without_type_prefix(given_id))
        )
        parent = _repaired_parents(parent, without(thread, ~is_a_comment | flags(given_id.is_null())))

    # A table of comments may repeat their submission's title, text and id in each row.
    is_submission = flags(parent.is_null()) & ((lengths(body) == 0) | flags(count.is_valid()))
    title, selftext, url, thread = (without(each, ~is_submission) for each in (title, selftext, url, thread))
    body = pc.coalesce(without_removed(body), without_removed(selftext))
    title = without_removed(title)
    columns["text"] = pc.coalesce(pc.binary_join_element_wise(title, body, "\n\n"), title, body)
    columns["links"] = _links(without(url, lengths(body) > 0))

    own_id = pc.coalesce(given_id, thread)
    is_comment = flags(pc.match_substring_regex(parent, "^t[13]_")) & ~flags(pc.starts_with(own_id, "t1_"))
    columns["id"] = _without_type_prefix(
        pc.if_else(is_comment, pc.binary_join_element_wise("t1_", own_id, ""), own_id)
    )
    columns["reply_post_id"] = _without_type_prefix(parent)
    authors = _authors(taken(columns, "author_handle"), columns.get("author_id"))
    # Without `author`, the plain names lead to `name`, which on Reddit is the post's id.
    is_id = flags(pc.equal(_without_type_prefix(authors), columns["id"])) & flags(
        pc.match_substring(authors, "_")
    )
    columns["author_handle"] = without(authors, is_id)
    columns["platform"] = default_platform(columns, PLATFORM)
    return plain.refine(columns)


def _repaired_parents(parents: pa.Array, threads: pa.Array) -> pa.Array:
    """Pushshift's API has given a comment's parent as a decimal number, and as null for a submission."""
    is_decimal = flags(pc.match_substring_regex(parents, _DECIMAL_ID))
    if is_decimal.any():
        numbers = (int(float(cell)) for cell in parents.filter(is_decimal).to_pylist())
        fullnames = [f"t1_{np.base_repr(number, 36).lower()}" for number in numbers]
        parents = pc.replace_with_mask(parents, is_decimal, pa.array(fullnames))
    is_link = flags(pc.starts_with(threads, "t3_"))
    return pc.coalesce(parents, without(threads, ~is_link))


def _without_type_prefix(fullnames: pa.Array) -> pa.Array:
    """Drops the prefix that says what an id is of, as many tools do.

    The earliest comments keep it, because later submissions were given the same ids.

    >>> _without_type_prefix(pa.array(["t3_c2715", "t1_c2715", "t1_gp9x2ab"])).to_pylist()
    ['c2715', 't1_c2715', 'gp9x2ab']
    """
    has_prefix = pc.match_substring_regex(fullnames, "^(t3_|t1_.{7})")
    return pc.if_else(has_prefix, pc.utf8_slice_codeunits(fullnames, 3), fullnames)


def _authors(names: pa.Array, ids: pa.Array | None) -> pa.Array:
    """PRAW gives None for an account that is gone, which a table holds as that word or as nothing."""
    names = tidy(names)
    if flags(pc.match_substring(names, "/")).any():
        names = pc.replace_substring_regex(names, "^/?u/", "")
    unknown = flags(names.is_null()) if ids is None else flags(names.is_null()) & (lengths(tidy(ids)) == 0)
    return pc.if_else(unknown, NO_ACCOUNT, names)


def _links(urls: pa.Array) -> pa.Array:
    """The address that a submission points to, unless it is one of Reddit's own."""
    outward = flags(pc.match_substring_regex(urls, "^https?://"))
    outward = outward & ~flags(
        pc.match_substring_regex(urls, r"^https?://([\w.]+\.)?(reddit\.com|redd\.it)/")
    )
    offsets = np.append(0, outward.cumsum()).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, urls.filter(outward), mask=pa.array(~outward))


_SIGNATURES = [("link_id", "parent_id"), ("created_utc", "body"), ("created_utc", "num_comments")]
LAYOUTS = (
    *variants(PLATFORM, _NAMES, _refine, [("selftext",)], text="selftext"),
    *variants(PLATFORM, _NAMES, _refine, _SIGNATURES, text="title"),
    # In a table that does not keep the API's names, `post_id` is each row's own id.
    *variants(PLATFORM, _NAMES | {"thread_id": "link_id"}, _refine, [("subreddit",)], text="title"),
)

"""What twint scraped. Its times are local and its zones unreliable, but a tweet's id holds the true time."""

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.reading.cells import flags, without
from riftwatch.reading.formats.layout import Layout
from riftwatch.reading.formats.refining import as_tweets
from riftwatch.reading.names import is_number, is_rounded, lengths
from riftwatch.reading.relations import Columns

_ID_EPOCH_MS = 1_288_834_974_657
_ID_TIME_SHIFT = 22
_FIRST_ADDRESSEE = r"^\[\{'screen_name': '(?P<reply_author_handle>\w+)'.*?'id': '(?P<reply_author_id>\d+)'\}"
_QUOTED = r"/(?P<quote_author_handle>\w+)/status/(?P<quote_post_id>\d+)"


def _refine(cells: Columns) -> Columns:
    columns = as_tweets(cells)
    columns["created_at"] = pc.coalesce(_times_in(cells["id"]), cells["created_at"].cast(pa.string()))
    # A reply within one's own thread has no addressee.
    conversation = columns.pop("conversation")
    columns["is_reply"] = pa.array(is_number(conversation) & flags(pc.not_equal(cells["id"], conversation)))
    for name, pattern in (("addressees", _FIRST_ADDRESSEE), ("quoted", _QUOTED)):
        if name in columns:
            found = pc.extract_regex(columns.pop(name), pattern)
            columns.update(zip(found.type.names, found.flatten(), strict=True))
    return columns


def _times_in(ids: pa.Array) -> pa.Array:
    """To the second, as the API gives them. Null for a damaged id, or a short one from before 2011.

    >>> _times_in(pa.array(["1366357254519832577", "20", "1.36636E+18"])).to_pylist()
    ['2021-03-01 11:58:49', None, None]
    """
    timed = is_number(ids) & ~is_rounded(ids) & (lengths(ids) >= 12) & (lengths(ids) <= 19)
    numbers = without(ids, ~timed).cast(pa.uint64())
    since_epoch_ms = pc.shift_right(numbers, pa.scalar(_ID_TIME_SHIFT, pa.uint64())).cast(pa.int64())
    return pc.divide(pc.add(since_epoch_ms, _ID_EPOCH_MS), 1000).cast(pa.timestamp("s")).cast(pa.string())


LAYOUT = Layout(
    name="twint",
    signature=("conversation_id", "timezone", "tweet"),
    columns={
        "id": "id",
        "created_at": "created_at",
        "user_id": "author_id",
        "username": "author_handle",
        "tweet": "text",
        "language": "language",
        "conversation_id": "conversation",
        "reply_to": "addressees",
        "quote_url": "quoted",
        "urls": "links",
    },
    required=("id", "created_at", "username", "tweet"),
    refine=_refine,
)

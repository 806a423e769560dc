"""The plain columns, which any tool can write, and the names that tools usually give them."""

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.reading.cells import without
from riftwatch.reading.formats.layout import TableLayout
from riftwatch.reading.formats.refining import is_among, is_true
from riftwatch.reading.formats.youtube_threads import youtube_columns
from riftwatch.reading.names import is_rounded, tidy
from riftwatch.reading.relations import Columns
from riftwatch.support.arrays import flags

REPOST_OR_COUNT = "repost_or_count"  # `first_rows` finds which of the two it is
FLAGS = ("is_repost", "is_reply", "post_type", REPOST_OR_COUNT)  # any value may stand in these

# A table with two names that are separated by a comma is ambiguous. Names after > have lower priority.
_USUAL_NAMES = {
    "id": "id_str > id, tweet_id, status_id, post_id, message_id, comment_id > post_uri > uri",
    "author": "screen_name, user_screen_name, author_handle, author_username, user_handle, twitter_name"
    ", user.screen_name, author.username > author, username, handle"
    " > author.handle > user.username > account.acct > acct"
    " > from_user, user, account > author_name > author.name > user.name > sender > from > name",
    "author_id": "author_id > user_id_str > user_id, from_user_id, account_id"
    " > author_did > user_did > author.did > author.id > user.id_str > user.id",
    "created_at": "created_at > timestamp_utc, created_utc"
    " > timestamp, datetime, created, tweet_created, tweet_created_at, tweet_time, posted_at, published_at"
    " > date, tweet_date, post_date > publish_date > published > date_posted > indexed_at > time",
    "time_of_day": "time",
    "text": "full_text > text > tweet_text, post_text, raw_content > content, body, message > tweet, post"
    " > comment_text > comment_body > comment",
    "reply_to": "reply_to > in_reply_to > replied_to > replying_to > replies_to > response_to > to",
    "reply_post_id": "reply_post_id > in_reply_to_status_id_str"
    " > in_reply_to_status_id, in_reply_to_tweet_id, in_reply_to_id, reply_to_status_id, reply_to_id"
    " > reply_to_sid > reply_to_tweet_id > reply_to_post_id > reply_to_comment_id > reply_to_message_id"
    " > reply_to_msg_id > in_reply_to_post_id > in_response_to_tweet_id > replied_to_id > replied_to_tweet_id"
    " > to_tweet_id > to_post_uri > reply_to_uri > in_reply_to_uri > reply_parent_uri > reply_parent"
    " > parent_uri > parent_comment_id > comment_parent > parent_id > parent_post_id > parent_tweet_id"
    " > parent_message_id > parent",
    "reply_author": "reply_author > in_reply_to_screen_name, in_reply_to_username, reply_to_screen_name"
    " > reply_to_sn > reply_to_username > reply_to_user > reply_to_author > reply_to_handle"
    " > in_reply_to_user > in_reply_to_handle > replied_to_username > replied_to_user > to_username > to_user"
    " > parent_author > parent_username > parent_user",
    "reply_author_id": "reply_author_id > in_reply_to_user_id_str > in_reply_to_user_id, reply_to_user_id"
    " > reply_to_uid > in_reply_to_account_id > replied_to_user_id > to_user_id > to_user_did"
    " > parent_author_id > parent_user_id",
    "repost_post_id": "repost_post_id"
    " > retweeted_status_id, retweeted_id, retweet_status_id, retweet_tweet_id"
    " > retweeted_status_id_str > retweeted_status.id_str > retweeted_status.id > retweeted_tweet_id"
    " > retweet_of_id > repost_of_id > reblog_of_id > reposted_id > reposted_post_id"
    " > retweet_of > repost_of",
    "repost_author": "repost_author > retweeted_screen_name, retweeted_username, retweet_screen_name"
    " > retweeted_status.user.screen_name > retweeted_user_screen_name > retweeted_user > retweeted_author"
    " > retweeted_from > reposted_from > reposted_author > reposted_user",
    "repost_author_id": "repost_author_id > retweeted_user_id, retweet_user_id > retweeted_status_user_id",
    "is_repost": "is_repost > is_retweet > is_rt > is_reblog > is_reshare > retweet_flag",
    REPOST_OR_COUNT: "retweet > repost > rt > reblog",
    "is_reply": "is_reply",
    "post_type": "post_type > tweet_type > reference_type > referenced_tweets_type > engagement_type > type"
    " > kind",
    "quote_post_id": "quote_post_id > quoted_status_id_str > quoted_status_id, quoted_tweet_id, quoted_id"
    " > quoted_tweet_tweet_id > quoted_post_id > quoted_uri > quote_uri",
    "quote_author": "quote_author > quoted_screen_name, quoted_username > quoted_user_handle > quoted_user"
    " > quoted_author",
    "quote_author_id": "quote_author_id > quoted_user_id > quoted_user_did",
    "platform": "platform",
    "language": "language > lang, tweet_language",
}
OF_TARGETS = frozenset(
    name for name in _USUAL_NAMES if name.startswith(("reply_", "repost_", "quote_", "is_"))
)
_POST_TYPES = {
    "is_repost": ["retweet", "retweeted", "rt", "repost", "reposted", "reblog", "boost", "reshare"],
    "is_reply": ["reply", "replied_to", "replied to"],
    "is_quote": ["quote", "quoted", "quote_tweet", "quote tweet", "quoted_tweet", "quote_post"],
}
_NO_TARGET = ["-1", "-1.0", "-", "[]", "{}", "false"]
_BLUESKY_SIGNS = {"id": "at://", "author_id": "did:", "author_handle": "did:"}  # how their cells start


def ranks_of(names: str) -> list[list[str]]:
    """Parse the names of one column, from the highest priority to the lowest.

    >>> ranks_of("a, b > c")
    [['a', 'b'], ['c']]
    """
    return [rank.split(", ") for rank in names.split(" > ")]


def refine(cells: Columns) -> Columns:
    columns = dict(cells)
    rows = len(cells["text"])
    for name in ("id", "author_handle"):
        columns.setdefault(name, pa.nulls(rows, pa.string()))
    if "time_of_day" in columns:
        columns["created_at"] = _with_time_of_day(cells["created_at"], columns.pop("time_of_day"))
    for name in cells:
        if name.startswith(("reply_", "repost_", "quote_")) and name != REPOST_OR_COUNT:
            columns[name] = _targets(name, columns)
    if any(
        name.startswith("repost_") for name in cells
    ):  # where these are empty, `RT @` still marks a repost
        columns["prefix_marks_repost"] = pa.repeat(True, rows)
    columns.pop("post_type", None)
    columns |= _kinds(cells) | _bluesky(columns)
    return columns | youtube_columns(columns)


def _targets(name: str, columns: Columns) -> pa.Array:
    """Empties the cells that say in some way that the post has no target."""
    cells = columns[name]
    none = flags(is_among(cells, [*_NO_TARGET, "root"] if name.endswith("post_id") else _NO_TARGET))
    if name.endswith("post_id"):  # a thread's first post may be its own parent
        none = none | (flags(pc.equal(cells, columns["id"])) & ~is_rounded(cells))
    if flags(pc.starts_with(cells, "[")).any():  # a list, whose first member is the one answered
        cells = pc.replace_substring_regex(cells, r"""^\[['"]([^'"]+)['"].*\]$""", r"\1")
    return without(cells, none)


def _kinds(cells: Columns) -> Columns:
    """Reads the flags for reposts, replies and quotes, from their own columns and from the post's type."""
    marks = {name: is_true(cells[name]) for name in _POST_TYPES if name in cells}
    if REPOST_OR_COUNT in cells:  # "true" cannot be a count, whatever the other rows hold
        by_word = is_among(cells[REPOST_OR_COUNT], ["true"])
        marks["is_repost"] = pc.or_(by_word, marks.get("is_repost", by_word))
    if "post_type" in cells:
        for name, words in _POST_TYPES.items():
            by_type = is_among(cells["post_type"], words)
            marks[name] = pc.or_(by_type, marks.get(name, by_type))
    return marks


def _bluesky(columns: Columns) -> Columns:
    """Recognises posts of Bluesky by their addresses and accounts. Handles have another grammar there."""
    found = flags(pc.ends_with(columns["author_handle"], ".bsky.social"))
    for name in _BLUESKY_SIGNS.keys() & columns:
        found = found | flags(pc.starts_with(columns[name], _BLUESKY_SIGNS[name]))
    if not found.any():
        return {}
    implied = {"implied_platform": without(pa.repeat("bluesky", len(found)), ~found)}
    for kind in ("reply", "repost", "quote"):  # a post's address names its author
        if "author_id" in columns and (uris := columns.get(f"{kind}_post_id")) is not None:
            (dids,) = pc.extract_regex(uris, "^at://(?P<did>did:[^/]+)").flatten()
            implied[f"{kind}_author_id"] = pc.coalesce(tidy(columns.get(f"{kind}_author_id", dids)), dids)
    return implied


def _with_time_of_day(dates: pa.Array, times: pa.Array) -> pa.Array:
    """Add the time of day to each date that has none.

    >>> dates = pa.array(["2021-03-01", "2021-03-01 09:00"])
    >>> _with_time_of_day(dates, pa.array(["17:05", "17:05"])).to_pylist()
    ['2021-03-01 17:05', '2021-03-01 09:00']
    """
    if dates.type != pa.string():
        return dates
    has_time = flags(pc.match_substring_regex(dates, r":|\d{9}"))
    is_time = flags(pc.match_substring_regex(times, r"^\s*\d\d?:\d\d"))
    return pc.if_else(is_time & ~has_time, pc.binary_join_element_wise(dates, times, " "), dates)


LAYOUT = TableLayout(
    name="plain",
    columns={name: f"{name}_handle" if name.endswith("author") else name for name in _USUAL_NAMES},
    required=("author", "created_at", "text"),
    refine=refine,
    usual_names={column: ranks_of(names) for column, names in _USUAL_NAMES.items()},
    substitutes={"author": "author_id"},
)

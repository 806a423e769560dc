"""Tweets as Twitter's API v1.1 gave them, by search or by stream, and the stream's notices."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.posts import ACCOUNT, POSTS, Deletion
from riftwatch.reading.cells import Scalar, as_text, flags, without
from riftwatch.reading.formats.shape import Shape, decoder_of
from riftwatch.reading.names import is_rounded, tidy


class User(msgspec.Struct, gc=False):
    id_str: Scalar = None
    id: Scalar = None  # rounded by any tool that reads numbers as floats, so id_str comes first
    screen_name: Scalar = None


class Link(msgspec.Struct, gc=False):
    expanded_url: str | None = None


class Entities(msgspec.Struct, gc=False):
    user_mentions: list[User] | None = None
    urls: list[Link] | None = None


class Body(msgspec.Struct, gc=False):
    full_text: str | None = None
    text: str | None = None
    entities: Entities | None = None
    truncated: bool | None = None


class Embedded(Body, gc=False):
    id_str: Scalar = None
    id: Scalar = None
    user: User | None = None
    extended_tweet: Body | None = None


class Status(Embedded, gc=False):
    """What every JSON format of Twitter and X is turned into."""

    created_at: Scalar = None
    lang: str | None = None
    in_reply_to_status_id_str: Scalar = None
    in_reply_to_status_id: Scalar = None
    in_reply_to_user_id_str: Scalar = None
    in_reply_to_user_id: Scalar = None
    in_reply_to_screen_name: Scalar = None
    quoted_status_id_str: Scalar = None
    quoted_status_id: Scalar = None
    quoted_status: Embedded | None = None
    retweeted_status: Embedded | None = None


class Tweet(Status, gc=False):
    def __post_init__(self) -> None:
        """Other formats have a `user` too."""
        if self.user is None or not (self.user.screen_name or self.user.id_str):
            raise ValueError("a tweet needs user.screen_name or user.id_str")
        if self.created_at is None or (self.text is None and self.full_text is None):
            raise ValueError("a tweet needs created_at, and text or full_text")


class Notice(msgspec.Struct, forbid_unknown_fields=True):
    delete: dict[str, Any] | None = None
    scrub_geo: dict[str, Any] | None = None
    limit: dict[str, Any] | None = None
    status_withheld: dict[str, Any] | None = None
    user_withheld: dict[str, Any] | None = None
    disconnect: dict[str, Any] | None = None
    warning: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if all(value is None for value in msgspec.structs.astuple(self)):
            raise ValueError("an empty object is no notice")


_NO_USER, _NO_TWEET, _NO_ENTITIES = User(), Embedded(), Entities()


def columns(tweets: list[Status]) -> dict[str, pa.Array]:
    bodies = [_whole_body(tweet) for tweet in tweets]
    texts = unescaped(as_text([body.full_text or body.text for body in bodies]))
    entities = [body.entities or _NO_ENTITIES for body in bodies]
    quoted = [tweet.quoted_status or _NO_TWEET for tweet in tweets]
    reposted = [tweet.retweeted_status or _NO_TWEET for tweet in tweets]
    return {
        "id": _ids(tweets),
        "created_at": as_text([tweet.created_at for tweet in tweets]),
        "text": texts,
        "text_is_cut": pa.array(list(map(_is_cut, bodies))),
        "language": as_text([tweet.lang for tweet in tweets]),
        **_authors("", tweets),
        **_replies(tweets, texts),
        "quote_post_id": pc.coalesce(
            as_text([tweet.quoted_status_id_str for tweet in tweets]),
            _ids(quoted),
            as_text([tweet.quoted_status_id for tweet in tweets]),
        ),
        **_authors("quote_", quoted),
        "repost_post_id": _ids(reposted),
        **_authors("repost_", reposted),
        "mentions": _mentions(entities),
        "links": pa.array([_links(each) for each in entities], POSTS.field("links").type),
    }


def _replies(tweets: list[Status], texts: pa.Array) -> dict[str, pa.Array]:
    parents = as_text([t.in_reply_to_status_id_str or t.in_reply_to_status_id for t in tweets])
    ids = as_text([t.in_reply_to_user_id_str or t.in_reply_to_user_id for t in tweets])
    handles = as_text([tweet.in_reply_to_screen_name for tweet in tweets])
    # Twitter names an addressee for any tweet that starts with a mention, though it answers nothing.
    mere_mention = flags(parents.is_null()) & flags(pc.starts_with(texts, "@"))
    return {
        "reply_post_id": parents,
        "reply_author_id": without(ids, mere_mention),
        "reply_author_handle": without(handles, mere_mention),
    }


def _is_cut(body: Body) -> bool:
    """`truncated` is not set on a repost that lacks its original."""
    text = body.full_text or body.text or ""
    return bool(body.truncated and not body.full_text) or (text.endswith("…") and text.startswith("RT @"))


def _whole_body(tweet: Status) -> Body:
    """A repost's own text is cut short, and so is a long tweet's."""
    original = tweet.retweeted_status
    source = original if original and (original.full_text or original.text) else tweet
    extended = source.extended_tweet
    return extended if extended and extended.full_text else source


def unescaped(text: pa.Array) -> pa.Array:
    """Twitter escapes just these three, so whatever else looks like an entity is what the author typed."""
    for entity, character in (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")):
        text = pc.replace_substring(text, entity, character)
    return text


def _ids(things: Sequence[Embedded | User]) -> pa.Array:
    return as_text([thing.id_str or thing.id for thing in things])


def _handles(users: list[User]) -> pa.Array:
    return as_text([user.screen_name or None for user in users])


def _authors(prefix: str, tweets: Sequence[Embedded]) -> dict[str, pa.Array]:
    users = [tweet.user or _NO_USER for tweet in tweets]
    return {f"{prefix}author_id": _ids(users), f"{prefix}author_handle": _handles(users)}


def _links(entities: Entities) -> list[str] | None:
    return (
        None if entities.urls is None else [link.expanded_url for link in entities.urls if link.expanded_url]
    )


def _mentions(entities: list[Entities]) -> pa.Array:
    lists = [each.user_mentions or () for each in entities]
    users = [user for mentioned in lists for user in mentioned]
    ids = tidy(_ids(users))
    ids = without(ids, is_rounded(ids) | flags(pc.equal(ids, "-1")))  # -1: an account that is gone
    accounts = pa.StructArray.from_arrays([ids, _handles(users)], fields=list(ACCOUNT))
    unlisted = pa.array([each.user_mentions is None for each in entities])  # then Score searches the text
    offsets = pa.array([0, *accumulate(map(len, lists))], pa.int32())
    return pa.ListArray.from_arrays(offsets, accounts, mask=unlisted)


def _deletions(notices: list[Notice]) -> Iterator[Deletion]:
    """Likes and direct messages are deleted too. And `id` may have been rounded into another tweet's."""
    for notice in notices:
        match notice.delete:
            case {"status": {"id_str": str(tweet), "user_id_str": str(author)}}:
                yield Deletion("twitter", tweet, author)
            case {"status": {"id_str": str(tweet)}}:
                yield Deletion("twitter", tweet, None)


TWEET = Shape("twitter_v1", b'"user"', decoder_of(Tweet), columns)
NOTICE = Shape("twitter_v1", b"{", decoder_of(Notice), None, _deletions)

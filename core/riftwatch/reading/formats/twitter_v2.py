"""Tweets of Twitter's API v2: in pages, by stream, flattened by twarc, or split by academictwitteR."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pyarrow as pa

from riftwatch.posts.reposts import handle_in_prefix
from riftwatch.reading.cells import Scalar
from riftwatch.reading.formats import twitter_v1 as v1
from riftwatch.reading.formats.shape import JsonShape, decoder_of, read_companion
from riftwatch.reading.limits import MAX_ROW_BYTES

_Item = TypeVar("_Item")


class Nothing(msgspec.Struct, forbid_unknown_fields=True):
    """An empty object, which R writes for a missing list."""


class Unread(msgspec.Struct, gc=False):
    """An object of which only the presence matters."""


class V2User(msgspec.Struct, gc=False):
    id: Scalar = None
    username: Scalar = None


class V2Entities(msgspec.Struct, gc=False):
    mentions: list[V2User] | Nothing | None = None
    urls: list[v1.V1Link] | Nothing | None = None


class V2Body(msgspec.Struct, gc=False):
    text: str | None = None
    entities: V2Entities | None = None


class V2Tweet(V2Body, gc=False):
    id: Scalar = None
    created_at: Scalar = None
    lang: str | None = None
    author_id: Scalar = None
    in_reply_to_user_id: Scalar = None
    note_tweet: V2Body | None = None
    referenced_tweets: "list[V2Reference] | Nothing | None" = None
    author: V2User | None = None  # these two are put in by flattening
    in_reply_to_user: V2User | None = None


class V2Reference(V2Tweet, gc=False):
    type: str | None = None


class LoneTweet(V2Tweet, gc=False):
    public_metrics: Unread | None = None
    edit_history_tweet_ids: Any = None

    def __post_init__(self) -> None:
        """Refuses a flat row of a table, which may have the same keys."""
        if None in (self.id, self.author_id, self.created_at, self.text):
            raise ValueError("a tweet of API v2 needs id, author_id, created_at and text")
        nested = self.author or self.entities or self.referenced_tweets or self.edit_history_tweet_ids
        if not (nested or self.public_metrics):
            raise ValueError("a tweet of API v2 needs author, entities or referenced_tweets")


class Includes(msgspec.Struct):
    users: list[V2User] | Nothing | None = None
    tweets: list[V2Tweet] | Nothing | None = None


class V2Page(msgspec.Struct):
    data: list[V2Tweet] | V2Tweet  # a stream gives one at a time
    includes: Includes | None = None

    def __post_init__(self) -> None:
        self.data = self.data if isinstance(self.data, list) else [self.data]
        if self.data and all(tweet.text is None for tweet in self.data):
            raise ValueError("a page of API v2 needs tweets, with text, under data")
        if self.data and not any(
            tweet.created_at and (tweet.author_id or tweet.author) for tweet in self.data
        ):
            raise ValueError("a page of API v2 needs tweets with author_id and created_at")
        # Each reference gets a copy of what it refers to, so a short page could unpack to any size.
        included = _listed(self.includes and self.includes.tweets)
        sizes = {tweet.id: len(msgspec.json.encode(tweet)) for tweet in included}
        references = (reference for tweet in self.data for reference in _listed(tweet.referenced_tweets))
        if sum(sizes.get(reference.id, 0) for reference in references) > MAX_ROW_BYTES:
            raise ValueError("a page of API v2 is too long with its originals written out")


class _LooseIncludes(msgspec.Struct):
    users: list[msgspec.Raw] | Nothing | None = None
    tweets: list[msgspec.Raw] | Nothing | None = None


class _LoosePage(msgspec.Struct):
    data: list[msgspec.Raw]
    includes: _LooseIncludes | None = None


class V2Notice(Includes, forbid_unknown_fields=True):
    """A page without tweets, or the includes that academictwitteR saves by themselves."""

    meta: dict[str, Any] | None = None
    errors: list[Any] | None = None
    places: Any = None
    media: Any = None
    polls: Any = None
    twarc: Any = msgspec.field(default=None, name="__twarc")

    def __post_init__(self) -> None:
        if not (self.users or self.meta or self.errors):
            raise ValueError("a page without tweets needs users, meta or errors")


def _listed(items: list[_Item] | msgspec.Struct | None) -> list[_Item]:
    return items if isinstance(items, list) else []


class _Included:
    """The accounts and tweets that others name only by id."""

    def __init__(self, includes: Includes | None = None) -> None:
        includes = includes or Includes()
        self._handles = {user.id: user.username for user in _listed(includes.users)}
        self._tweets = {tweet.id: tweet for tweet in _listed(includes.tweets)}

    def unpack(self, tweet: V2Tweet) -> list[v1.V1Status]:
        status = self._status(tweet)
        status.in_reply_to_user_id = tweet.in_reply_to_user_id
        status.in_reply_to_screen_name = self._handle(tweet.in_reply_to_user_id, tweet.in_reply_to_user)
        for reference in _listed(tweet.referenced_tweets):
            if reference.type == "replied_to":
                status.in_reply_to_status_id = reference.id
            elif reference.type == "quoted":
                status.quoted_status = self._status(self._tweets.get(reference.id, reference))
            elif reference.type == "retweeted":
                status.retweeted_status = self._status(self._tweets.get(reference.id, reference))
        # References and their authors came only if the collector asked for them.
        if (reposted := handle_in_prefix(tweet.text or "")) and not tweet.referenced_tweets:
            status.retweeted_status = v1.V1Status()
        if reposted and (original := status.retweeted_status):
            original.user = original.user or v1.V1User()
            original.user.screen_name = original.user.screen_name or reposted
        return [status]

    def _status(self, tweet: V2Tweet) -> v1.V1Status:
        body = tweet.note_tweet or tweet
        return v1.V1Status(
            id=tweet.id,
            created_at=tweet.created_at,
            lang=tweet.lang,
            user=v1.V1User(id=tweet.author_id, screen_name=self._handle(tweet.author_id, tweet.author)),
            text=body.text,
            entities=_entities(body.entities) if body.entities else None,
        )

    def _handle(self, account: Scalar, user: V2User | None) -> Scalar:
        return user.username if user else self._handles.get(account)


def _entities(entities: V2Entities) -> v1.V1Entities:
    mentions = [v1.V1User(id=user.id, screen_name=user.username) for user in _listed(entities.mentions)]
    return v1.V1Entities(mentions or None, _listed(entities.urls) or None)


def _unpack_page(page: V2Page) -> list[v1.V1Status]:
    included = _Included(page.includes)
    return [status for tweet in _listed(page.data) for status in included.unpack(tweet)]


def _decode_flawed_page(line: bytes) -> tuple[V2Page, int]:
    """The tweets of a page that have no value of the wrong type, and the number that have one."""
    loose = msgspec.json.decode(line, type=_LoosePage)
    includes, tweets = loose.includes or _LooseIncludes(), _valid_items(loose.data, V2Tweet)
    if not tweets:
        raise msgspec.ValidationError("no tweet of the page can be read")
    valid = Includes(
        _valid_items(_listed(includes.users), V2User), _valid_items(_listed(includes.tweets), V2Tweet)
    )
    try:
        return V2Page(tweets, valid), len(loose.data) - len(tweets)
    except ValueError as error:
        raise msgspec.ValidationError(str(error)) from error


def _valid_items(items: list[msgspec.Raw], kind: type[_Item]) -> list[_Item]:
    found = []
    for item in items:
        with suppress(msgspec.ValidationError):
            found.append(msgspec.json.decode(item, type=kind))
    return found


def _flawed_columns(statuses: list[v1.V1Status | None]) -> dict[str, pa.Array]:
    misfits = pa.array([status is None for status in statuses])
    return v1.columns([status or v1.V1Status() for status in statuses]) | {"is_misfit": misfits}


def _unpack_beside(path: Path) -> Callable[[V2Tweet], list[v1.V1Status]]:
    """Finds the authors for academictwitteR's data_ID.json, which are in users_ID.json."""
    users = path.with_name("users_" + path.name.removeprefix("data_"))
    found = path.name.startswith("data_") and users.exists()
    return _Included(read_companion(users, Includes) if found else None).unpack


PAGE = JsonShape("twitter_v2", b'"data"', decoder_of(V2Page), v1.columns, unpack=_unpack_page)
FLAWED_PAGE = PAGE._replace(
    decoder=lambda: _decode_flawed_page,
    columns=_flawed_columns,
    unpack=lambda read: [*_unpack_page(read[0]), *[None] * read[1]],
)
TWEET = JsonShape(
    "twitter_v2",
    b'"author_id"',
    decoder_of(LoneTweet),
    v1.columns,
    unpack=_Included().unpack,
    unpack_beside=_unpack_beside,
)
NOTICE = JsonShape("twitter_v2", b"{", decoder_of(V2Notice), None)

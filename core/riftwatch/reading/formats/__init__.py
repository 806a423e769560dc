"""The known shapes of JSON. A new one is a file here and an entry below; the plainest come last."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from riftwatch.reading.formats import (
    bluesky,
    jetstream,
    mastodon,
    snscrape_json,
    twitter_v1,
    twitter_v2,
    x_archive,
    x_graphql,
)
from riftwatch.reading.formats.flat_json import flat_shapes
from riftwatch.reading.formats.paths import Members
from riftwatch.reading.formats.plain import OF_TARGETS
from riftwatch.reading.formats.shape import JsonShape, fits
from riftwatch.reading.formats.tables import free_layouts

_OF_PLATFORMS = (
    snscrape_json.TWEET,
    snscrape_json.TWSCRAPE,
    x_graphql.ZEESCHUIMER,
    x_graphql.TWEET,
    x_archive.TWEET,
    twitter_v1.TWEET,
    twitter_v2.PAGE,
    twitter_v2.TWEET,
    twitter_v2.FLAWED_PAGE,
    jetstream.V1,
    jetstream.V2,
    bluesky.POST_VIEW,
    bluesky.FEED_ITEM,
    bluesky.PAGE,
    mastodon.STATUS,
    mastodon.CLOSED_STATUS,
)
_NOTICES = (twitter_v1.NOTICE, twitter_v2.NOTICE, x_archive.ACCOUNT)
# A row with these paths is a platform's own even if it is faulty. The plain columns would misread it.
_PLATFORM_PATHS = (
    {"user.screen_name", "created_at", "text"},
    {"user.screen_name", "created_at", "full_text"},
    {"user.username", "rawContent"},
    {"account.acct"},
)
_DECODERS = [(shape.marker, shape.decoder()) for shape in _OF_PLATFORMS]


def shapes_with(columns: Mapping[str, str]) -> tuple[JsonShape, ...]:
    """Lists the shapes in the order to try them. `columns` is the setting [columns]."""
    return _shapes(tuple(columns.items()))


@lru_cache(maxsize=8)
def _shapes(columns: tuple[tuple[str, str], ...]) -> tuple[JsonShape, ...]:
    *of_platforms, general = free_layouts(dict(columns))
    # JSON often leaves out a key that has no value, as it does for the parent of a thread's first post.
    general = replace(general, required=tuple(name for name in general.required if name not in OF_TARGETS))
    *others, plain = flat_shapes([*of_platforms, general], _is_of_platform)
    return (*_OF_PLATFORMS, plain, *others, *_NOTICES)


def _is_of_platform(row: bytes, members: Members) -> bool:
    return any(paths <= members.keys() for paths in _PLATFORM_PATHS) or any(
        marker in row and fits(decode, row) for marker, decode in _DECODERS
    )


SHAPES = shapes_with({})

"""Reads the posts of a store as the nightly batch does."""

from pathlib import Path

from riftwatch.debate.topics import Topics
from riftwatch.store.store import Store
from riftwatch.support.progress import unwatched
from riftwatch_batch.nightly import Request
from riftwatch_batch.nightly.reading import Reading, read_snapshot


def reading_of(folder: Path, topics: Topics | None = None, **options) -> Reading:
    """`options` are those of a nightly `Request`."""
    store = Store.open(folder)
    return read_snapshot(store, store.log.snapshot(), Request(**options), topics or {}, unwatched)

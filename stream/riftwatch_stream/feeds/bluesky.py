"""Bluesky, through a Jetstream server."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from riftwatch.reading.formats import bluesky, jetstream
from riftwatch_stream.feeds.memory import Cursor
from riftwatch_stream.feeds.network import Frame, Post

_REWIND_US = 5_000_000  # times are not quite in order, and differ from server to server


class Bluesky:
    platform = bluesky.PLATFORM
    subscriptions: Sequence[Mapping[str, str]] = ()

    def __init__(self, url: str) -> None:
        self.url = url
        self.headers: Mapping[str, str] = {}
        is_v1 = urlsplit(url).path.endswith("/subscribe")
        self._read = jetstream.read_v1 if is_v1 else jetstream.read_v2
        self._collections = "wantedCollections" if is_v1 else "collections"

    def query(self, cursor: Cursor | None) -> list[tuple[str, str]]:
        """Both protocols take a time as the cursor."""
        query = [(self._collections, bluesky.POST), (self._collections, bluesky.REPOST)]
        if cursor:
            exact = cursor.seq is not None and cursor.url == self.url
            query.append(("cursor", str(cursor.seq if exact else cursor.time_us - _REWIND_US)))
        return query

    def read(self, text: str) -> Frame:
        event = self._read(text)
        frame = Frame(event.time_us, event.seq)
        if event.uri and (record := event.record):
            shares = record.subject.uri if record.subject else record.quoted
            frame.post = Post(event.uri, event.did, record.text, text, (), shares)
            if thread := record.reply:
                frame.post.replies_to = (thread.parent.uri, (thread.root or thread.parent).uri)
        elif event.is_deletion and event.uri:
            frame.deleted_post = event.uri
        elif event.is_deletion:
            frame.deleted_account = event.did
        return frame

"""What some files hold. Only hashes are kept, so the files may be far larger than memory."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.arrays import run_starts
from riftwatch.compiled import Array, whole
from riftwatch.hashing import hash_rows
from riftwatch.posts import Batch
from riftwatch.reading.archive import Archive, Block
from riftwatch.reading.cells import flags
from riftwatch.reading.relations import KINDS
from riftwatch.reading.times import SECOND
from riftwatch.threads import map_ahead

SHARED_IDS = (
    "Some rows have the same id but different times, and count as one post. "
    "If each file numbers its own rows, make the ids unique."
)

_KIND_BITS = np.uint64(2)  # a post's key is its hash, then its kind


@dataclass(frozen=True)
class Problem:
    """The rows rejected for one reason, and where the first of them is."""

    reason: str
    rows: int
    source: str
    position: int


@dataclass(frozen=True)
class Survey:
    """rows read = posts + duplicates + notices + rejected."""

    format: str  # or several, joined by +
    files: int
    posts: int
    authors: int
    reposts: int
    replies: int
    quotes: int
    first: datetime | None
    last: datetime | None
    duplicates: int
    notices: int
    rejected: int
    problems: list[Problem]
    notes: list[str]


def survey(archives: Sequence[Archive], on_progress: Callable[[int], object] = lambda _: None) -> Survey:
    """`on_progress` is told how many more bytes of the files have been read."""
    tally = _Tally()
    for batch, new_bytes in map_ahead(lambda item: (item[0].parse(), item[1]), _blocks(archives)):
        tally.update(batch)
        on_progress(new_bytes)
    return tally.snapshot([archive.format for archive in archives])


def _blocks(archives: Sequence[Archive]) -> Iterator[tuple[Block, int]]:
    for archive in archives:
        done = 0
        for block in archive.blocks():
            yield block, block.bytes_done - done
            done = block.bytes_done


class _HashSet:
    def __init__(self) -> None:
        self._parts: list[Array] = [np.empty(0, np.uint64)]
        self._unsorted = 0

    def update(self, hashes: Array) -> None:
        self._parts.append(hashes)
        self._unsorted += len(hashes)
        if self._unsorted > len(self._parts[0]):
            self.ordered()

    def ordered(self) -> Array:
        hashes = np.concatenate(self._parts)
        self._parts.clear()
        hashes.sort()
        self._parts, self._unsorted = [hashes[run_starts(hashes)]], 0
        return self._parts[0]


class _Tally:
    def __init__(self) -> None:
        self._keys, self._dated_keys = _HashSet(), _HashSet()
        self._ids, self._handles_with_id, self._handles_alone = _HashSet(), _HashSet(), _HashSet()
        self._rows = self._notices = 0
        self._span: list[int] = []
        self._rejected: Counter[str] = Counter()
        self._first_rejected: dict[str, tuple[str, int]] = {}
        self._notes: set[str] = set()

    def update(self, batch: Batch) -> None:
        self._notices += batch.notices
        self._notes |= batch.notes
        for reject in batch.rejects.drop_columns("raw").to_pylist():
            self._rejected[reject["reason"]] += 1
            self._first_rejected.setdefault(reject["reason"], (reject["source"], reject["position"]))
        if len(batch.posts):
            self._add_posts(batch.posts)

    def _add_posts(self, posts: pa.Table) -> None:
        self._rows += len(posts)
        times = posts["created_at"].cast(pa.int64()).to_numpy()
        ends = [*self._span, int(times.min()), int(times.max())]
        self._span = [min(ends), max(ends)]

        platform = hash_rows(posts["platform"])
        kinds = pc.index_in(posts["kind"], pa.array(KINDS)).to_numpy().astype(np.uint64)
        keys = hash_rows(posts["id"], start=platform) << _KIND_BITS
        self._keys.update(keys | kinds)
        self._dated_keys.update(keys + (times // SECOND).astype(np.uint64))

        has_id = flags(whole(posts["author_id"]).is_valid())
        handles = hash_rows(pc.utf8_lower(posts["author_handle"]), start=platform)
        self._ids.update(hash_rows(posts["author_id"], start=platform)[has_id])
        self._handles_with_id.update(handles[has_id])
        self._handles_alone.update(handles[~has_id])

    def snapshot(self, formats: list[str]) -> Survey:
        keys = self._keys.ordered()
        keys = keys[run_starts(keys >> _KIND_BITS)]  # of copies that differ, the earliest of KINDS
        kinds = np.bincount(keys.astype(np.uint8) % len(KINDS), minlength=len(KINDS)).tolist()
        unmatched = np.setdiff1d(self._handles_alone.ordered(), self._handles_with_id.ordered(), True)
        ids_are_shared = len(self._dated_keys.ordered()) > len(keys)
        span = [datetime.fromtimestamp(0, UTC) + timedelta(microseconds=time) for time in self._span]
        return Survey(
            format="+".join(sorted(set(formats))),
            files=len(formats),
            posts=len(keys),
            authors=len(self._ids.ordered()) + len(unmatched),
            reposts=kinds[KINDS.index("repost")],
            replies=kinds[KINDS.index("reply")],
            quotes=kinds[KINDS.index("quote")],
            first=min(span, default=None),
            last=max(span, default=None),
            duplicates=self._rows - len(keys),
            notices=self._notices,
            rejected=self._rejected.total(),
            problems=[
                Problem(reason, rows, *self._first_rejected[reason])
                for reason, rows in self._rejected.most_common()
            ],
            notes=sorted(self._notes | ({SHARED_IDS} if ids_are_shared else set())),
        )

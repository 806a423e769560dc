"""What some files hold. Only hashes are kept, so the files may be far larger than memory."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.arrays import run_starts
from riftwatch.compiled import Array, whole
from riftwatch.days import to_datetime
from riftwatch.hashing import hash_rows
from riftwatch.identity import id_scope
from riftwatch.posts import Batch
from riftwatch.reading.archive import Archive, Block
from riftwatch.reading.cells import flags
from riftwatch.reading.relations import KINDS
from riftwatch.threads import map_ahead

_KIND_BITS = 2  # a post's key is its hash, then its kind
_STRETCH = 1 << 16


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
    """Hashes that differ only in their `spare_bits` lowest bits are one, and the least of them is kept."""

    def __init__(self, spare_bits: int = 0) -> None:
        self._spare_bits = np.uint64(spare_bits)
        self._hashes = array("Q")  # grows in place, which a numpy array cannot
        self._sorted = 0

    def update(self, hashes: Array) -> None:
        self._hashes.frombytes(hashes.tobytes())
        if len(self._hashes) > 2 * self._sorted:
            self.ordered()

    def ordered(self) -> Array:
        """A view, to be dropped before the next update."""
        del self._hashes[self._drop_repeats() :]
        self._sorted = len(self._hashes)
        return np.frombuffer(self._hashes, np.uint64)

    def _drop_repeats(self) -> int:
        """Moves the distinct hashes to the front, a stretch at a time to need no copy, and counts them."""
        hashes = np.frombuffer(self._hashes, np.uint64)
        hashes.sort()
        kept = min(1, len(hashes))
        for start in range(1, len(hashes), _STRETCH):
            stretch = hashes[start - 1 : start + _STRETCH]
            new = stretch[run_starts(stretch >> self._spare_bits)[1:]]
            hashes[kept : kept + len(new)] = new
            kept += len(new)
        return kept


class _Tally:
    def __init__(self) -> None:
        self._keys = _HashSet(spare_bits=_KIND_BITS)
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
        keys = hash_rows(posts["id"], id_scope(posts), start=platform) << _KIND_BITS
        self._keys.update(keys | kinds)

        has_id = flags(whole(posts["author_id"]).is_valid())
        handles = hash_rows(pc.utf8_lower(posts["author_handle"]), start=platform)
        self._ids.update(hash_rows(posts["author_id"], start=platform)[has_id])
        self._handles_with_id.update(handles[has_id])
        self._handles_alone.update(handles[~has_id])

    def snapshot(self, formats: list[str]) -> Survey:
        keys = self._keys.ordered()
        kinds = keys.astype(np.uint8) % len(KINDS)
        count = {kind: int(np.count_nonzero(kinds == number)) for number, kind in enumerate(KINDS)}
        unmatched = np.setdiff1d(self._handles_alone.ordered(), self._handles_with_id.ordered(), True)
        span = [to_datetime(time) for time in self._span]
        return Survey(
            format="+".join(sorted(set(formats))),
            files=len(formats),
            posts=len(keys),
            authors=len(self._ids.ordered()) + len(unmatched),
            reposts=count["repost"],
            replies=count["reply"],
            quotes=count["quote"],
            first=min(span, default=None),
            last=max(span, default=None),
            duplicates=self._rows - len(keys),
            notices=self._notices,
            rejected=self._rejected.total(),
            problems=[
                Problem(reason, rows, *self._first_rejected[reason])
                for reason, rows in self._rejected.most_common()
            ],
            notes=sorted(self._notes),
        )

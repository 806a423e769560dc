"""Keeps the log quick after any number of small commits. Done by the holder of the store's lock."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa

from riftwatch.store.data_files import DataFile
from riftwatch.store.log import Snapshot
from riftwatch.store.marks import Marks, marks_of, marks_table
from riftwatch.store.schema import MARK

FEWEST_MERGED = 16
SMALL_BYTES = 1 << 20
MOST_MERGED_BYTES = 16 << 20


def compact(snapshot: Snapshot) -> None:
    """Merge small files. The old ones stay until a vacuum, for readers who have listed them."""
    log, added, removed = snapshot.log, [], []
    for files in _groups(snapshot):
        rows = pa.concat_tables(map(log.read, files))
        if files[0].record == MARK:
            rows = marks_table(Marks().plus(marks_of(rows)))
        added += log.stage(files[0].record, rows.combine_chunks())
        removed += files
    if added and not log.commit(added, removed, changes_data=False):
        log.discard(added)


def _groups(snapshot: Snapshot) -> Iterator[list[DataFile]]:
    """Files are merged with others of about their size, so that a row is rewritten only a few times."""
    tiers: dict[tuple[str, bool], list[DataFile]] = defaultdict(list)
    tier_bytes: dict[tuple[str, bool], int] = defaultdict(int)
    for file in snapshot.all_files:
        if file.size < SMALL_BYTES:
            tier = (file.record, file.size < SMALL_BYTES // FEWEST_MERGED)
            tiers[tier].append(file)
            tier_bytes[tier] += file.size
            if tier_bytes[tier] >= MOST_MERGED_BYTES:
                del tier_bytes[tier]
                yield tiers.pop(tier)
    yield from (files for files in tiers.values() if len(files) >= FEWEST_MERGED)

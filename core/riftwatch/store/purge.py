"""Removes deleted posts from the log's files and the nightly tables. The caller holds the store's lock."""

import math
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.method.accounts.names import spellings
from riftwatch.store.compaction import SMALL_BYTES, pieces
from riftwatch.store.data_files import DataFile
from riftwatch.store.deleted_copies import record_copies
from riftwatch.store.deleted_labels import forget_deleted_labels
from riftwatch.store.index.deleted import copy_tombstones
from riftwatch.store.index.keys import FileKeys, Key
from riftwatch.store.index.summary import Part
from riftwatch.store.log import Log, Snapshot
from riftwatch.store.marks import PURGE, Mark, marks_table
from riftwatch.store.nights import NightInProgressError
from riftwatch.store.schema import MARK, POST, REJECT, SETTINGS
from riftwatch.store.store import Store
from riftwatch.store.tombstones import WORD, TombstoneMaker
from riftwatch.support.threads import map_ahead

ROUNDS = 8


def round_bytes(snapshot: Snapshot) -> float:
    """Say how much a service should rewrite at a time. Otherwise the old files could double the disk."""
    return max(SMALL_BYTES, sum(file.size for file in snapshot.files(POST)) / ROUNDS)


def purge(store: Store, most_bytes: float = math.inf) -> bool:
    """Rewrite the files that hold something deleted, without it. The old files stay until a vacuum.

    1. Take the names out of the nightly tables, while the log still says which they are.
    2. Write new files, which nobody sees yet.
    3. Swap them in, with a mark that counts the rows as filtered, in one commit.

    It takes the oldest files first, and stops once it has `most_bytes`. It returns False if some are left, or
    if it must wait for a nightly batch, which may have read the posts before they were deleted.
    """
    forget_deleted_labels(store)  # only the posts that are about to go link their ids to their handles
    log, snapshot = store.log, store.log.snapshot()
    if not (deleted := snapshot.tombstones):
        return True

    def rewrite(file: DataFile) -> list[DataFile]:
        rows = log.read(file)
        kept = rows.filter(~deleted.cover(rows)) if file.record == POST else deleted.redact(rows)
        return [new for piece in pieces(snapshot, file.record, kept) for new in log.stage(file.record, piece)]

    index = store.index(snapshot)
    due = [part.file for part in index.parts if part.deleted.total]
    bytes_before = accumulate((file.size for file in due), initial=0)
    old = [file for file, before in zip(due, bytes_before, strict=False) if before < most_bytes]
    is_all = len(old) == len(due)
    # Once a post is gone, nothing else says what its copies look like.
    record_copies(snapshot, of_copies := copy_tombstones(index.parts))
    deleted = deleted.plus([of_copies])  # a newer snapshot would have more deletions, while a feed runs
    if old and store.nights.has_begun():
        try:
            store.nights.drop_accounts(_fully_deleted_authors(log, index.parts))
        except NightInProgressError:
            return False
    old += _rejects_to_redact(snapshot, index.keys)

    new: list[DataFile] = []
    try:
        for files in map_ahead(rewrite, old):
            new += files
        if purged := sum(file.rows for file in old) - sum(file.rows for file in new):
            new += log.stage(MARK, marks_table([Mark(PURGE, 0, 0, filtered=purged)]))
        if settings := store.stage_without_forgotten(snapshot):
            old, new = old + snapshot.files(SETTINGS), new + settings
    except OSError:
        log.discard(new)  # otherwise each retry would use more of a disk that is full
        raise
    if old and not log.commit(new, old):
        log.discard(new)
        return False
    store.index(log.snapshot()).save()  # which drops what it knew of the old files
    return is_all


def _rejects_to_redact(snapshot: Snapshot, keys: FileKeys) -> list[DataFile]:
    log, deleted = snapshot.log, snapshot.tombstones
    words = Key(WORD, np.uint32, ("raw",), TombstoneMaker(snapshot.key).hints_in_rejects)
    suspects = keys.holding(snapshot.files(REJECT), {words: deleted.hints(WORD)})
    return [file for file in suspects if deleted.redact(rejects := log.read(file)) != rejects]


def _fully_deleted_authors(log: Log, parts: list[Part]) -> pa.Array:
    """Return the names of the authors all of whose posts are deleted."""

    def authors(part: Part, deleted: bool) -> pa.Array:
        posts = log.read(part.file, ["platform", "author_id", "author_handle"])
        posts = posts.filter(part.deleted.marked(len(posts)) == deleted)
        posts = posts.group_by(posts.column_names, use_threads=False).aggregate([])
        handles = pc.utf8_lower(posts["author_handle"])
        return spellings(posts["platform"], posts["author_id"], handles)["name"].unique()

    affected = [part for part in parts if part.deleted.total]
    names = pa.concat_arrays(map_ahead(lambda part: authors(part, deleted=True), affected)).unique()
    for staying in map_ahead(lambda part: authors(part, deleted=False), reversed(parts)):
        names = names.filter(pc.invert(pc.is_in(names, staying.filter(pc.is_in(staying, names)))))
        if len(names) == 0:
            break
    return names

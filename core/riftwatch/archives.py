"""Files into the log, each row once, taking up where an interrupted run stopped."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deltalake.transaction import AddAction

from riftwatch.debate import Input
from riftwatch.ingest import Ingest
from riftwatch.posts import Batch
from riftwatch.progress import Progress
from riftwatch.reading import Archive, Block
from riftwatch.store import Store
from riftwatch.store.marks import Mark, latest_marks
from riftwatch.threads import map_ahead

COMMIT_BYTES = 16 << 20  # of input


class _Piece(NamedTuple):
    mark: Mark
    block: Block | None  # None: the end of a file
    bytes_done: int  # of all the files


def add_archives(store: Store, archives: Sequence[Archive], settings: Input, progress: Progress) -> set[str]:
    """Returns notes for the user."""
    ingest, marks = Ingest(store.log, store.settings.debate), latest_marks(store.log.snapshot())
    sources = [_source(archive, settings) for archive in archives]
    starts = [marks.get(source, Mark(source, 0)) for source in sources]
    unread = [(archive, start) for archive, start in zip(archives, starts, strict=True) if not start.finished]
    notes = set()
    if len(unread) < len(archives):
        notes.add(f"Skipped {len(archives) - len(unread):,} unchanged file(s) that the store already holds.")

    def stage(pieces: list[_Piece]) -> tuple[list[AddAction], int]:
        batches = [piece.block.parse() if piece.block else Batch() for piece in pieces]
        notes.update(*(batch.notes for batch in batches))
        reached = [
            piece.mark._replace(notices=batch.notices, filtered=batch.filtered)
            for piece, batch in zip(pieces, batches, strict=True)
        ]
        return ingest.stage(Batch.join(batches), reached), pieces[-1].bytes_done

    total = sum(archive.size for archive, _ in unread)
    for files, bytes_done in map_ahead(stage, _grouped(_pieces(unread))):
        store.log.commit(files)
        progress("Reading and scoring", bytes_done, total)
    return notes


def _source(archive: Archive, settings: Input) -> str:
    """A file that has changed, or is to be read another way, is a new source; its repeats count once."""
    status = archive.path.stat()
    identity = (archive.path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns, settings)
    return "file:" + hashlib.sha256(repr(identity).encode()).hexdigest()[:32]


def _pieces(unread: list[tuple[Archive, Mark]]) -> Iterator[_Piece]:
    bytes_before = 0
    for archive, start in unread:
        position = start.position
        for block in archive.blocks():
            if block.end > position:
                position = block.end
                yield _Piece(Mark(start.source, position), block, bytes_before + block.bytes_done)
        bytes_before += archive.size
        yield _Piece(Mark(start.source, position, finished=True), None, bytes_before)


def _grouped(pieces: Iterator[_Piece]) -> Iterator[list[_Piece]]:
    """Many small files share a commit."""
    group: list[_Piece] = []
    weight = 0
    for piece in pieces:
        if piece.block and group and weight + piece.block.weight > COMMIT_BYTES:
            yield group
            group, weight = [], 0
        group.append(piece)
        weight += piece.block.weight if piece.block else 0
    if group:
        yield group

"""Adds files to the log, each row once, and resumes where an interrupted run stopped."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from riftwatch.debate.file import Input
from riftwatch.pipeline.ingest import Ingest
from riftwatch.reading import Archive, Block
from riftwatch.reading.normalise import normalise_all
from riftwatch.store import Store
from riftwatch.store.data_files import DataFile
from riftwatch.store.marks import FILE, Mark, Marks
from riftwatch.support.progress import Progress
from riftwatch.support.threads import in_groups, map_ahead

GROUP_BYTES = 16 << 20  # of input, which one thread scores and writes at a time
COMMIT_BYTES = 128 << 20  # a second or two of work, which is all that an interrupted run must repeat
MODEL_COMMIT_BYTES = 64 << 10  # a model takes seconds to score this much, so commit before work is lost


class _Piece(NamedTuple):
    mark: Mark
    block: Block | None  # None: the end of a file
    bytes_done: int  # of all the files
    is_verified: bool  # False until a compressed file's checksum has been read; no commit may end here

    @property
    def weight(self) -> int:
        return self.block.weight if self.block else 0


def add_archives(store: Store, archives: Sequence[Archive], settings: Input, progress: Progress) -> set[str]:
    """Score and append the rows of these files that the log lacks, and return notes for the user."""
    ingest, marks = Ingest(store.log, store.settings.debate), store.log.snapshot().marks
    sources = [_source(archive, settings) for archive in archives]
    unread = [
        (archive, name) for archive, name in zip(archives, sources, strict=True) if not marks.finished(name)
    ]
    notes = {note for archive, _ in unread for note in archive.container.notes}
    if len(unread) < len(archives):
        skipped = "a frame" if archives[0].digest else f"{len(archives) - len(unread):,} unchanged file(s)"
        notes.add(f"Skipped {skipped} that the store already holds.")

    def stage(pieces: list[_Piece]) -> tuple[list[DataFile], int, _Piece]:
        parts = [piece.block.extract() if piece.block else None for piece in pieces]
        reached = [
            piece.mark._replace(notices=part.extract.notices) if part else piece.mark
            for piece, part in zip(pieces, parts, strict=True)
        ]
        batch = normalise_all([part for part in parts if part], archives[0].score)
        del parts  # so that the cells as they were read are freed before scoring
        notes.update(batch.notes)
        return ingest.stage(batch, reached), sum(piece.weight for piece in pieces), pieces[-1]

    total = sum(archive.size for archive, _ in unread)
    model_bytes = MODEL_COMMIT_BYTES if store.settings.debate.sentiment.model else None
    pieces = _pieces(unread, marks, model_bytes)
    commit_bytes, staged_bytes = model_bytes or COMMIT_BYTES, 0
    staged: list[DataFile] = []
    groups = in_groups(pieces, lambda piece: piece.weight, min(GROUP_BYTES, commit_bytes))
    for files, weight, last in map_ahead(stage, groups):
        staged, staged_bytes = staged + files, staged_bytes + weight
        if last.is_verified and staged_bytes + weight > commit_bytes:  # another such group would not fit
            store.log.commit(staged)
            staged, staged_bytes = [], 0
        progress("Reading and scoring", last.bytes_done, total)
    if staged:
        store.log.commit(staged)
    return notes


def _source(archive: Archive, settings: Input) -> str:
    """Name a file's source. A changed file or new input settings give a new name; duplicates count once."""
    if archive.digest:
        return FILE + hashlib.sha256(repr((archive.digest, settings)).encode()).hexdigest()[:32]
    status = archive.path.stat()
    identity = (archive.path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns, settings)
    written = repr(identity).replace(", seed_columns=()", "")  # so that earlier stores know their files
    return FILE + hashlib.sha256(written.encode()).hexdigest()[:32]


def _pieces(unread: list[tuple[Archive, str]], marks: Marks, block_bytes: int | None) -> Iterator[_Piece]:
    bytes_before = 0
    for archive, source in unread:
        position, is_verified = marks.position(source), not archive.is_compressed
        if block_bytes and not is_verified:  # a slow scorer must commit as it goes, so read to the end first
            deque(archive.blocks(), maxlen=0)
            is_verified = True
        for block in archive.blocks(block_bytes=block_bytes) if block_bytes else archive.blocks():
            if block.end > position:
                yield _Piece(
                    Mark(source, position, block.end), block, bytes_before + block.bytes_done, is_verified
                )
                position = block.end
        bytes_before += archive.size
        yield _Piece(Mark(source, position, position, finished=True), None, bytes_before, True)

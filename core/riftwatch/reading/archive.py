"""A file of posts, and its blocks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from riftwatch.debate.file import ScoreColumn
from riftwatch.posts.schema import Batch
from riftwatch.reading.day_order import DayOrder
from riftwatch.reading.extract import Container, Slice
from riftwatch.reading.limits import BLOCK_BYTES
from riftwatch.reading.normalise import Part, normalise_all
from riftwatch.support.threads import in_groups


@dataclass(frozen=True)
class Block:
    """Some whole rows of a file. Blocks may be parsed in any order and on any thread."""

    end: int  # its last line or row, counted from 1
    bytes_done: int  # of the file on disk, up to here
    weight: int  # its own bytes, uncompressed
    extract: Callable[[], Part]
    score: ScoreColumn | None

    def parse(self) -> Batch:
        return normalise_all([self.extract()], self.score)


@dataclass(frozen=True)
class Archive:
    """A file whose format is known. It is open only while its blocks are being read."""

    path: Path
    size: int  # on disk
    container: Container
    day_order: DayOrder
    score: ScoreColumn | None = None
    is_compressed: bool = False  # then damage may show only at its end, in the checksum
    digest: str | None = None  # of a data frame's cells. A frame has no file, and its `path` is only a name.

    @property
    def format(self) -> str:
        return self.container.format

    def blocks(self, *, block_bytes: int = BLOCK_BYTES) -> Iterator[Block]:
        """Reads the file in blocks. The result for a row does not depend on `block_bytes`."""
        for part in self.container.slices(block_bytes):
            yield Block(part.end, part.bytes_done, part.weight, partial(self._extract, part), self.score)

    def _extract(self, part: Slice) -> Part:
        return Part(part.extract(), str(self.path), self.day_order.day_first)


@dataclass(frozen=True)
class BlockGroup:
    """Consecutive blocks of one file or of many, so that small files share the fixed cost of each step."""

    blocks: list[Block]
    bytes_done: int  # of all the files, up to here

    def parse(self) -> Batch:
        batch = normalise_all([block.extract() for block in self.blocks], self.blocks[0].score)
        return replace(batch, posts=batch.posts.combine_chunks())


def block_groups(archives: Iterable[Archive]) -> Iterator[BlockGroup]:
    """Reads every row of some files, in order, in groups of about BLOCK_BYTES."""
    for blocks in in_groups(_blocks_of_all(archives), lambda block: block.weight, BLOCK_BYTES):
        yield BlockGroup(blocks, blocks[-1].bytes_done)


def _blocks_of_all(archives: Iterable[Archive]) -> Iterator[Block]:
    """Counts `bytes_done` from the start of the first file."""
    bytes_before = 0
    for archive in archives:
        for block in archive.blocks():
            yield replace(block, bytes_done=bytes_before + block.bytes_done)
        bytes_before += archive.size

"""What a feed must know after a restart: its cursor, what it has kept, and what it has yet to fetch."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from riftwatch.errors import RiftwatchError

_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA secure_delete = ON;
    PRAGMA journal_mode = TRUNCATE;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, draws INTEGER, post_id TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS cursor (only INTEGER PRIMARY KEY, time_us INTEGER, seq INTEGER, url TEXT);
    CREATE TABLE IF NOT EXISTS visits (due_us INTEGER, name TEXT, PRIMARY KEY (due_us, name)) WITHOUT ROWID;
    COMMIT;
"""


class Cursor(NamedTuple):
    time_us: int  # of the newest event
    seq: int | None  # its number, which only the server at `url` knows
    url: str


class Kept(NamedTuple):
    draws: bool  # whether replies, quotes and reposts are kept for its sake
    post_id: str | None  # if the feed knows it by another name than the store does


class Visit(NamedTuple):
    due_us: int
    name: str  # of the post whose replies are to be fetched


class Memory:
    """On disk, so it needs SQLite's 2 MB cache however much it holds. Nothing lasts until `save`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)
        self._execute = database.cursor().execute

    def cursor(self) -> Cursor | None:
        row = self._execute("SELECT time_us, seq, url FROM cursor").fetchone()
        return Cursor(*row) if row else None

    def recall(self, name: str) -> Kept | None:
        row = self._execute("SELECT draws, post_id FROM kept WHERE key = ?", (_key(name),)).fetchone()
        return Kept(*row) if row else None

    def keep(self, name: str, kept: Kept) -> None:
        self._execute("REPLACE INTO kept VALUES (?, ?, ?)", (_key(name), *kept))

    def forget(self, name: str) -> None:
        self._execute("DELETE FROM kept WHERE key = ?", (_key(name),))

    def plan(self, visit: Visit) -> None:
        self._execute("REPLACE INTO visits VALUES (?, ?)", visit)

    def take_visit(self, now_us: int) -> Visit | None:
        """The one that is longest overdue."""
        row = self._execute("SELECT * FROM visits WHERE due_us <= ? ORDER BY due_us", (now_us,)).fetchone()
        if row is None:
            return None
        self._execute("DELETE FROM visits WHERE due_us = ? AND name = ?", row)
        return Visit(*row)

    def save(self, cursor: Cursor) -> None:
        self._execute("REPLACE INTO cursor VALUES (1, ?, ?, ?)", cursor)
        self._database.commit()


@contextmanager
def open_memory(path: Path) -> Iterator[Memory]:
    """One process at a time may have it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            yield Memory(database)
    except sqlite3.DatabaseError as error:
        in_use = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        raise RiftwatchError(f"{path}: {'another `collect` is using it' if in_use else error}") from error


def _key(name: str) -> bytes:
    return hashlib.blake2s(name.encode(), digest_size=12).digest()

"""Removes killed workers from the consumer group, so that a restart need not wait for their time-out.

Each worker holds a lock on a file in the store that has its client id as name. A file that nobody holds
shows that its worker is dead. A mistake would only cost a rebalance, since the store refuses repeats.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from riftwatch.errors import RiftwatchError
from riftwatch.store.access import WORKERS
from riftwatch_stream.kafka.topic import Topic


@contextmanager
def client_id(store_folder: Path, topic: Topic, group: str) -> Iterator[str]:
    """Removes the dead workers, and gives this one a client id for as long as it lives."""
    folder = store_folder / WORKERS
    folder.mkdir(exist_ok=True)
    for path in folder.glob("*.lock"):
        # A lock that is held gives an OSError. After any other failure, the time-out removes that worker.
        with suppress(OSError, RiftwatchError), FileLock(path, timeout=0):
            topic.remove_client(group, path.stem)
            path.unlink()
    own = folder / f"riftwatch-{secrets.token_hex(6)}.lock"
    try:
        with FileLock(own):
            yield own.stem
    finally:
        own.unlink(missing_ok=True)

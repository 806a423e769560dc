"""Keeps other users of the machine out of a store.

Only the folder is closed. The files in it follow the umask, because Delta and SQLite write some of them, and
so that an owner can share the store with a group.
"""

import os
import stat
import warnings
from pathlib import Path

LOG_POINTER, LOCK, UNFINISHED = "log.url", "lock", "unfinished"
FEEDS = "feeds"  # the folder of the feeds' SQLite files, each named after the id of the log that it fills
WORKERS = "workers"  # the folder of the locks that show which workers are alive
NOTIFIED = "notified.json"  # when the monitor first offered each alert
FOLDERS = ("log", "derived", "checkpoints", "index", "nightly", FEEDS, WORKERS)
# These files hold no names.
FILES = (LOG_POINTER, LOCK, UNFINISHED, NOTIFIED, "audit.json", "live.json", "unlisted.json")

_SHARED_ON_PURPOSE = stat.S_ISGID | stat.S_IWGRP  # how a folder is set up for the services of one group


def make_private(folder: Path, has_local_log: bool = True) -> None:
    """Create a store's folder for its owner alone, or close an existing one that any user may enter.

    A folder that also holds other things, such as a home or a project, stays open. There the store's own
    subfolders are closed.
    """
    folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    if not folder.stat().st_mode & stat.S_IRWXO or _is_another_users(folder):
        return
    try:
        names = {path.name for path in folder.iterdir() if path.suffix != ".draft"}
        if folder.stat().st_uid == os.geteuid() and names <= {*FOLDERS, *FILES}:
            _close(folder)
        else:
            for name in FOLDERS:
                if has_local_log or name != "log":
                    (folder / name).mkdir(stat.S_IRWXU, exist_ok=True)
                    _close(folder / name)
    except OSError as error:
        warnings.warn(f"other users can read {folder}, and it could not be closed: {error}", stacklevel=2)


def _is_another_users(folder: Path) -> bool:
    """A subfolder that root made in another user's store would lock that user out."""
    return any(
        path.exists() and path.stat().st_uid != os.geteuid()
        for path in (folder / "log", folder / LOG_POINTER)
    )


def _close(folder: Path) -> None:
    mode = stat.S_IMODE(folder.stat().st_mode)
    if mode & stat.S_IRWXO:
        is_shared = mode & _SHARED_ON_PURPOSE == _SHARED_ON_PURPOSE
        folder.chmod(mode & ~stat.S_IRWXO & ~(0 if is_shared else stat.S_IRWXG))

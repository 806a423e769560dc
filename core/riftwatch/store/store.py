"""A store's folder, and who may write what in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import msgspec
import pyarrow as pa
from deltalake.transaction import AddAction

from riftwatch.days import Calendar
from riftwatch.errors import RiftwatchError
from riftwatch.results import Results
from riftwatch.settings import Settings
from riftwatch.store.checkpoints import Checkpoints
from riftwatch.store.derived import Derived
from riftwatch.store.log import Log, Snapshot
from riftwatch.store.schema import SETTINGS
from riftwatch.store.view import PostView


class Store:
    """Anyone may read, and append to the log. Only the holder of `lock` writes anything else."""

    def __init__(self, folder: Path, log: Log, settings: Settings) -> None:
        self.folder, self.log, self.settings = folder, log, settings
        self.derived = Derived(folder / "derived")
        self.checkpoints = Checkpoints(folder / "checkpoints")
        self._scratch: Path | None = None

    @staticmethod
    def open(folder: Path) -> "Store":
        log = Log(folder / "log") if Log.exists(folder / "log") else None
        settings = stored_settings(log.snapshot()) if log else None
        if log is None or settings is None:
            raise RiftwatchError(f"{folder} is not a Riftwatch store; `riftwatch run` makes one")
        return Store(folder, log, settings)

    @staticmethod
    def open_or_create(folder: Path, settings: Settings) -> "Store":
        """A store that exists keeps its own settings, which the caller should compare."""
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / "create.lock"):
            if not Log.exists(folder / "log"):
                Log.create(folder / "log")
            log = Log(folder / "log")
            if not log.snapshot().files(SETTINGS):
                log.commit(stage_settings(log, settings))
        return Store.open(folder)

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.settings.debate.timezone)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """The system releases it when its holder dies, so none is ever left behind."""
        try:
            held = filelock.FileLock(self.folder / "lock").acquire(blocking=False)
        except filelock.Timeout as error:
            raise RiftwatchError(f"{self.folder} is in use by another `run` or `monitor`") from error
        with held:
            # The store's disk is known to be large; the system's temporary folder may be memory.
            self._scratch = self.folder
            yield

    def view(self, snapshot: Snapshot | None = None) -> PostView:
        return PostView(snapshot or self.log.snapshot(), self.calendar, self._scratch)

    def results(self) -> Results:
        return self.derived.results()

    def check_settings(self, wanted: Settings) -> None:
        if differences := self.settings.differences(wanted):
            raise RiftwatchError(
                f"{self.folder} was built with other settings ({', '.join(differences)}). To work it out "
                "anew from the posts that it holds, use `riftwatch run --rebuild` with the new settings; "
                "or choose another --store"
            )


def stored_settings(snapshot: Snapshot) -> Settings | None:
    rows = snapshot.table(SETTINGS)["settings"].to_pylist()
    return msgspec.json.decode(rows[0], type=Settings) if rows else None


def stage_settings(log: Log, settings: Settings) -> list[AddAction]:
    return log.stage(SETTINGS, pa.table({"settings": [msgspec.json.encode(settings).decode()]}))

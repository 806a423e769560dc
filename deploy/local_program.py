"""A program that runs with a folder of its own, for as long as a `with` block lasts."""

import atexit
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Self

START_TIMEOUT_S = 120
STOP_TIMEOUT_S = 30
TAIL_CHARACTERS = 3000


class LocalProgram(ABC):
    """Its data, settings and log are in `folder`.

    A `detached` one does not hear the terminal's Ctrl-C, so that its clients can be stopped first.
    """

    def __init__(self, name: str, folder: Path | str, log_name: str, detached: bool = False) -> None:
        self._name, self._detached = name, detached
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log_file = self.folder / log_name
        self._log_start = 0
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def pid(self) -> int | None:
        """None when it is not running."""
        return self._process.pid if self._process and self._process.poll() is None else None

    def start(self) -> None:
        """Start, or start again on the same data and ports. Returns when clients are served."""
        if self.pid:
            return
        command = self._prepare()
        with self.log_file.open("ab") as log:
            self._log_start = log.tell()
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=self._detached
            )
        atexit.register(self.stop, kill=True)
        try:
            self._wait_until_ready()
        except BaseException:
            self.stop(kill=True)
            raise

    def stop(self, kill: bool = False) -> None:
        """Shut down cleanly, or with `kill` as in a crash. Returns when the process is gone."""
        if self._process is None:
            return
        try:
            if kill:
                self._process.kill()
            end(self._process)
        finally:
            self._process = None
            atexit.unregister(self.stop)

    def logged(self) -> str:
        """Since it last started."""
        return self.log_file.read_bytes()[self._log_start :].decode(errors="replace")

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while not self._is_ready():
            if not self.pid or time.monotonic() > deadline:
                raise RuntimeError(
                    f"{self._name} did not start. The end of {self.log_file}:\n{tail(self.logged())}"
                )
            time.sleep(0.05)

    @abstractmethod
    def _prepare(self) -> list[str]:
        """Write its settings, and return its command."""

    @abstractmethod
    def _is_ready(self) -> bool: ...


def end(process: subprocess.Popen[bytes]) -> None:
    """Ask a process to stop, and kill it if it does not."""
    try:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_TIMEOUT_S)
    finally:
        process.kill()
        process.wait()


def tail(output: str) -> str:
    return output[-TAIL_CHARACTERS:]

"""A program that serves HTTP on loopback, for as long as a `with` block lasts."""

import json
import shutil
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from loopback import free_ports

START_TIMEOUT_S = 60
STOP_TIMEOUT_S = 30


class LocalServer:
    """Its data, settings and log are in `folder`. It starts again on the same data and port."""

    PROGRAMS: tuple[str, ...]  # the names that it may be installed under
    HOW_TO_GET: str

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log_file = self.folder / "server.log"
        self.address = f"127.0.0.1:{free_ports(1)[0]}"
        self.url = f"http://{self.address}"
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @classmethod
    def program(cls) -> str | None:
        return next(filter(None, map(shutil.which, cls.PROGRAMS)), None)

    def start(self) -> None:
        """Returns when requests are served."""
        if not (program := self.program()):
            raise RuntimeError(f"{self.PROGRAMS[0]} is missing: {self.HOW_TO_GET}")
        settings_file = self.folder / "settings.yml"
        settings_file.write_text(json.dumps(self._settings(), indent=2))  # JSON is YAML
        command = [program, f"--config.file={settings_file}", f"--web.listen-address={self.address}"]
        with self.log_file.open("ab") as log:
            self._process = subprocess.Popen(
                [*command, *self._flags()], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        try:
            self._wait_until_ready(self._process)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if self._process:
            end(self._process)
            self._process = None

    def get(self, path: str) -> bytes:
        return fetch(self.url + path)

    def _wait_until_ready(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                self.get("/-/ready")
                return
            time.sleep(0.05)
        tail = self.log_file.read_text(errors="replace")[-3000:]
        raise RuntimeError(f"{self.PROGRAMS[0]} did not start. The end of {self.log_file}:\n{tail}")

    def _settings(self) -> dict[str, Any]:
        raise NotImplementedError

    def _flags(self) -> list[str]:
        raise NotImplementedError


def end(process: subprocess.Popen[bytes]) -> None:
    """Ask a process to stop, and kill it if it does not."""
    try:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_TIMEOUT_S)
    finally:
        process.kill()
        process.wait()


def fetch(request: str | urllib.request.Request) -> bytes:
    """Past any proxy that the environment names, since it could not reach our loopback."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10) as response:
        return bytes(response.read())

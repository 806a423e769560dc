"""What Prometheus and Alertmanager share: their flags, and HTTP on loopback."""

import json
import shutil
import urllib.request
from abc import abstractmethod
from pathlib import Path
from typing import Any

from local_program import LocalProgram
from loopback import free_ports


class LocalServer(LocalProgram):
    PROGRAMS: tuple[str, ...]  # the names that it may be installed under
    HOW_TO_GET: str

    def __init__(self, folder: Path | str) -> None:
        super().__init__(self.PROGRAMS[0], folder, "server.log")
        self.address = f"127.0.0.1:{free_ports(1)[0]}"
        self.url = f"http://{self.address}"

    @classmethod
    def program(cls) -> str | None:
        return next(filter(None, map(shutil.which, cls.PROGRAMS)), None)

    def get(self, path: str) -> bytes:
        return fetch(self.url + path)

    def _prepare(self) -> list[str]:
        if not (program := self.program()):
            raise RuntimeError(f"{self.PROGRAMS[0]} is missing: {self.HOW_TO_GET}")
        settings_file = self.folder / "settings.yml"
        settings_file.write_text(json.dumps(self._settings(), indent=2))  # JSON is YAML
        return [
            program,
            f"--config.file={settings_file}",
            f"--web.listen-address={self.address}",
            *self._flags(),
        ]

    def _is_ready(self) -> bool:
        try:
            self.get("/-/ready")
        except OSError:
            return False
        return True

    @abstractmethod
    def _settings(self) -> dict[str, Any]: ...

    @abstractmethod
    def _flags(self) -> list[str]: ...


def fetch(request: str | urllib.request.Request) -> bytes:
    """Past any proxy that the environment names, since it could not reach our loopback."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10) as response:
        return bytes(response.read())

"""A real Alertmanager on loopback, with the shipped routing, for tests and demos."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.request import Request

import yaml

from local_server import LocalServer, fetch

ROUTING = Path(__file__).parent.resolve() / "alertmanager" / "alertmanager.yml"


class LocalAlertmanager(LocalServer):
    PROGRAMS = ("prometheus-alertmanager", "alertmanager")
    HOW_TO_GET = "install Alertmanager (Debian: apt install prometheus-alertmanager)"

    def __init__(self, folder: Path | str) -> None:
        super().__init__(folder)
        self.routing: dict[str, Any] = yaml.safe_load(ROUTING.read_text())
        self.routing["templates"] = [str(ROUTING.parent / name) for name in self.routing["templates"]]

    def subscribe(self, audience: str, receiver: dict[str, Any], matchers: Sequence[str] = ()) -> None:
        """Add a subscription before `start`, as someone would in the file."""
        branches = self.routing["route"]["routes"]
        (branch,) = (branch for branch in branches if branch["matchers"] == [f'audience="{audience}"'])
        route = {"receiver": receiver["name"], "matchers": list(matchers), "continue": True}
        branch["routes"] = [*(branch["routes"] or []), route]
        self.routing["receivers"].append(receiver)

    def alerts(self) -> list[dict[str, Any]]:
        """Those that are firing."""
        return list(json.loads(self.get("/api/v2/alerts")))

    def fire(self, alert: dict[str, Any]) -> None:
        """As Prometheus would."""
        body, headers = json.dumps([alert]).encode(), {"Content-Type": "application/json"}
        fetch(Request(f"{self.url}/api/v2/alerts", body, headers))

    def _settings(self) -> dict[str, Any]:
        return self.routing

    def _flags(self) -> list[str]:
        return [
            f"--storage.path={self.folder / 'data'}",
            "--cluster.listen-address=",
            f"--web.external-url={self.url}",
        ]

"""A real Prometheus on loopback, for tests and demos.

with LocalPrometheus(folder, {"riftwatch-monitor": ["127.0.0.1:9464"]}) as prometheus:
    prometheus.query("up")  # empty for the first five seconds, until it has found its targets
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from local_server import LocalServer

RULES = Path(__file__).parent.resolve() / "prometheus" / "rules.yml"
INTERVAL = "1s"


class LocalPrometheus(LocalServer):
    """Scrapes `targets`, which are addresses by job. With `alertmanager`, it runs the shipped rules."""

    PROGRAMS = ("prometheus",)
    HOW_TO_GET = "install Prometheus (Debian: apt install prometheus)"

    def __init__(
        self, folder: Path | str, targets: Mapping[str, Sequence[str]], alertmanager: str | None = None
    ) -> None:
        super().__init__(folder)
        self.targets, self._alertmanager = dict(targets), alertmanager

    def query(self, expression: str) -> list[dict[str, Any]]:
        """The series of an instant query, each with its `metric` and its `value`."""
        return list(
            json.loads(self.get(f"/api/v1/query?{urlencode({'query': expression})}"))["data"]["result"]
        )

    def _settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {
            "global": {"scrape_interval": INTERVAL, "evaluation_interval": INTERVAL},
            "scrape_configs": [{"job_name": job, **_static(found)} for job, found in self.targets.items()],
        }
        if self._alertmanager:
            settings["rule_files"] = [str(RULES)]
            settings["alerting"] = {"alertmanagers": [_static([self._alertmanager])]}
        return settings

    def _flags(self) -> list[str]:
        return [
            f"--storage.tsdb.path={self.folder / 'data'}",
            f"--rules.alert.resend-delay={INTERVAL}",
            f"--web.external-url={self.url}",
        ]


def _static(addresses: Sequence[str]) -> dict[str, Any]:
    return {"static_configs": [{"targets": list(addresses)}]}

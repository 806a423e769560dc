"""The routes of the monitor's HTTP server."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from riftwatch.errors import RiftwatchError
from riftwatch_stream.health import REGISTRY
from riftwatch_stream.monitor.serving.api import resources
from riftwatch_stream.monitor.serving.metrics import MonitorStateMetrics
from riftwatch_stream.monitor.serving.page_routes import page_routes, waiting_routes
from riftwatch_stream.monitor.serving.selection import parameters_of, select
from riftwatch_stream.monitor.serving.server import serving
from riftwatch_stream.monitor.serving.store_reader import StoreReader
from riftwatch_stream.monitor.state import MonitorState

_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class Site:
    address: tuple[str, int] | None = None  # None: nothing listens
    notify_history: bool = False
    allowed_hosts: tuple[str, ...] = ()  # names that it answers to, besides the machine's own
    public_url: str | None = None

    @contextmanager
    def showing(self, latest: Callable[[], MonitorState], folder: Path) -> Iterator[None]:
        """Serve the monitor's latest state. `folder` is its store."""

        async def metrics(_: web.Request) -> web.Response:
            text = generate_latest(MonitorStateMetrics(latest(), time.time(), self.notify_history, self._url))
            text += generate_latest(REGISTRY)  # the process's own, and those of a feed that runs in it
            return web.Response(body=text, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

        with closing(StoreReader(folder)) as reader:
            routes = [web.get("/metrics", metrics), *_api_routes(latest), *page_routes(latest, reader)]
            with self._serving(routes):
                yield

    def waiting(self, reason: str) -> AbstractContextManager[None]:
        """Say at every path what the monitor waits for. /metrics fails, so Prometheus sees it as down."""

        async def metrics(_: web.Request) -> web.Response:
            return web.Response(text=f"{reason}\n", status=503)

        async def api(_: web.Request) -> web.Response:
            return _json({"error": reason}, status=503)

        routes = [web.get("/metrics", metrics), web.get("/api{path:(/.*)?}", api), *waiting_routes(reason)]
        return self._serving(routes)

    def _serving(self, routes: list[web.RouteDef]) -> AbstractContextManager[None]:
        async def health(_: web.Request) -> web.Response:
            return web.Response(text="ok\n")

        if self.address is None:
            return nullcontext()
        names = [*self.allowed_hosts, *filter(None, [urlsplit(self.public_url or "").hostname])]
        return serving([web.get("/healthz", health), *routes], *self.address, names)

    @property
    def _url(self) -> str | None:
        if self.public_url or self.address is None:
            return self.public_url
        host, port = self.address
        host = _LOOPBACK_OF_WILDCARD.get(host, host)
        return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _api_routes(latest: Callable[[], MonitorState]) -> list[web.RouteDef]:
    by_name = resources()

    async def index(_: web.Request) -> web.Response:
        return _json(
            [{"path": f"/api/{name}", "parameters": parameters_of(by_name[name])} for name in by_name]
        )

    async def rows(request: web.Request) -> web.Response:
        if not (resource := by_name.get(request.match_info["name"])):
            return _json({"error": "no such path; /api lists them"}, status=404)
        try:
            return _json(select(resource, latest(), request.query.items()))
        except RiftwatchError as error:
            return _json({"error": str(error)}, status=400)

    return [web.get("/api", index), web.get("/api/{name}", rows)]


def _json(content: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(content), status=status, content_type="application/json")

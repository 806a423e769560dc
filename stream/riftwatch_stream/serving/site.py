"""Which path answers with what."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from riftwatch_stream.bulletin import Bulletin
from riftwatch_stream.serving.metrics import BulletinMetrics
from riftwatch_stream.serving.server import serving


@dataclass(frozen=True)
class Site:
    address: tuple[str, int] | None = None  # None: nothing listens
    notify_history: bool = False

    def showing(self, latest: Callable[[], Bulletin]) -> AbstractContextManager[None]:
        return serving(self._routes(latest), *self.address) if self.address else nullcontext()

    def _routes(self, latest: Callable[[], Bulletin]) -> list[web.RouteDef]:
        async def metrics(_: web.Request) -> web.Response:
            text = generate_latest(BulletinMetrics(latest(), time.time(), self.notify_history))
            return web.Response(body=text, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

        async def health(_: web.Request) -> web.Response:
            return web.Response(text="ok\n")

        return [web.get("/metrics", metrics), web.get("/healthz", health)]

"""An HTTP server on a thread of its own, so that it answers while the monitor works."""

import asyncio
import ipaddress
import os
import socket
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import closing, contextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from riftwatch.errors import RiftwatchError
from riftwatch.present.charts import script_hash
from riftwatch_stream.service import logger

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": f"default-src 'none'; script-src 'self' {script_hash()}; connect-src 'self'; "
    "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def serving(
    routes: Iterable[web.RouteDef], host: str, port: int, allowed_hosts: Iterable[str]
) -> Iterator[None]:
    app = web.Application()
    app.add_routes(routes)
    app.on_response_prepare.append(_add_headers)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    names = {name.lower() for name in ("localhost", host, socket.gethostname(), *allowed_hosts)}

    @web.middleware
    async def refuse_rebinding(request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuse DNS rebinding, where a website points its own name at this server to read it."""
        if (name := _host_asked_for(request)) not in names and not _is_ip_address(name):
            raise web.HTTPMisdirectedRequest(
                text="Ask for this server by its IP address, or start it with --allow-host and this name.\n"
            )
        return await handler(request)

    app.middlewares.append(refuse_rebinding)
    with _background_loop() as run:
        run(runner.setup())
        try:
            run(_listen(runner, host, port))
            yield
        finally:
            run(runner.cleanup())


@contextmanager
def _background_loop() -> Iterator[Callable[[Coroutine[object, object, None]], None]]:
    """Give a function that runs a coroutine on the loop's thread, and waits for it."""
    with closing(asyncio.new_event_loop()) as loop:
        thread = threading.Thread(target=loop.run_forever, name="http", daemon=True)
        thread.start()
        try:
            yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop).result()
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    site = web.TCPSite(runner, host, port)
    try:
        await site.start()
    except (socket.gaierror, UnicodeError) as error:
        raise RiftwatchError(f"cannot listen on {host}:{port}: no such host") from error
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise RiftwatchError(f"cannot listen on {host}:{port}: {reason}") from error
    logger.info("Serving %s", site.name)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


def _host_asked_for(request: web.Request) -> str:
    try:
        return request.url.host or ""
    except ValueError:
        raise web.HTTPBadRequest(text="The Host header is malformed.\n") from None


def _is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True

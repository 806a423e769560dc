"""The paths of the live page. Links between them are relative, so a proxy may serve them under any prefix."""

import asyncio
from collections.abc import Callable, Mapping

from aiohttp import web

from riftwatch.errors import RiftwatchError
from riftwatch_stream.monitor.serving.page import SCRIPT, LivePage, NoSuchPageError, message_page
from riftwatch_stream.monitor.serving.store_reader import StoreReader
from riftwatch_stream.monitor.state import MonitorState

View = Callable[[MonitorState, Mapping[str, str]], str]

# The report's HTML has its own policy, which allows its inline script. Only a header can forbid frames.
_REPORT_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'"}


def page_routes(latest: Callable[[], MonitorState], reader: StoreReader) -> list[web.RouteDef]:
    page, one_at_a_time = LivePage(reader), asyncio.Lock()

    def route(path: str, view: View, headers: Mapping[str, str] | None = None) -> web.RouteDef:
        async def answer(request: web.Request) -> web.Response:
            try:
                async with one_at_a_time:  # on a thread, so that charts never delay the metrics
                    return _html(await asyncio.to_thread(view, latest(), request.query), headers=headers)
            except RiftwatchError as error:
                status = 404 if isinstance(error, NoSuchPageError) else 400
                reason = str(error)
                return _html(
                    message_page("This page cannot be shown", f"{reason[0].upper()}{reason[1:]}."), status
                )

        return web.get(path, answer)

    views = [route("/", page.home), route("/days", page.days), route("/report", page.report, _REPORT_HEADERS)]
    return [web.get("/live.js", _script), *views]


def waiting_routes(reason: str) -> list[web.RouteDef]:
    page = message_page(
        "Waiting for the store", f"{reason} This page will then fill in by itself.", leads_home=False
    )

    async def answer(_: web.Request) -> web.Response:
        return _html(page)

    return [web.get("/live.js", _script), *(web.get(path, answer) for path in ("/", "/days", "/report"))]


async def _script(_: web.Request) -> web.Response:
    return web.Response(text=SCRIPT, content_type="text/javascript")


def _html(page: str, status: int = 200, headers: Mapping[str, str] | None = None) -> web.Response:
    response = web.Response(text=page, status=status, headers=headers, content_type="text/html")
    response.enable_compression()  # a phone fetches it every few seconds
    return response

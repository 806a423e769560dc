"""The Faust worker: topic to store."""

import asyncio
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from riftwatch.store import Store
from riftwatch_stream.faust_app import BUFFERED_MESSAGES, make_app, seek
from riftwatch_stream.intake import Intake, Record, TopicReplacedError
from riftwatch_stream.service import logger, persist
from riftwatch_stream.topic import Layout, Topic

Result = TypeVar("Result")

_LINGER_S = 0.3  # for more messages to share a commit
_LOOK_S = 0.25
_STALLED_S = 5.0
_STOP_WITHIN_S = 10.0


def work(store: Store, topic: Topic, session_s: float, drain: bool, stop: threading.Event) -> None:
    """Returns when stopped or drained. Any error that is raised has left nothing half done."""
    while layout := _wait_for(topic, stop):
        try:
            with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
                worker = _Worker(Intake(store, topic, layout), thread)
                asyncio.run(worker.run(store, topic, session_s, Path(folder), drain, stop))
            return
        except TopicReplacedError:
            logger.warning("The topic %s was deleted; starting over with the next of that name.", topic.name)


def _wait_for(topic: Topic, stop: threading.Event) -> Layout | None:
    if (layout := persist(topic.layout, stop)) is None:
        logger.info("Waiting for the topic %s; `replay` or `collect` makes it.", topic.name)
    while layout is None and not stop.wait(_LOOK_S):
        layout = persist(topic.layout, stop)
    return layout


class _Worker:
    def __init__(self, intake: Intake, thread: ThreadPoolExecutor) -> None:
        self._intake, self._thread = intake, thread
        self._ending = threading.Event()
        self._failure: Exception | None = None

    async def run(
        self, store: Store, topic: Topic, session_s: float, folder: Path, drain: bool, stop: threading.Event
    ) -> None:
        # Each store has a group of its own, so that two can be filled from one topic.
        group = f"riftwatch-{topic.name}-{store.log.id()[:8]}"
        self._app = app = make_app(topic.brokers, group, session_s, folder, self._start_offsets)
        app.agent(app.topic(topic.name, key_serializer="raw", value_serializer="raw", allow_empty=True))(
            self._agent
        )
        watching = asyncio.create_task(self._watch(drain))
        try:
            await app.start()
            logger.info("Storing %s in %s.", topic.name, store.folder)
            while not (stop.is_set() or watching.done() or self._failure or app.crash_reason):
                await asyncio.sleep(0.05)
            failure = self._failure or app.crash_reason or (watching.done() and watching.exception())
        finally:
            self._ending.set()
            watching.cancel()
            with suppress(TimeoutError):
                await asyncio.wait_for(app.stop(), _STOP_WITHIN_S)
        if failure:
            raise failure

    async def _agent(self, stream: Any) -> None:
        """`take` would acknowledge a failed batch, and Faust would restart an agent that raised."""
        async for events in stream.noack_take(BUFFERED_MESSAGES, within=_LINGER_S):
            records = [Record(e.message.partition, e.message.offset, e.message.value or b"") for e in events]
            try:
                for partition in await self._call(self._intake.append, records):
                    await self._realign(partition)
            except Exception as error:
                self._failure = error
                await asyncio.Future()  # until the app is stopped
            for event in events:
                await stream.ack(event)

    async def _watch(self, drain: bool) -> None:
        """Returns when drained. A partition that should move and does not is sent back to its offset."""
        since: dict[tuple[int, int], float] = {}
        while not (drain and await self._call(self._intake.is_drained)):
            backlog, now = await self._call(self._intake.backlog), time.monotonic()
            since = {place: since.get(place, now) for place in backlog.items()}
            for place, began in since.items():
                if now - began > _STALLED_S and self._has(place[0]):
                    await self._realign(place[0])
                    since[place] = time.monotonic()
            await asyncio.sleep(_LOOK_S if drain else 4 * _LOOK_S)

    def _has(self, partition: int) -> bool:
        return self._app.started and any(tp.partition == partition for tp in self._app.consumer.assignment())

    async def _start_offsets(self, partitions: list[int]) -> dict[int, int]:
        return await self._call(self._intake.offsets, partitions)

    async def _realign(self, partition: int) -> None:
        await seek(self._app, {partition: await self._call(self._intake.realign, partition)})

    async def _call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Off the event loop, which must go on answering the group."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, persist, lambda: function(*arguments), self._ending)

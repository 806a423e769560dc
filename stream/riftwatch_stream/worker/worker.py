"""The worker's main loop: it consumes the topic with Faust, and restarts the consumer if it stalls."""

import asyncio
import math
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from aiokafka.errors import KafkaError

from riftwatch.store import Store
from riftwatch.support.threads import in_groups
from riftwatch_stream.kafka.topic import Topic, TopicLayout
from riftwatch_stream.service import logger, retry
from riftwatch_stream.worker.faust_app import BUFFERED_MESSAGES, Member, check, make_app, seek
from riftwatch_stream.worker.membership import client_id
from riftwatch_stream.worker.offsets import KafkaRecord, OffsetTracker, TopicReplacedError

Result = TypeVar("Result")

_LINGER_S = 0.05  # for messages that were sent together to share a commit
_COMMIT_EVERY_S = 0.25  # at most, unless there is a backlog; the time that a commit takes counts toward it
_CHECK_EVERY_S = 0.25
_STALLED_S = 5.0
_STOP_WITHIN_S = 5.0
# A model needs seconds to score one message, so its commits are small and it may be busy for long.
_MODEL_COMMIT_BYTES = 64 << 10
_MODEL_BUSY_S = 4 * 3600.0


def work(store: Store, topic: Topic, session_s: float, drain: bool, stop: threading.Event) -> None:
    """Stores the topic's messages until stopped or drained. An error never leaves a partial commit."""
    try:
        retry(lambda: _work(store, topic, session_s, drain, stop), stop)
    except OSError:
        logger.info("Stopped while Kafka or the store was failing; the next worker resumes.")


def _work(store: Store, topic: Topic, session_s: float, drain: bool, stop: threading.Event) -> None:
    while layout := _wait_for(topic, stop):
        try:
            has_model = bool(store.settings.debate.sentiment.model)
            # Each store has a group of its own, so that two can be filled from one topic.
            group = f"riftwatch-{topic.name}-{store.log.id()[:8]}"
            with (
                tempfile.TemporaryDirectory() as folder,
                ThreadPoolExecutor(1) as thread,
                client_id(store.folder, topic, group) as name,
            ):
                worker = _Worker(OffsetTracker(store, topic, layout), thread, has_model)
                asyncio.run(
                    worker.run(store, topic, Member(group, name, session_s), Path(folder), drain, stop)
                )
            return
        except TopicReplacedError:
            logger.warning("The topic %s was deleted; waiting for a new topic of that name.", topic.name)
        except _StalledError as error:
            logger.warning("%s", error)
        except KafkaError as error:
            raise topic.brokers.failure(error, transient=error.retriable) from error


def _wait_for(topic: Topic, stop: threading.Event) -> TopicLayout | None:
    if (layout := retry(topic.layout, stop)) is None:
        logger.info("Waiting for the topic %s; `replay` or `collect` makes it.", topic.name)
    while layout is None and not stop.wait(_CHECK_EVERY_S):
        layout = retry(topic.layout, stop)
    return layout


class _StalledError(Exception):
    """The topic has messages that nobody stores, though Kafka and the store both answer."""


class _Worker:
    def __init__(self, tracker: OffsetTracker, thread: ThreadPoolExecutor, has_model: bool) -> None:
        self._tracker, self._thread = tracker, thread
        self._commit_bytes = _MODEL_COMMIT_BYTES if has_model else math.inf
        self._busy_s = _MODEL_BUSY_S if has_model else 0.0
        self._ending = threading.Event()
        self._failure: Exception | None = None

    async def run(
        self, store: Store, topic: Topic, member: Member, folder: Path, drain: bool, stop: threading.Event
    ) -> None:
        self._app = app = make_app(topic.brokers, member, self._busy_s, folder, self._start_offsets)
        app.agent(app.topic(topic.name, key_serializer="raw", value_serializer="raw", allow_empty=True))(
            self._agent
        )

        async def serve() -> None:
            await app.start()  # which waits for as long as the group does not admit us
            logger.info("Storing %s in %s.", topic.name, store.folder)
            await asyncio.Future()

        tasks = [asyncio.create_task(serve()), asyncio.create_task(self._watch(drain, member.session_s))]
        ended: set[asyncio.Task[None]] = set()
        try:
            while not (stop.is_set() or ended):
                ended, _ = await asyncio.wait(tasks, timeout=0.05)
                check(app)
                if self._failure:
                    raise self._failure
            for task in ended:
                task.result()
        finally:
            self._ending.set()
            for task in tasks:
                task.cancel()
            with suppress(TimeoutError):
                await asyncio.wait_for(app.stop(), _STOP_WITHIN_S)

    async def _agent(self, stream: Any) -> None:
        """`take` would acknowledge a failed batch, and Faust would restart an agent that raised."""
        async for events in stream.noack_take(BUFFERED_MESSAGES, within=_LINGER_S):
            next_commit_s = time.monotonic() + _COMMIT_EVERY_S
            records = [
                KafkaRecord(e.message.partition, e.message.offset, e.message.value or b"") for e in events
            ]
            try:
                ahead: set[int] = set()
                for some in in_groups(records, lambda record: len(record.value), self._commit_bytes):
                    ahead |= await self._call(self._tracker.append, some)
                for partition in ahead:
                    await self._realign(partition)
            except Exception as error:
                self._failure = error
                await asyncio.Future()  # until the app is stopped
            for event in events:
                await stream.ack(event)
            if len(events) < BUFFERED_MESSAGES:
                await asyncio.sleep(next_commit_s - time.monotonic())

    async def _watch(self, drain: bool, session_s: float) -> None:
        """Seeks a stalled partition back to the store's offset. With `drain`, returns when all is stored.

        If that does not help, Faust itself is stuck, and perhaps still holds the partition for us.
        """
        check_s = _CHECK_EVERY_S if drain else 4 * _CHECK_EVERY_S
        checks: dict[tuple[int, int], int] = {}  # counts checks, so that an outage does not count as a stall
        while not (drain and await self._call(self._tracker.is_drained)):
            backlog = await self._call(self._tracker.backlog)
            checks = {place: checks.get(place, 0) + 1 for place in backlog.items()}
            for (partition, _), count in checks.items():
                if count * check_s > self._busy_s + 2 * (_STALLED_S + session_s):  # past any rebalance
                    raise _StalledError(
                        f"Partition {partition} has stalled; joining the consumer group again."
                    )
                if count % round(_STALLED_S / check_s) == 0 and self._has(partition):
                    await self._realign(partition)
            await asyncio.sleep(check_s)

    def _has(self, partition: int) -> bool:
        return self._app.started and any(tp.partition == partition for tp in self._app.consumer.assignment())

    async def _start_offsets(self, partitions: list[int]) -> dict[int, int]:
        return await self._call(self._tracker.offsets, partitions)

    async def _realign(self, partition: int) -> None:
        await seek(self._app, {partition: await self._call(self._tracker.realign, partition)})

    async def _call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Calls the function on a thread, with retries, so that the event loop can answer the group."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, retry, lambda: function(*arguments), self._ending)

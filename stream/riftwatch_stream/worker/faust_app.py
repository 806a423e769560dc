"""A Faust app that only consumes. It has no tables or web server, and takes its offsets from the store.

Faust has no public way to replace its consumer's thread or to learn of a group's errors. This module alone
uses the private members that do so, which is why Faust and aiokafka are each held to one minor version.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import faust
from aiokafka.errors import KafkaError
from faust.tables import TableManager
from faust.transport.drivers import aiokafka as driver
from faust.types import TP
from mode.threads import WorkerThread

from riftwatch_stream.kafka.brokers import Brokers

# Messages are at most 1 MB, so these bound the memory of a worker that cannot store them.
BUFFERED_MESSAGES = 64
_FETCH_BYTES = 4 << 20
_LEAVE_WITHIN_S = 2.0
_POLL_INTERVAL_S = 1000.0  # Faust's own

StartOffsets = Callable[[list[int]], Awaitable[dict[int, int]]]


class Member(NamedTuple):
    """A worker's place in its consumer group."""

    group: str
    client_id: str
    session_s: float


def make_app(
    brokers: Brokers, member: Member, busy_s: float, folder: Path, start_offsets: StartOffsets
) -> faust.App:
    """Builds the app. Scoring may delay fetching by `busy_s`; heartbeats have their own thread."""
    group, client_id, session_s = member
    app = faust.App(
        group,
        broker=[f"kafka://{address}" for address in brokers.addresses],
        broker_credentials=_credentials(brokers),
        broker_client_id=client_id,
        broker_session_timeout=session_s,
        broker_heartbeat_interval=min(1.0, session_s / 3),
        broker_rebalance_timeout=2 * session_s,
        broker_request_timeout=3 * session_s,
        broker_max_poll_interval=_POLL_INTERVAL_S + busy_s,
        broker_max_poll_records=BUFFERED_MESSAGES,
        consumer_max_fetch_size=_FETCH_BYTES,
        consumer_metadata_max_age_ms=10_000,  # to notice new partitions
        stream_buffer_maxsize=BUFFERED_MESSAGES,
        stream_wait_empty=False,  # the store refuses repeats from a worker that lost its partitions
        stream_recovery_delay=0,
        table_standby_replicas=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
        datadir=folder,
        TableManager=_NoTables,
    )

    class Consumer(driver.Consumer):  # type: ignore[misc]
        def _new_consumer_thread(self) -> _ConsumerThread:
            return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)

        async def seek_to_committed(self) -> Mapping[TP, int]:
            """Faust calls this after each rebalance, and overrides any seek made before it.

            If it outlasts the request time-out, Faust never consumes again, yet keeps its partitions.
            A worker that cannot store does not answer in time, and corrects its offsets later.
            """
            with suppress(TimeoutError):
                async with asyncio.timeout(session_s):
                    return await seek(app, await start_offsets([tp.partition for tp in self.assignment()]))
            return {}

    app.transport.Consumer = Consumer
    return app


def check(app: faust.App) -> None:
    """Raises the error that stopped the consumer, if there is one."""
    if failure := app.crash_reason or app.consumer._thread.failure:
        raise failure


class _NoTables(TableManager):  # type: ignore[misc]
    async def sleep(self, _: float) -> None:
        """Faust subscribes after a second's sleep here. It need only wait until the agent has its topic."""
        while not (len(self.app.topics) or self.should_stop):
            await asyncio.sleep(0.01)


class _QuietThread(WorkerThread):  # type: ignore[misc]
    """A daemon thread that saves its error for `check`, so that a failed worker exits with one message."""

    def __init__(self, service: "_ConsumerThread") -> None:
        super().__init__(service)
        self.daemon = True

    def run(self) -> None:
        try:
            super().run()
        except Exception as error:
            self.service.failure = error


class _ConsumerThread(driver.AIOKafkaConsumerThread):  # type: ignore[misc]
    Worker = _QuietThread
    failure: Exception | None = None

    async def on_start(self) -> None:
        await super().on_start()
        self.add_future(self._watch_group())

    async def _watch_group(self) -> None:
        """Polls for group errors. aiokafka does not rejoin until one is read, and Faust never reads them."""
        try:
            while not self.should_stop:
                self._consumer._coordinator.check_errors()
                await self.sleep(0.5)
        except KafkaError as error:
            self.failure = error

    async def on_thread_stop(self) -> None:
        """Tries briefly to leave the group. With no broker, aiokafka hangs or raises CancelledError."""
        with suppress(KafkaError, TimeoutError, asyncio.CancelledError):
            await asyncio.wait_for(super().on_thread_stop(), _LEAVE_WITHIN_S)

    def on_crash(self, *_: object) -> None:
        """Does nothing, where Faust would print a traceback."""

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        """Commits offsets to Kafka. Only lag monitoring tools read them, so a failure is ignored."""
        with suppress(KafkaError):
            await self._ensure_consumer().commit(
                {driver.ensure_aiokafka_TP(tp): at for tp, at in offsets.items()}
            )
        return True


async def seek(app: faust.App, offsets: dict[int, int]) -> dict[TP, int]:
    """Seeks to the given offsets, in those partitions that are assigned to this worker."""
    places = {tp: offsets[tp.partition] for tp in app.consumer.assignment() if tp.partition in offsets}
    with suppress(KafkaError, TimeoutError):  # a rebalance has begun, and will end in another seek
        await app.consumer.seek_wait({driver.ensure_aiokafka_TP(tp): at for tp, at in places.items()})
    return places


def _credentials(brokers: Brokers) -> Any:
    if brokers.mechanism:
        return faust.SASLCredentials(
            username=brokers.username,
            password=brokers.password,
            ssl_context=brokers.tls,
            mechanism=brokers.mechanism,
        )
    return faust.SSLCredentials(brokers.tls) if brokers.tls else None

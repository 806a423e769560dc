"""Administration of one Kafka topic: creation, partitions, offsets and consumer groups."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import NamedTuple

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition, errors
from kafka.admin import MemberToRemove, OffsetSpec
from kafka.structs import OffsetAndMetadata

from riftwatch.errors import RiftwatchError
from riftwatch.store.marks import PARTITION
from riftwatch_stream.kafka.brokers import Brokers
from riftwatch_stream.service import logger

_ANSWER_WITHIN_S = 10
_CHECK_EVERY_S = 2.0
_DAY_MS = 86_400_000
# The topic holds the only copy of a feed's posts until they are stored, and again until they are backed up.
# But it also holds deleted posts, so they must expire, which they do a whole segment at a time.
_SETTINGS = {
    "cleanup.policy": "delete",
    "retention.ms": str(30 * _DAY_MS),
    "retention.bytes": "-1",
    "segment.ms": str(_DAY_MS),
}


class TopicLayout(NamedTuple):
    id: str  # a recreated topic gets a new id; it is empty on brokers before Kafka 2.8
    partitions: int

    def require_id(self) -> None:
        """Raises without an id, because a store would then skip the first messages of a recreated topic."""
        if not self.id:
            raise RiftwatchError(
                "these brokers give no topic ids, so Riftwatch's own topic needs Kafka 2.8 or later; "
                "`collect kafka --from-brokers` can still read posts from them"
            )

    def source(self, partition: int) -> str:
        """The name under which the store keeps a partition's offset."""
        self.require_id()
        return f"{PARTITION}{self.id}:{partition}"


class Topic(AbstractContextManager["Topic"]):
    def __init__(self, brokers: Brokers, name: str) -> None:
        if not re.fullmatch(r"[a-zA-Z0-9._-]{1,200}", name):
            raise RiftwatchError(f"{name!r} is not a topic name: use letters, digits, dots, _ and -")
        self.brokers, self.name = brokers, name
        with brokers.failures():
            self._admin = KafkaAdminClient(
                **brokers.client_settings(), request_timeout_ms=1000 * _ANSWER_WITHIN_S
            )

    def __exit__(self, *_: object) -> None:
        self._admin.close()

    def layout(self) -> TopicLayout | None:
        """Returns the topic's id and number of partitions, or None if there is no such topic."""
        with self.brokers.failures():
            [found] = self._admin.describe_topics([self.name])
            problem = errors.for_code(found["error_code"])
            if problem is errors.UnknownTopicOrPartitionError:
                return None
            if problem is not errors.NoError:
                raise problem(self.name)
        return TopicLayout(str(found.get("topic_id") or ""), len(found["partitions"]))

    def create(self, partitions: int) -> TopicLayout:
        """Creates the topic unless it exists, with the cluster's default replication."""
        wanted = {self.name: {"num_partitions": partitions, "configs": _SETTINGS}}
        while (layout := self.layout()) is None:
            with self.brokers.failures(), suppress(errors.TopicAlreadyExistsError):
                self._admin.create_topics(wanted, wait_for_metadata=True)
        layout.require_id()
        return layout

    @contextmanager
    def create_and_watch(self, partitions: int, stop: threading.Event) -> Iterator[TopicLayout]:
        """Creates the topic, and sets `stop` if it is deleted, since a producer would wait for ever."""
        layout, ended, deleted = self.create(partitions), threading.Event(), threading.Event()

        def watch() -> None:
            while not (deleted.is_set() or ended.wait(_CHECK_EVERY_S)):
                with suppress(OSError, RiftwatchError):  # the producer reports these itself
                    if (now := self.layout()) is None or now.id != layout.id:
                        logger.error("The topic %s was deleted, with whatever was not stored.", self.name)
                        deleted.set()
                        stop.set()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield layout
        finally:
            ended.set()
        if deleted.is_set():
            raise RiftwatchError(f"start again to recreate {self.name}")

    def first_offsets(self, layout: TopicLayout) -> list[int]:
        return self._offsets(layout, OffsetSpec.EARLIEST)

    def end_offsets(self, layout: TopicLayout) -> list[int]:
        return self._offsets(layout, OffsetSpec.LATEST)

    def next_message(self, partition: int, offset: int, end: int) -> int:
        """The offset of the first message at or after `offset`, or `end`. Not every offset holds one."""
        place, deadline = TopicPartition(self.name, partition), time.monotonic() + _ANSWER_WITHIN_S
        with self.brokers.failures(), closing(self.consumer()) as consumer:
            consumer.assign([place])
            consumer.seek(place, offset)
            while time.monotonic() < deadline:
                for message in consumer.poll(200, max_records=1).get(place, []):
                    return int(message.offset)
                if (consumer.position(place, timeout_ms=1000) or 0) >= end:
                    return end
            raise errors.KafkaTimeoutError(f"no answer about offset {offset}")

    def consumer(self, **settings: object) -> KafkaConsumer:
        """Returns a consumer. It passes over the offsets that retention has removed."""
        with self.brokers.failures():
            return KafkaConsumer(
                **self.brokers.client_settings(),
                enable_auto_commit=False,
                auto_offset_reset="earliest",
                allow_auto_create_topics=False,
                **settings,
            )

    def load_offsets(self, group: str) -> dict[int, tuple[int, str]]:
        """Returns the offset and note that a group last saved for each partition."""
        with self.brokers.failures():
            found = self._admin.list_group_offsets(group)[group]
        return {p.partition: (at.offset, at.metadata) for p, at in found.items() if p.topic == self.name}

    def save_offsets(self, group: str, places: dict[int, tuple[int, str]]) -> None:
        """Saves a group's offsets and notes, until the topic is deleted or offsets.retention.minutes pass."""
        offsets = {TopicPartition(self.name, p): OffsetAndMetadata(*at, -1) for p, at in places.items()}
        with self.brokers.failures():
            for problem in self._admin.alter_group_offsets(group, offsets).values():
                if problem is not errors.NoError:
                    raise problem(group)

    def remove_client(self, group: str, client_id: str) -> None:
        """Removes from a consumer group the members that have this client id."""
        with self.brokers.failures():
            members = self._admin.describe_groups([group])[group]["members"]
            self._admin.remove_group_members(
                group,
                [MemberToRemove(each["member_id"]) for each in members if each["client_id"] == client_id],
            )

    def _offsets(self, layout: TopicLayout, which: OffsetSpec) -> list[int]:
        places = [TopicPartition(self.name, partition) for partition in range(layout.partitions)]
        with self.brokers.failures():
            found = self._admin.list_partition_offsets(dict.fromkeys(places, which))
        return [found[place].offset for place in places]

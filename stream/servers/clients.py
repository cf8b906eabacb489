"""The parts of kafka-python's clients that namedis uses. The library has no types of its own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from kafka import TopicPartition as TopicPartition

Headers = Sequence[tuple[str, bytes]]


class RecordPosition(Protocol):
    """Where a message is in its topic."""

    @property
    def partition(self) -> int: ...
    @property
    def offset(self) -> int: ...


class KafkaRecord(NamedTuple):
    """A message that has been read."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    """Milliseconds since 1970, usually by its producer's clock."""
    key: bytes | None
    value: bytes | None
    headers: Headers


class Delivery(Protocol):
    """A message on its way. `get` waits for the brokers, and raises if they refuse it."""

    is_done: bool

    def get(self, timeout: float) -> RecordPosition: ...


class Publisher(Protocol):
    def send(
        self,
        topic: str,
        value: bytes,
        key: bytes | None = None,
        headers: Headers | None = None,
        partition: int | None = None,
        timestamp_ms: int | None = None,
    ) -> Delivery: ...
    def close(self, timeout: float) -> None: ...


class Consumer(Protocol):
    def assign(self, partitions: list[TopicPartition]) -> None: ...
    def pause(self, *partitions: TopicPartition) -> None: ...
    def resume(self, *partitions: TopicPartition) -> None: ...
    def assignment(self) -> set[TopicPartition]: ...
    def seek(self, partition: TopicPartition, offset: int) -> None: ...
    def position(self, partition: TopicPartition) -> int: ...
    def poll(
        self, timeout_ms: int, max_records: int | None = None
    ) -> dict[TopicPartition, list[KafkaRecord]]: ...
    def close(self) -> None: ...


class Admin(Protocol):
    def describe_topics(self, topics: list[str]) -> list[dict[str, Any]]: ...
    def describe_configs(self, resources: list[Any], *, config_filter: str) -> dict[str, Any]: ...
    def describe_groups(self, groups: list[str]) -> dict[str, dict[str, Any]]: ...
    def describe_cluster(self) -> dict[str, Any]: ...
    def create_topics(self, topics: Mapping[str, Mapping[str, object]]) -> object: ...
    def wait_for_topics(self, topics: Iterable[str], timeout_ms: int) -> object: ...
    def delete_topics(self, topics: list[str]) -> object: ...
    def list_group_offsets(self, group: str) -> dict[str, dict[TopicPartition, Any]]: ...
    def alter_group_offsets(
        self, group: str, offsets: Mapping[TopicPartition, object]
    ) -> dict[TopicPartition, type[Exception]]: ...
    def list_partition_offsets(
        self, wanted: Mapping[TopicPartition, object], isolation_level: object
    ) -> dict[TopicPartition, RecordPosition]: ...
    def close(self) -> None: ...

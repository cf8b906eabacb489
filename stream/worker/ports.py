"""What the loop needs from outside: Kafka, and the time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from stream.servers.clients import KafkaRecord
from stream.servers.topics import Commit


class TopicPartition(NamedTuple):
    """Equal to either Kafka client's own."""

    topic: str
    partition: int


class Outgoing(NamedTuple):
    """A message to publish."""

    to: TopicPartition
    key: bytes | None
    value: bytes


@dataclass(frozen=True, slots=True)
class Polled:
    """The records that arrived since the last poll, for each partition that this worker owns."""

    generation: int
    """Changes with a rebalance. Every partition then starts again from its committed offset."""
    records: Mapping[TopicPartition, Sequence[KafkaRecord]]


class Broker(Protocol):
    """One member of the workers' consumer group."""

    def poll(self) -> Polled | None:
        """Return at once, and with None during a rebalance."""

    def publish(self, messages: Sequence[Outgoing]) -> None:
        """Return when Kafka has confirmed them all. Each partition gets its messages in order."""

    def ack(self, generation: int, offsets: Mapping[TopicPartition, Commit]) -> None:
        """The records before these offsets are done. Ignored if the generation is over."""

    def commit(self, generation: int) -> bool:
        """Wait until Kafka has the acks. False if the generation ended first."""

    def wake(self) -> None:
        """Ask for a tick. Any thread may."""


class Clock(Protocol):
    """The `time` module is one."""

    def time(self) -> float: ...
    def monotonic(self) -> float: ...
    def sleep(self, seconds: float, /) -> None: ...

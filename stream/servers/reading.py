"""Read a topic outside any consumer group: a range of offsets, or on and on."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import NamedTuple, TypeVar

import msgspec

from stream.errors import Failure
from stream.servers.clients import Admin, Consumer, KafkaRecord, TopicPartition
from stream.servers.kafka import connect_admin, connect_consumer, kafka_failures
from stream.servers.topics import KafkaTopic, end_offsets, existing_topic, first_offsets
from stream.settings import ServerSettings

_PATIENCE_SECONDS = 120
_RECORDS_A_POLL = 16
"""Few, as a small fetch can unpack to many messages of 8 MiB."""
_NEW_PARTITIONS_SECONDS = 5
_Message = TypeVar("_Message")


class OffsetRange(NamedTuple):
    """The offsets of one partition from `start`, up to but without `end`."""

    topic: str
    partition: int
    start: int
    end: int

    def since(self, offset: int) -> "OffsetRange":
        return self._replace(start=max(self.start, offset))

    def last(self, count: int) -> "OffsetRange":
        return self.since(self.end - count)


def retained(admin: Admin, topic: KafkaTopic) -> list[OffsetRange]:
    """All that can be read now, by partition. A range ends where an open transaction begins."""
    first, end = first_offsets(admin, topic), end_offsets(admin, topic, readable=True)
    return [OffsetRange(topic.name, number, first[number], end[number]) for number in sorted(end)]


def read_range(consumer: Consumer, offsets: OffsetRange) -> Iterator[KafkaRecord]:
    """The records of a range. Several ranges may take turns on one consumer."""
    partition, position = TopicPartition(offsets.topic, offsets.partition), offsets.start
    while position < offsets.end:
        records, position = _fetch(consumer, partition, position)
        yield from (_plain(record) for record in records if record.offset < offsets.end)


def read_topic(
    admin: Admin,
    consumer: Consumer,
    topic: KafkaTopic | None,
    starts: Mapping[int, int] | None = None,
) -> Iterator[KafkaRecord]:
    """All that a topic holds, if there is one, or what follows these offsets of its partitions."""
    for offsets in retained(admin, topic) if topic else ():
        yield from read_range(consumer, offsets.since((starts or {}).get(offsets.partition, 0)))


def decoded(record: KafkaRecord, kind: type[_Message]) -> _Message | None:
    """A record's JSON as a struct, or None for what some other program has written."""
    try:
        return msgspec.json.decode(record.value or b"", type=kind)
    except (msgspec.DecodeError, UnicodeError):
        return None


class Tail:
    """Reads every partition of a topic from given offsets, and takes up partitions that are added.

    A partition that `offsets` lacks is read from offset 0, once the others have been read up to
    where they then ended: a key's messages may have moved on to it. Raises `OffsetOutOfRangeError`
    for an offset that the topic does not hold.
    """

    def __init__(self, settings: ServerSettings, kind: str, offsets: Mapping[int, int]) -> None:
        self._settings, self._kind = settings, kind
        self._positions = dict(offsets)
        self._consumer = connect_consumer(settings, auto_offset_reset="none")
        self._ends: dict[int, int] = {}
        self._first: dict[int, int] = {}
        self._next_look = 0.0

    def ends(self) -> dict[int, int]:
        """Each partition's end. `poll` comes to all of them."""
        self._next_look = time.monotonic() + _NEW_PARTITIONS_SECONDS
        ends = {each.partition: each.end for each in ranges_of(self._settings, self._kind)}
        if len(ends) != len(self._ends):
            self._first = {p: ends[p] for p in self._positions if p in ends}
        self._ends = ends
        return ends

    def poll(self) -> list[KafkaRecord]:
        """What arrives within a second. An outage of Kafka looks like silence."""
        if time.monotonic() > self._next_look:
            try:
                self.ends()
            except Failure:
                if not self._ends:
                    raise
        if all(self._positions[partition] >= end for partition, end in self._first.items()):
            self._positions = {p: self._positions.get(p, 0) for p in self._ends}
        if len(self._consumer.assignment()) != len(self._positions):
            topic = self._settings.topic(self._kind)
            self._consumer.assign([TopicPartition(topic, p) for p in self._positions])
            for partition, offset in self._positions.items():
                self._consumer.seek(TopicPartition(topic, partition), offset)
        records = [record for batch in self._consumer.poll(1000).values() for record in batch]
        self._positions.update((record.partition, record.offset + 1) for record in records)
        return records

    def close(self) -> None:
        self._consumer.close()


def ranges_of(settings: ServerSettings, kind: str) -> list[OffsetRange]:
    """`retained`, over a connection of its own, for a topic that must exist."""
    with closing(connect_admin(settings)) as admin, kafka_failures(settings):
        return retained(admin, existing_topic(admin, settings, kind))


def _fetch(
    consumer: Consumer, partition: TopicPartition, position: int
) -> tuple[list[KafkaRecord], int]:
    if consumer.assignment() != {partition} or consumer.position(partition) != position:
        consumer.assign([partition])
        consumer.seek(partition, position)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        records = consumer.poll(200, max_records=_RECORDS_A_POLL).get(partition, [])
        # The markers of transactions take up offsets but are no records.
        if (reached := consumer.position(partition)) > position:
            return records, reached
    raise Failure(
        f"Kafka gives nothing from offset {position} of {partition.topic}, "
        f"partition {partition.partition}."
    )


def _plain(record: KafkaRecord) -> KafkaRecord:
    return KafkaRecord(*(getattr(record, field) for field in KafkaRecord._fields))

"""Read stretches of a topic, outside any consumer group."""

import heapq
import time
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from kafka import TopicPartition

from stream.errors import Failure
from stream.servers.reading import OffsetRange as OffsetRange
from stream.servers.reading import retained as retained

_PATIENCE_SECONDS = 120


def read_stretch(consumer: Any, stretch: OffsetRange) -> Iterator[Any]:
    """The records. Several of these may take turns on one consumer."""
    place, position = TopicPartition(stretch.topic, stretch.partition), stretch.start
    while position < stretch.end:
        records, position = _fetch(consumer, place, position)
        yield from (record for record in records if record.offset < stretch.end)


def in_time_order(consumer: Any, stretches: Iterable[OffsetRange]) -> Iterable[Any]:
    """The records of several partitions by their timestamps, each partition in its own order."""
    partitions = [read_stretch(consumer, stretch) for stretch in stretches]
    return heapq.merge(*partitions, key=attrgetter("timestamp"))


def _fetch(consumer: Any, place: Any, position: int) -> tuple[list[Any], int]:
    if consumer.assignment() != {place} or consumer.position(place) != position:
        consumer.assign([place])
        consumer.seek(place, position)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        records = consumer.poll(200, max_records=10_000).get(place, [])
        # The markers of transactions take up offsets but are no records.
        if (reached := consumer.position(place)) > position:
            return records, reached
    raise Failure(
        f"Kafka gives nothing from offset {position} of {place.topic}, partition {place.partition}."
    )

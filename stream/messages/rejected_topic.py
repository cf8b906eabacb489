"""Read the rejected topic, and fetch the messages that it speaks of."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import msgspec

from stream.messages.rejections import Rejection
from stream.servers.clients import KafkaRecord
from stream.servers.kafka import connect_consumer, kafka_failures
from stream.servers.reading import ranges_of, read_range
from stream.settings import ServerSettings

# Each seek wastes what was fetched ahead, and waits for a fetch that is held open.
_ONE_AT_A_TIME = {"max_partition_fetch_bytes": 64 << 10, "fetch_max_wait_ms": 10}


def read_rejections(
    settings: ServerSettings, last: int | None = None
) -> Iterator[tuple[int, Rejection]]:
    """Each rejection once, with its time in milliseconds: all, or each partition's last so many."""
    seen = set()
    with closing(connect_consumer(settings)) as consumer, kafka_failures(settings):
        for offsets in ranges_of(settings, "rejected"):
            for record in read_range(consumer, offsets.last(last) if last else offsets):
                try:
                    found = msgspec.json.decode(record.value or b"", type=Rejection)
                except (msgspec.DecodeError, UnicodeError):
                    continue  # Somebody else has written to the topic.
                if (identity := (found.topic, found.partition, found.offset)) not in seen:
                    seen.add(identity)
                    yield record.timestamp, found


def read_originals(
    settings: ServerSettings, rejections: Iterable[Rejection]
) -> Iterator[tuple[Rejection, KafkaRecord | None]]:
    """Each rejection's message in the order of its partition, or None if it is gone."""
    held = {(each.topic, each.partition): each for each in ranges_of(settings, "documents")}
    with closing(connect_consumer(settings, **_ONE_AT_A_TIME)) as consumer:
        for rejection in sorted(rejections, key=lambda each: (each.partition, each.offset)):
            offsets, at = held.get((rejection.topic, rejection.partition)), rejection.offset
            original = None
            if offsets and offsets.start <= at < offsets.end:
                original = next(read_range(consumer, offsets._replace(start=at, end=at + 1)), None)
            yield rejection, original

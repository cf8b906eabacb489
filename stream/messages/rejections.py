"""The rejected topic: every reason, its messages, and the originals that they speak of."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

import orjson

from namedis.errors import Rejected
from namedis.text.folding import well_formed
from stream.servers.clients import KafkaRecord
from stream.servers.kafka import connect_consumer, kafka_failures
from stream.servers.reading import decoded, ranges_of, read_range
from stream.settings import ServerSettings

PAYLOAD_BYTES = 1024
DETAIL_CHARACTERS = 4096

REASONS = {
    "too_large": "The message is over 8 MiB.",
    "too_deep": "Its JSON is nested over 1,024 deep.",
    "invalid_encoding": "It is not UTF-8.",
    "invalid_json": "It is empty, or not JSON.",
    "not_an_object": "It is JSON, but not an object.",
    "unknown_op": "`op` is none of the commands.",
    "missing_name": "`name` is absent or blank.",
    "name_too_long": "`name` is over 200 characters.",
    "missing_id": "There is neither `id` nor `url`.",
    "id_too_long": "The id, or the `url` that stands for it, is over 2,048 bytes.",
    "invalid_field": "A field has the wrong type or value.",
    "invalid_base64": "`html_base64` is not base64.",
    "no_text": "There is no text in the title, snippet or body.",
    "binary_body": "The body is a file that cannot be read, and there is no title or snippet.",
    "no_content": "The body is a wall, with no title or snippet or in place of a stored page.",
    "refused": "The name, or this person's document, was forgotten with `--refuse`.",
    "failed_fetch": "The field mapped to `status` is not a 2xx HTTP status.",
    "unknown_document": "A judgement names a document that is not stored.",
    "unknown_cluster": "A `forget` names a cluster that the name does not have.",
    "unknown_watch": "A judgement names a watch that the name does not have.",
    "unknown_alert": "A `decide` names a watch and a document that have no alert.",
    "conflict": "Somebody else has decided the alert since the `version` that a `decide` gives.",
    "too_many_names": "A document with no name would go to over 500 names.",
    "too_long": "A document with no name is too long to be searched whole, and has reached nobody.",
    "invalid_header": "The header `namedis-after` cannot be read.",
    "contradiction": "A judgement contradicts a chain of others, which `detail` lists.",
    "internal_error": "The service failed on this message. Its log has the traceback.",
}
# Each seek wastes what was fetched ahead, and waits for a fetch that is held open.
_ONE_AT_A_TIME = {"max_partition_fetch_bytes": 64 << 10, "fetch_max_wait_ms": 10}


@dataclass(frozen=True, slots=True)
class Rejection:
    """A message that could not be used. Its topic, partition and offset identify it."""

    reason: str
    detail: str
    topic: str
    partition: int
    offset: int
    payload: str


def rejection(
    error: Rejected, topic: str, partition: int, offset: int, payload: bytes | None
) -> bytes:
    """The message that reports `error`. It is small and valid JSON, whatever the payload."""
    detail = well_formed(error.detail[:DETAIL_CHARACTERS])
    start = (payload or b"")[:PAYLOAD_BYTES].decode(errors="replace")
    return orjson.dumps(Rejection(error.reason, detail, topic, partition, offset, start))


def read_rejections(
    settings: ServerSettings, last: int | None = None
) -> Iterator[tuple[int, Rejection]]:
    """Each rejection once, with its time in milliseconds: all, or each partition's last so many."""
    seen = set()
    with closing(connect_consumer(settings)) as consumer, kafka_failures(settings):
        for offsets in ranges_of(settings, "rejected"):
            for record in read_range(consumer, offsets.last(last) if last else offsets):
                found = decoded(record, Rejection)
                if found and (identity := (found.topic, found.partition, found.offset)) not in seen:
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

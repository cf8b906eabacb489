"""The header in which a command's sender notes where each partition of the topic ended."""

import msgspec

from stream.servers.clients import Admin, Headers, KafkaRecord
from stream.servers.topics import Topic, end_offsets

HEADER = "namedis-after"


class _Barrier(msgspec.Struct):
    topic: str
    """The topic's id. In a mirrored topic the offsets would mean nothing."""
    ends: list[int]


def barrier_header(admin: Admin, topic: Topic) -> Headers:
    """For a command that is to follow all that the topic holds now."""
    ends = [end for _, end in sorted(end_offsets(admin, topic).items())]
    return [(HEADER, msgspec.json.encode(_Barrier(topic.id, ends)))]


def barrier_of(record: KafkaRecord, topic: Topic) -> dict[int, int] | None:
    """The offsets of other partitions that a message waits for, if it has a usable header."""
    try:
        barrier = msgspec.json.decode(dict(record.headers).get(HEADER) or b"", type=_Barrier)
    except (msgspec.DecodeError, UnicodeError):
        return None
    ends = {p: end for p, end in enumerate(barrier.ends) if p != record.partition}
    return ends if barrier.topic == topic.id else None

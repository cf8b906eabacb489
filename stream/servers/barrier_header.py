"""The header in which a message's sender notes where each partition of the topic ended."""

import msgspec

from stream.servers.clients import Admin, Headers, KafkaRecord
from stream.servers.topics import Topic, end_offsets

HEADER = "namedis-after"


class Barrier(msgspec.Struct, omit_defaults=True):
    """A message takes effect after all that lies before these offsets."""

    topic: str
    """The topic's id. In a mirrored topic the offsets would mean nothing."""
    ends: list[int]
    applied: bool = False
    """Whether all that must be in Redis before the message is read, as watches must to route it."""

    @classmethod
    def now(cls, admin: Admin, topic: Topic, applied: bool = False) -> "Barrier":
        return cls(topic.id, [end for _, end in sorted(end_offsets(admin, topic).items())], applied)

    @classmethod
    def of(cls, record: KafkaRecord, topic: Topic) -> "Barrier | None":
        """That of a message, if it has a usable header."""
        try:
            barrier = msgspec.json.decode(dict(record.headers).get(HEADER) or b"", type=cls)
        except (msgspec.DecodeError, UnicodeError):
            return None
        return barrier if barrier.topic == topic.id else None

    def headers(self) -> Headers:
        return [(HEADER, msgspec.json.encode(self))]

    def outside(self, partition: int) -> dict[int, int]:
        """The offsets of the other partitions."""
        return {number: end for number, end in enumerate(self.ends) if number != partition}

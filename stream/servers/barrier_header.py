"""The header in which a message's sender notes where each partition of the topic ended."""

from base64 import urlsafe_b64decode
from uuid import UUID

import msgspec

from namedis.errors import Rejected
from stream.servers.clients import Admin, Headers, KafkaRecord
from stream.servers.topics import KafkaTopic, end_offsets

HEADER = "namedis-after"


class Barrier(msgspec.Struct, omit_defaults=True):
    """A message takes effect after all that lies before these offsets."""

    topic: str
    """The topic's id. In a mirrored topic the offsets would mean nothing."""
    ends: list[int]
    applied: bool = False
    """Whether all that must be in Redis before the message is read, as watches must to route it."""

    @classmethod
    def now(cls, admin: Admin, topic: KafkaTopic, applied: bool = False) -> "Barrier":
        return cls(topic.id, [end for _, end in sorted(end_offsets(admin, topic).items())], applied)

    @classmethod
    def of(cls, record: KafkaRecord, topic: KafkaTopic) -> "Barrier | None":
        """That of a message, unless it was written for another topic. Raises `Rejected`."""
        if not (header := dict(record.headers).get(HEADER)):
            return None
        try:
            barrier = msgspec.json.decode(header, type=cls)
            is_ours = barrier.topic == topic.id or str(_topic_id(barrier.topic)) == topic.id
        except (msgspec.DecodeError, ValueError) as error:
            detail = f"The header {HEADER} cannot be read: {str(error).rstrip('.')}."
            raise Rejected("invalid_header", detail) from None
        return barrier if is_ours else None

    def headers(self) -> Headers:
        return [(HEADER, msgspec.json.encode(self))]

    def outside(self, partition: int) -> dict[int, int]:
        """The offsets of the other partitions."""
        return {number: end for number, end in enumerate(self.ends) if number != partition}


def _topic_id(text: str) -> UUID:
    """Java and librdkafka write an id in base64, each in its own alphabet."""
    try:
        return UUID(text) if len(text) >= 32 else UUID(bytes=urlsafe_b64decode(f"{text}=="))
    except ValueError:
        raise ValueError("its topic is neither a UUID nor one in base64") from None

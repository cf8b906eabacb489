"""The header that makes a `delete` spare a document which has been sent again."""

from dataclasses import dataclass, replace

import msgspec

from namedis.clusters.inputs import Delete
from stream.servers.clients import Headers, KafkaRecord

HEADER = "namedis-expiry"


@dataclass(frozen=True, slots=True)
class Expire(Delete):
    """Remove a document that was found to be too old, unless it has been sent since."""

    sent_before: int = 0
    """Milliseconds since 1970, by which the workers tell."""
    ends: tuple[int, ...] = ()
    """How far each partition of the documents topic had been applied, by which a rebuild tells."""

    def headers(self) -> Headers:
        return [(HEADER, msgspec.json.encode(self))]

    def covers(self, partition: int, offset: int) -> bool:
        """Whether a message had been applied when the document was found to be too old."""
        return partition < len(self.ends) and offset < self.ends[partition]


def as_expiry(delete: Delete, record: KafkaRecord) -> Delete:
    """The `delete` in a message, with the conditions of its header if it has a usable one."""
    try:
        expire = msgspec.json.decode(dict(record.headers).get(HEADER) or b"", type=Expire)
    except (msgspec.DecodeError, UnicodeError):
        return delete
    return replace(expire, id=delete.id, url="") if delete.id else delete

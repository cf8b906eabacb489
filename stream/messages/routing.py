"""Turn any message of the documents topic, however bad, into one work record. No I/O."""

import logging
from dataclasses import dataclass
from typing import Any

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.features.extract import extract
from stream.messages.incoming import parse
from stream.messages.mapping import FieldMapping
from stream.messages.rejections import PAYLOAD_BYTES, rejection
from stream.messages.work import Source, Work, internal_error
from stream.store.keys import Keys

# Only a fault in the code has the assign agent reject a document, so little of one is carried.
_DOCUMENT_PAYLOAD_BYTES = 160
_ENVELOPE_BYTES = 2000
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Converter:
    """The read stage without its transport."""

    keys: Keys
    max_message_bytes: int
    """The work topic's limit."""
    mapping: FieldMapping | None = None

    def convert(self, record: Any) -> tuple[int, tuple[bytes | None, bytes]]:
        """The work partition, key and value for a record of either Kafka client."""
        source = Source(record.partition, record.offset, record.timestamp)
        try:
            work = self._understand(record.value, source)
            packed = work.pack()
            if len(packed) + _ENVELOPE_BYTES > self.max_message_bytes:
                raise Rejected("too_large", "Its features exceed the work topic's size limit.")
            return self.keys.partition(work.name), (work.name.encode(), packed)
        except Rejected as rejected:
            error = rejected
        except Exception as fault:
            log.exception(f"Failed on {record.topic}/{record.partition}/{record.offset}.")
            error = internal_error(fault)
        message = rejection(error, record.topic, record.partition, record.offset, record.value)
        work = Work("rejection", "", message, source)
        return record.partition % self.keys.partitions, (None, work.pack())

    def _understand(self, raw: bytes, source: Source) -> Work:
        name, item = parse(raw, source.timestamp, self.mapping)
        if isinstance(item, Document):
            payload = raw[:_DOCUMENT_PAYLOAD_BYTES].decode(errors="replace")
            return Work.of(name, extract(item), source, payload)
        return Work.of(name, item, source, raw[:PAYLOAD_BYTES].decode(errors="replace"))

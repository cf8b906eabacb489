"""Turn any message of the documents topic, however bad, into one work record."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from namedis.clusters.inputs import Delete, Unwatch, Watch, WatchJudgement
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evidence.extract import extract
from namedis.pages.binary import file_format
from namedis.pages.layout import Layout
from namedis.routing import Nameless
from stream.errors import Failure
from stream.messages.expiry import as_expiry
from stream.messages.incoming import Incoming, parse
from stream.messages.mapping import FieldMapping
from stream.messages.rejections import PAYLOAD_BYTES, rejection
from stream.messages.work import Source, Work, internal_error
from stream.servers.clients import KafkaRecord
from stream.servers.compression import IN_OVERSIZED_BATCH, MAX_BATCH_BYTES
from stream.servers.redis import ERRORS
from stream.store.keys import Keys

# The assign stage seldom rejects a document, so little of one is carried.
_DOCUMENT_PAYLOAD_BYTES = 160
_ENVELOPE_BYTES = 2000
_QUICK_BYTES = 256 << 10
_QUICK_NAMES = 16
log = logging.getLogger(__name__)

Forward = tuple[int, tuple[bytes | None, bytes]]
"""A work partition, and a key and value for it."""


class _TakesLong(Exception):
    pass


class WatchedNames(Protocol):
    """Where documents with no name go."""

    def exist(self) -> bool: ...

    def mentioned(self, layout: Layout) -> list[str]: ...


@dataclass(frozen=True, slots=True)
class Converter:
    """The read stage without its transport."""

    keys: Keys
    max_message_bytes: int
    """The work topic's limit."""
    mapping: FieldMapping | None = None
    watched: WatchedNames | None = None

    def convert(self, record: KafkaRecord) -> Forward:
        """The record goes to the partition of its name or, if it has several, of its id."""
        return self._convert(record, None)

    def convert_if_quick(self, record: KafkaRecord, at_hand: Callable[[], bool]) -> Forward | None:
        """None for a large page, a PDF, many watched names, or while those are not `at_hand`."""
        try:
            return (
                None if len(record.value or b"") > _QUICK_BYTES else self._convert(record, at_hand)
            )
        except _TakesLong:
            return None

    def _convert(self, record: KafkaRecord, at_hand: Callable[[], bool] | None) -> Forward:
        source = Source(record.partition, record.offset, record.timestamp)
        partition = record.partition % self.keys.partitions
        try:
            name, item, refusal = self._parse(record, at_hand)
            # A rejection goes there too. A replay may end otherwise, and must be seen as a repeat.
            partition = self.keys.partition(key := _routing_key(name, item))
            if refusal:
                raise refusal
            if at_hand and isinstance(item, Document) and file_format(item.html or item.text):
                raise _TakesLong
            if name and isinstance(item, Delete):
                item = as_expiry(item, record)
            length = _DOCUMENT_PAYLOAD_BYTES if isinstance(item, Document) else PAYLOAD_BYTES
            payload = (record.value or b"")[:length].decode(errors="replace")
            work = self._work(name, item, must_be_quick=at_hand is not None)
            packed = replace(work, source=source, payload=payload).pack()
            if len(packed) + _ENVELOPE_BYTES > self.max_message_bytes:
                raise Rejected("too_large", "Its features exceed the work topic's size limit.")
            return partition, (key.encode(), packed)
        except Rejected as rejected:
            error = rejected
        except (*ERRORS, Failure, _TakesLong):
            raise
        except Exception as fault:
            log.exception(f"Failed on {record.topic}/{record.partition}/{record.offset}.")
            error = internal_error(fault)
        message = rejection(error, record.topic, record.partition, record.offset, record.value)
        return partition, (None, Work("rejection", "", message, source).pack())

    def _parse(
        self, record: KafkaRecord, at_hand: Callable[[], bool] | None
    ) -> tuple[str, Incoming, Rejected | None]:
        """The third value is the rejection of a message with no name, if nobody is watched."""
        if record.value is None and IN_OVERSIZED_BATCH in record.headers:
            raise Rejected("too_large", f"Its batch unpacks to over {MAX_BATCH_BYTES >> 20} MiB.")
        try:
            return *parse(record.value, record.timestamp, self.mapping), None
        except Rejected as rejected:
            if rejected.reason != "missing_name":
                raise
            if at_hand and not at_hand():
                raise _TakesLong from None
            refusal = None if self.watched is not None and self.watched.exist() else rejected
        try:
            return *parse(record.value, record.timestamp, self.mapping, nameless=True), refusal
        except Rejected as rejected:
            raise refusal or rejected from None

    def _work(self, name: str, item: Incoming, must_be_quick: bool) -> Work:
        match item:
            case Document() if name:
                return replace(Work.of(name, extract(item)), unusable=item.unusable)
            case Document():
                nameless = Nameless.of(item)
                names = (
                    [] if self.watched is None else self.watched.mentioned(nameless.analysis.layout)
                )
                if must_be_quick and len(names) > _QUICK_NAMES:
                    raise _TakesLong
                parts = [Work.of(*each) for each in nameless.described(names).items()]
                work = Work.holding("route_document", item.id, parts)
                return replace(work, unusable=item.unusable)
            case Delete() if not name:
                return Work.holding("route_delete", item.id, [])
            case Watch():
                return Work.holding("route_watch", item.id, [Work.of(n, item) for n in item.names])
            case Unwatch():
                return Work.holding("route_watch", item.id, [])
            case WatchJudgement():
                # By way of the watch's id, so that it cannot overtake the watch.
                return Work.holding("relay", item.watch, [Work.of(name, item)])
        return Work.of(name, item)


def _routing_key(name: str, item: Incoming) -> str:
    if isinstance(item, WatchJudgement):
        return item.watch
    return item.id if not name and isinstance(item, Document | Delete | Watch | Unwatch) else name

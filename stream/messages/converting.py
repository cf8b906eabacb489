"""Turn any message of the documents topic, however bad, into one work record."""

import logging
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import NamedTuple, Protocol

from namedis.claims import read_facts
from namedis.clusters.inputs import CrossJudgement, Decide, Delete, Unwatch, Watch, WatchJudgement
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evidence.analysis import Analysis, extract
from namedis.pages.decoding import file_format
from namedis.routing import Nameless, Route, WatchedNames, no_name
from stream.errors import Failure
from stream.messages.expiry import as_expiry
from stream.messages.incoming import Incoming, fields_of, interpret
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
_QUICK_NAMES = 32
log = logging.getLogger(__name__)


class Converted(NamedTuple):
    """A message as work."""

    work: Work
    packed: bytes
    partitions: Sequence[int]
    """Of the work topic. A delete by URL alone goes to all, as any may have such a document."""
    names: Sequence[str] = ()
    """The names that the work is for, directly or by way of an id."""


Steps = Generator[None, None, Converted]
"""A conversion, which pauses before anything slow so that another thread can `finish` it."""


class Audience(WatchedNames, Protocol):
    """Who gets the documents that have no name."""

    @property
    def discover(self) -> bool: ...

    def catch_up(self, quickly: bool) -> bool:
        """Learn of new watches and settings. False if that cannot be done `quickly`."""

    def route(self, id: str) -> Route:
        """The names that hold a document now."""

    def with_spellings(self, watch: Watch) -> Watch:
        """A watch that also has the stored spellings of its names, where discovery has made any."""

    def has_been_used(self) -> bool:
        """Whether there has been a watch, or a document with no name."""


@dataclass(frozen=True, slots=True)
class Converter:
    """The read stage without its transport. A message is decoded once, and its page read once."""

    keys: Keys
    max_message_bytes: int
    """The work topic's limit."""
    mapping: FieldMapping | None
    audience: Audience

    def steps(self, record: KafkaRecord) -> Steps:
        """The work goes to the partition of the message's name or, if it has none, of its id."""
        key = None
        try:
            if record.value is None and IN_OVERSIZED_BATCH in record.headers:
                raise Rejected(
                    "too_large", f"Its batch unpacks to over {MAX_BATCH_BYTES >> 20} MiB."
                )
            if len(record.value or b"") > _QUICK_BYTES:
                yield
            given = fields_of(record.value, self.mapping)
            name, item = interpret(given, record.timestamp, nameless=True)
            # A rejection goes there too. A replay may end otherwise, and must be seen as a repeat.
            key = _key(name, item)
            if isinstance(item, Document):
                work, names = yield from self._document(name, item)
            else:
                work = self._command(name, item, record)
                names = [*item.names] if isinstance(item, CrossJudgement) else [name] * bool(name)
            if isinstance(item, Watch):
                work = replace(work, unusable=read_facts(given.get("facts")).unusable)
            length = _DOCUMENT_PAYLOAD_BYTES if isinstance(item, Document) else PAYLOAD_BYTES
            payload = (record.value or b"")[:length].decode(errors="replace")
            work = replace(work, source=_source(record), payload=payload)
            if len(packed := work.pack()) + _ENVELOPE_BYTES > self.max_message_bytes:
                raise Rejected("too_large", "Its features exceed the work topic's size limit.")
            partitions = [self.keys.partition(key)] if key else range(self.keys.partitions)
            return Converted(work, packed, partitions, names)
        except Rejected as error:
            return self.rejected(record, error, key)
        except (*ERRORS, Failure):
            raise
        except Exception as fault:
            log.exception(f"Failed on {record.topic}/{record.partition}/{record.offset}.")
            return self.rejected(record, internal_error(fault), key)

    def rejected(self, record: KafkaRecord, error: Rejected, key: str | None = None) -> Converted:
        message = rejection(error, record.topic, record.partition, record.offset, record.value)
        work = Work("rejection", "", message, _source(record))
        partition = self.keys.partition(key) if key else record.partition % self.keys.partitions
        return Converted(work, work.pack(), [partition])

    def _document(
        self, name: str, document: Document
    ) -> Generator[None, None, tuple[Work, list[str]]]:
        if file_format(document.html or document.text):
            yield
        if name:
            return replace(Work.of(name, extract(document)), unusable=document.unusable), [name]
        audience = self.audience
        if not audience.catch_up(quickly=True):
            yield
            audience.catch_up(quickly=False)
        former = audience.route(document.id)
        if not (audience or audience.discover or former.copies) and document.names is None:
            raise no_name()
        nameless = Nameless(Analysis(document), audience.discover)
        nameless.add_watched(audience, former)
        if len(nameless.names) > _QUICK_NAMES:
            yield
        work = replace(Work.routed(nameless.routed()), unusable=document.unusable)
        return work, list(nameless.names)

    def _command(self, name: str, command: Incoming, record: KafkaRecord) -> Work:
        assert not isinstance(command, Document)
        match command:
            case Delete() if name:
                return Work.of(name, as_expiry(command, record))
            case Delete() if not self.audience.has_been_used():
                raise no_name()
            case Watch():
                return Work.routed(self.audience.with_spellings(command))
            case Delete() | Unwatch():
                return Work.routed(command)
            case Decide():
                return replace(Work.of("", command), id=command.watch)
            case CrossJudgement():
                return Work.holding(min(command.names), starmap(Work.of, command.halves()))
            case WatchJudgement():
                # By way of the watch's id, so that it cannot overtake the watch.
                return Work.holding(command.watch, [Work.of(name, command)])
        return Work.of(name, command)


def advance(steps: Steps) -> Converted | None:
    """Run a conversion to its end, or to a pause."""
    try:
        return next(steps)
    except StopIteration as end:
        converted: Converted = end.value
        return converted


def finish(steps: Steps) -> Converted:
    while not (converted := advance(steps)):
        pass
    return converted


def _source(record: KafkaRecord) -> Source:
    return Source(record.partition, record.offset, record.timestamp)


def _key(name: str, item: Incoming) -> str:
    if isinstance(item, CrossJudgement):
        return min(item.names)
    if isinstance(item, WatchJudgement | Decide):
        return item.watch
    return item.id if not name and isinstance(item, Document | Delete | Watch | Unwatch) else name

"""From a file's records to the messages that the service would take."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import xxhash

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evidence.analysis import Analysis
from namedis.names.normal import checked_name
from namedis.names.watchlist import Watchlist
from stream.messages.decoding import Record, decode
from stream.messages.fields import FIELDS, encode
from stream.messages.incoming import Incoming, interpret
from stream.messages.mapping import mapping_for
from stream.readers.entries import Entry, Problem, ReadOptions, with_totals
from stream.readers.sources import read_entries
from stream.readers.unused import unread_text

_KNOWN = frozenset((*FIELDS, "person"))


@dataclass(frozen=True, slots=True)
class Message:
    """A valid message: its normalised name, its meaning, and its fields as they were given.

    The name is empty for a watch, and for a document or a delete that is to be routed.
    """

    origin: str
    name: str
    incoming: Incoming
    record: Record
    analysis: Analysis | None = None
    """Of the document, if it was read to look for names."""

    def encoded(self) -> bytes:
        """The message in its plainest form. Raises `Rejected` if that is past the size limit."""
        if isinstance(self.incoming, Document):
            return encode(replace(self.incoming, name=self.record["name"] if self.name else ""))
        return encode(self.record)


class Interpreter:
    """Checks a record as the service does, once it has what a file may leave out."""

    def __init__(self, options: ReadOptions) -> None:
        self._mapping, self._has_watches = options.mapping, options.has_watches
        self._names = {checked_name(name): name for name in options.names}
        self._watchlist = Watchlist(self._names)

    def __call__(self, entry: Entry | Problem) -> Sequence[Message | Problem]:
        """The record's message, if it gives one, and its problems."""
        if isinstance(entry, Problem):
            return [entry]
        try:
            return self._messages(entry)
        except Exception as error:  # As in the service, no page may cost the others.
            return [entry.problem(error)]

    def _messages(self, entry: Entry) -> list[Message | Problem]:
        record = self._record(entry)
        # A command is never given a name: "forget" must say whom.
        unnamed = self._names and _blank(record.get("name")) and _blank(record.get("op"))
        if unnamed:
            record["name"] = next(iter(self._names.values()))
        listed = record.get("names") is not None
        routed = _blank(record.get("name")) and (listed or entry.watched or self._has_watches())
        try:
            name, incoming = _interpret(record, routed)
        except Rejected as error:
            if error.reason == "no_text" and (path := unread_text(record, self._mapping)):
                raise Rejected("no_text", f"{error.detail} Give --map text={path}.") from None
            raise
        message = Message(entry.origin, name, incoming, record)
        if not isinstance(incoming, Document):
            return [message]
        left_out = [
            Problem.tallied(entry.origin, "left_out", f"Unusable values of {field}, left out")
            for field in incoming.unusable
        ]
        if path := unread_text(record, self._mapping):
            # Where the text decides whom a record is about, it is an error not to have read it.
            things = f"Records whose text is in the field {path}, which needs --map text={path}"
            left_out.append(Problem(entry.origin, "unread", things, bool(name), tally=True))
        if unnamed and (entry.found or len(self._names) > 1):
            return [self._for_mentioned(message, incoming), *left_out]
        return [message, *left_out]

    def _for_mentioned(self, message: Message, document: Document) -> Message | Problem:
        """A page that mentions several of the names lists them, and is still one message."""
        analysis = Analysis(document)
        found = [self._names[name] for name in self._watchlist.mentioned(analysis.layout)]
        if not found:
            return Problem.tallied(
                message.origin, "no_mention", "Pages that mention none of the names"
            )
        written = found[0] if len(found) == 1 else ""
        name = written and checked_name(written)
        analysis.document = document = replace(document, name=name, names=found)
        return Message(message.origin, name, document, message.record | {"name": written}, analysis)

    def _record(self, entry: Entry) -> Record:
        record = decode(entry.content) if isinstance(entry.content, bytes) else dict(entry.content)
        for key in [key for key in record if key not in _KNOWN]:
            if (field := key.strip().lower()) in _KNOWN and record.get(field) is None:
                record[field] = record[key]
        mapping = None if entry.found else mapping_for(record, self._mapping)
        return mapping.apply(record) if mapping else record


def read_messages(inputs: Sequence[str], options: ReadOptions) -> Iterator[Message | Problem]:
    """The one reader: every input, as messages and problems, in order."""
    interpreter = Interpreter(options)
    return with_totals(one for entry in read_entries(inputs, options) for one in interpreter(entry))


def _blank(value: object) -> bool:
    return value is None or (type(value) is str and not value.strip())


def _interpret(record: Record, nameless: bool) -> tuple[str, Incoming]:
    anonymous = all(_blank(record.get(field)) for field in ("op", "id", "url"))
    name, incoming = interpret(
        record | {"id": "-"} if anonymous else record, int(time.time() * 1e3), nameless=nameless
    )
    if anonymous and isinstance(incoming, Document):
        # Nobody else has the document yet, and a copy would be checked a second time.
        record["id"] = _content_id(incoming)
        object.__setattr__(incoming, "id", record["id"])
    return name, incoming


def _content_id(document: Document) -> str:
    parts: tuple[str | bytes, ...]
    parts = (document.title, document.snippet, document.html, document.text)
    if document.facts:
        parts = (*parts, repr(sorted(document.facts.items())))
    if not any(parts):
        raise Rejected("no_text", "The record has no id, url, title, snippet or body.")
    digest = xxhash.xxh3_64()
    for part in parts:
        digest.update((part.encode() if isinstance(part, str) else part) + b"\0")
    return f"content-{digest.hexdigest()}"

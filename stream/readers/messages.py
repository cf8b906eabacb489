"""From a file's records to the messages that the service would take."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import xxhash

from namedis.clustering.inputs import Delete, Judgement
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.messages.decoding import Record, decode
from stream.messages.fields import FIELDS
from stream.messages.incoming import Incoming, interpret
from stream.messages.outgoing import encode
from stream.readers.entries import Entry, Problem
from stream.readers.mentions import WantedNames
from stream.readers.options import ReadOptions
from stream.readers.sources import read_entries

_KNOWN = frozenset((*FIELDS, "person"))


@dataclass(frozen=True, slots=True)
class Message:
    """A valid message: its normalised name, its meaning, and its fields as they were given."""

    origin: str
    name: str
    incoming: Incoming
    record: Record

    def encoded(self) -> bytes:
        """The message in its plainest form. Raises `Rejected` if that is past the size limit."""
        name = self.record["name"]
        match self.incoming:
            case Document() as document:
                return encode(replace(document, name=name))
            case Delete(id, url):
                return encode({"op": "delete", "name": name, "id": id, "url": url})
            case Judgement(verdict, ids, by):
                return encode({"op": verdict, "name": name, "ids": ids, "by": by})
        return encode({"op": "forget", "name": name})


class Interpreter:
    """Checks a record as the service does, once it has what a file may leave out."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._wanted = WantedNames(options.names)

    def __call__(self, entry: Entry | Problem) -> Sequence[Message | Problem]:
        """One message for most records; for one with no name, a message for each that it has."""
        if isinstance(entry, Problem):
            return [entry]
        try:
            return self._messages(entry)
        except Rejected as error:
            hint = " If records have none, give --name or --map name=FIELD."
            detail = error.detail + (hint if error.reason == "missing_name" else "")
            return [Problem(entry.origin, error.reason, detail)]

    def _messages(self, entry: Entry) -> list[Message]:
        record, names = self._record(entry), self._options.names
        # A command is never given a name: "forget" must say whom.
        nameless = names and _blank(record.get("name")) and _blank(record.get("op"))
        if nameless:
            record["name"] = names[0]
        name, incoming = _interpret(record)
        if not (nameless and isinstance(incoming, Document) and (entry.found or len(names) > 1)):
            return [Message(entry.origin, name, incoming, record)]
        found = {checked_name(name): name for name in self._wanted.mentioned(incoming)}
        return [
            Message(entry.origin, name, replace(incoming, name=name), record | {"name": spelled})
            for name, spelled in found.items()
        ]

    def _record(self, entry: Entry) -> Record:
        record = decode(entry.content) if isinstance(entry.content, bytes) else dict(entry.content)
        for key in [key for key in record if key not in _KNOWN]:
            if (field := key.strip().lower()) in _KNOWN and record.get(field) is None:
                record[field] = record[key]
        mapping = self._options.mapping
        return mapping.apply(record) if mapping and not entry.found else record


def read_messages(inputs: Sequence[str], options: ReadOptions) -> Iterator[Message | Problem]:
    """The one reader: every input, as messages and problems, in order."""
    interpreter = Interpreter(options)
    for entry in read_entries(inputs, options):
        yield from interpreter(entry)


def _blank(value: object) -> bool:
    return value is None or (type(value) is str and not value.strip())


def _interpret(record: Record) -> tuple[str, Incoming]:
    anonymous = all(_blank(record.get(field)) for field in ("op", "id", "url"))
    name, incoming = interpret(
        record | {"id": "-"} if anonymous else record, int(time.time() * 1e3)
    )
    if anonymous and isinstance(incoming, Document):
        record["id"] = _content_id(incoming)
        incoming = replace(incoming, id=record["id"])
    return name, incoming


def _content_id(document: Document) -> str:
    parts = (document.title, document.snippet, document.html, document.text)
    if not any(parts):
        raise Rejected("no_text", "The record has no id, url, title, snippet or body.")
    digest = xxhash.xxh3_64()
    for part in parts:
        digest.update((part.encode() if isinstance(part, str) else part) + b"\0")
    return f"content-{digest.hexdigest()}"

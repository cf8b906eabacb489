"""The messages of the documents topic, validated once, at the edge."""

from typing import Any, TypeAlias

from namedis import fields
from namedis.clusters.inputs import Command, CrossJudgement
from namedis.commands import OPS, OPS_OF_A_WATCH, VERDICTS, checked_across, checked_command
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.messages.decoding import Record, decode
from stream.messages.fields import base64_body
from stream.messages.mapping import FieldMapping, mapping_for

Incoming: TypeAlias = Document | Command | CrossJudgement

_PASSED_ON = ("names", "id", "url", "title", "snippet", "text", "published", "meta", "facts")


def parse(
    raw: bytes | None,
    timestamp_ms: int,
    mapping: FieldMapping | None = None,
    *,
    nameless: bool = False,
) -> tuple[str, Incoming]:
    """The normalised name in a message, and what happens to it. Raises `Rejected`.

    The name is empty for `watch`, `unwatch`, `decide` and a judgement across names. If `nameless`,
    it may also be empty for a document and for a `delete`.
    """
    return interpret(fields_of(raw, mapping), timestamp_ms, nameless=nameless)


def fields_of(raw: bytes | None, mapping: FieldMapping | None) -> Record:
    """A message, decoded and mapped. Raises `Rejected`."""
    if not raw:
        raise Rejected("invalid_json", "The message is empty.")
    record = decode(raw)
    mapping = mapping_for(record, mapping)
    return mapping.apply(record) if mapping else record


def interpret(record: Record, timestamp_ms: int, *, nameless: bool = False) -> tuple[str, Incoming]:
    """As `parse`, for a message that is already decoded."""
    op = fields.text("op", record.get("op")).strip().lower()
    if op and op not in OPS:
        known = ", ".join(OPS)
        raise Rejected("unknown_op", f"The op {fields.shown(op)} is not one of: {known}.")
    if op in VERDICTS and record.get("names") is not None and not _written_name(record):
        across = checked_across(op, record, timestamp_ms)
        if across.names[0] != across.names[1]:
            return "", across
        record = {**record, "name": record["names"][0]}
    optional = nameless and op in ("", "delete") and not _written_name(record)
    name = "" if optional or op in OPS_OF_A_WATCH else checked_name(_written_name(record))
    return name, checked_command(op, record, timestamp_ms) if op else _document(name, record)


def _written_name(record: Record) -> str:
    value = record.get("name")
    if value is not None and type(value) is not str:
        raise fields.invalid("name", f"must be text, not {fields.kind_of(value)}")
    return value if value and not value.isspace() else ""


def _document(name: str, record: Record) -> Document:
    given: dict[str, Any] = {field: record.get(field) for field in _PASSED_ON}
    # Bytes come from a file reader, which has no reason to go through base64.
    html = record.get("html")
    html = html if type(html) is bytes else fields.joined("html", html)
    html = html or base64_body(record.get("html_base64")) or ""
    return Document(name, rank=fields.rank(record.get("rank")), html=html, **given)

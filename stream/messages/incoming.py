"""The messages of the documents topic, validated once, at the edge."""

from typing import Final, TypeAlias

from namedis.clustering.inputs import Delete, Forget, Judgement
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.messages import fields
from stream.messages.decoding import Record, decode, kind_of
from stream.messages.mapping import FieldMapping

MAX_BY_CHARACTERS = 200
VERDICTS: Final = ("same", "different", "unsure")
OPS = ("delete", "forget", *VERDICTS)

Incoming: TypeAlias = Document | Delete | Forget | Judgement


def parse(
    raw: bytes | None, timestamp_ms: int, mapping: FieldMapping | None = None
) -> tuple[str, Incoming]:
    """The normalised name in a message, and what happens to it. Raises `Rejected`."""
    if not raw:
        raise Rejected("invalid_json", "The message is empty.")
    record = decode(raw)
    return interpret(mapping.apply(record) if mapping else record, timestamp_ms)


def interpret(record: Record, timestamp_ms: int) -> tuple[str, Incoming]:
    """As `parse`, for a message that is already decoded."""
    op = fields.text("op", record.get("op")).strip().lower()
    if op and op not in OPS:
        known = ", ".join(OPS)
        raise Rejected("unknown_op", f"The op {fields.shown(op)} is not one of: {known}.")
    name = _name(record.get("name"))
    if not op:
        return name, _document(name, record)
    if op == "delete":
        return name, _delete(record)
    if op == "forget":
        return name, Forget()
    return name, _judgement(op, record, timestamp_ms)


def _name(value: object) -> str:
    if value is not None and type(value) is not str:
        raise fields.invalid("name", f"must be text, not {kind_of(value)}")
    return checked_name(value or "")


def _document(name: str, record: Record) -> Document:
    get = record.get
    return Document(
        name,
        id=fields.identifier("id", get("id")),
        url=fields.text("url", get("url")),
        rank=fields.rank(get("rank")),
        title=fields.text("title", get("title")),
        snippet=fields.text("snippet", get("snippet")),
        html=_html(get("html"), get("html_base64")),
        text=fields.text("text", get("text")),
    )


def _html(html: object, encoded: object) -> str | bytes:
    # Bytes come from a file reader, which has no reason to go through base64.
    if type(html) is bytes:
        return html
    return fields.text("html", html) or fields.base64_body(encoded) or ""


def _delete(record: Record) -> Delete:
    if id := fields.identifier("id", record.get("id")):
        return Delete(id=id)
    if url := fields.text("url", record.get("url")):
        return Delete(url=url)
    raise Rejected("missing_id", "A delete needs the field id or url.")


def _judgement(op: str, record: Record, timestamp_ms: int) -> Judgement:
    ids = record.get("ids")
    if type(ids) is not list or len(ids) != 2:
        raise fields.invalid("ids", "must be an array of two document ids")
    first, second = (fields.identifier("ids", value) for value in ids)
    if not first or not second or first == second:
        raise fields.invalid("ids", "must name two different documents")
    by = fields.text("by", record.get("by"))
    if len(by) > MAX_BY_CHARACTERS:
        raise fields.invalid("by", f"is over {MAX_BY_CHARACTERS} characters")
    return Judgement(VERDICTS[VERDICTS.index(op)], (first, second), by, timestamp_ms)

"""The fields of the documents topic's messages, and how they are written."""

import base64
import binascii
from collections.abc import Mapping

import orjson
import pybase64

from namedis.claims import PUBLISHED
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.fields import text
from namedis.text.folding import well_formed
from stream.messages.decoding import MAX_MESSAGE_BYTES, Record, too_large

DOCUMENT_FIELDS = (
    *("name", "names", "id", "url", "rank", "title", "snippet"),
    *("html", "html_base64", "text", "published", "meta", "facts"),
)
FACT_FIELDS = tuple(f"facts.{kind}" for kind in PUBLISHED)
"""The keys of `facts`, as the columns of a table or the targets of a mapping."""
COMMAND_FIELDS = ("ids", "by", "cluster", "refuse")
WATCH_FIELDS = ("watch", "description", "born", "identifiers")
DECISION_FIELDS = ("document", "decision", "note", "version")
FIELDS = ("op", *DOCUMENT_FIELDS, *COMMAND_FIELDS, *WATCH_FIELDS, *DECISION_FIELDS)

_URL_SAFE = bytes.maketrans(b"-_", b"+/")


def base64_body(value: object) -> bytes:
    """Bytes from base64 in either alphabet, wrapped or not, padded or not."""
    encoded = text("html_base64", value).encode().translate(_URL_SAFE, b" \t\r\n").rstrip(b"=")
    try:
        return pybase64.b64decode(encoded + b"=" * (-len(encoded) % 4), validate=True)
    except binascii.Error:
        raise Rejected("invalid_base64", "The field html_base64 is not base64.") from None


def encode(message: Document | Record) -> bytes:
    """A document or a valid record as JSON, with only the fields that the service reads.

    Raises `Rejected` if the result is past the size limit.

    >>> encode(Document("Ana Ruiz", url="https://example.org/", html=b"caf\\xe9"))
    b'{"name":"Ana Ruiz","url":"https://example.org/","html_base64":"Y2Fm6Q=="}'
    """
    if isinstance(message, Document):
        message = {field: getattr(message, field, None) for field in DOCUMENT_FIELDS}
    record = {field: _value(message.get(field)) for field in FIELDS}
    if type(record["html"]) is bytes:
        record["html"], record["html_base64"] = None, base64.b64encode(record["html"]).decode()
    if not record["op"] and record["id"] == record["url"]:
        del record["id"]
    # A document that lists no names differs from one whose names are left to be found.
    given = {f: v for f, v in record.items() if v not in (None, "", []) or (f, v) == ("names", [])}
    raw = orjson.dumps(given)
    if len(raw) > MAX_MESSAGE_BYTES:
        raise too_large()
    return raw


def _value(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_value(item) for item in value]
    if isinstance(value, Mapping):
        return {well_formed(str(key)): _value(item) for key, item in value.items()}
    return well_formed(value) if isinstance(value, str) else value

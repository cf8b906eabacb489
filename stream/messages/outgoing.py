"""Write messages for the documents topic."""

import base64
from collections.abc import Mapping

import orjson

from namedis.documents import Document
from namedis.text.folding import well_formed
from stream.messages.decoding import MAX_MESSAGE_BYTES, Record, too_large
from stream.messages.fields import DOCUMENT_FIELDS, FIELDS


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

"""The fields of the documents topic's messages."""

import binascii

import pybase64

from namedis.claims import PUBLISHED
from namedis.errors import Rejected
from namedis.fields import text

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

"""From bytes to text, and from character references to characters."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import (
    html_body_declared_encoding,
    html_encoding,
    html_to_unicode,
    http_content_type_encoding,
)

_MAX_GUESSED = 1 << 20
"""Bytes that a guess is made from. Each MiB takes a third of a second."""
_ASCII_RUN = re.compile(rb"([\0-\x7f]{16})[\0-\x7f]+([\0-\x7f]{16})")


def to_text(raw: bytes, charset: str | None = None, url: str | None = None) -> str:
    """Decode as a browser does: by byte-order mark, `charset`, the page's declaration, or a guess.

    Unlike a browser, this takes valid UTF-8 as UTF-8 whatever is declared.

    >>> to_text("Šárka".encode("cp1250"), "windows-1250")
    'Šárka'
    """
    header = charset and f"charset={charset}"
    if not raw.isascii():
        # A crawler or an editor that re-encodes a page leaves its old declarations in place.
        with suppress(UnicodeDecodeError):
            return raw.decode("utf-8-sig")
        if not (http_content_type_encoding(header) or html_body_declared_encoding(raw)):
            header = f"charset={_guessed_encoding(raw, url)}"
    return html_to_unicode(header, raw, url=url)[1]


def _guessed_encoding(raw: bytes, url: str | None) -> str:
    """The detector is slow, and learns only from bytes beyond ASCII and their neighbours."""
    return html_encoding(None, _ASCII_RUN.sub(rb"\1\2", raw)[:_MAX_GUESSED], url=url)


def unescape(text: str) -> str:
    """Replace character references. `html.unescape` is slower, and raises on a very long number.

    >>> unescape("Nov&aacute;k &lt;3")
    'Novák <3'
    """
    if "&" not in text:
        return text
    return LexborHTMLParser("<body>" + text.replace("<", "&lt;")).text()

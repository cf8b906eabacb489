"""From bytes to text, and from character references to characters."""

from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_encoding, html_to_unicode

_MAX_GUESSED = 1 << 20
"""Bytes that a guess is made from. Each MiB takes a third of a second."""


def to_text(raw: bytes, charset: str | None = None, url: str | None = None) -> str:
    """Decode as a browser does: by byte-order mark, `charset`, the page's declaration, or a guess.

    Unlike a browser, this takes valid UTF-8 as UTF-8 whatever is declared.

    >>> to_text("Šárka".encode("cp1250"), "windows-1250")
    'Šárka'
    """
    # A crawler or an editor that re-encodes a page leaves its old declarations in place.
    if not raw.isascii():
        with suppress(UnicodeDecodeError):
            return raw.decode("utf-8-sig")
    header = charset and f"charset={charset}"
    if len(raw) > _MAX_GUESSED:
        header = f"charset={html_encoding(header, raw[:_MAX_GUESSED], url=url)}"
    return html_to_unicode(header, raw, url=url)[1]


def unescape(text: str) -> str:
    """Replace character references. `html.unescape` is slower, and raises on a very long number.

    >>> unescape("Nov&aacute;k &lt;3")
    'Novák <3'
    """
    if "&" not in text:
        return text
    return LexborHTMLParser("<body>" + text.replace("<", "&lt;")).text()

"""From bytes to text, and from character references to characters, as a browser does both."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode


def to_text(raw: bytes, content_type: str | None = None, url: str | None = None) -> str:
    """Decode by the byte-order mark, the HTTP header or the page's declaration, or else guess.

    >>> to_text("Šárka".encode("cp1250"), "text/html; charset=windows-1250")
    'Šárka'
    """
    return html_to_unicode(content_type, raw, url=url)[1]


def unescape(text: str) -> str:
    """Replace character references. `html.unescape` is slower, and raises on a very long number.

    >>> unescape("Nov&aacute;k &lt;3")
    'Novák <3'
    """
    if "&" not in text:
        return text
    return LexborHTMLParser("<body>" + text.replace("<", "&lt;")).text()

"""From bytes to text, and from markup in a text to the characters that it stands for."""

import html
import re
from html.entities import html5

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

_REFERENCE = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z]\w{1,31};)")
_INLINE, _BLOCKS = (
    "a|b|em|font|i|mark|small|span|strong|sub|sup|u",
    "blockquote|div|h[1-6]|li|[ou]l|p",
)
_SURE_TAG = re.compile(rf"<(?:/(?:{_INLINE}|{_BLOCKS})|br ?/?|p)>", re.IGNORECASE)
_TAG = re.compile(
    rf"</?(?:(?P<inline>{_INLINE})|(?P<block>{_BLOCKS})|br|img)(?:\s[^<>]{{0,500}})?/?>",
    re.IGNORECASE,
)


def to_text(raw: bytes, charset: str | None = None, url: str | None = None) -> str:
    """Decode as a browser does: by byte-order mark, `charset`, the page's declaration, or a guess.

    >>> to_text("Šárka".encode("cp1250"), "windows-1250")
    'Šárka'
    """
    return html_to_unicode(charset and f"charset={charset}", raw, url=url)[1]


def without_markup(text: str) -> str:
    """Plain text without the references and simple tags that feeds and search engines leave in it.

    >>> without_markup("<b>Nov&aacute;k</b> of AT&T, O&amp;#8217;Neil <novak@a.test> ?a&copy=1")
    'Novák of AT&T, O’Neil <novak@a.test> ?a&copy=1'
    """
    if "&" in text:
        text = _REFERENCE.sub(_character, text)
    if "<" in text and _SURE_TAG.search(text):
        text = _TAG.sub(lambda tag: "" if tag["inline"] else "\n\n" if tag["block"] else "\n", text)
    return text


def _character(reference: re.Match[str]) -> str:
    name = reference[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, reference[0])


def unescape(text: str) -> str:
    """Replace character references. `html.unescape` is slower, and raises on a very long number.

    >>> unescape("Nov&aacute;k &lt;3")
    'Novák <3'
    """
    if "&" not in text:
        return text
    return LexborHTMLParser("<body>" + text.replace("<", "&lt;")).text()

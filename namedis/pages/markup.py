"""From HTML to text, with the boundaries of block-level elements kept.

An HTML parser takes quadratic time over deep nesting, unclosed formatting, and many distinct
names of tags or attributes. Only the text is wanted, so each tag is first turned into a comment,
in a few array operations. The parser is left with entities, comments, scripts and styles.
"""

import re

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

MAX_TAGS = 250_000

_BLOCKS = """address article aside blockquote body caption center dd div dl dt figure footer form
    h1 h2 h3 h4 h5 h6 header hr li nav ol option p pre section table td th tr ul"""
_RAW = ["script", "style", "title"]
"""Elements whose content is not the page's text. They stay elements."""
_RAW_TAG = re.compile(rb"</?(?:script|style|title)(?=[\s>])([^<>]*+>?)", re.IGNORECASE)
_VALUE_WITH_BRACKET = re.compile(rb"""=(?:"[^"<>]*+>[^"<]{0,5000}+"|'[^'<>]*+>[^'<]{0,5000}+')""")
"""A quoted ">" does not end a tag, but it would end the comment that the tag becomes."""
_INLINE_MARK, _BLOCK_MARK = b"\xfe", b"\xff"
"""Bytes that UTF-8 never uses."""
_ALPHABET = b"abcdefghijklmnopqrstuvwxyz0123456789"
_LETTERS = np.array([_ALPHABET.find(bytes([byte]).lower()) + 1 for byte in range(256)])
_FIRST_THREE = np.arange(3)[:, None]


def html_text(html: str) -> tuple[str, str]:
    """A page's title, and its visible text with `BLOCK` between blocks.

    >>> title, text = html_text("<title>Staff</title><p>Maria <b>Novak</b><script>x</script>")
    >>> title, text.split()
    ('Staff', ['Maria', 'Novak'])
    """
    flat = _flattened(html.encode(errors="replace"))
    tree = LexborHTMLParser(flat)
    titles = tree.tags("title")
    title = titles[0].text() if titles else ""
    if "<?" in title:
        # A title that is never closed swallows the page. It is taken to end at the next tag.
        title = title.partition("<?")[0]
        tree = LexborHTMLParser(re.sub(rb"(?i)<title", b"<?", flat))
    tree.strip_tags(_RAW)
    return " ".join(title[:1000].split()), tree.text(separator=" ")


def _flattened(html: bytes) -> bytes:
    edited = bytearray(html)
    source = np.frombuffer(edited, np.uint8)
    tags = (source == ord("<")).nonzero()[0]
    if len(tags) > MAX_TAGS:
        return _flattened(html[: tags[MAX_TAGS]])
    keys = _keys(source, tags + 1 + (source.take(tags + 1, mode="clip") == ord("/")))
    source[tags] = _MARKS[keys]
    for place in tags[_MAY_BE_RAW[keys]].tolist():
        if (tag := _RAW_TAG.match(html, place)) and not tag[1].endswith(b"/>"):
            edited[place] = ord("<")
            edited[tag.start(1) : tag.end(1)] = b">".rjust(len(tag[1]))
    marked = _VALUE_WITH_BRACKET.sub(b"", edited)
    return marked.replace(_INLINE_MARK, b"<?").replace(_BLOCK_MARK, b"\f<?")


def _keys(source: NDArray[np.uint8], names: NDArray[np.intp]) -> NDArray[np.intp]:
    """The first three characters of each tag's name, as one number."""
    first, second, third = _LETTERS.take(source.take(names + _FIRST_THREE, mode="clip"))
    keys: NDArray[np.intp] = first << 12 | second << 6 | third * (second > 0)
    return keys


def _keys_of(names: list[str]) -> NDArray[np.intp]:
    source = np.frombuffer("".join(f"{name:3.3}" for name in names).encode(), np.uint8)
    return _keys(source, np.arange(0, len(source), 3))


# What each "<" becomes. Only before a letter does it open a tag.
_MARKS = np.full(1 << 18, ord("<"), np.uint8)
_MARKS[1 << 12 : 27 << 12] = ord(_INLINE_MARK)
_MARKS[_keys_of(_BLOCKS.split())] = ord(_BLOCK_MARK)
_MAY_BE_RAW = np.zeros(1 << 18, bool)
_MAY_BE_RAW[_keys_of(_RAW)] = True

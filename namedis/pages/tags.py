"""Where a page's tags are, found by array operations and with no tree.

An HTML parser takes quadratic time over deep nesting, unclosed formatting, and many distinct names
of tags or attributes. This takes linear time over any input, and no Python step for a plain tag.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from namedis.pages.decoding import unescape

MAX_TAGS = 250_000

Places = NDArray[np.intp]
Flags = NDArray[np.bool_]

_TAG = rb"""(?:[^>=]++|=\s*+(?:"[^"]{0,5000}+"|'[^']{0,5000}+')?+)*+>?"""
_QUOTED_TAG = re.compile(_TAG)
_RAW_TAG = re.compile(rb"<(script|style|title|textarea)(?=[\s>])" + _TAG, re.IGNORECASE)
_RAW_ENDS = {
    name: re.compile(rb"</%b(?![\w-])[^>]*+>?" % name, re.IGNORECASE)
    for name in (b"script", b"style", b"title", b"textarea")
}
_ANY_TAG = re.compile(rb"<[^>]*+>?")
_COMMENT_END = re.compile(rb"--!?>")
_ATTRIBUTE = re.compile(r"""([^\s"'=<>/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+)))?""")
_MAX_TAG_BYTES = 6000
_OPENS_TAG = np.array([chr(byte).isascii() and chr(byte).isalpha() for byte in range(256)])
_OPENS_TAG[list(b"/!?")] = True


@dataclass(frozen=True, eq=False)
class Tags:
    """The tags of a page, in order. A comment, script, style or title is one tag with its text."""

    html: bytes
    starts: Places
    ends: Places
    names: NDArray[np.uint16]
    """A hash of the letters that begin each name, so `h1` and `h2` are both `h`."""
    closing: Flags

    def opening(self, name: int) -> Places:
        """The start tags with this `name_hash`."""
        return ((self.names == name) & ~self.closing).nonzero()[0]

    def sources(self, places: Places) -> list[bytes]:
        """Tags as they are written."""
        spans = zip(self.starts[places].tolist(), self.ends[places].tolist(), strict=True)
        return [self.html[start:end] for start, end in spans]

    def text_within(self, tag: int) -> str:
        """The start of an element's text."""
        start = self.ends[tag]
        inner = self.html[start : min(self.starts[self.partners[tag]], start + _MAX_TAG_BYTES)]
        return " ".join(unescape(_ANY_TAG.sub(b" ", inner).decode(errors="replace")).split())

    @cached_property
    def partners(self) -> Places:
        """For each start tag its end tag. Any other tag, or one left open, is its own partner."""
        by_name = self.names.argsort(kind="stable")
        closing = self.closing[by_name]
        levels = np.cumsum(1 - 2 * closing.view(np.int8), dtype=np.int32) + closing
        # Among the tags of one name at one level of nesting, each start is followed by its end.
        order = by_name[levels.argsort(kind="stable")]
        names, closing = self.names[order], self.closing[order]
        pairs = ((names[1:] == names[:-1]) & (closing[1:] > closing[:-1])).nonzero()[0]
        partners = np.arange(len(order))
        partners[order[pairs]] = order[pairs + 1]
        return partners

    def inside(self, elements: Places) -> Flags:
        """For each tag, whether the text after it is within one of the elements."""
        depths = np.zeros(len(self.names), np.int32)
        depths[elements] = 1
        depths[self.partners[elements]] -= 1
        return depths.cumsum() > 0


def find_tags(html: bytes) -> Tags:
    """Scan a page in UTF-8. It is wrapped in two empty tags, so all its text is between tags.

    >>> tags = find_tags(b"<p title='a > b'>1 < 2<!-- <b> --></p>")
    >>> tags.sources(np.arange(1, 4))
    [b"<p title='a > b'>", b'<!-- <b> -->', b'</p>']
    """
    padded = b"<!>%b<!>        " % html.replace(b"\0", b"")
    source = np.frombuffer(padded, np.uint8)
    starts = (source == ord("<")).nonzero()[0]
    if len(starts) > MAX_TAGS + 2:
        return find_tags(padded[len("<!>") : starts[MAX_TAGS + 1]])
    starts = starts[_OPENS_TAG.take(source.take(starts + 1))]
    closing = source.take(starts + 1) == ord("/")
    names = _hashes(padded, starts + 1 + closing)
    brackets = (source == ord(">")).nonzero()[0]
    ends = brackets[brackets.searchsorted(starts)] + 1
    irregular = (_MAY_BE_RAW.take(names) | _has_open_quote(source, starts, ends)) & ~closing
    _extend(padded, starts, ends, irregular.nonzero()[0])
    real = np.ones(len(starts), bool)
    real[1:] = starts[1:] >= np.maximum.accumulate(ends[:-1])
    return Tags(padded, starts[real], ends[real], names[real], closing[real])


def name_hash(name: str) -> int:
    """What stands for a tag's name in `Tags.names`."""
    return int(_hashes(name.encode().ljust(8), np.zeros(1, np.intp))[0])


def name_table(names: str) -> Flags:
    """A table that tells, by a name's hash, whether it is among these."""
    table = np.zeros(1 << 16, bool)
    table[[name_hash(name) for name in names.split()]] = True
    return table


def attributes(tag: bytes) -> dict[str, str]:
    """A start tag's attributes, by their names in lower case."""
    found = _ATTRIBUTE.findall(tag[:_MAX_TAG_BYTES].decode(errors="replace"))
    return {name.lower(): a or b or c for name, a, b, c in reversed(found[1:])}


def _hashes(html: bytes, places: Places) -> NDArray[np.uint16]:
    """Hash up to eight letters at each place, read as one number. Only letters have bit 0x40."""
    words = np.ndarray(len(html) - 7, "<u8", html, strides=(1,))[places]
    others = ~words & np.uint64(0x4040404040404040)
    letters = ((others & -others) >> np.uint64(6)) - np.uint64(1)
    lowered = (words | np.uint64(0x2020202020202020)) & letters
    return (lowered * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).astype(np.uint16)


def _has_open_quote(source: NDArray[np.uint8], starts: Places, ends: Places) -> Flags:
    """Whether the first ">" of each tag may be inside an attribute's value."""
    quotes = ((source == ord('"')) | (source == ord("'"))).nonzero()[0]
    odd: Flags = (quotes.searchsorted(ends) - quotes.searchsorted(starts)) & 1 == 1
    return odd


def _extend(html: bytes, starts: Places, ends: Places, irregular: Places) -> None:
    """Correct the ends of the tags that need not stop at their first ">"."""
    end = 0
    for tag, start in zip(irregular.tolist(), starts[irregular].tolist(), strict=True):
        if start >= end:
            end = ends[tag] = _end(html, start)


def _end(html: bytes, start: int) -> int:
    if html.startswith(b"<!--", start):
        closer = _COMMENT_END.search(html, start + 2)
        return closer.end() if closer else len(html)
    if (raw := _RAW_TAG.match(html, start)) and not html.endswith(b"/>", 0, raw.end()):
        name = raw[1].lower()
        # A title that is never closed would swallow the page. It is taken to end at the next tag.
        if closer := _RAW_ENDS[name].search(html, raw.end(), _reach(name, raw.end(), html)):
            return closer.end()
        return max(html.find(b"<", raw.end()), raw.end()) if name == b"title" else len(html)
    tag = _QUOTED_TAG.match(html, start)
    assert tag
    return tag.end()


def _reach(name: bytes, start: int, html: bytes) -> int:
    return start + _MAX_TAG_BYTES if name == b"title" else len(html)


# The empty name is that of a comment.
_MAY_BE_RAW = name_table("script style title textarea !")

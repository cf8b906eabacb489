"""Where a page's tags are, found by array operations and with no tree.

An HTML parser takes quadratic time over deep nesting, unclosed formatting, and many distinct names
of tags or attributes. This takes linear time over any input, and no Python step for a plain tag.
"""

import re
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from turbohtml import unescape

from namedis.text.possessive import compile_possessive

MAX_TAGS = 250_000

Places = NDArray[np.intp]
Flags = NDArray[np.bool_]
Names = NDArray[np.uint16]

_TAG = compile_possessive(
    rb"""<(?:(?P<comment>!--)|(?P<raw>(?i:script|style|title|textarea)(?=[\s>]))?"""
    rb"""(?:[^>=]++|=\s*+(?:"[^"]{0,5000}+"|'[^']{0,5000}+')?+)*+>?)"""
)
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


class Tags:
    """The tags of a page, in order. A comment, script, style or title is one tag with its text."""

    def __init__(
        self, html: bytes, starts: Places, ends: Places, names: Names, closing: Flags
    ) -> None:
        self.html, self.starts, self.ends, self.closing = html, starts, ends, closing
        self.names = names.astype(np.intp)
        """A hash of the letters that begin each name, so `h1` and `h2` are both `h`."""
        self.cut = False
        """The page goes on after `MAX_TAGS`."""
        by_name = names.argsort(kind="stable")
        names, closing = names[by_name], closing[by_name]
        self.partners = _partners(by_name, names, closing)
        """For each start tag its end tag. Any other tag, or one left open, is its own partner."""
        opened = (~closing).nonzero()[0]
        self._opened, self._opened_names = by_name[opened], names[opened].data

    def opening(self, name: int) -> Places:
        """The start tags with this `name_hash`."""
        names = self._opened_names
        return self._opened[bisect_left(names, name) : bisect_left(names, name + 1)]

    def source(self, tag: int) -> bytes:
        """A tag as it is written."""
        return self.html[self.starts[tag] : self.ends[tag]]

    def sources(self, places: Places) -> list[bytes]:
        spans = zip(self.starts[places].tolist(), self.ends[places].tolist(), strict=True)
        return [self.html[start:end] for start, end in spans]

    def text_within(self, tag: int) -> str:
        """The start of an element's text."""
        start = self.ends[tag]
        inner = self.html[start : min(self.starts[self.partners[tag]], start + _MAX_TAG_BYTES)]
        return " ".join(unescape(_ANY_TAG.sub(b" ", inner).decode(errors="replace")).split())

    def sums(self, amounts: Places) -> Places:
        """For each start tag, the sum over its element of an amount for the text after each tag."""
        before = amounts.cumsum() - amounts
        sums: Places = before[self.partners] - before
        return sums

    def inside(self, elements: Places) -> Flags:
        """For each tag, whether the text after it is within one of the elements."""
        if not len(elements):
            return np.zeros(len(self.names), bool)
        depths = np.zeros(len(self.names), np.intp)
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
    brackets = (source | 2 == ord(">")).nonzero()[0]  # "<" differs from ">" in that one bit.
    if len(brackets) > 2 * MAX_TAGS + 4:
        start = find_tags(padded[len("<!>") : brackets[2 * MAX_TAGS + 2]])
        start.cut = True
        return start
    opens = source.take(brackets) == ord("<")
    seconds = source[1:].take(brackets)
    tags = (opens & _OPENS_TAG.take(seconds)).nonzero()[0]
    starts, ends, closing = brackets[tags], brackets[1:][tags] + 1, seconds[tags] == ord("/")
    names = _hashes(padded, starts + closing)
    # A tag ends at the next bracket unless the brackets do not alternate, or that one is an arrow.
    last = source.take(ends - 2)
    irregular = opens[1:][tags] | ~opens[2:].take(tags, mode="clip") | (last == ord("="))
    irregular |= (_RAW.take(names) > closing) | ((names == _COMMENT) & (last != ord("-")))
    irregular[0] = irregular[-1] = False
    _extend(padded, starts, ends, irregular.nonzero()[0])
    real = np.concatenate([[True], starts[1:] >= np.maximum.accumulate(ends[:-1])]).nonzero()[0]
    return Tags(padded, starts[real], ends[real], names[real], closing[real])


def name_hash(name: str) -> int:
    """What stands for a tag's name in `Tags.names`."""
    return int(_hashes(f"<{name:8}".encode(), np.zeros(1, np.intp))[0])


def name_table(names: str) -> Flags:
    """A table that tells, by a name's hash, whether it is among these."""
    table = np.zeros(1 << 16, bool)
    table[[name_hash(name) for name in names.split()]] = True
    return table


def attributes(tag: bytes) -> dict[str, str]:
    """A start tag's attributes, by their names in lower case."""
    found = _ATTRIBUTE.findall(tag[:_MAX_TAG_BYTES].decode(errors="replace"))
    return {name.lower(): a or b or c for name, a, b, c in reversed(found[1:])}


def _hashes(html: bytes, places: Places) -> Names:
    """Hash up to eight letters after each place, read as one number. Only letters have bit 0x40."""
    words = np.ndarray(len(html) - 8, "<u8", html, offset=1, strides=(1,))[places]
    others = ~words & 0x4040404040404040
    letters = ((others & -others) >> 6) - 1
    lowered = (words | 0x2020202020202020) & letters
    hashes: Names = (lowered * 0x9E3779B97F4A7C15 >> 48).astype(np.uint16)
    return hashes


def _partners(by_name: Places, names: Names, closing: Flags) -> Places:
    """`names` and `closing` are in the order of `by_name`."""
    levels = (1 - 2 * closing.view(np.int8)).cumsum(dtype=np.int16) + closing
    # Among the tags of one name at one level of nesting, each start is followed by its end.
    by_level = levels.argsort(kind="stable")
    order, names, closing = by_name[by_level], names[by_level], closing[by_level]
    pairs = ((names[1:] == names[:-1]) & (closing[1:] > closing[:-1])).nonzero()[0]
    partners = np.arange(len(order))
    partners[order[pairs]] = order[1:][pairs]
    return partners


def _extend(html: bytes, starts: Places, ends: Places, irregular: Places) -> None:
    """Correct the ends of the tags that need not stop at their first ">"."""
    end = 0
    for tag, start in zip(irregular.tolist(), starts[irregular].tolist(), strict=True):
        if start >= end:
            end = ends[tag] = _end(html, start)


def _end(html: bytes, start: int) -> int:
    tag = _TAG.match(html, start)
    assert tag
    if tag["comment"]:
        closer = _COMMENT_END.search(html, start + len("<!"))
    elif tag["raw"] and not html.endswith(b"/>", start, tag.end()):
        name = tag["raw"].lower()
        # A title that is never closed would swallow the page. It is taken to end at the next tag.
        reach = tag.end() + 500 if name == b"title" else len(html)
        closer = _RAW_ENDS[name].search(html, tag.end(), reach)
        if not closer and name == b"title":
            return max(html.find(b"<", tag.end()), tag.end())
    else:
        return tag.end()
    return closer.end() if closer else len(html)


_RAW, _COMMENT = name_table("script style title textarea"), name_hash("!")

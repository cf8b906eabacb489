"""Cut a long page down to its start and the passages about a name."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, islice

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray

from namedis.names.finder import find_mentions
from namedis.names.inflection import root
from namedis.names.pattern import Pattern, pattern_of
from namedis.names.spelling import written_as
from namedis.names.unspaced import occurrences
from namedis.pages.layout import lay_out
from namedis.pages.page import BLOCK, Page

MAX_BODY = 40_000
"""Characters of a body that are read. Of the rest, only passages around the name are."""
_PASSAGES = 8
_PASSAGE_REACH = 1_000
_MENTION_REACH = 80
_MOST_SURNAMES = 50_000
_MOST_CHECKS = 2_000
_EMPTY_BLOCK = re.compile(rf"{BLOCK}\s")
_MARK = "\x01"
"""Stands in folded text for any of these accents, vowel points and invisible characters."""
_MARKS = [0xAD, *range(0x300, 0x370), *range(0x64B, 0x660), *range(0x200B, 0x200E)]


class Clipper:
    """A page's body, made ready once to be clipped for any number of names."""

    def __init__(self, body: str) -> None:
        if len(body) > MAX_BODY and _EMPTY_BLOCK.search(body, 0, MAX_BODY):
            body = BLOCK.join(filter(None, map(str.strip, body.split(BLOCK))))
        self._start = body[:MAX_BODY]
        self._rest = body[MAX_BODY - _PASSAGE_REACH :] if len(body) > MAX_BODY else ""
        self._folded = self._rest and _folded(self._rest)

    def clip(self, name: str) -> str:
        """As much of the body as is read for this name."""
        passages = islice(self._passages(name), _PASSAGES) if self._rest else ()
        return BLOCK.join([self._start, *passages])

    def _passages(self, name: str) -> Iterator[str]:
        """The text around the name in a long list, where its entry is all that matters."""
        text, covered = self._rest, 0
        for offsets in chunked(islice(self._likely_offsets(pattern_of(name)), _MOST_CHECKS), 32):
            for offset in _with_name(text, [each for each in offsets if each >= covered], name):
                if offset >= covered:
                    covered = offset + _PASSAGE_REACH
                    yield text[max(offset - _PASSAGE_REACH, 0) : covered]

    def _likely_offsets(self, pattern: Pattern) -> Iterator[int]:
        """Where the surname has the given name near it. This spares tokenising the whole text."""
        if pattern.unspaced:
            yield from (start for start, _ in occurrences(self._rest, pattern.unspaced))
        if not pattern.surnames:
            return
        given, initial = _given_name(pattern)
        for found in islice(_any_of(pattern.roots).finditer(self._folded), _MOST_SURNAMES):
            near = max(found.start() - _MENTION_REACH // 2, 0), found.end() + 20
            if given.search(self._folded, *near) or initial.search(self._rest, *near):
                yield found.start()


def _with_name(text: str, offsets: list[int], name: str) -> list[int]:
    """Those of the offsets near which the finder sees the name. One layout serves them all."""
    pieces = [text[max(at - _MENTION_REACH, 0) : at + _MENTION_REACH] for at in offsets]
    layout = lay_out(Page("", "", BLOCK.join(pieces)), ("", ""))
    ends = list(accumulate(piece.count(BLOCK) + 1 for piece in pieces))
    blocks = layout.blocks[find_mentions(layout, name).telling] - layout.snippet - 1
    return [offsets[bisect(ends, block)] for block in blocks.tolist()]


def _given_name(pattern: Pattern) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What finds the given name in folded text, and what finds its initial in the text itself."""
    if not pattern.given:
        return re.compile(""), re.compile("")
    letter = pattern.joined_given[:1]
    initial = rf"\b[{re.escape(letter + written_as().get(letter, ''))}][A-Z]?\b"
    return _any_of([root(pattern.given[0])[:3], *pattern.nicknames]), re.compile(initial)


def _any_of(spellings: Iterable[str]) -> re.Pattern[str]:
    """Finds these in folded text, with what a page may have between the letters of a spelling."""
    words = sorted(set(spellings))
    unspelt = f"[aej{_MARK}{'' if ''.join(words).isascii() else 'а-я'}]{{0,2}}?"
    return re.compile("|".join(unspelt.join(map(re.escape, word)) for word in words))


def _folded(text: str) -> str:
    """The text with each letter as a spelling has it. Its length stays the same."""
    units = np.frombuffer(text.encode("utf-16-le", "replace"), "<u2")
    return str(_plain_letters()[units].data, "utf-16-le")


@cache
def _plain_letters() -> NDArray[np.uint16]:
    table = np.arange(1 << 16, dtype="<u2")
    for letter, characters in written_as().items():
        table[list(map(ord, characters))] = ord(letter)
    table[_MARKS] = ord(_MARK)
    return table

"""Cut a long page down to its start and the passages about a name."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, islice

from more_itertools import chunked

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
_UNSPELT = "[aejAEJа-яА-Я\u00ad\u0300-\u036f\u064b-\u065f\u200b-\u200d]{0,2}?"
"""What a page may have between two letters of a spelling."""


def clip(page: Page, name: str) -> Page:
    """The page with no more of its body than is read for this name."""
    return replace(page, body=_clipped(page.body, name)) if len(page.body) > MAX_BODY else page


def _clipped(body: str, name: str) -> str:
    if _EMPTY_BLOCK.search(body, 0, MAX_BODY):
        body = BLOCK.join(filter(None, map(str.strip, body.split(BLOCK))))
    if len(body) <= MAX_BODY:
        return body
    rest = body[MAX_BODY - _PASSAGE_REACH :]
    return BLOCK.join([body[:MAX_BODY], *islice(_passages(rest, name), _PASSAGES)])


def _passages(text: str, name: str) -> Iterator[str]:
    """The text around the name in a long list, where its entry is all that matters."""
    covered = 0
    for offsets in chunked(islice(_likely_offsets(text, pattern_of(name)), _MOST_CHECKS), 32):
        for offset in _with_name(text, [offset for offset in offsets if offset >= covered], name):
            if offset >= covered:
                covered = offset + _PASSAGE_REACH
                yield text[max(offset - _PASSAGE_REACH, 0) : covered]


def _with_name(text: str, offsets: list[int], name: str) -> list[int]:
    """Those of the offsets near which the finder sees the name. One layout serves them all."""
    pieces = [text[max(at - _MENTION_REACH, 0) : at + _MENTION_REACH] for at in offsets]
    layout = lay_out(Page("", "", BLOCK.join(pieces)), ("", ""))
    ends = list(accumulate(piece.count(BLOCK) + 1 for piece in pieces))
    blocks = layout.blocks[find_mentions(layout, name).telling] - layout.snippet - 1
    return [offsets[bisect(ends, block)] for block in blocks.tolist()]


def _likely_offsets(text: str, pattern: Pattern) -> Iterator[int]:
    """Where the surname has the given name near it. This spares tokenising the whole text."""
    if pattern.unspaced:
        yield from (start for start, _ in occurrences(text, pattern.unspaced))
    if not pattern.surnames:
        return
    surname = re.compile(_any_of(pattern.roots))
    given = None
    for found in islice(surname.finditer(text), _MOST_SURNAMES):
        given = given or _given_name(pattern)
        if given.search(text, max(found.start() - _MENTION_REACH // 2, 0), found.end() + 20):
            yield found.start()


def _given_name(pattern: Pattern) -> re.Pattern[str]:
    if not pattern.given:
        return re.compile("")
    roots = _any_of([root(pattern.given[0])[:3], *pattern.nicknames])
    return re.compile(rf"{roots}|\b{_any_of(pattern.joined_given[:1])}[A-Z]?\b")


def _any_of(spellings: Iterable[str]) -> str:
    """A regular expression for all that is spelt as one of these, in any case."""
    return f"(?:{'|'.join(_UNSPELT.join(map(_letter, word)) for word in sorted(set(spellings)))})"


def _letter(letter: str) -> str:
    return f"[{re.escape(letter + written_as().get(letter, ''))}]"

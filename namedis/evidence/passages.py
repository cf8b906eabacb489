"""A page's passages: those kept of a long page, those that read like a list's entries."""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterable
from itertools import islice

import numpy as np

from namedis.names.finder import Mentions
from namedis.names.parts import name_words
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.characters import BREAK
from namedis.text.folding import lowered

MAX_BODY = 40_000
"""Characters of a body that describe a person. Of the rest, only passages around the name do."""
_PASSAGES, _MENTIONS = 8, 24
"""Later mentions are not read for facts either."""
_PASSAGE_REACH = 1_000
_BEFORE_SURNAME = 40
_WORD = re.compile(r"\w+")
_ENTRY_WORDS = range(5, 41)


def clipped(body: str, offsets: Iterable[int]) -> str:
    """A long body's start, and the text around the name further on, such as its entry in a list."""
    # A mention just before the cut would lose what follows it.
    passages, covered = [body[:MAX_BODY]], MAX_BODY - _PASSAGE_REACH
    for offset in offsets:
        if offset >= covered and len(passages) <= _PASSAGES:
            covered = offset + _PASSAGE_REACH
            passages.append(body[offset - _PASSAGE_REACH : covered])
    return BLOCK.join(passages)


def plain_offsets(body: str, name: str) -> list[int]:
    """Where a body first has the name as it is spelt, which is found without tokenising it.

    >>> plain_offsets("Ivo Novak; Maria J. Novak; Novak, Maria", "maria novak")
    [20, 27]
    """
    if len(words := name_words(name)) < 2:
        return []
    text, given, surname = lowered(body), words[0], words[-1]

    def is_in_full(start: int) -> bool:
        lead = max(start - _BEFORE_SURNAME, 0)
        before = _WORD.findall(body, lead, start)[-2:] if given in text[lead:start] else []
        capitalised = [lowered(word) for word in before if not word.islower()]
        return given in capitalised or text.startswith(f"{surname}, {given}", start)

    starts = (found.start() for found in re.finditer(re.escape(surname), text))
    return list(islice(filter(is_in_full, starts), _MENTIONS))


def telling_offsets(layout: Layout, mentions: Mentions) -> tuple[str, list[int]]:
    """The body as it was tokenised, and where it has more of the name than the surname."""
    tokens = layout.tokens
    opening, closing = np.flatnonzero(tokens.kinds == BREAK)[[layout.snippet, -2]].tolist()
    offsets = tokens.starts[mentions.telling[:_MENTIONS]]
    return tokens.text[opening + 1 : closing], (offsets[offsets < closing] - opening - 1).tolist()


def shortened(text: str, length: int) -> str:
    """A text on one line of at most this length. A longer one ends at a word, with an ellipsis."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return line[: max(line.rfind(" ", 0, length), length - 30)] + "…"


def count_entries(layout: Layout, mentions: Mentions) -> int:
    """How many short blocks of the body open with the full name and say something after it."""
    blocks, entries = layout.blocks.data, set()
    for place in mentions.full.tolist() if len(mentions.full) > 1 else ():
        start, end = bisect_left(blocks, block := blocks[place]), bisect(blocks, block)
        if block > layout.snippet and place - start < 3 and end - start in _ENTRY_WORDS:
            entries.add(block)
    return len(entries)

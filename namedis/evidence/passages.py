"""A page's passages: those kept of a long page, those that read like a list's entries."""

from bisect import bisect, bisect_left
from itertools import pairwise

import numpy as np

from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.characters import BREAK

MAX_BODY = 40_000
"""Characters of a body that is described whole. A longer one is seldom about one person."""
_OPENING_WORDS = 2_000
_PASSAGES, _PASSAGE_REACH = 10, 1_000
_ENTRY_WORDS = range(5, 41)


def clipped(layout: Layout, mentions: Mentions) -> str:
    """A long body's start, and the text around the name further on, such as its entry in a list."""
    text, starts = layout.tokens.text, layout.tokens.starts
    opening, closing = np.flatnonzero(layout.tokens.kinds == BREAK)[[layout.snippet, -2]].tolist()
    last = starts.searchsorted(opening) + _OPENING_WORDS
    end = min(int(starts[last]) if last < layout.words else closing, opening + MAX_BODY)
    spans = [(opening + 1, end)]
    for offset in starts[mentions.telling].tolist():
        start, end = offset - _PASSAGE_REACH, min(offset + _PASSAGE_REACH, closing)
        # A mention just before a cut would lose what follows it.
        if offset < closing and offset + _PASSAGE_REACH // 2 > spans[-1][1]:
            spans.append((max(start, spans[-1][1]), end))
        if len(spans) > _PASSAGES:
            break
    return "".join(
        BLOCK * (start > former) + text[start:end]
        for (_, former), (start, end) in pairwise([(0, closing), *spans])
    )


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

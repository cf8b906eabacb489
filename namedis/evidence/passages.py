"""A page's passages: those kept of a long page, those that read like a list's entries."""

from bisect import bisect, bisect_left

import numpy as np

from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.characters import BREAK

MAX_BODY = 40_000
"""Characters of a body that describe a person. Of the rest, only passages around the name do."""
_PASSAGES, _PASSAGE_REACH = 8, 1_000
_ENTRY_WORDS = range(5, 41)


def clipped(layout: Layout, mentions: Mentions) -> str:
    """A long body's start, and the text around the name further on, such as its entry in a list."""
    tokens = layout.tokens
    opening, closing = np.flatnonzero(tokens.kinds == BREAK)[[layout.snippet, -2]].tolist()
    body = tokens.text[opening + 1 : closing]
    # A mention just before the cut would lose what follows it.
    passages, covered = [body[:MAX_BODY]], MAX_BODY - _PASSAGE_REACH
    for offset in (tokens.starts[mentions.telling] - opening - 1).tolist():
        if covered <= offset < len(body) and len(passages) <= _PASSAGES:
            covered = offset + _PASSAGE_REACH
            passages.append(body[offset - _PASSAGE_REACH : covered])
    return BLOCK.join(passages)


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

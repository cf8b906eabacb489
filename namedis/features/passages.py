"""The passages that speak of the name: one to quote, and how many read like a list's entries."""

import re

import numpy as np

from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK

_EXCERPT = 180
_LEAD = 90
_ENTRY_WORDS = range(5, 41)
_SENTENCE_START = re.compile(r".*(?:\f|[^\W\d_]{4}[.!?]\s|[。！？])", re.DOTALL)


def excerpt(layout: Layout, mentions: Mentions) -> str:
    """A line about the person, which holds the name if the snippet or the body does."""
    text, word = layout.tokens.text, _quoted_word(layout, mentions)
    place = int(layout.tokens.starts[word])
    before, after = text[max(place - _LEAD, 0) : place], text[place : place + 3 * _EXCERPT]
    if opening := _SENTENCE_START.match(before):
        before = before[opening.end() :]
    elif place > _LEAD:
        before = "…" + before.split(maxsplit=1)[-1] if before.strip() else ""
    # A heading or a table's cell says little without the blocks that follow it.
    following = 0 if layout.prose[word] else layout.blocks[layout.words - 1] - layout.blocks[word]
    blocks = (before + after).split(BLOCK)[: following + 1]
    return shortened(" · ".join(filter(str.strip, blocks)), _EXCERPT)


def shortened(text: str, length: int) -> str:
    """A text on one line of at most this length. A longer one ends at a word, with an ellipsis."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return line[: max(line.rfind(" ", 0, length), length - 30)] + "…"


def _quoted_word(layout: Layout, mentions: Mentions) -> int:
    """The first mention past the title, in prose if there is one; failing that, the first prose."""
    for places in (mentions.full, mentions.places):
        told = places[layout.blocks[places] >= layout.snippet]
        if len(told):
            return int(told[layout.prose[told].argmax()])
    prose = (layout.prose & (layout.blocks >= layout.snippet)).nonzero()[0]
    return int(np.concatenate([prose[:1], mentions.places[-1:], [0]])[0])


def count_entries(layout: Layout, mentions: Mentions) -> int:
    """How many short blocks of the body open with the full name and say something after it."""
    if len(mentions.full) < 2:
        return 0
    blocks = layout.blocks[mentions.full]
    starts, ends = layout.blocks.searchsorted(blocks), layout.blocks.searchsorted(blocks, "right")
    sized = (ends - starts >= _ENTRY_WORDS.start) & (ends - starts < _ENTRY_WORDS.stop)
    return len(
        set(blocks[sized & (blocks > layout.snippet) & (mentions.full - starts < 3)].tolist())
    )

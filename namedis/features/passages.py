"""The passages that speak of the name: one to quote, and how many read like a list's entries."""

import re

import numpy as np

from namedis.names.finder import Mentions
from namedis.pages.layout import Layout

_EXCERPT = 180
_LEAD = 90
_ENTRY_WORDS = range(5, 41)
_SENTENCE_START = re.compile(r".*(?:\f|[^\W\d_]{4}[.!?]\s|[。！？])", re.DOTALL)


def excerpt(layout: Layout, mentions: Mentions) -> str:
    """A line about the person: from the snippet or the prose if they have the name."""
    tokens, blocks = layout.tokens, layout.blocks
    places = mentions.full if len(mentions.full) else mentions.places
    told = places[layout.prose[places] & (blocks[places] >= layout.snippet)]
    if not len(told):
        told = np.concatenate(
            [(layout.prose & (blocks >= layout.snippet)).nonzero()[0][:1], places[-1:], [0]]
        )
    place = int(tokens.starts[told[0]])
    before = tokens.text[max(place - _LEAD, 0) : place]
    if opening := _SENTENCE_START.match(before):
        before = before[opening.end() :]
    elif place > _LEAD:
        before = "…" + before.split(maxsplit=1)[-1] if before.strip() else ""
    line = " ".join((before + tokens.text[place : place + 3 * _EXCERPT].partition("\f")[0]).split())
    if len(line) <= _EXCERPT:
        return line
    return line[: max(line.rfind(" ", 0, _EXCERPT), _EXCERPT - 30)] + "…"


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

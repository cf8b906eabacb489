"""A page's passages: how many read like a list's entries, and how to cut one short."""

from namedis.names.finder import Mentions
from namedis.pages.layout import Layout

_ENTRY_WORDS = range(5, 41)


def shortened(text: str, length: int) -> str:
    """A text on one line of at most this length. A longer one ends at a word, with an ellipsis."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return line[: max(line.rfind(" ", 0, length), length - 30)] + "…"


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

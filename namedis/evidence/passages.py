"""A page's passages: those kept of a long page, those that read like a list's entries."""

from bisect import bisect, bisect_left

from namedis.names.finder import Mentions
from namedis.pages.layout import Layout, lay_out
from namedis.pages.page import Page

MAX_BODY = 40_000
"""Characters of a body that describe a person. Of the rest, only passages around the name do."""
_PASSAGES = 8
_PASSAGE_REACH = 1_000
_ENTRY_WORDS = range(5, 41)


def far_part(page: Page) -> Layout:
    """A long body from just before `MAX_BODY`, as a mention at the cut would lose what follows."""
    return lay_out(Page("", "", page.body[MAX_BODY - 2 * _PASSAGE_REACH :], page.has_blocks))


def passages_around(far: Layout, mentions: Mentions) -> list[str]:
    """The text around a name in a page's `far_part`, such as its entry in a list."""
    text, covered, passages = far.tokens.text, _PASSAGE_REACH, list[str]()
    for offset in far.tokens.starts[mentions.telling].tolist():
        if offset >= covered and len(passages) < _PASSAGES:
            covered = offset + _PASSAGE_REACH
            passages.append(text[offset - _PASSAGE_REACH : covered].strip())
    return passages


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

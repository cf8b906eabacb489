"""A whole sentence about the person, to quote."""

import re

import numpy as np

from namedis.evidence.facts.lexicon import lexicon
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK

_LENGTH, _LEAD = 300, 200
_FEW_WORDS = 60
"""A heading or a table's cell says little alone, and takes in blocks until it has this length."""
_BOUNDARY = re.compile(r"""\f|[.!?…]["”’»)]?\s+(?![a-zа-я\d(\s])|[。！？।؟]""")
_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?:\+\d[\d ().-]{7,18}|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{3})\d"
)
_MAY_HOLD_CONTACT = re.compile(r"[@+]|\d{3}[ .-]\d{4}").search


def excerpt(layout: Layout, mentions: Mentions, telling: int | None) -> str:
    """The sentence of the word `telling`, or else of the first mention in prose.

    E-mail addresses and telephone numbers are left out.
    """
    word = _quoted_word(layout, mentions) if telling is None else telling
    text, place = layout.tokens.text, int(layout.tokens.starts[word])
    last = (
        int(layout.tokens.starts[layout.words]) if layout.words < len(layout.tokens) else len(text)
    )
    start = _start(text, place)
    end = _end(text, place, min(start + _LENGTH, last))
    while end < last and end - start < _FEW_WORDS and not layout.prose[word]:
        end = _end(text, end, min(start + _LENGTH, last))
    cut = end == start + _LENGTH
    line = " · ".join(filter(None, map(str.strip, text[start:end].split(BLOCK))))
    words = (_CONTACT.sub("…", line) if _MAY_HOLD_CONTACT(line) else line).split()
    if start == place - _LEAD:
        words[0] = "…" if len(words[0]) < _FEW_WORDS else "…" + words[0]
    if cut:
        words[-1] = "…" if len(words[-1]) < _FEW_WORDS else words[-1] + "…"
    return " ".join(words)


def _quoted_word(layout: Layout, mentions: Mentions) -> int:
    """The first mention past the title, in prose if there is one; failing that, the first prose."""
    blocks, in_prose = layout.blocks.data, layout.prose.data
    for places in (mentions.full, mentions.places):
        if told := [place for place in places[:50].tolist() if blocks[place] >= layout.snippet]:
            return int(next((place for place in told if in_prose[place]), told[0]))
    prose = (layout.prose & (layout.blocks >= layout.snippet)).nonzero()[0]
    return int(np.concatenate([prose[:1], mentions.places[-1:], [0]])[0])


def _start(text: str, place: int) -> int:
    earliest = max(place - _LEAD, text.rfind(BLOCK, max(place - _LEAD, 0), place) + 1)
    boundaries = reversed(list(_BOUNDARY.finditer(text, earliest, place + 1)))
    return next((min(each.end(), place) for each in boundaries if _ends(text, each)), earliest)


def _end(text: str, place: int, latest: int) -> int:
    boundaries = _BOUNDARY.finditer(text, place, latest)
    return next((each.end() for each in boundaries if _ends(text, each)), latest)


def _ends(text: str, boundary: re.Match[str]) -> bool:
    """A full stop ends no sentence after an initial or an abbreviation."""
    if boundary[0][0] != "." or BLOCK in boundary[0]:
        return True
    word = text[max(boundary.start() - 8, 0) : boundary.start() + 1].split()[-1].lstrip("(")
    return len(word) > 2 and word[-3] != "." and word.lower() not in lexicon().classes

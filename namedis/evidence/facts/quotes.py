"""Sentences to quote: the excerpt says who the person is, the passage what happened to them.

E-mail addresses and telephone numbers are left out of both.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np
from ahocorasick_rs import AhoCorasick

from namedis.evidence.facts.lexicon import lexicon
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.sentences import sentence_around

Span = tuple[int, int]

_LENGTH, _LEAD, _PASSAGE = 300, 200, 500
_FEW_WORDS = 60
"""A heading or a table's cell says little alone, and takes in blocks until it has this length."""
_MENTIONS, _SENTENCES = 16, 2
"""The mentions that are searched for an event, and the sentences with one that are quoted."""
_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?:\+\d[\d ().-]{7,18}|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{3})\d"
)
_MAY_HOLD_CONTACT = re.compile(r"[@+]|\d{3}[ .-]\d{4}").search


def excerpt(layout: Layout, mentions: Mentions, telling: int | None) -> str:
    """The sentence of the word `telling`, or else of the first mention in prose."""
    word = _first_in_prose(layout, mentions) if telling is None else telling
    start, end = _sentence(layout, int(layout.tokens.starts[word]))
    last = min(start + _LENGTH, _end_of_page(layout))
    while end < last and end - start < _FEW_WORDS and not layout.prose[word]:
        end = sentence_around(layout.tokens.text, end, 0, last - end)[1]
    return _quoted(layout.tokens.text, start, end)


def passage(layout: Layout, mentions: Mentions) -> str:
    """The sentence that introduces the person, and the first that tell of an arrest or the like.

    A sentence is about the person if it mentions them, or follows one that does and goes on with
    a pronoun. Where none tells of an event, the passage is empty, and the excerpt serves.
    """
    text = layout.tokens.text
    events = list(islice(_events_told(layout, mentions), _SENTENCES))
    if not events:
        return ""
    first = _sentence(layout, int(layout.tokens.starts[_first_in_prose(layout, mentions)]))
    chosen: list[Span] = []
    for start, end in dict.fromkeys([events[0], first, *events]):
        if sum(b - a for a, b in chosen) + end - start <= _PASSAGE:
            chosen.append((start, end))
    parts, reached = [], 0
    for start, end in sorted(chosen):
        if start >= reached:
            parts += ["…"] * bool(reached and text[reached:start].strip())
            parts.append(_quoted(text, start, reached := end))
    return " ".join(parts)


def _events_told(layout: Layout, mentions: Mentions) -> Iterator[Span]:
    """The sentences of the body that are about the person and tell of an event."""
    text, reached, roots = layout.tokens.text, 0, _event_roots(layout.language)
    blocks, prose, starts = layout.blocks.data, layout.prose.data, layout.tokens.starts.data

    def tells(start: int, end: int) -> bool:
        return bool(
            roots.find_matches_as_indexes(f" {text[start:end].lower()}".replace(BLOCK, " "))
        )

    places = mentions.places[:_MENTIONS].tolist()
    offsets = [starts[at] for at in places if prose[at] and blocks[at] >= layout.snippet]
    for offset in offsets:
        if offset < reached or not tells(max(offset - _LEAD, reached), offset + _LENGTH):
            continue
        start, reached = _sentence(layout, offset)
        while start < min(reached, offset + _PASSAGE):
            if tells(start, reached):
                yield start, reached
            # A line that is no sentence, such as a byline, is not what a pronoun refers to.
            if text[start:reached].rstrip()[-1:].isalnum() or not _goes_on(text, reached):
                break
            start, reached = _sentence(layout, reached + text[reached].isspace())


def _goes_on(text: str, offset: int) -> bool:
    """Whether the sentence at an offset opens with a pronoun, or has one in its first words."""
    words, classes = text[offset : offset + 40].lower().split()[:4], lexicon().classes
    return any(classes.get(word) in ("he", "his") or "-year-old" in word for word in words)


@cache
def _event_roots(language: str) -> AhoCorasick:
    """The roots of the language and of English, and all that no English word could begin with."""
    own = lexicon().source(language).get("events", "").split()
    others = [each.get("events", "").split() for each in lexicon().sources.values()]
    roots = [root for each in others for root in each if not root.isascii()] + others[0] + own
    spaced = (root.replace("_", " ") for root in roots)
    return AhoCorasick([root if root >= "\u3040" else f" {root}" for root in spaced])


def _first_in_prose(layout: Layout, mentions: Mentions) -> int:
    """The first mention past the title, in prose if there is one; failing that, the first prose."""
    blocks, in_prose = layout.blocks.data, layout.prose.data
    for places in (mentions.full, mentions.places):
        if told := [place for place in places[:50].tolist() if blocks[place] >= layout.snippet]:
            return int(next((place for place in told if in_prose[place]), told[0]))
    prose = (layout.prose & (layout.blocks >= layout.snippet)).nonzero()[0]
    return int(np.concatenate([prose[:1], mentions.places[-1:], [0]])[0])


def _sentence(layout: Layout, offset: int) -> Span:
    start, end = sentence_around(layout.tokens.text, offset, _LEAD, _LENGTH)
    return start, min(end, start + _LENGTH, _end_of_page(layout))


def _end_of_page(layout: Layout) -> int:
    """The offset at which the URL's words begin."""
    tokens = layout.tokens
    return int(tokens.starts[layout.words]) if layout.words < len(tokens) else len(tokens.text)


def _quoted(text: str, start: int, end: int) -> str:
    """A span on one line, with an ellipsis in place of a word that is cut."""
    line = " · ".join(filter(None, map(str.strip, text[start:end].split(BLOCK))))
    words = (_CONTACT.sub("…", line) if _MAY_HOLD_CONTACT(line) else line).split()
    before = text[max(start - 2, 0) : start]
    if words and BLOCK not in before and (before.rstrip(" ")[-1:].isalnum() or "," in before):
        words[0] = "…" if len(words[0]) < _FEW_WORDS else "…" + words[0]
    if words and end == start + _LENGTH:
        words[-1] = "…" if len(words[-1]) < _FEW_WORDS else words[-1] + "…"
    return " ".join(words)

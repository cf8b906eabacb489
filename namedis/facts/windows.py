"""The words round each mention of the name, which are all that is searched for facts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from namedis.facts.tags import tagger
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK

# Twice as many windows, or twice as long, found few more facts on labelled pages.
_FULL, _SURNAME = 8, 3
_BEFORE, _AFTER = 9, 50
_MAX_CHARACTERS = 4_000


class Window(NamedTuple):
    """Words and their tags. The whole mention is the one word at `at`."""

    words: list[str]
    tags: str
    at: int
    full: bool


def windows(layout: Layout, mentions: Mentions) -> Iterator[Window]:
    """The first mentions in full, then a few by surname alone."""
    full = mentions.full[: _FULL + 1].tolist()
    places = mentions.places[: 4 * _FULL].tolist()
    following = dict(pairwise(places))
    short = [place for place in places if full and full[0] < place and place not in full]
    for place in (*full[:_FULL], *short[:_SURNAME]):
        first, last = _extent(layout, mentions, place) if place in full else (place, place)
        end = min(last + _AFTER, following.get(place, layout.words), layout.words - 1)
        if window := _window(layout, first, last, max(end, last), place in full):
            yield window


def _extent(layout: Layout, mentions: Mentions, place: int) -> tuple[int, int]:
    """The first and last word of a mention in full, whose surname may come first."""
    own, joined = mentions.own, layout.joined
    first = place
    for earlier in range(place - 1, max(place - 4, -1), -1):
        if own[earlier] and (joined[earlier] or earlier < place - 1 or joined[place - 2]):
            first = earlier
            break
        if not layout.capital[earlier] and layout.lengths[earlier] > 3:
            break
    if first < place or place + 1 == layout.words:
        return first, place
    if own[place + 1]:
        return place, place + 1
    return max(place - 1, 0), place


def _window(layout: Layout, first: int, last: int, end: int, full: bool) -> Window | None:
    tokens, tags = layout.tokens, tagger()
    text, start, stop = tokens.text, int(tokens.starts[first]), int(tokens.ends[last])
    if text[stop] == "-" and text[stop + 1].isupper():
        return None
    opening = max(int(tokens.starts[max(first - _BEFORE, 0)]), start - _MAX_CHARACTERS)
    closing = min(int(tokens.ends[end]) + 1, stop + _MAX_CHARACTERS)
    before = tags.split(BLOCK * (first <= _BEFORE) + text[opening:start])
    while before and tags[before[-1]] in tags.tags["honorific"] + tags.tags["initial"]:
        before.pop()
    after = tags.split(text[stop:closing] + BLOCK * (end == layout.words - 1))
    return Window(
        [*before, " ".join(text[start:stop].split()), *after],
        tags.tag(before) + tags.tags["name"][0] + tags.tag(after),
        len(before),
        full,
    )

"""The tagged words round a mention of the name, which are all that is searched for facts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from namedis.evidence.facts.cues import Stretch, stretches
from namedis.evidence.facts.lexicon import lexicon
from namedis.evidence.facts.tags import is_unspaced, tagger
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK, Page
from namedis.text.possessive import compile_possessive

_BEFORE = 8
_MAX_CHARACTERS = 700
_SHORT_LINE = re.compile(r"(?m)^(.{0,48})\n(?![a-z])")
"""In plain text, a line that was not wrapped for its length ends a block."""
_PROFILE_TITLE = compile_possessive(r"(?:(?:(?! [-–—|] ).)++ [-–—] ){2}(?:(?! [-–—|] ).)++ \| .+")
"""A title such as "Name - Role - Employer | Site"."""
_TITLES = ("honorific", "job", "homonym", "modifier", "grade")


class Window(NamedTuple):
    """Words and their tags. The whole mention is the one word at `at`."""

    words: list[str]
    tags: str
    at: int
    stretch: Stretch


def windows(layout: Layout, mentions: Mentions, page: Page) -> Iterator[Window]:
    tokens, tags, has_blocks = layout.tokens, tagger(), page.has_blocks
    text, starts, ends = tokens.text, tokens.starts.data, tokens.ends.data
    given = mentions.written[0].partition(" ")[0] if mentions.written else ""
    for stretch in stretches(layout, mentions):
        first, end, stop, _ = stretch
        start, finish = starts[first], _finish(text, starts[first], ends[end - 1], mentions)
        if text[finish] == "-" and text[finish + 1].isupper():
            continue
        opening = max(starts[max(first - _BEFORE, 0)], start - _MAX_CHARACTERS)
        closing = min(ends[stop - 1] + 2, finish + _MAX_CHARACTERS)
        closing -= text[closing - 1 : closing].isalnum() and text[closing - 2] == " "
        before = tags.split(BLOCK * (first <= _BEFORE) + _lines(text[opening:start], has_blocks))
        before += _titles(text[start:finish], mentions)
        while before and tags[before[-1]] in tags.tags["honorific"]:
            before.pop()
        after = _credentials(text[start:finish], mentions)
        after += tags.split(_lines(text[finish:closing], has_blocks))
        if not layout.blocks[first] and _PROFILE_TITLE.fullmatch(page.title[:_MAX_CHARACTERS]):
            _join_employer(after)
        tagged = tags.tag(before) + tags.tags["name"][0] + tags.tag(_with_pronouns(after, given))
        yield Window([*before, "", *after], tagged, len(before), stretch)


def _finish(text: str, start: int, end: int, mentions: Mentions) -> int:
    """Where a mention's characters end: after the stop of "Jr.", or inside an unspaced word."""
    if (
        is_unspaced(text[start])
        and mentions.written
        and text.startswith(mentions.written[0], start)
    ):
        return start + len(mentions.written[0])
    return end + (
        (text[end] == "." and text[end - 3 : end].lower() in (" jr", " sr"))
        or text[end - 2 : end + 1 : 2] in (" .", "..")
    )


def _titles(mention: str, mentions: Mentions) -> list[str]:
    """The titles that a mention opens with, since "Senator" is a fact too."""
    if mention in mentions.written:
        return []
    tags, titles = tagger(), []
    wanted = "".join(tags.tags[name] for name in _TITLES)
    for word in tags.split(mention)[:-1]:
        if tags[word] not in wanted or any(name.startswith(word) for name in mentions.written):
            break
        titles.append(word)
    return titles


def _credentials(mention: str, mentions: Mentions) -> list[str]:
    """The letters that a mention ends with, as far as they tell a job."""
    if mention in mentions.written:
        return []
    return [word for word in tagger().split(mention)[2:] if lexicon().credential(word)]


def _join_employer(words: list[str]) -> None:
    """Read the bar between a title's second and third parts as "at"."""
    for place in [place for place, word in enumerate(words) if word[0] == BLOCK][1:2]:
        words[place] = "at"


def _with_pronouns(words: list[str], given: str) -> list[str]:
    """A given name that goes on alone, as in "Ilka is a cellist", serves as a pronoun."""
    if given not in words:
        return words
    pairs = zip(words, [*words[1:], "X"], strict=True)
    return ["He" if word == given and after.islower() else word for word, after in pairs]


def _lines(text: str, has_blocks: bool) -> str:
    if "\n" not in text:
        return text
    return text.replace("\n", BLOCK) if has_blocks else _SHORT_LINE.sub(rf"\1{BLOCK}", text)

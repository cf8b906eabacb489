"""Recognise what a site shows in place of a page: a bot check, a login form or an error.

Such a page is short, and says little but stock phrases. An article about these things uses the
same phrases, but has other sentences too, and names somebody.
"""

import re
from dataclasses import dataclass, field

from namedis.pages.page import BLOCK
from namedis.pages.phrases import covered, find_phrases, has_proper_name, listed, plain, unquoted
from namedis.text.sentences import sentences

LONGEST_WALL, LONGEST_HEADED_WALL = 1_000, 5_000
"""Characters of a wall: of any, and of one whose title or headline gives it away."""
_TITLE_PARTS = re.compile(r"\s[-–—·•»/]\s|[|:：｜_]")
_STATUS = re.compile(r"\b(?:http )?(?:40[134]|410|429|50[0234])\b")
_STATUS_OR_MARK = re.compile(rf"[.,!?¡…()。！]|{_STATUS.pattern}")
_LONGEST_HEADING = 70
_STOCK_SHARE, _HEADING_SHARE = 0.3, 0.55
"""How much of a sentence listed phrases take up in a wall; and of a heading, or one with a name."""
_SENTENCE_BYTES = 35
_OWN_WORDS, _TEASERS = 400, 2_500
"""Bytes of other sentences that a wall may have: under its heading, and if stock ones follow."""
_KINDS = ("topics", "appeals", "walls", "notices", "subjects", "troubles")


@dataclass(slots=True)
class _Sentences:
    stock: list[str] = field(default_factory=list)
    """Made of a wall's phrases."""
    troubled: list[str] = field(default_factory=list)
    """In other words, they say that something is wrong with a page, or with the visitor."""
    polite: list[str] = field(default_factory=list)
    """They address a visitor."""
    rest: list[str] = field(default_factory=list)


def is_wall(body: str, headed: bool) -> bool:
    """Whether a text stands in for the page that was asked for. `headed` if a heading says so.

    >>> is_wall("Sorry, we could not find the page you were looking for.", False)
    True
    >>> is_wall("Ana Ruiz has written a history of the broken link.", True)
    False
    """
    if len(body) > (LONGEST_HEADED_WALL if headed else LONGEST_WALL):
        return False
    if not headed and not _has_enough_phrases(body):
        return False
    said = _sorted_sentences(body)
    prose = [one for one in said.rest if _size([one]) >= _SENTENCE_BYTES]
    if not headed:
        return _is_mostly_stock(said) and not any(map(has_proper_name, said.rest + said.polite))
    if any(_size([one]) >= _SENTENCE_BYTES or not _is_heading(one) for one in said.stock):
        return _size(prose) <= _TEASERS
    own = (prose if said.stock else said.rest) + ([] if said.troubled else said.polite)
    return _size(prose) <= _OWN_WORDS and not any(map(has_proper_name, own))


def is_wall_title(title: str) -> bool:
    """Whether a title, or its part beside the site's name, is a wall's."""
    parts = [part for part in _TITLE_PARTS.split(title) if part.strip()]
    return all(len(part.split()) <= 8 for part in parts) and any(map(_is_heading, parts))


def _has_enough_phrases(body: str) -> bool:
    """A quick test that spares most short texts the others."""
    return len(find_phrases(plain(body), ("walls", "troubles"))) * 200 >= len(body) > 0


def _is_mostly_stock(said: _Sentences) -> bool:
    # One troubled sentence could be news. A second, or a word to the visitor, makes it a wall.
    appealing = any(find_phrases(plain(one), ("appeals",)) for one in said.troubled)
    voiced = said.troubled and (appealing or len(said.troubled + said.polite) > 1)
    typical = _size(said.stock + said.troubled + said.polite)
    return bool(_size(said.stock) >= 15 or voiced) and _size(said.rest) <= typical


def _is_heading(text: str) -> bool:
    if len(text) > _LONGEST_HEADING:
        return False
    text = plain(text).strip()
    bare = " ".join(_STATUS_OR_MARK.sub(" ", text).split())
    if bare in listed("headings") or (not bare and bool(_STATUS.search(text))):
        return True
    return _stock_share(text) >= _HEADING_SHARE


def _sorted_sentences(body: str) -> _Sentences:
    said = _Sentences()
    lines = sentences(unquoted(body).replace("\n", BLOCK))
    for sentence in filter(None, (line.strip().rstrip(".!?…。！？।") for line in lines)):
        text, named = plain(sentence), has_proper_name(sentence)
        kinds = {phrase.kind for phrase in find_phrases(text, _KINDS)}
        if "walls" in kinds and _stock_share(text) >= (_HEADING_SHARE if named else _STOCK_SHARE):
            said.stock.append(sentence)
        elif "troubles" in kinds and kinds & {"subjects", "appeals"} and not named:
            said.troubled.append(sentence)
        elif kinds & {"appeals", "notices"} or _is_heading(text):
            said.polite.append(sentence)
        else:
            said.rest.append(sentence)
    return said


def _stock_share(text: str) -> float:
    phrases = find_phrases(text)
    return covered(phrases) / len(text) if any(one.kind == "walls" for one in phrases) else 0


def _size(texts: list[str]) -> int:
    return sum(len(text.encode()) for text in texts)

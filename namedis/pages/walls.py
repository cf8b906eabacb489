"""Recognise what a site shows in place of a page: a bot check, a login form or an error.

Such a page is short, and says little but stock phrases. An article about these things uses the
same phrases, but has other sentences too, and names somebody.
"""

import re

from namedis.pages.phrases import covered, find_phrases, listed, plain, unquoted

_LONGEST_WALL = 5_000
_TITLE_PARTS = re.compile(r"\s[-–—·•»/]\s|[|:：｜_]")
_SENTENCE_END = re.compile(r"[.!?…]+(?:\s|$)|[。！？।\f\v\n]")
_STATUS = re.compile(r"\b(?:http )?(?:40[134]|410|429|50[0234])\b")
_CAPITALS = "A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩЀ-Я"
_PROPER_NAME = re.compile(
    rf"[{_CAPITALS}][^\W\dA-Z]++ (?:[{_CAPITALS}]\.? )?[{_CAPITALS}][^\W\dA-Z]"
)
_STOCK_SHARE, _HEADING_SHARE = 0.3, 0.6
"""How much of a sentence, and of a heading, listed phrases take up if it is a wall's."""
_SENTENCE_BYTES = 40
_OWN_WORDS, _TEASERS = 400, 2_500
"""Bytes of other sentences that a wall may have: under its heading, and if stock ones follow."""


def is_wall(title: str, body: str) -> bool:
    """Whether a page with this title and text stands in for the page that was asked for.

    >>> is_wall("", "Sorry, we could not find the page you were looking for.")
    True
    >>> is_wall("Page not found", "Ana Ruiz has written a history of the broken link.")
    False
    """
    if len(body) > _LONGEST_WALL:
        return False
    titled = is_wall_title(title)
    if not titled and not find_phrases(plain(body), ("walls",)):
        return False
    stock, polite, rest = _sort_sentences(body)
    prose = [sentence for sentence in rest if len(sentence.encode()) >= _SENTENCE_BYTES]
    if titled or any(_is_heading(sentence) for sentence in stock[:1] if _is_error(sentence)):
        if any(not _is_heading(sentence) or _size([sentence]) > 30 for sentence in stock):
            return _size(prose) <= _TEASERS
        return _size(prose) <= _OWN_WORDS and not _names_somebody(prose if stock else rest)
    return 2 * _size(rest) <= _size(stock + polite) and bool(stock) and not _names_somebody(rest)


def is_wall_title(title: str) -> bool:
    """Whether a title, or its part beside the site's name, is a wall's."""
    parts = [part for part in _TITLE_PARTS.split(title) if part.strip()]
    return any(map(_is_heading, parts)) and all(len(part.split()) <= 8 for part in parts)


def _is_heading(text: str) -> bool:
    text = plain(text)
    bare = " ".join(re.findall(r"[^\s.,!?…()。！]+", _STATUS.sub("", text)))
    if bare in listed("headings") or (not bare and bool(_STATUS.search(text))):
        return True
    return _stock_share(text.strip()) >= _HEADING_SHARE


def _is_error(sentence: str) -> bool:
    """Whether a stock sentence says more than a form's label does, such as "Password"."""
    return len(sentence.split()) > 2 or (not sentence.isascii() and " " not in sentence)


def _sort_sentences(body: str) -> tuple[list[str], list[str], list[str]]:
    """A text's sentences: those of a wall, others that address a visitor, and the rest."""
    stock, polite, rest = [], [], []
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(unquoted(body)))):
        text = plain(sentence)
        if _stock_share(text) >= _STOCK_SHARE:
            stock.append(sentence)
        elif _is_heading(text) or find_phrases(text, ("appeals", "notices")):
            polite.append(sentence)
        else:
            rest.append(sentence)
    return stock, polite, rest


def _stock_share(text: str) -> float:
    phrases = find_phrases(text)
    return covered(phrases) / len(text) if any(one.kind == "walls" for one in phrases) else 0


def _size(sentences: list[str]) -> int:
    return sum(len(sentence.encode()) for sentence in sentences)


def _names_somebody(sentences: list[str]) -> bool:
    return any(map(_PROPER_NAME.search, sentences))

"""Recognise what a site shows in place of a page: a bot check, a login form or an error.

Such a page is short, and says little but stock phrases. An article about these things uses the
same phrases, but has other sentences too, and names somebody.
"""

import re

from namedis.pages.phrases import covered, find_phrases, listed, names_somebody, plain, unquoted

LONGEST_WALL = 5_000
_TITLE_PARTS = re.compile(r"\s[-–—·•»/]\s|[|:：｜_]")
_SENTENCE_END = re.compile(r"[.!?…]+(?:\s|$)|[。！？।\f\v\n]")
_STATUS = re.compile(r"\b(?:http )?(?:40[134]|410|429|50[0234])\b")
_STATUS_OR_MARK = re.compile(rf"[.,!?…()。！]|{_STATUS.pattern}")
_LONGEST_HEADING = 70
_STOCK_SHARE, _HEADING_SHARE = 0.3, 0.55
"""How much of a sentence listed phrases take up in a wall; and of a heading, or one with a name."""
_SENTENCE_BYTES = 40
_OWN_WORDS, _TEASERS = 400, 2_500
"""Bytes of other sentences that a wall may have: under its heading, and if stock ones follow."""


def is_wall(body: str, *headings: str, has_login: bool = False) -> bool:
    """Whether a page with this text, title and headline stands in for the one that was asked for.

    >>> is_wall("Sorry, we could not find the page you were looking for.")
    True
    >>> is_wall("Ana Ruiz has written a history of the broken link.", "Page not found")
    False
    """
    if len(body) > LONGEST_WALL:
        return False
    headed = any(map(is_wall_title, headings))
    bare_form = has_login and len(body.encode()) <= _OWN_WORDS
    if not (headed or bare_form or _has_many_wall_phrases(body)):
        return False
    stock, polite, rest = _sort_sentences(body)
    prose = [sentence for sentence in rest if _size([sentence]) >= _SENTENCE_BYTES]
    if headed and any(_size([one]) > 30 or not _is_heading(one) for one in stock):
        return _size(prose) <= _TEASERS
    if headed or bare_form:
        named = any(map(names_somebody, prose if stock and headed else rest))
        return _size(prose) <= _OWN_WORDS and not named
    return (
        bool(stock) and _size(rest) <= _size(stock + polite) and not any(map(names_somebody, rest))
    )


def is_wall_title(title: str) -> bool:
    """Whether a title, or its part beside the site's name, is a wall's."""
    parts = [part for part in _TITLE_PARTS.split(title) if part.strip()]
    return any(map(_is_heading, parts)) and all(len(part.split()) <= 8 for part in parts)


def _has_many_wall_phrases(body: str) -> bool:
    """A quick test that spares most pages the others: many have a stray "password"."""
    return len(find_phrases(plain(body), ("walls",))) * 300 >= len(body) > 0


def _is_heading(text: str) -> bool:
    if len(text) > _LONGEST_HEADING:
        return False
    text = plain(text)
    bare = " ".join(_STATUS_OR_MARK.sub(" ", text).split())
    if bare in listed("headings") or (not bare and bool(_STATUS.search(text))):
        return True
    return _stock_share(text.strip()) >= _HEADING_SHARE


def _sort_sentences(body: str) -> tuple[list[str], list[str], list[str]]:
    """A text's sentences: those of a wall, others that address a visitor, and the rest."""
    stock, polite, rest = [], [], []
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(unquoted(body)))):
        text = plain(sentence)
        if _stock_share(text) >= (_HEADING_SHARE if names_somebody(sentence) else _STOCK_SHARE):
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

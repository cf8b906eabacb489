"""Mentions that have initials for the given name: before the surname, or after it."""

from namedis.names.given import is_given_name
from namedis.names.mention import FULL, SURNAME_ALONE, WITH_INITIAL, Mention, Surname
from namedis.names.page_words import COMMA, SPACE, PageWords
from namedis.names.pattern import Pattern
from namedis.names.words import SUFFIXES, TITLES

RARE_SURNAME = 130
"""The rarity from which an initial and the surname say who is meant. "J. Smith" does not."""

_MOST = 3
_ABBREVIATIONS = TITLES | {suffix for suffix in SUFFIXES if len(suffix) > 2}


def before(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    """M. Novak, M. J. Novak, MJ Novak; but not Ivo M. Novak."""
    first = start = surname.first
    while first - start < _MOST and words.joined(start - 1):
        if not _are_initials(words, pattern, start - 1, surname):
            break
        start -= 1
    if start == first or (words.follows_a_name(start) and words.is_given(start - 1)):
        return None
    return _mention(words, pattern, range(start, first), surname)


def after(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    """Novak, M. J., and Novak MJ."""
    stop = start = surname.last + 1
    if words.gap(surname.last) not in (COMMA, SPACE) or words.follows_a_name(surname.first):
        return None
    while _are_initials(words, pattern, stop, surname):
        stop += 1
        if stop - start == _MOST or not words.joined(stop - 1):
            break
    return _mention(words, pattern, range(start, stop), surname) if stop > start else None


def _mention(words: PageWords, pattern: Pattern, places: range, surname: Surname) -> Mention | None:
    fits = words.spelt(places[0])[:1] == pattern.joined_given[0]
    if not fits or words.written(surname.last).islower():
        return None
    telling = words.rarities[surname.last] >= RARE_SURNAME
    kind = FULL if pattern.initial_only else WITH_INITIAL if telling else SURNAME_ALONE
    first, last = min(places[0], surname.first), max(places[-1], surname.last)
    return Mention(kind, first, last, places[:1], places[1:], spelt_out=False)


def _are_initials(words: PageWords, pattern: Pattern, place: int, surname: Surname) -> bool:
    """One initial, or several run together next to a surname that is not itself in capitals."""
    written = words.written(place)
    if len(written) == 1:
        return words.is_initial(place) or (pattern.initial_only and written.isupper())
    if len(written) > 2 + pattern.initial_only or not written.isupper():
        return False
    word = written.lower()
    plain = word not in _ABBREVIATIONS and not is_given_name(word)
    return plain and not words.written(surname.last).isupper()

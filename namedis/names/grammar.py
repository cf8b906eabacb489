"""Decide from the words around a surname whether it is a mention of the name."""

from namedis.names import initials, spelt_out
from namedis.names.inflection import agreement
from namedis.names.mention import Kind, Mention, Surname
from namedis.names.middle import is_inner
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern


def mention_at(words: PageWords, pattern: Pattern, place: int) -> Mention | None:
    """The mention whose surname ends at this place. A relative's surname is none."""
    word = words.spelt(place)
    for way in pattern.surnames:
        cases, first = agreement(way.words[-1], word), place
        for expected in way.words[-2::-1]:
            first -= 1
            cases &= agreement(expected, words.spelt(first)) if words.joined(first) else 0
        if cases:
            read = _by_first_surname if way.partial else _by_surname
            return read(words, pattern, Surname(first, place, cases))
    return None


def _by_surname(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    first, last, cases = surname
    if not pattern.given:
        return Mention(Kind.FULL, first, last) if words.allows(cases) else None
    if found := spelt_out.given_first(words, pattern, surname):
        return found
    while words.joined(first - 1) and is_inner(words, pattern, first - 1):
        first -= 1
    surname = Surname(first, last, cases)
    if found := spelt_out.surname_first(words, pattern, surname):
        return found
    if not words.allows(cases):
        return None
    if found := initials.before(words, pattern, surname):
        return found
    if words.follows_a_name(first):
        return None
    return initials.after(words, pattern, surname) or Mention(Kind.SURNAME, first, last)


def _by_first_surname(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    """Ana Ruiz is a mention of Ana Ruiz Soler, but Ana Ruiz Gómez is not."""
    goes_on = words.joined(surname.last) and not words.written(surname.last + 1).islower()
    return None if goes_on else spelt_out.given_first(words, pattern, surname)

"""Decide from the words around a surname whether it is a mention of the name."""

from namedis.names import initials, spelt_out
from namedis.names.inflection import agreement
from namedis.names.mention import FULL, SURNAME_ALONE, Mention, Surname
from namedis.names.middle import is_inner
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern


def mention_at(words: PageWords, pattern: Pattern, place: int) -> Mention | None:
    """The mention whose surname ends at this place. A relative's surname is none."""
    if _is_plain(words, pattern, place):
        return Mention(FULL, place - 1, place, range(place - 1, place))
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


def likely_mention_at(
    words: PageWords, pattern: Pattern, place: int, before: set[str]
) -> Mention | None:
    """A guess at `mention_at`, given the words that stood before the surname in its mentions."""
    if _is_plain(words, pattern, place):
        return Mention(FULL, place - 1, place, range(place - 1, place))
    if words.spelt(place) != pattern.surnames[0].words[-1]:
        return mention_at(words, pattern, place)
    relative = words.written(place - 1) not in before and words.follows_a_name(place)
    return None if relative else Mention(SURNAME_ALONE, place, place)


def _by_surname(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    first, last, cases = surname.first, surname.last, surname.cases
    if not pattern.given:
        kind = SURNAME_ALONE if words.written(last).islower() else FULL
        return Mention(kind, first, last) if words.allows(cases) else None
    given_near = _may_have_given_name(words, pattern, surname)
    if given_near and (found := spelt_out.given_first(words, pattern, surname)):
        return found
    while words.joined(first - 1) and is_inner(words, pattern, first - 1):
        first -= 1
    if given_near and (found := _turned_or_initials(words, pattern, Surname(first, last, cases))):
        return found
    alone = words.allows(cases) and not words.follows_a_name(first)
    return Mention(SURNAME_ALONE, first, last) if alone else None


def _turned_or_initials(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    found = spelt_out.surname_first(words, pattern, surname)
    if found or not words.allows(surname.cases):
        return found
    return initials.before(words, pattern, surname) or initials.after(words, pattern, surname)


def _by_first_surname(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    """Ana Ruiz is a mention of Ana Ruiz Soler, but Ana Ruiz Gómez is not."""
    goes_on = words.joined(surname.last) and not words.written(surname.last + 1).islower()
    return None if goes_on else spelt_out.given_first(words, pattern, surname)


def _is_plain(words: PageWords, pattern: Pattern, place: int) -> bool:
    """A short cut for most mentions: the given name, a space and the surname, as in the name."""
    written = words.text[words.starts[place - 1] : words.ends[place]]
    return written.lower() == pattern.plain and written.istitle()


def _may_have_given_name(words: PageWords, pattern: Pattern, surname: Surname) -> bool:
    """A short cut for most of the others: no word nearby has the given name's capital."""
    first, after = surname.first - spelt_out.MAX_BEFORE_SURNAME, surname.last + 2
    start = words.starts[first] if first > 0 else 0
    near = words.text[start : words.ends[after] if after < words.count else start + 999]
    if not pattern.capitals.isdisjoint(near) or pattern.joined_given in near:
        return True
    return not near.isascii() or words.written(surname.last).islower()

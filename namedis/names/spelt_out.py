"""Mentions that spell out the given name: before the surname, or after it."""

from namedis.names.given import is_given_name
from namedis.names.inflection import SAME, agreement, is_ending
from namedis.names.mention import FULL, SURNAME_ALONE, Mention, Surname
from namedis.names.middle import are_middle_names, end_of_middle_names
from namedis.names.page_words import COMMA, HYPHEN, UNCOMMON, PageWords
from namedis.names.pattern import Pattern
from namedis.names.spelling import ATTACHED, spelling
from namedis.names.words import PARTICLES
from namedis.text.lexicon import STOP

MAX_BEFORE_SURNAME = 6
"""Words from the given name up to the surname."""
BEFORE_GIVEN = {"jr", "sr", "dr", "prof", "mr", "mrs", "ms", "rev", "sir"}
"""What may stand between a surname and the given name after it."""
_MAX_GIVEN_WORDS = 3


def given_first(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    """Maria Novak, Maria J. Novak, Maria Jane van Novak."""
    first, last = surname.first, surname.last
    for place in range(first - 1, max(first - 1 - MAX_BEFORE_SURNAME, -1), -1):
        if not words.joined(place) and not words.in_cells(place, first, last):
            return None
        end = _given_end(words, pattern, range(place, first), surname)
        if end and _are_two_entries(words, place, first, last):
            return None
        if end and (end == first or are_middle_names(words, pattern, range(end, first))):
            kind = SURNAME_ALONE if _are_plain_words(words, place, last) else FULL
            return Mention(kind, place, last, range(place, end), range(end, first))
        if words.written(place).islower() and not _may_be_lower_case(words, pattern, place, last):
            return None
    return None


def surname_first(words: PageWords, pattern: Pattern, surname: Surname) -> Mention | None:
    """Novak, Maria J.; but not the middle of "Ivo Novak, Maria Ruiz"."""
    first, last = surname.first, surname.last
    start = last + 1
    if words.gap(last):
        start += words.spelt(start) in BEFORE_GIVEN and bool(words.gap(start))
    elif start == words.count or not words.in_cells(first, start, start):
        return None
    end = _given_end(words, pattern, range(start, words.count), surname)
    if not end or _are_plain_words(words, start, last):
        return None
    stop = end_of_middle_names(words, pattern, end)
    surname_follows = words.joined(stop - 1) and words.is_proper(stop)
    if words.follows_a_name(first) and (stop > end or surname_follows or words.is_given(first - 1)):
        return None
    if surname_follows and stop == end and words.joined(first - 1):
        return None
    return Mention(FULL, first, stop - 1, range(start, end), range(end, stop))


def _given_end(words: PageWords, pattern: Pattern, room: range, surname: Surname) -> int:
    """The place after the given name that starts the room and agrees with the surname, or 0."""
    place = room.start
    written = words.written(place)
    word = spelling(written)
    if word == pattern.joined_given and surname.cases == SAME and not pattern.initial_only:
        return _after_ending(words, room, place + 1)
    if word in pattern.nicknames and not written.islower():
        return place + 1 if words.allows(surname.cases) else 0
    if word[:1] != pattern.joined_given[0] and word[:1] not in ATTACHED:
        return 0
    if pattern.initial_only:
        return _end_of_any_given(words, room) if words.allows(surname.cases) else 0
    for end in range(place + 1, min(place + _MAX_GIVEN_WORDS, room.stop) + 1):
        cases = _given_cases(words, pattern, range(place, end))
        if cases and _agree(words, pattern, cases, surname):
            return _after_ending(words, room, end)
        if not words.joined(end - 1):
            break
    return 0


def _given_cases(words: PageWords, pattern: Pattern, places: range) -> int:
    """Xiao-ming is Xiaoming, and each word of Jean-Claude may have its own ending."""
    cases = agreement(pattern.joined_given, spelling("".join(map(words.written, places))))
    if not cases and len(places) == len(pattern.given) > 1:
        cases = SAME
        for expected, place in zip(pattern.given, places, strict=True):
            cases &= agreement(expected, words.spelt(place))
    return cases


def _agree(words: PageWords, pattern: Pattern, given_cases: int, surname: Surname) -> bool:
    cases = given_cases & surname.cases
    # Two endings, one of them long, show the language where the text is too short to tell it.
    long_ending = not pattern.surnames[0].words[-1].startswith(words.spelt(surname.last)[:-1])
    both_inflected = SAME not in (given_cases, surname.cases)
    return bool(cases) and (
        words.allows(cases) or (words.is_short and both_inflected and long_ending)
    )


def _after_ending(words: PageWords, room: range, end: int) -> int:
    """Polish sets an ending off with an apostrophe: Tony'ego Blaira."""
    if end not in room or words.text[words.ends[end - 1]] not in "'’":
        return end
    return end + (words.inflects("") and is_ending(words.written(end)))


def _end_of_any_given(words: PageWords, room: range) -> int:
    """For a name that has only an initial: Mengshi, Meng-shi."""
    place = room.start
    written = words.written(place)
    initials = len(written) == 1 or (len(written) < 4 and written.isupper())
    if (initials and not is_given_name(written.lower())) or not words.is_given(place, UNCOMMON):
        return 0
    return place + 1 + (place + 1 in room and words.text[words.ends[place]] == "-")


def _may_be_lower_case(words: PageWords, pattern: Pattern, place: int, surname: int) -> bool:
    word = words.spelt(place)
    if word in PARTICLES or word in pattern.inner or words.gap(place - 1) == HYPHEN:
        return True
    return words.written(surname).islower() and (len(word) == 1 or word in pattern.given)


def _are_plain_words(words: PageWords, given: int, surname: int) -> bool:
    """Whether the two are ordinary words in lower case, as in "the mark price"."""
    lower = (
        p for p in (given, surname) if words.written(p).islower() and words.gap(p - 1) != HYPHEN
    )
    if not list(lower) or words.text.islower():
        return False
    rarities = words.rarities[given], words.rarities[surname]
    return STOP in rarities or max(rarities) < UNCOMMON


def _are_two_entries(words: PageWords, given: int, first: int, last: int) -> bool:
    """Whether "Ruiz, Maria" ends one line of a list, and "Novak, Ivo" opens the next."""
    if "\n" not in words.text[words.ends[given] : words.starts[first]]:
        return False
    return words.gap(given - 1) == words.gap(last) == COMMA and words.is_proper(given - 1)

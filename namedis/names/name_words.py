"""Which words at a place in a page spell a name's surname, or its given name."""

import msgspec

from namedis.names.comparison import given_fit, surname_fit, together
from namedis.names.given import is_given_name
from namedis.names.inflection import NO_FIT, SAME, WordFit, agreement, fit, is_ending, is_masculine
from namedis.names.page_words import HYPHEN, MOST_WORDS, SPACE, UNCOMMON, PageWords
from namedis.names.pattern import Reading, Way
from namedis.names.romanising import script_of
from namedis.names.sounds import same_initial
from namedis.names.spelling import spelling


class Surname(msgspec.Struct, frozen=True, gc=False):
    """The name's surname at one place."""

    first: int
    last: int
    fit: WordFit
    allowed: bool = True
    """The page is known to be in a language that has its case."""


def surname_at(words: PageWords, reading: Reading, way: Way, place: int) -> Surname | None:
    first, closeness, cases = place + 1, 1.0, SAME
    for expected in reversed(way.words):
        if first <= place and not words.joined(first - 1):
            return None
        first, found = _word_ending_at(words, reading, expected, first - 1)
        closeness, cases = min(closeness, found.closeness), cases & found.cases
        if not cases:
            # A short text may be in any language.
            unsure = words.is_short and agreement(spelling(expected), words.spelt(place))
            alone = len(way.words) == 1 and unsure
            return Surname(place, place, WordFit(1.0, unsure), allowed=False) if alone else None
    return Surname(first, place, WordFit(closeness, cases))


def _word_ending_at(
    words: PageWords, reading: Reading, expected: str, last: int
) -> tuple[int, WordFit]:
    """Where a word starts that a line's end, an apostrophe or a space may have broken."""
    best, start = NO_FIT, last
    for first in range(last, last - MOST_WORDS, -1):
        if first < last and not _may_be_one_word(words, first, len(expected) > 6):
            break
        written = words.run_together(first, last + 1)
        found = surname_fit(reading, expected, written, words.cases)
        if found.closeness > best.closeness and (first == last or found.closeness > 0.75):
            best, start = found, first
        if best.closeness == 1:
            break
    return start, best


def _may_be_one_word(words: PageWords, place: int, is_long: bool) -> bool:
    """Arabic writes the parts of a long name apart or together."""
    gap = words.gap(place)
    return gap == HYPHEN or (
        gap == SPACE and is_long and script_of(words.written(place)) == "arabic"
    )


def given_at(
    words: PageWords, reading: Reading, room: range, surname: Surname, coupled: bool = False
) -> tuple[int, float, int]:
    """The end, the whole name's closeness and the cases of a given name that starts the room."""
    place, best = room.start, (0, 0.0, 0)
    if not room:
        return best
    written = words.written(place)
    if reading.initials and written.isascii() and written[0].lower() not in reading.initials:
        return best
    if written.islower() and not spelling(reading.joined_given).startswith(spelling(written)[:3]):
        return best
    for end in range(place + 1, min(place + MOST_WORDS + 1, room.stop) + 1):
        found = _given_fit(words, reading, range(place, end), surname)
        closeness = together(found, surname.fit._replace(cases=SAME) if coupled else surname.fit)
        if closeness > best[1] and not _is_a_womans(words, end - 1, found, surname):
            best = _after_ending(words, room, end), closeness, found.cases
        if found.closeness == 1 or not words.joined(end - 1):
            break
        so_far = len(words.run_together(place, end))
        if so_far >= len(reading.joined_given) + 2 * (words.gap(end - 1) == HYPHEN):
            break
    any_given = reading.initial_only and surname.allowed and surname.fit.closeness > 0.85
    if any_given and not best[0] and same_initial(reading.joined_given, words.written(place)):
        end = _end_of_any_given(words, room)
        return end, surname.fit.closeness * bool(end), SAME
    return best


def _given_fit(words: PageWords, reading: Reading, places: range, surname: Surname) -> WordFit:
    """Xiao-ming is Xiaoming, and each word of Jean-Claude may have its own ending."""
    written = words.run_together(places.start, places.stop)
    if reading.initial_only and len(written) < 3:
        return NO_FIT
    if not surname.allowed:
        # Two endings, one of them long, show the language where the text is too short to tell it.
        cases = agreement(spelling(reading.joined_given), spelling(written))
        stem = words.spelt(surname.last)[:-1]
        long_ending = not spelling(reading.surnames[0].words[-1]).startswith(stem)
        return WordFit(1.0, cases) if long_ending and cases != SAME else NO_FIT
    found = given_fit(reading, written, words.cases)
    if len(places) == 1:
        # The half of a given name is another name.
        return NO_FIT if found.closeness < 0.85 and len(reading.given) > 1 else found
    if found.closeness < 1 and len(places) == len(reading.given):
        fits = [
            fit(expected, words.written(place), words.cases, reading.romanised)
            for expected, place in zip(reading.given, places, strict=True)
        ]
        cases = SAME
        for each in fits:
            cases &= each.cases
        found = max(found, WordFit(min(fits).closeness, cases))
    broken = words.gap(places.start) == HYPHEN
    return found if found.closeness >= (0.7 if broken else 0.85) else NO_FIT


def _is_a_womans(words: PageWords, place: int, given: WordFit, surname: Surname) -> bool:
    """Aleksandra Nowak is no case of Aleksander Nowak, whose surname would have an ending too."""
    a_mans_case = given.cases != SAME and is_masculine(given.cases & words.cases)
    if not a_mans_case or words.spelt(place)[-1] not in "aа":
        return False
    return words.is_caseless or (
        surname.fit.cases == SAME and words.spelt(surname.last)[-1] not in "aeiouyаеиоуяюй"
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

"""The grammar of a mention: whether the words around a surname make it a mention of the name.

A mention is the surname after the given name, before it, with initials, or alone. Places are
counted in words. Each word is compared by `inflection.fit`, and so may be in any script and case.
"""

import re
from functools import lru_cache
from string import ascii_lowercase

import msgspec

from namedis.names.coincidence import is_coincidence, rarity_of
from namedis.names.comparison import BY_INITIAL, given_fit, surname_fit, together
from namedis.names.given import is_arabic, is_given_name
from namedis.names.inflection import NO_FIT, SAME, Fit, agreement, fit, is_ending, is_masculine
from namedis.names.page_words import COMMA, HYPHEN, RARE_SURNAME, SPACE, UNCOMMON, PageWords
from namedis.names.parts import has_two_syllables
from namedis.names.pattern import Reading, Way
from namedis.names.sounds import LATIN, near_initials, same_initial, script_of
from namedis.names.spelling import spelling
from namedis.names.surroundings import is_named_after
from namedis.names.words import (
    CHILD_OF,
    CONJUNCTIONS,
    PARTICLES,
    PATRONYMIC_ENDINGS,
    SUFFIXES,
    TITLES,
    listed,
)
from namedis.text.lexicon import STOP, UNLISTED

SURNAME_ALONE, WITH_INITIAL, FULL = range(3)
"""The kinds of mention. An initial before a common surname counts as the surname alone."""
MAX_BEFORE_SURNAME = 7
"""Words from the given name up to the surname."""

_MOST_WORDS = 3
"""In a given name or a surname, of middle names, or of initials."""
_LONGEST_NICKNAME = 4
_IN_A_COUPLE, _FIRST_SURNAME, _UNKNOWN_MIDDLE, _ALSO_A_WORD = 0.85, 0.9, 0.9, 0.85
"""What is left of a mention's closeness in each of these doubtful forms."""
_TELLING_WORD = 120
"""The rarity from which a name of one word says who is meant. "Major" and "Tiger" do not."""
_TURNED = 0.86
"""The closeness that a name needs in turned order, where more pairs of words come close to it."""
_SON_OF = ("bin", "ibn", "bint", "binti", "بن", "ابن", "بنت")
_BEFORE_GIVEN = {"jr", "sr", "dr", "prof", "mr", "mrs", "ms", "rev", "sir"}
_AND = frozenset(map(spelling, listed("titles", "and")))
_ABBREVIATIONS = TITLES | {suffix for suffix in SUFFIXES if len(suffix) > 2}
_PATRONYMIC_STEMS = tuple({spelling(ending).rstrip("аa") for ending in PATRONYMIC_ENDINGS})
_OPENS, _CLOSES = re.compile(r"\s[\"'“„‘«(]"), re.compile(r"[\"'”“’»)]\s")


class Mention(msgspec.Struct, frozen=True, gc=False):
    """One mention of a name in a page."""

    kind: int
    first: int
    last: int
    closeness: float = 0.0
    """How closely it spells the name, if it has more than the surname."""
    given: range = range(0)
    """The given name or its initial."""
    middle: tuple[int, ...] = ()
    """The middle names and initials."""
    spelt_out: bool = True
    """If not, each letter of `given` is an initial."""
    inflected: bool = False
    """The given name has a case ending."""


class _Surname(msgspec.Struct, frozen=True, gc=False):
    """The name's surname at one place."""

    first: int
    last: int
    fit: Fit
    allowed: bool = True
    """The page is known to be in a language that has its case."""


def mention_at(words: PageWords, reading: Reading, place: int) -> Mention | None:
    """The mention whose surname ends at this place. A relative's surname is none."""
    mention = _plain(words, reading, place) or _parsed(words, reading, place)
    if mention and mention.kind and is_named_after(words, mention.first, mention.last):
        return Mention(SURNAME_ALONE, mention.first, mention.last)
    return mention


def likely_mention_at(
    words: PageWords, reading: Reading, place: int, before: set[str]
) -> Mention | None:
    """A guess at `mention_at`, given the words that stood before the surname in its mentions."""
    if mention := _plain(words, reading, place):
        return mention
    if (
        words.spelt(place) != spelling(reading.surnames[0].words[-1])
        or not words.written(place).isascii()
    ):
        return mention_at(words, reading, place)
    if words.follows_a_name(place):
        return mention_at(words, reading, place) if words.written(place - 1) in before else None
    return Mention(SURNAME_ALONE, place, place)


# The surname


def _plain(words: PageWords, reading: Reading, place: int) -> Mention | None:
    """A short cut for most mentions: the given name, a space and the surname, as in the name."""
    written = words.text[words.starts[place - 1] : words.ends[place]]
    if written.lower() == reading.plain and written.istitle():
        return Mention(FULL, place - 1, place, 1.0, range(place - 1, place))
    return None


def _parsed(words: PageWords, reading: Reading, place: int) -> Mention | None:
    weaker = None
    for way in reading.surnames:
        if surname := _surname_at(words, reading, way, place):
            read = _by_first_surname if way.partial else _by_surname
            if (mention := read(words, reading, surname)) and mention.kind:
                return mention
            if not way.partial and surname.fit.closeness == 1:
                return mention
            weaker = weaker or mention
    return weaker


def _surname_at(words: PageWords, reading: Reading, way: Way, place: int) -> _Surname | None:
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
            return _Surname(place, place, Fit(1.0, unsure), allowed=False) if alone else None
    return _Surname(first, place, Fit(closeness, cases))


def _word_ending_at(
    words: PageWords, reading: Reading, expected: str, last: int
) -> tuple[int, Fit]:
    """Where a word starts that a line's end, an apostrophe or a space may have broken."""
    best, start = NO_FIT, last
    for first in range(last, last - _MOST_WORDS, -1):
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


def _by_surname(words: PageWords, reading: Reading, surname: _Surname) -> Mention | None:
    first, last = surname.first, surname.last
    if not reading.given:
        return _one_word(words, surname) if surname.allowed else None
    if surname.allowed and _stands_alone(words, first, last):
        return Mention(SURNAME_ALONE, first, last) if surname.fit.closeness >= 0.8 else None
    if found := _given_first(words, reading, surname):
        return found
    while words.joined(first - 1) and _is_inner(words, reading, first - 1):
        first -= 1
    whole = _Surname(first, last, surname.fit, surname.allowed)
    found = _surname_first(words, reading, whole) or _in_a_couple(words, reading, whole)
    if found or not surname.allowed or surname.fit.closeness < 0.8:
        return found
    found = _initials_before(words, reading, whole) or _initials_after(words, reading, whole)
    return found or (None if words.follows_a_name(first) else Mention(SURNAME_ALONE, first, last))


def _stands_alone(words: PageWords, first: int, last: int) -> bool:
    """A short cut for most surnames in prose: no word near by has a capital."""
    capital = words.layout.capital.data
    if not capital[last] or first < _MOST_WORDS or words.spelt(first - 1) in PARTICLES:
        return False
    return not any(capital[first - _MOST_WORDS : first]) and not any(capital[last + 1 : last + 3])


def _by_first_surname(words: PageWords, reading: Reading, surname: _Surname) -> Mention | None:
    """Ana Ruiz is a mention of Ana Ruiz Soler, but Ana Ruiz Gómez is not."""
    goes_on = words.joined(surname.last) and words.is_proper(surname.last + 1)
    if goes_on or not (found := _given_first(words, reading, surname)):
        return None
    # The name has the first surname among its middle words.
    middle = (*found.middle, surname.last) if found.middle and reading.middle else found.middle
    closeness = found.closeness * _FIRST_SURNAME
    return msgspec.structs.replace(found, closeness=closeness, middle=middle)


def _one_word(words: PageWords, surname: _Surname) -> Mention | None:
    """A name of one word is meant only if the word is rare, and is no part of a longer name."""
    first, last, closeness = surname.first, surname.last, surname.fit.closeness
    written, word = words.written(last), words.spelt(last)
    if closeness < 1 and (
        closeness < 0.88 or len(word) < 5 or is_coincidence("", written, closeness)
    ):
        return None
    common = words.rarities[last] < _TELLING_WORD or is_given_name(word) or word in TITLES
    longer = words.joined(last) and words.is_proper(last + 1) and words.is_given(last + 1)
    longer |= words.follows_a_name(first) and is_given_name(words.spelt(first - 1))
    if written.islower() or common or longer or len(words.run_together(first, last + 1)) < 4:
        return Mention(SURNAME_ALONE, first, last)
    return Mention(FULL, first, last, closeness)


# The given name


def _given_first(words: PageWords, reading: Reading, surname: _Surname) -> Mention | None:
    """Maria Novak, Maria J. Novak, Maria Jane van Novak, Maria "the Boss" Novak."""
    first, last = surname.first, surname.last
    aside = _aside_before(words, first)
    for place in range(first - 1, max(first - 1 - MAX_BEFORE_SURNAME, -1), -1):
        if ")" in words.between(place) and place not in aside:
            return None
        if not (
            words.joined(place) or words.in_cells(place, first, last) or words.is_wrapped(place)
        ):
            return None
        end, closeness, cases = _given_at(words, reading, range(place, first), surname)
        if end and (
            _are_two_entries(words, place, first, last) or _is_father(words, reading, place)
        ):
            return None
        middle = tuple(p for p in range(end, first) if p not in aside) if end else ()
        if end and _are_middle_names(words, reading, middle):
            if _are_plain_words(words, reading, range(place, end), surname, closeness):
                return Mention(SURNAME_ALONE, place, last) if closeness == 1 else None
            middle = tuple(p for p in middle if not words.is_child_of(p))
            if closeness < 1 and rarity_of(words.written(last)) < UNLISTED:
                closeness *= _ALSO_A_WORD
            closeness *= _UNKNOWN_MIDDLE ** sum(_is_unknown(words, reading, p) for p in middle)
            return Mention(
                FULL, place, last, closeness, range(place, end), middle, True, cases != SAME
            )
        lower = words.written(place).islower() and place not in aside
        if lower and not _may_be_lower_case(words, reading, place, last):
            return None
    return None


def _surname_first(words: PageWords, reading: Reading, surname: _Surname) -> Mention | None:
    """Novak, Maria J.; but not the middle of "Ivo Novak, Maria Ruiz"."""
    first, last = surname.first, surname.last
    start = last + 1
    if words.gap(last):
        start += words.spelt(start) in _BEFORE_GIVEN and bool(words.gap(start))
    elif start == words.count or not words.in_cells(first, start, start):
        return None
    # A Vietnamese name has its middle word between the two: Luong Van Khoat.
    inside = (
        words.gap(last) == SPACE and words.joined(start) and words.spelt(start) in reading.inner
    )
    end, closeness, _ = _given_at(words, reading, range(start + inside, words.count), surname)
    if closeness < _TURNED or _are_plain_words(
        words, reading, range(start + inside, end), surname, closeness
    ):
        return None
    if closeness < 1 and not words.has_case(last) and words.gap(last) != COMMA:
        return None
    stop = _end_of_middle_names(words, reading, end)
    surname_follows = words.joined(stop - 1) and words.is_proper(stop)
    if words.follows_a_name(first) and _may_be_given(words, reading, first - 1, range(end, stop)):
        return None
    if surname_follows and (
        words.follows_a_name(first) or (stop == end and words.joined(first - 1))
    ):
        return None
    return Mention(
        FULL, first, stop - 1, closeness, range(start + inside, end), (*range(end, stop),)
    )


def _may_be_given(words: PageWords, reading: Reading, place: int, middle: range) -> bool:
    """Whether the word before a name in turned order is a given name: Mary Hollis Grant."""
    if is_given_name(words.spelt(place)) or words.is_initial(place):
        return True
    # These names are often turned, and have no middle name that could be taken for a surname.
    often_turned = script_of(words.written(place)) != LATIN or has_two_syllables(
        reading.joined_given
    )
    if words.gap(place + 1) == SPACE and (
        often_turned or any(_is_patronymic(words, p) for p in middle)
    ):
        return False
    return bool(middle) or words.is_given(place)


def _in_a_couple(words: PageWords, reading: Reading, surname: _Surname) -> Mention | None:
    """Gordon and Maureen Pellingham; but not Paul Gordon and Maureen Pellingham."""
    partner = surname.first - 1
    if partner < 1 or reading.initial_only or not words.joined(partner):
        return None
    place = partner - 1
    if words.between(place).strip() != "&":
        conjunction = words.written(place).islower() and words.spelt(place) in _AND
        place -= 1
        if not (conjunction and words.gap(place) == words.gap(place + 1) == SPACE):
            return None
    if not (words.is_proper(place) and words.is_proper(partner) and words.is_given(partner)):
        return None
    end, closeness, _ = _given_at(words, reading, range(place, place + 1), surname, coupled=True)
    if not end or _is_a_surname(words, place) or _is_in_another_name(words, place, surname.last):
        return None
    return Mention(FULL, place, surname.last, closeness * _IN_A_COUPLE, range(place, end))


def _is_a_surname(words: PageWords, place: int) -> bool:
    """A title or a given name before a word shows that, but not any capitalised word."""
    if not words.joined(place - 1):
        return False
    before = words.spelt(place - 1)
    if before in TITLES or words.is_initial(place - 1):
        return True
    by_grammar = not words.joined(place - 2) or words.spelt(place + 1) == "und"
    return words.follows_a_name(place) and words.is_given(
        place - 1, 255 if by_grammar else _TELLING_WORD
    )


def _is_in_another_name(words: PageWords, given: int, surname: int) -> bool:
    """Whether the text before has the word as part of a full name with another surname."""
    start, word = words.starts[given], re.escape(words.written(given))
    other = rf"{word} (?!{re.escape(words.written(surname)[:4])})[A-ZА-Я]|[A-ZА-Я]\w+ {word}\b"
    return bool(re.search(other, words.text[max(start - 2_000, 0) : start]))


def _given_at(
    words: PageWords, reading: Reading, room: range, surname: _Surname, coupled: bool = False
) -> tuple[int, float, int]:
    """The end, the whole name's closeness and the cases of a given name that starts the room."""
    place, best = room.start, (0, 0.0, 0)
    if not room:
        return best
    written = words.written(place)
    if _is_another_initial(reading, written):
        return best
    if written.islower() and not spelling(reading.joined_given).startswith(spelling(written)[:3]):
        return best
    for end in range(place + 1, min(place + _MOST_WORDS + 1, room.stop) + 1):
        found = _given_fit(words, reading, range(place, end), surname)
        closeness = together(found, Fit(surname.fit.closeness, SAME) if coupled else surname.fit)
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


def _is_another_initial(reading: Reading, written: str) -> bool:
    """A short cut for most words near a surname: no form of the given name starts like it."""
    return written.isascii() and written[0].lower() not in _initials(reading)


@lru_cache(maxsize=1024)
def _initials(reading: Reading) -> str:
    if not reading.joined_given.isascii():
        return ascii_lowercase
    return "".join(near_initials(word[0]) for word in reading.givens if word)


def _given_fit(words: PageWords, reading: Reading, places: range, surname: _Surname) -> Fit:
    """Xiao-ming is Xiaoming, and each word of Jean-Claude may have its own ending."""
    written = words.run_together(places.start, places.stop)
    if reading.initial_only and len(written) < 3:
        return NO_FIT
    if not surname.allowed:
        # Two endings, one of them long, show the language where the text is too short to tell it.
        cases = agreement(spelling(reading.joined_given), spelling(written))
        stem = words.spelt(surname.last)[:-1]
        long_ending = not spelling(reading.surnames[0].words[-1]).startswith(stem)
        return Fit(1.0, cases) if long_ending and cases != SAME else NO_FIT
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
        found = max(found, Fit(min(fits).closeness, cases))
    broken = words.gap(places.start) == HYPHEN
    return found if found.closeness >= (0.7 if broken else 0.85) else NO_FIT


def _is_mans_case(words: PageWords, given: Fit) -> bool:
    """Whether a word is the given name only as a man's, and with an ending."""
    return given.cases != SAME and is_masculine(given.cases & words.cases)


def _is_a_womans(words: PageWords, place: int, given: Fit, surname: _Surname) -> bool:
    """Aleksandra Nowak is no case of Aleksander Nowak, whose surname would have an ending too."""
    if not _is_mans_case(words, given) or words.spelt(place)[-1] not in "aа":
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


def _are_plain_words(
    words: PageWords, reading: Reading, given: range, surname: _Surname, closeness: float
) -> bool:
    """Whether the two are ordinary words: "the mark price", or any in a script with no capitals."""
    places = (given.start, surname.last)
    if not words.has_case(surname.last):
        whole = words.run_together(surname.first, surname.last + 1)
        return is_coincidence(
            words.run_together(given.start, given.stop), whole, closeness, reading.known
        )
    if not any(words.written(p).islower() and words.gap(p - 1) != HYPHEN for p in places):
        return False
    rarities = [words.rarities[place] for place in places]
    ordinary = STOP in rarities or max(rarities) < UNCOMMON
    return closeness < 1 or (ordinary and not words.is_lower_case)


def _is_father(words: PageWords, reading: Reading, given: int) -> bool:
    """Whether the name is the end of a child's: Ali bin Hasan al-Ubaidi, Ali Hasan al-Ubaidi."""
    if not words.joined(given - 1):
        return False
    before = words.spelt(given - 1)
    if before in _SON_OF or before in CHILD_OF or words.is_child_of(given - 1):
        return True
    if before in listed("given_names", "often left out") or before in ("said", "محمد"):
        return False
    if before.isascii():
        return reading.romanised and is_arabic(before) and words.is_proper(given - 1)
    return (
        script_of(before) == "arabic"
        and is_given_name(before)
        and before not in ("علي", "امين", "امير", "الله")
    )


def _are_two_entries(words: PageWords, given: int, first: int, last: int) -> bool:
    """Whether "Ruiz, Maria" ends one line of a list, and "Novak, Ivo" opens the next."""
    if "\n" not in words.text[words.ends[given] : words.starts[first]]:
        return False
    return words.gap(given - 1) == words.gap(last) == COMMA and words.is_proper(given - 1)


# Middle names


def _aside_before(words: PageWords, first: int) -> range:
    """The words in quotes or brackets just before a surname."""
    if first and _CLOSES.search(words.between(first - 1)):
        for place in range(first - 1, max(first - 1 - _LONGEST_NICKNAME, 0), -1):
            if opening := _OPENS.search(words.between(place - 1)):
                # Brackets hold other things too, as in "Tom Cole (R-OK) John Sullivan".
                one_name = place == first - 1 or words.spelt(place) in listed(
                    "titles", "maiden names"
                )
                return range(place, first) if one_name or "(" not in opening[0] else range(0)
    return range(0)


def _is_inner(words: PageWords, reading: Reading, place: int) -> bool:
    """Whether a word is one of the name's own middle names, or a particle such as "van"."""
    word = words.spelt(place)
    if word in reading.inner:
        return len(word) > 1 or word in CONJUNCTIONS
    if len(word) == 1:
        return words.is_child_of(place)
    return (word in PARTICLES or word in CHILD_OF) and words.rarities[place] != STOP


def _may_be_lower_case(words: PageWords, reading: Reading, place: int, surname: int) -> bool:
    word = words.spelt(place)
    if word in PARTICLES or word in reading.inner or _is_inner(words, reading, place):
        return True
    if words.gap(place - 1) == HYPHEN or word in listed("titles", "after a father's name"):
        return True
    return words.written(surname).islower() and (len(word) == 1 or word in reading.given)


def _are_middle_names(words: PageWords, reading: Reading, places: tuple[int, ...]) -> bool:
    """Of the words between given name and surname. Not so in "Maria And Ivo Novak"."""
    others = [p for p in places if not words.is_initial(p) and not _is_inner(words, reading, p)]
    others = [p for p in others if not _is_own_middle_name(words, reading, p)]
    if len(others) > _MOST_WORDS - reading.initial_only or not all(
        _may_be_middle_name(words, p) for p in others
    ):
        return False
    if len(others) < 2:
        return True
    # An unknown word and then a given name, as in "Maria Ruiz Ivo Novak", are two people's.
    known = [is_given_name(words.spelt(place)) for place in others]
    one_line = "\n" not in words.text[words.starts[places[0]] : words.ends[places[-1]]]
    return one_line and known == sorted(known, reverse=True)


def _is_unknown(words: PageWords, reading: Reading, place: int) -> bool:
    """Whether a middle word may as well be a surname, which would end another person's name."""
    word = words.spelt(place)
    known = len(word) == 1 or is_given_name(word) or _is_patronymic(words, place)
    return not (
        known or _is_inner(words, reading, place) or _is_own_middle_name(words, reading, place)
    )


def _is_own_middle_name(words: PageWords, reading: Reading, place: int) -> bool:
    """Whether the word is a middle name of the name's, or half of one, in another spelling."""
    if not reading.inner:
        return False
    spans = [(place, place + 1), (place, place + 2), (place - 1, place + 1)]
    written = [words.run_together(*span) for span in spans]
    if not written[0].isascii() and any(
        len(w) == 1 and same_initial(w, written[0]) for w in reading.inner
    ):
        return True
    middle = (*reading.inner, *(word.replace("-", "") for word in reading.middle))
    return any(
        fit(word, each, words.cases, reading.romanised).cases
        for word in middle
        for each in written
        if len(word) > 1
    )


def _may_be_middle_name(words: PageWords, place: int) -> bool:
    written, word = words.written(place), words.spelt(place)
    if not words.has_case(place):
        rare = rarity_of(written) >= RARE_SURNAME and written.isalpha() and len(written) > 2
        return rare or is_given_name(word) or words.spelt(place - 1) in PARTICLES
    if written.islower():
        ending = word in listed("titles", "after a father's name")
        return ending or (
            len(word) == 1 and word not in CONJUNCTIONS and words.written(place - 1).islower()
        )
    return len(word) == 1 or words.rarities[place] != STOP or is_given_name(word)


def _end_of_middle_names(words: PageWords, reading: Reading, start: int) -> int:
    """After "Novak, Maria", only initials, known given names and a patronymic are the name's."""
    stop = start
    while stop - start < _MOST_WORDS and words.joined(stop - 1):
        word = words.spelt(stop)
        spelt_out = words.is_proper(stop) and (is_given_name(word) or _is_patronymic(words, stop))
        # An initial's full stop may also end the sentence.
        spelt_out &= not words.dotted(stop - 1)
        if not (spelt_out or words.is_initial(stop) or word in reading.inner):
            break
        stop += 1
    return stop


def _is_patronymic(words: PageWords, place: int) -> bool:
    word = words.spelt(place)
    return any(word[: len(word) - cut].endswith(_PATRONYMIC_STEMS) for cut in range(3))


# Initials


def _initials_before(words: PageWords, reading: Reading, surname: _Surname) -> Mention | None:
    """M. Novak, M. J. Novak, MJ Novak; but not Ivo M. Novak."""
    first = start = surname.first
    while first - start < _MOST_WORDS and words.joined(start - 1):
        if not _are_initials(words, reading, start - 1, surname):
            break
        start -= 1
    if start == first or (words.follows_a_name(start) and words.is_given(start - 1)):
        return None
    return _with_initials(words, reading, range(start, first), surname)


def _initials_after(words: PageWords, reading: Reading, surname: _Surname) -> Mention | None:
    """Novak, M. J., and Novak MJ."""
    stop = start = surname.last + 1
    if words.gap(surname.last) not in (COMMA, SPACE) or words.follows_a_name(surname.first):
        return None
    while _are_initials(words, reading, stop, surname):
        stop += 1
        if stop - start == _MOST_WORDS or not words.joined(stop - 1):
            break
    return _with_initials(words, reading, range(start, stop), surname) if stop > start else None


def _with_initials(
    words: PageWords, reading: Reading, places: range, surname: _Surname
) -> Mention | None:
    fits = same_initial(reading.joined_given, words.written(places[0]))
    if not fits or words.written(surname.last).islower():
        return None
    telling = words.rarities[surname.last] >= RARE_SURNAME and surname.fit.closeness >= 0.9
    kind = FULL if reading.initial_only else WITH_INITIAL if telling else SURNAME_ALONE
    closeness = surname.fit.closeness * (0.0, BY_INITIAL, 1.0)[kind]
    first, last = min(places[0], surname.first), max(places[-1], surname.last)
    return Mention(kind, first, last, closeness, places[:1], (*places[1:],), spelt_out=False)


def _are_initials(words: PageWords, reading: Reading, place: int, surname: _Surname) -> bool:
    """One initial, or several run together next to a surname that is not itself in capitals."""
    written = words.written(place)
    if len(written) == 1:
        # Without its full stop, a letter of another script is a word: "В Лондоне".
        bare = written.isascii() or words.dotted(place)
        return bare and (words.is_initial(place) or (reading.initial_only and written.isupper()))
    if written == "Дж":
        return words.dotted(place)
    if len(written) > 2 + reading.initial_only or not written.isupper():
        return False
    word = written.lower()
    plain = word not in _ABBREVIATIONS and not is_given_name(word) and word.isascii()
    return plain and not words.written(surname.last).isupper()

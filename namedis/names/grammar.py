"""The grammar of a mention: whether the words around a surname make it a mention of the name.

A mention is the surname after the given name, before it, with initials, or alone. Places are
counted in words. Each word is compared by `inflection.fit`, and so may be in any script and case.
"""

import re

import msgspec

from namedis.names.coincidence import is_coincidence, rarity_of
from namedis.names.comparison import BY_INITIAL
from namedis.names.given import is_given_name
from namedis.names.inflection import SAME
from namedis.names.look_alikes import (
    are_plain_words,
    are_two_entries,
    is_by_chance,
    is_father,
    is_named_after,
)
from namedis.names.middle_names import (
    are_middle_names,
    aside_before,
    end_of_middle_names,
    is_inner,
    is_unknown,
    looks_patronymic,
    may_be_lower_case,
)
from namedis.names.name_words import Surname, given_at, surname_at
from namedis.names.page_words import (
    COMMA,
    FULL,
    MAX_BEFORE_SURNAME,
    MOST_WORDS,
    RARE_SURNAME,
    SPACE,
    SURNAME_ALONE,
    WITH_INITIAL,
    Mention,
    PageWords,
)
from namedis.names.parts import has_two_syllables
from namedis.names.pattern import Reading
from namedis.names.romanising import LATIN, script_of
from namedis.names.sounds import same_initial
from namedis.names.spelling import spelling
from namedis.names.words import PARTICLES, SUFFIXES, TITLES, listed
from namedis.text.lexicon import UNLISTED

_IN_A_COUPLE, _FIRST_SURNAME, _UNKNOWN_MIDDLE, _ALSO_A_WORD = 0.85, 0.9, 0.9, 0.85
"""What is left of a mention's closeness in each of these doubtful forms."""
_TELLING_WORD = 120
"""The rarity from which a name of one word says who is meant. "Major" and "Tiger" do not."""
_TURNED = 0.86
"""The closeness that a name needs in turned order, where more pairs of words come close to it."""
_BEFORE_GIVEN = {"jr", "sr", "dr", "prof", "mr", "mrs", "ms", "rev", "sir"}
_AND = frozenset(map(spelling, listed("titles", "and")))
_ABBREVIATIONS = TITLES | {suffix for suffix in SUFFIXES if len(suffix) > 2}


def mention_at(words: PageWords, reading: Reading, place: int) -> Mention | None:
    """The mention whose surname ends at this place. A relative's surname is none."""
    mention = _plain(words, reading, place) or _parsed(words, reading, place)
    if mention and mention.kind and is_named_after(words, mention.first, mention.last):
        return Mention(SURNAME_ALONE, mention.first, mention.last)
    return None if mention and mention.kind and is_by_chance(words, mention) else mention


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
        if surname := surname_at(words, reading, way, place):
            read = _by_first_surname if way.partial else _by_surname
            if (mention := read(words, reading, surname)) and mention.kind:
                return mention
            if not way.partial and surname.fit.closeness == 1:
                return mention
            weaker = weaker or mention
    return weaker


def _by_surname(words: PageWords, reading: Reading, surname: Surname) -> Mention | None:
    first, last = surname.first, surname.last
    if not reading.given:
        return _one_word(words, surname) if surname.allowed else None
    if surname.allowed and _stands_alone(words, first, last):
        return Mention(SURNAME_ALONE, first, last) if surname.fit.closeness >= 0.8 else None
    if found := _given_first(words, reading, surname):
        return found
    while words.joined(first - 1) and is_inner(words, reading, first - 1):
        first -= 1
    whole = Surname(first, last, surname.fit, surname.allowed)
    found = _surname_first(words, reading, whole) or _in_a_couple(words, reading, whole)
    if found or not surname.allowed or surname.fit.closeness < 0.8:
        return found
    found = _initials_before(words, reading, whole) or _initials_after(words, reading, whole)
    return found or (None if words.follows_a_name(first) else Mention(SURNAME_ALONE, first, last))


def _stands_alone(words: PageWords, first: int, last: int) -> bool:
    """A short cut for most surnames in prose: no word near by has a capital."""
    capital = words.layout.capital.data
    if not capital[last] or first < MOST_WORDS or words.spelt(first - 1) in PARTICLES:
        return False
    return not any(capital[first - MOST_WORDS : first]) and not any(capital[last + 1 : last + 3])


def _by_first_surname(words: PageWords, reading: Reading, surname: Surname) -> Mention | None:
    """Ana Ruiz is a mention of Ana Ruiz Soler, but Ana Ruiz Gómez is not."""
    goes_on = words.joined(surname.last) and words.is_proper(surname.last + 1)
    if goes_on or not (found := _given_first(words, reading, surname)):
        return None
    # The name has the first surname among its middle words.
    middle = (*found.middle, surname.last) if found.middle and reading.middle else found.middle
    closeness = found.closeness * _FIRST_SURNAME
    return msgspec.structs.replace(found, closeness=closeness, middle=middle)


def _one_word(words: PageWords, surname: Surname) -> Mention | None:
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


def _given_first(words: PageWords, reading: Reading, surname: Surname) -> Mention | None:
    """Maria Novak, Maria J. Novak, Maria Jane van Novak, Maria "the Boss" Novak."""
    first, last = surname.first, surname.last
    aside = aside_before(words, first)
    for place in range(first - 1, max(first - 1 - MAX_BEFORE_SURNAME, -1), -1):
        if ")" in words.between(place) and place not in aside:
            return None
        if not (
            words.joined(place) or words.in_cells(place, first, last) or words.is_wrapped(place)
        ):
            return None
        end, closeness, cases = given_at(words, reading, range(place, first), surname)
        if end and (are_two_entries(words, place, first, last) or is_father(words, reading, place)):
            return None
        middle = tuple(p for p in range(end, first) if p not in aside) if end else ()
        if end and are_middle_names(words, reading, middle):
            if are_plain_words(words, reading, range(place, end), surname, closeness):
                return Mention(SURNAME_ALONE, place, last) if closeness == 1 else None
            middle = tuple(p for p in middle if not words.is_child_of(p))
            if closeness < 1 and rarity_of(words.written(last)) < UNLISTED:
                closeness *= _ALSO_A_WORD
            closeness *= _UNKNOWN_MIDDLE ** sum(is_unknown(words, reading, p) for p in middle)
            return Mention(
                FULL, place, last, closeness, range(place, end), middle, True, cases != SAME
            )
        lower = words.written(place).islower() and place not in aside
        if lower and not may_be_lower_case(words, reading, place, last):
            return None
    return None


def _surname_first(words: PageWords, reading: Reading, surname: Surname) -> Mention | None:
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
    end, closeness, _ = given_at(words, reading, range(start + inside, words.count), surname)
    if closeness < _TURNED or are_plain_words(
        words, reading, range(start + inside, end), surname, closeness
    ):
        return None
    if closeness < 1 and not words.has_case(last) and words.gap(last) != COMMA:
        return None
    stop = end_of_middle_names(words, reading, end)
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
        often_turned or any(looks_patronymic(words, p) for p in middle)
    ):
        return False
    return bool(middle) or words.is_given(place)


def _in_a_couple(words: PageWords, reading: Reading, surname: Surname) -> Mention | None:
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
    end, closeness, _ = given_at(words, reading, range(place, place + 1), surname, coupled=True)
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


# Initials


def _initials_before(words: PageWords, reading: Reading, surname: Surname) -> Mention | None:
    """M. Novak, M. J. Novak, MJ Novak; but not Ivo M. Novak."""
    first = start = surname.first
    while first - start < MOST_WORDS and words.joined(start - 1):
        if not _are_initials(words, reading, start - 1, surname):
            break
        start -= 1
    if start == first or (words.follows_a_name(start) and words.is_given(start - 1)):
        return None
    return _with_initials(words, reading, range(start, first), surname)


def _initials_after(words: PageWords, reading: Reading, surname: Surname) -> Mention | None:
    """Novak, M. J., and Novak MJ."""
    stop = start = surname.last + 1
    if words.gap(surname.last) not in (COMMA, SPACE) or words.follows_a_name(surname.first):
        return None
    while _are_initials(words, reading, stop, surname):
        stop += 1
        if stop - start == MOST_WORDS or not words.joined(stop - 1):
            break
    return _with_initials(words, reading, range(start, stop), surname) if stop > start else None


def _with_initials(
    words: PageWords, reading: Reading, places: range, surname: Surname
) -> Mention | None:
    fits = same_initial(reading.joined_given, words.written(places[0]))
    if not fits or words.written(surname.last).islower():
        return None
    telling = words.rarities[surname.last] >= RARE_SURNAME and surname.fit.closeness >= 0.9
    kind = FULL if reading.initial_only else WITH_INITIAL if telling else SURNAME_ALONE
    closeness = surname.fit.closeness * (0.0, BY_INITIAL, 1.0)[kind]
    first, last = min(places[0], surname.first), max(places[-1], surname.last)
    return Mention(kind, first, last, closeness, places[:1], (*places[1:],), spelt_out=False)


def _are_initials(words: PageWords, reading: Reading, place: int, surname: Surname) -> bool:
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

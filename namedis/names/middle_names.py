"""What may stand between a given name and a surname: middle names, particles and nicknames."""

import re

from namedis.names.coincidence import rarity_of
from namedis.names.given import is_given_name
from namedis.names.inflection import fit
from namedis.names.page_words import HYPHEN, MOST_WORDS, RARE_SURNAME, PageWords
from namedis.names.pattern import Reading
from namedis.names.sounds import same_initial
from namedis.names.spelling import spelling
from namedis.names.words import CHILD_OF, CONJUNCTIONS, PARTICLES, PATRONYMIC_ENDINGS, listed
from namedis.text.lexicon import STOP

_LONGEST_NICKNAME = 4
_PATRONYMIC_STEMS = tuple({spelling(ending).rstrip("аa") for ending in PATRONYMIC_ENDINGS})
_OPENS, _CLOSES = re.compile(r"\s[\"'“„‘«([]"), re.compile(r"[\"'”“’»)\]]\s")


def aside_before(words: PageWords, first: int) -> range:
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


def is_inner(words: PageWords, reading: Reading, place: int) -> bool:
    """Whether a word is one of the name's own middle names, or a particle such as "van"."""
    word = words.spelt(place)
    if word in reading.inner:
        return len(word) > 1 or word in CONJUNCTIONS
    if len(word) == 1:
        return words.is_child_of(place)
    if len(word) < 4 and words.written(place).islower() and words.between(place) == "-":
        # The Arabic article takes the next sound: ash-Sharif.
        return True
    return (word in PARTICLES or word in CHILD_OF) and words.rarities[place] != STOP


def may_be_lower_case(words: PageWords, reading: Reading, place: int, surname: int) -> bool:
    word = words.spelt(place)
    if word in PARTICLES or word in reading.inner or is_inner(words, reading, place):
        return True
    if words.gap(place - 1) == HYPHEN or word in listed("titles", "after a father's name"):
        return True
    return words.written(surname).islower() and (len(word) == 1 or word in reading.given)


def are_middle_names(words: PageWords, reading: Reading, places: tuple[int, ...]) -> bool:
    """Of the words between given name and surname. Not so in "Maria And Ivo Novak"."""
    others = [p for p in places if not words.is_initial(p) and not is_inner(words, reading, p)]
    others = [p for p in others if not _is_own_middle_name(words, reading, p)]
    if len(others) > MOST_WORDS - reading.initial_only or not all(
        _may_be_middle_name(words, p) for p in others
    ):
        return False
    if len(others) < 2:
        return True
    # An unknown word and then a given name, as in "Maria Ruiz Ivo Novak", are two people's.
    known = [is_given_name(words.spelt(place)) for place in others]
    one_line = "\n" not in words.text[words.starts[places[0]] : words.ends[places[-1]]]
    return one_line and known == sorted(known, reverse=True)


def is_unknown(words: PageWords, reading: Reading, place: int) -> bool:
    """Whether a middle word may as well be a surname, which would end another person's name."""
    word = words.spelt(place)
    known = len(word) == 1 or is_given_name(word) or looks_patronymic(words, place)
    return not (
        known or is_inner(words, reading, place) or _is_own_middle_name(words, reading, place)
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


def end_of_middle_names(words: PageWords, reading: Reading, start: int) -> int:
    """After "Novak, Maria", only initials, known given names and a patronymic are the name's."""
    stop = start
    while stop - start < MOST_WORDS and words.joined(stop - 1):
        word = words.spelt(stop)
        spelt_out = words.is_proper(stop) and (is_given_name(word) or looks_patronymic(words, stop))
        # An initial's full stop may also end the sentence.
        spelt_out &= not words.dotted(stop - 1)
        if not (spelt_out or words.is_initial(stop) or word in reading.inner):
            break
        stop += 1
    return stop


def looks_patronymic(words: PageWords, place: int) -> bool:
    word = words.spelt(place)
    return any(word[: len(word) - cut].endswith(_PATRONYMIC_STEMS) for cut in range(3))

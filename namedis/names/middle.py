"""Which words may be middle names, and which show that two people's names stand side by side."""

from namedis.names.given import is_given_name
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern
from namedis.names.spelling import spelling
from namedis.names.words import CONJUNCTIONS, PARTICLES, PATRONYMIC_ENDINGS
from namedis.text.lexicon import STOP

_MOST = 3
_PATRONYMIC_STEMS = tuple({spelling(ending).rstrip("аa") for ending in PATRONYMIC_ENDINGS})


def is_inner(words: PageWords, pattern: Pattern, place: int) -> bool:
    """Whether a word is one of the name's own middle names, or a particle such as "van"."""
    word = words.spelt(place)
    if word in pattern.inner:
        return len(word) > 1 or word in CONJUNCTIONS
    return word in PARTICLES and len(word) > 1 and words.rarities[place] != STOP


def are_middle_names(words: PageWords, pattern: Pattern, places: range) -> bool:
    """Of the words between given name and surname. Not so in "Maria And Ivo Novak"."""
    others = [p for p in places if not words.is_initial(p) and not is_inner(words, pattern, p)]
    if len(others) > _MOST or not all(_may_be_middle_name(words, place) for place in others):
        return False
    if len(others) < 2:
        return True
    # An unknown word and then a given name, as in "Maria Ruiz Ivo Novak", are two people's.
    known = [is_given_name(words.spelt(place)) for place in others]
    one_line = "\n" not in words.text[words.starts[places[0]] : words.ends[places[-1]]]
    return one_line and known == sorted(known, reverse=True)


def end_of_middle_names(words: PageWords, pattern: Pattern, start: int) -> int:
    """After "Novak, Maria", only initials, known given names and a patronymic are the name's."""
    stop = start
    while stop - start < _MOST and words.joined(stop - 1):
        word = words.spelt(stop)
        spelt_out = words.is_proper(stop) and (is_given_name(word) or _is_patronymic(word))
        # An initial's full stop may also end the sentence.
        spelt_out &= not words.dotted(stop - 1)
        if not (spelt_out or words.is_initial(stop) or word in pattern.inner):
            break
        stop += 1
    return stop


def _may_be_middle_name(words: PageWords, place: int) -> bool:
    written, word = words.written(place), words.spelt(place)
    if written.lower() == written.upper():
        return is_given_name(word) or words.spelt(place - 1) in PARTICLES
    if written.islower():
        return len(word) == 1 and word not in CONJUNCTIONS and words.written(place - 1).islower()
    return len(word) == 1 or words.rarities[place] != STOP or is_given_name(word)


def _is_patronymic(word: str) -> bool:
    return any(word[: len(word) - cut].endswith(_PATRONYMIC_STEMS) for cut in range(3))

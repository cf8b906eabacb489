"""Names in Hangul, katakana or Chinese characters, read aloud for those of other scripts."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from anyascii import anyascii

from namedis.names.coincidence import LEAST_RARITY, is_coincidence, rarity_of
from namedis.names.comparison import given_fit, surname_fit, together
from namedis.names.inflection import fit
from namedis.names.pattern import Reading
from namedis.names.romanising import script_of
from namedis.names.sounds import same_initial
from namedis.names.unspaced import HAN, HANGUL, KATAKANA, chinese_words, is_part, simplified
from namedis.names.words import eastern_surnames, listed
from namedis.text.lexicon import UNLISTED

_KOREAN_WORDS = re.compile(f"[{HANGUL}]+(?:(?:[ ·-]| [A-Z]\\. )[{HANGUL}]+)*")
_KATAKANA_WORDS = re.compile(f"[{KATAKANA}]+(?:[・·=＝ ](?:[A-Z][.・])?[{KATAKANA}]+)*")
_CHINESE_RUN = re.compile(f"[{HAN}]{{2,}}")
_SYLLABIC_WORD = re.compile(f"[{HANGUL}{KATAKANA}]+")
_LONGEST_WORD = 12
_MOST_MIDDLE_NAMES = 2
_UNCOMMON = 125
_PARTICLES = ("", *sorted(listed("characters", "Korean particles")))
_HOMOPHONES = 0.85
"""The closeness of a name to Chinese characters that are read as it."""
_SURE = 0.88
"""The closeness that a name of one word needs."""


class WordPair(NamedTuple):
    """Two words in a syllabic script that may be a given name and a surname."""

    given: str
    """Empty if the name has one word. Chinese characters are given in pinyin."""
    surname: str
    start: int
    end: int
    middle: tuple[str, ...] = ()
    unspaced: bool = False
    """The two are written as one word, as Chinese and Korean names are."""


def word_pairs(text: str) -> Iterator[WordPair]:
    """Whatever in Hangul, katakana or Chinese characters may be a name that is read aloud."""
    for phrase in chain(_KOREAN_WORDS.finditer(text), _KATAKANA_WORDS.finditer(text)):
        words = list(_SYLLABIC_WORD.finditer(text, *phrase.span()))
        for at, word in enumerate(words):
            before = words[max(at - 1 - _MOST_MIDDLE_NAMES, 0) : at]
            for particle in filter(word[0].endswith, _PARTICLES):
                if 0 < len(bare := word[0].removesuffix(particle)) <= _LONGEST_WORD:
                    yield from _ending_in(bare, word.start(), before)
    for run in _CHINESE_RUN.finditer(text):
        yield from _chinese_names(text, run.start(), simplified(run[0]))


def _ending_in(word: str, start: int, before: list[re.Match[str]]) -> Iterator[WordPair]:
    end, uncommon = start + len(word), rarity_of(word) >= _UNCOMMON
    if len(word) > 2 and uncommon:
        yield WordPair("", word, start, end)
    # Korean and Chinese names have no space. A Chinese syllable may take two in Hangul.
    for cut in (1, 2) if script_of(word) == "hangul" and uncommon else ():
        if 0 < len(word) - cut <= 3:
            yield WordPair(word[cut:], word[:cut], start, end, unspaced=True)
    for at, other in enumerate(before):
        middle = tuple(each[0] for each in before[at + 1 :])
        if len(other[0]) <= _LONGEST_WORD and rarity_of(other[0]) + rarity_of(word) >= LEAST_RARITY:
            yield WordPair(other[0], word, other.start(), end, middle)
            if not middle:
                yield WordPair(word, other[0], other.start(), end)


def _chinese_names(text: str, offset: int, run: str) -> Iterator[WordPair]:
    surnames, words = eastern_surnames(), chinese_words()
    for at in range(len(run) - 1):
        surname = run[at : at + 2] if run[at : at + 2] in surnames else run[at]
        cut = at + len(surname)
        for stop in range(cut + 1, min(cut + 2, len(run)) + 1) if surname in surnames else ():
            name, start, end = run[at:stop], offset + at, offset + stop
            is_word = stop == cut + 1 and (name in words or run[max(at - 1, 0) : at + 1] in words)
            if not is_word and not is_part(text, start, end, name):
                given = anyascii(run[cut:stop]).capitalize()
                yield WordPair(given, surname, start, end, unspaced=True)


def pair_closeness(reading: Reading, pair: WordPair) -> float:
    """How closely two words in a syllabic script spell a name that is in another script."""
    script = script_of(pair.surname)
    if bool(pair.given) != bool(reading.given) or script == script_of(reading.plain or "a"):
        return 0.0
    ways = ["".join(way.words) for way in reading.surnames if not way.partial]
    if pair.unspaced:
        return _eastern_closeness(reading, ways, pair)
    surname = max(surname_fit(reading, way, pair.surname, 0) for way in ways)
    if not pair.given:
        chance = is_coincidence("", pair.surname, surname.closeness)
        return surname.closeness * (surname.closeness >= _SURE and not chance)
    first_surnames = (word for way in reading.surnames for word in way.words[:-1])
    own = (*reading.inner, *reading.given[1:], *first_surnames)
    if not all(any(_stands_for(word, each) for word in own) for each in pair.middle):
        return 0.0
    givens = (pair.given, pair.given + "".join(pair.middle[:1]))
    close = together(max(given_fit(reading, each, 0) for each in givens), surname)
    return 0.0 if is_coincidence(pair.given, pair.surname, close, reading.known) else close


def _eastern_closeness(reading: Reading, ways: list[str], pair: WordPair) -> float:
    """Of a Chinese or Korean name. Their syllables are short, so a small difference counts."""
    given = given_fit(reading, pair.given, 0).closeness
    if script_of(pair.surname) == "han":
        return _HOMOPHONES * (pair.surname in ways and given >= 0.99)
    if pair.surname in ways:
        return (1 + given) / 2 if given >= 0.82 else 0.0
    if not any(script_of(way) == "han" for way in ways):
        return 0.0
    if rarity_of(pair.surname + pair.given) < UNLISTED:
        return 0.0
    close = min(given, fit(ways[0], pair.surname, 0).closeness)
    return close if close >= 0.85 or (close >= 0.8 and pair.end - pair.start > 2) else 0.0


def _stands_for(word: str, written: str) -> bool:
    return same_initial(word, written) if len(word) == 1 else bool(fit(word, written, 0).cases)

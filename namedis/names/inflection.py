"""The case endings of names, and whether a page's word is some form of a name's word.

Cases are a set of bits, two for each section of `data/endings.txt`: one for a man's name and
one for a woman's. A given name and a surname must share a bit, so that Petra Nováková is not taken
for a case of Petr Novák.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from namedis.names.distance import word_closeness
from namedis.names.given import are_different
from namedis.names.spelling import spelling, without_attached
from namedis.names.words import sections

SAME = -1
"""Every bit: the two words are spelt alike."""

_SHORTEST_STEM = 2
_LONGEST_ENDING = 7
_AS_CLOSE = 0.06


class WordFit(NamedTuple):
    """How well a page's word spells a name's."""

    closeness: float
    cases: int
    """The languages and genders in which it does, or 0."""


NO_FIT = WordFit(0.0, 0)


@lru_cache(maxsize=2**15)
def fit(expected: str, written: str, allowed: int, romanised: bool = False) -> WordFit:
    """Compare a name's word with a page's, in any script and in any of the allowed cases.

    >>> fit("biden", "Байденом", SCRIPTS).closeness > 0.8
    True
    """
    cases = agreement(spelling(expected), spelling(written))
    if cases == SAME or cases & allowed:
        return WordFit(1.0, cases)
    if written.islower():
        return NO_FIT
    fits = [
        WordFit(word_closeness(expected, base, romanised), cases)
        for base, cases in nominatives(written, allowed).items()
    ]
    best, cases = max(fits).closeness, 0
    for each in fits:
        cases |= each.cases if each.closeness >= best - _AS_CLOSE else 0
    return WordFit(best, cases) if best and not are_different(expected, written) else NO_FIT


def nominatives(written: str, allowed: int) -> dict[str, int]:
    """The word in lower case, and each nominative that it may be a case of, with those cases.

    >>> "wiśnicki" in nominatives("Wiśnickiego", of_languages(["pl"]))
    True
    """
    word = written.lower()
    if word.isascii() and allowed == SCRIPTS:
        return {word: SAME}
    forms = dict.fromkeys([word, *without_attached(word)] if word > "\u05d0" else [word], SAME)
    for cut in reversed(range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word))):
        if (endings := _in_place_of(word[cut:], allowed)) is None:
            break
        for ending, bits in endings:
            forms[word[:cut] + ending] = forms.get(word[:cut] + ending, 0) | bits
    return forms


@lru_cache(maxsize=2**13)
def _in_place_of(ending: str, allowed: int) -> list[tuple[str, int]] | None:
    """The nominatives' endings with their cases, or None if no ending even ends like this one."""
    ending = spelling(ending)
    if ending not in _tails():
        return None
    rows = (row for row in _declensions().get(ending, ()) if row[1] & allowed)
    return [(each, bits) for declension, bits in rows for each in _nominatives()[declension]]


@cache
def _tails() -> frozenset[str]:
    return frozenset(ending[cut:] for ending in _declensions() for cut in range(len(ending) + 1))


def agreement(first: str, second: str) -> int:
    """The languages and genders in which a name's spelling and a page's are one word, or 0.

    >>> bool(agreement("marek", "markovi") & of_languages(["cs"]))
    True
    """
    if first == second:
        return SAME
    if second[:1] >= "\u05d0" and first in without_attached(second):
        return SAME
    bits = 0
    if first[:_SHORTEST_STEM] == second[:_SHORTEST_STEM]:
        for _, _, declension_bits in _analyses(first) & _analyses(second):
            bits |= declension_bits
    return bits


def root(word: str) -> str:
    """The start that all cases of a word share."""
    endings = _declensions()
    for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word)):
        if word[cut:] in endings:
            return word[:cut]
    return word


def is_ending(word: str) -> bool:
    return word in _declensions()


def of_languages(languages: Iterable[str]) -> int:
    """The bits of these languages."""
    return _of_languages(frozenset(languages))


@lru_cache(maxsize=256)
def _of_languages(wanted: frozenset[str]) -> int:
    headings = enumerate(sections("endings"))
    return sum(3 << 2 * number for number, heading in headings if wanted & set(heading.split()))


SCRIPTS = of_languages(["cyrillic", "greek", "armenian", "georgian", "bengali", "tamil"])
"""The cases that a word's script alone allows."""


def is_masculine(cases: int) -> bool:
    """Whether none of the cases is that of a woman's name."""
    return not cases & int("10" * len(sections("endings")), 2)


@lru_cache(maxsize=2**11)
def _analyses(word: str) -> frozenset[tuple[str, int, int]]:
    """Each way to read a word as a stem and an ending: the stem, the declension and its bits."""
    endings = _declensions()
    cuts = range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1)
    return frozenset((word[:cut], *row) for cut in cuts for row in endings.get(word[cut:], ()))


@cache
def _declensions() -> dict[str, list[tuple[int, int]]]:
    """For each ending, the number and the bits of the declensions that have it."""
    found: dict[str, list[tuple[int, int]]] = {}
    for declension, (shift, (genders, *endings)) in enumerate(_rows()):
        bits = (("m" in genders) | ("f" in genders) << 1) << shift
        for ending in "/".join(endings).split("/"):
            found.setdefault(spelling(ending.strip("-")), []).append((declension, bits))
    return found


@cache
def _nominatives() -> list[list[str]]:
    return [row[1].strip("-").split("/") for _, row in _rows()]


def _rows() -> list[tuple[int, list[str]]]:
    """Each declension's line, after the place of its section's bits."""
    return [
        (2 * number, line.split())
        for number, text in enumerate(sections("endings").values())
        for line in text.strip().splitlines()
    ]

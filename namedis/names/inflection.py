"""Whether two words are cases of one name, and in which languages.

The answer is a set of bits, two for each section of `data/endings.txt`: one for a man's name and
one for a woman's. A given name and a surname must share a bit, so that Petra Nováková is not taken
for a case of Petr Novák.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from namedis.names.spelling import ATTACHED, spelling, without_attached
from namedis.names.words import sections

SAME = -1
"""Every bit: the two words are spelt alike."""

_SHORTEST_STEM = 2
_LONGEST_ENDING = 7


def agreement(first: str, second: str) -> int:
    """The languages and genders in which a name's spelling and a page's are one word, or 0.

    >>> bool(agreement("marek", "markovi") & of_languages(["cs"]))
    True
    """
    if first == second:
        return SAME
    if second[:1] in ATTACHED and first in without_attached(second):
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
    wanted = set(languages)
    headings = enumerate(sections("endings"))
    return sum(3 << 2 * number for number, heading in headings if wanted & set(heading.split()))


@lru_cache(maxsize=4096)
def _analyses(word: str) -> frozenset[tuple[str, int, int]]:
    """Each way to read a word as a stem and an ending: the stem, the declension and its bits."""
    endings = _declensions()
    cuts = range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1)
    return frozenset((word[:cut], *row) for cut in cuts for row in endings.get(word[cut:], ()))


@cache
def _declensions() -> dict[str, list[tuple[int, int]]]:
    """For each ending, the number and the bits of the declensions that have it."""
    rows = [
        (2 * number, line.split())
        for number, text in enumerate(sections("endings").values())
        for line in text.strip().splitlines()
    ]
    found: dict[str, list[tuple[int, int]]] = {}
    for declension, (shift, (genders, *endings)) in enumerate(rows):
        bits = (("m" in genders) | ("f" in genders) << 1) << shift
        for ending in endings:
            found.setdefault(spelling(ending.strip("-")), []).append((declension, bits))
    return found

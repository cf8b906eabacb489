"""How closely two words spell one name, in any scripts.

It is an edit distance over groups of letters, in which two that can sound alike cost little.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from namedis.names.romanising import LATIN, near_key, near_keys, script_of, short_initial
from namedis.names.sounds import (
    LONGEST_GROUP,
    SILENT,
    VOWELS,
    WITHOUT_VOWELS,
    LetterGroup,
    far_keys,
    letter_groups,
)
from namedis.names.spelling import spelling

_Groups = tuple[LetterGroup, ...]
"""Those that start at one letter."""

_LEAST_CLOSENESS = 0.7
"""Under it, two words are different names."""
_SYLLABIC = ("hangul", "kana", "han")
_NEVER = 99.0
_SILENT_E = re.compile("(?<![aeiou])([aeio])([bcdfgklmnpstvz])e(?=s?$)")
_LONG_VOWELS = {"a": "ei", "e": "i", "i": "ai", "o": "ou"}


class _Costs(NamedTuple):
    """What each edit costs, in letters."""

    usual: float
    """Two spellings that usually have one sound."""
    possible: float
    vowel: float
    """A vowel for another, or for none."""
    consonant: float
    unwritten_vowel: float
    """A vowel that only the other word has, if this word's script leaves vowels out."""


# Within a script, Miller is not Muller. Between scripts, names are written by ear.
_SAME_SCRIPT = _Costs(0.2, 1.5, 2.6, _NEVER, 2.2)
_ROMANISED = _Costs(0.1, 0.55, 1.6, _NEVER, 1.6)
_OTHER_SCRIPT = _Costs(0.05, 0.3, 0.8, 1.9, 0.1)


@lru_cache(maxsize=2**12)
def word_closeness(one: str, other: str, romanised: bool = False) -> float:
    """From 1 for one spelling down to 0.7, or 0 for different names.

    `romanised` says that the name comes from a script without vowels, so that its vowels vary.

    >>> word_closeness("sergey", "Sergei") > word_closeness("nigel", "Найджел") > 0.8
    True
    >>> word_closeness("maria", "Mario"), word_closeness("hamid", "Hamed", romanised=True) > 0.8
    (0.0, True)
    """
    if spelling(one) == spelling(other):
        return 1.0
    scripts = script_of(one), script_of(other)
    if scripts[0] != scripts[1] and "han" not in scripts:
        costs = _OTHER_SCRIPT
    elif scripts[0] in ("han", "hangul") and scripts[1] != LATIN:
        return 0.0
    else:
        costs = _ROMANISED if romanised else _SAME_SCRIPT
    if costs is not _OTHER_SCRIPT:
        key = near_key(one)[0] if costs is _SAME_SCRIPT else ""
        near = near_key(other)[romanised] in near_keys(one, romanised)
        same_start = not key or short_initial(one, key) == short_initial(other, key)
        return _closeness(one, other, costs) if near and same_start else 0.0
    if far_keys(one).isdisjoint(far_keys(other)) or not _share_consonants(one, other):
        return 0.0
    ways = {(one, other), (_as_heard(one), _as_heard(other))}
    return max(_closeness(*way, costs) for way in ways)


def _as_heard(word: str) -> str:
    """Other scripts write the long vowel before an English silent e: Стив for Steve."""
    return _SILENT_E.sub(lambda found: _LONG_VOWELS[found[1]] + found[2], word)


def _closeness(one: str, other: str, costs: _Costs) -> float:
    first, second = letter_groups(one), letter_groups(other)
    scripts, size = (script_of(one), script_of(other)), max(min(len(first), len(second)), 3)
    by_letters = {*scripts}.isdisjoint(WITHOUT_VOWELS + _SYLLABIC)
    if by_letters and not _last_kinds(first) & _last_kinds(second):
        return 0.0
    skipped = (scripts[1] in WITHOUT_VOWELS, scripts[0] in WITHOUT_VOWELS)
    cost = _distance(first, second, costs, skipped, size * (1 - _LEAST_CLOSENESS))
    closeness = min(1 - cost / size, 0.99)
    return round(closeness, 2) if closeness >= _LEAST_CLOSENESS else 0.0


def _share_consonants(one: str, other: str) -> bool:
    """Whether each word may have every consonant that the other must have. It is a quick test."""
    (needs, has), (others_needs, others_has) = _consonants(one), _consonants(other)
    return all(map(others_has.__and__, needs)) and all(map(has.__and__, others_needs))


def _last_kinds(groups: tuple[_Groups, ...]) -> set[bool]:
    """Whether a word ends in a vowel, in each way to read it. Ivanov is not Ivanovoy."""
    kinds, ends = set(), {len(groups)}
    for start in range(len(groups) - 1, max(len(groups) - LONGEST_GROUP, 0) - 1, -1):
        for group in groups[start]:
            if start + group.size in ends:
                kinds |= {True} if group.possible & VOWELS else set()
                kinds |= {False} if group.possible & ~(VOWELS | SILENT) else set()
                ends |= {start} if group.possible & SILENT else set()
    return kinds


@lru_cache(maxsize=2**14)
def _consonants(word: str) -> tuple[tuple[int, ...], int]:
    """The possible sounds of each letter that must be a consonant, and of all letters together."""
    groups = letter_groups(word)
    sounds, has = [0] * len(groups), 0
    for start, starting in enumerate(groups):
        for group in starting:
            has |= group.possible
            for place in range(start, start + group.size):
                sounds[place] |= group.possible
    return tuple({each for each in sounds if each and not each & (VOWELS | SILENT)}), has


def _distance(
    first: tuple[_Groups, ...],
    second: tuple[_Groups, ...],
    costs: _Costs,
    skipped: tuple[bool, bool],
    most: float,
) -> float:
    """The cheapest edits between two words. Ways that cost more than `most` are not followed."""
    rows: list[dict[int, float]] = [{0: 0.0}, *({} for _ in first)]
    for start, row in enumerate(rows):
        ones = first[start] if start < len(first) else ()
        for place in range(min(row, default=len(second) + 1), len(second) + 1):
            if (cost := row.get(place)) is None:
                continue
            others = second[place] if place < len(second) else ()
            for down, right, edit in _edits(ones, others, costs, skipped):
                if (total := cost + edit) < rows[start + down].get(place + right, most + 1e-9):
                    rows[start + down][place + right] = total
    return rows[-1].get(len(second), most + 1)


@lru_cache(maxsize=2**13)
def _edits(
    ones: _Groups, others: _Groups, costs: _Costs, skipped: tuple[bool, bool]
) -> list[tuple[int, int, float]]:
    """Each step from a pair of places: the letters that it takes of either word, and its cost."""
    return [
        *((one.size, 0, _left_out(one, costs, skipped[0])) for one in ones),
        *((0, other.size, _left_out(other, costs, skipped[1])) for other in others),
        *((a.size, b.size, _exchanged(a, b, costs)) for a in ones for b in others),
    ]


def _left_out(group: LetterGroup, costs: _Costs, other_skips_vowels: bool) -> float:
    if group.usual & SILENT:
        return costs.usual * (group.letters != "ʳ")
    is_vowel = (group.usual or group.possible) & VOWELS
    if is_vowel and other_skips_vowels and not group.letters.endswith("$"):
        return costs.unwritten_vowel
    if group.possible & SILENT:
        return costs.possible
    if group.firm:
        return _NEVER
    return costs.vowel if is_vowel and group.size == 1 else costs.consonant * group.size


def _exchanged(one: LetterGroup, other: LetterGroup, costs: _Costs) -> float:
    if one.letters.rstrip("$") == other.letters.rstrip("$"):
        return 0.0
    if one.usual & other.usual & ~SILENT:
        return costs.usual
    if one.firm and other.firm:
        return _NEVER
    if (one.possible & other.usual | one.usual & other.possible) & ~SILENT:
        return costs.possible
    if one.possible & other.possible & ~SILENT:
        return (costs.possible + costs.vowel) / 2
    vowels = one.usual & VOWELS and other.usual & VOWELS and not (one.firm or other.firm)
    return costs.vowel if vowels else costs.consonant

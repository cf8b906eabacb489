"""Which words are given names, and which of them are forms of one name."""

from collections.abc import Container
from functools import cache, lru_cache
from typing import NamedTuple

import nicknames

from namedis.names.distance import word_closeness
from namedis.names.romanising import script_of
from namedis.names.sounds import far_keys
from namedis.names.spelling import spelling
from namedis.names.words import listed, sections

_OTHER_SPELLING, _SHORT_FORM = 0.95, 0.88
_LISTED_AS = 0.92
"""The closeness from which a word counts as a listed name."""


class _Row(NamedTuple):
    spellings: tuple[str, ...]
    short_forms: tuple[str, ...]


def is_given_name(word: str) -> bool:
    """Whether a spelling is a common given name. Many rarer ones are not known."""
    return word in _given_names()


@lru_cache(maxsize=2**14)
def other_names(given: str) -> dict[str, float]:
    """The words that may stand for a given name, each with its closeness.

    >>> other_names("сергей")["serhii"] > other_names("joseph")["joe"]
    True
    """
    names = dict.fromkeys(sorted(_nicknames().get(spelling(given), ())), _SHORT_FORM)
    for row in _rows():
        if given in row.short_forms:
            names |= dict.fromkeys(row.spellings, _SHORT_FORM)
    for row in _rows_of(given):
        names |= dict.fromkeys(row.short_forms, _SHORT_FORM)
        names |= dict.fromkeys(row.spellings, _OTHER_SPELLING)
    return {name: closeness for name, closeness in names.items() if name != given}


def other_forms(given: str) -> frozenset[str]:
    """The spellings of `other_names`.

    >>> "margaret" in other_forms("peggy"), "robert" in other_forms("bill")
    (True, False)
    """
    return frozenset(map(spelling, other_names(given)))


def is_arabic(word: str) -> bool:
    """Whether a word in Latin letters is a given name from the Arabic script."""
    known = word in listed("given_names", "arabic spellings")
    return (
        known
        or word.startswith("abd")
        or word.endswith(("ullah", "uddin", "eddin", "eddine", "aldin"))
    )


def is_western(given: str) -> bool:
    """Whether a given name is at home in Latin letters, and not a romanised one."""
    return given.isascii() and is_given_name(spelling(given)) and given not in _romanised()


def are_different(one: str, other: str) -> bool:
    """Whether two words are known as different given names, however close: Hasan and Husain."""
    one, other = spelling(one), spelling(other)
    if not (is_given_name(one) and is_given_name(other) and script_of(one) == script_of(other)):
        return False
    return word_closeness(one, other) < _LISTED_AS


def _rows_of(given: str) -> list[_Row]:
    exact = _rows_by_key().get(given, [])
    if exact or (given.isascii() and is_given_name(spelling(given))):
        return exact
    near = [row for key in sorted(far_keys(given)) for row in _rows_by_key().get(key, ())]
    closeness = {row: max(word_closeness(each, given) for each in row.spellings) for row in near}
    return [row for row in closeness if closeness[row] >= max(_LISTED_AS, *closeness.values())]


@cache
def _given_names() -> frozenset[str]:
    names = listed("given_names", "given names").union(*(row.spellings for row in _rows()))
    return frozenset(map(spelling, names - {"said", "md"})).union(_nicknames())


@cache
def _romanised() -> frozenset[str]:
    lines = sections("given_names")["spellings"].splitlines()
    return frozenset(each for line in lines for each in line.partition(":")[0].split())


@cache
def _rows() -> list[_Row]:
    headings = ("spellings", "western spellings", "arabic spellings")
    text = "".join(sections("given_names")[heading] for heading in headings)
    lines = (line.partition(":") for line in text.splitlines() if line)
    return [_Row(tuple(long.split()), tuple(short.split())) for long, _, short in lines]


@cache
def _rows_by_key() -> dict[str, list[_Row]]:
    """The rows under each spelling, and under its far keys."""
    rows: dict[str, list[_Row]] = {}
    for row in _rows():
        for key in frozenset(row.spellings).union(*map(far_keys, row.spellings)):
            rows.setdefault(key, []).append(row)
    return rows


@cache
def _nicknames() -> dict[str, set[str]]:
    """English nicknames and long forms, by spelling."""
    listed_pairs = nicknames.NickNamer().nickname_lookup
    pairs = [
        (long, short)
        for long, shorts in listed_pairs.items()
        for short in shorts
        if short in long or (short[0] == long[0] and not _is_full_name(short, listed_pairs))
    ]
    for line in sections("given_names")["irregular nicknames"].strip().splitlines():
        long, _, shorts = line.partition(":")
        pairs += [(long, short) for short in shorts.split()]
    forms: dict[str, set[str]] = {}
    for long, short in pairs:
        if spelling(long) != spelling(short) and long.isalpha() and short.isalpha():
            forms.setdefault(spelling(long), set()).add(short)
            forms.setdefault(spelling(short), set()).add(long)
    return forms


def _is_full_name(word: str, long_forms: Container[str]) -> bool:
    """The package also pairs names that are only alike, such as Patrick and Peter."""
    return len(word) > 4 and word in long_forms and not word.endswith(("y", "ie"))

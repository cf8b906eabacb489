"""Which words are given names, and which of them are nicknames of each other."""

from functools import cache

import nicknames

from namedis.names.spelling import spelling
from namedis.names.words import listed, sections

_NONE: frozenset[str] = frozenset()


def is_given_name(word: str) -> bool:
    """Whether a spelling is a common given name. Many rarer ones are not known."""
    return word in _given_names()


def other_forms(given: str) -> frozenset[str]:
    """The English nicknames and long forms of a spelling.

    >>> "margaret" in other_forms("peggy"), "robert" in other_forms("bill")
    (True, False)
    """
    return _other_forms().get(given, _NONE)


@cache
def _given_names() -> frozenset[str]:
    return frozenset(map(spelling, listed("given_names", "given names"))).union(_other_forms())


@cache
def _other_forms() -> dict[str, frozenset[str]]:
    pairs = [
        (long, short)
        for long, shorts in nicknames.NickNamer().nickname_lookup.items()
        for short in shorts
        if short[0] == long[0] or short in long
    ]
    for line in sections("given_names")["irregular nicknames"].strip().splitlines():
        long, _, shorts = line.partition(":")
        pairs += [(long, short) for short in shorts.split()]
    forms: dict[str, set[str]] = {}
    for pair in pairs:
        long, short = map(spelling, pair)
        if long != short and long.isalpha() and short.isalpha():
            forms.setdefault(long, set()).add(short)
            forms.setdefault(short, set()).add(long)
    return {name: frozenset(others) for name, others in forms.items()}

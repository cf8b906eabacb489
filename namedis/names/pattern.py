"""What to look for in a page, worked out once for a name."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from namedis.names.given import is_given_name, other_forms
from namedis.names.inflection import root
from namedis.names.normal import normalise_name
from namedis.names.parts import NameParts, is_initial, name_parts
from namedis.names.spelling import spelling
from namedis.names.unspaced import unspaced_key
from namedis.names.words import PARTICLES, PATRONYMIC_ENDINGS, SURNAME_PREFIXES

_NOT_IN_A_WORD = re.compile(r"[!-/:-@\[-`{-~\s\u2000-\u206f·・]+")
_SHORTEST_REST = 3


class Way(NamedTuple):
    """One way to write the surname, as the spellings of its words."""

    words: tuple[str, ...]
    root: str
    """The start of the last word, in all its cases."""
    partial: bool = False
    """It is the first of two surnames, and so counts only straight after the given name."""


@dataclass(frozen=True, slots=True)
class Pattern:
    """A name's words, as spellings."""

    given: tuple[str, ...]
    """The words of the given name: two for Jean-Luc, and none if the name has only one word."""
    joined_given: str
    nicknames: frozenset[str]
    """Words that stand for the given name."""
    surnames: tuple[Way, ...]
    roots: tuple[str, ...]
    """Those of `surnames`."""
    inner: frozenset[str]
    """The middle names and particles."""
    initial_only: bool
    """The name has an initial where its given name would be."""
    plain: str
    """The given name and the surname, if each is one word."""
    capitals: frozenset[str]
    """The letters that the given name or a nickname starts with."""
    unspaced: str
    """The whole name, if its script is written without spaces. The other fields are then empty."""


def make_pattern(name: str) -> Pattern:
    """The pattern of a name, which depends only on its normal form."""
    parts = name_parts(normalise_name(name))
    if key := unspaced_key("".join((parts.given, *parts.middle, parts.surname))):
        return Pattern((), "", frozenset(), (), (), frozenset(), False, "", frozenset(), key)
    given = _split(parts.given)
    initial_only = bool(given) and all(map(is_initial, given))
    given = given[:1] if initial_only else given
    joined = spelling("".join(given))
    inner = _split(" ".join((*parts.middle, *parts.particles, *parts.asides)))
    # J. Edgar Hoover goes by his middle name.
    called = [*parts.asides, *(parts.middle[:1] if initial_only else ())]
    nicknames = other_forms(joined).union(spelling(word) for word in called if len(word) > 1)
    surnames = _surnames(parts)
    is_plain = len(given) == 1 and not initial_only and parts.surname.isalpha()
    return Pattern(
        tuple(map(spelling, given)),
        joined,
        nicknames,
        surnames,
        tuple(way.root for way in surnames),
        frozenset(map(spelling, inner)),
        initial_only,
        f"{given[0]} {parts.surname}" if is_plain else "",
        frozenset(word[:1].upper() for word in (joined, *nicknames)),
        "",
    )


pattern_of = lru_cache(maxsize=4096)(make_pattern)


def _surnames(parts: NameParts) -> tuple[Way, ...]:
    words = _split(parts.surname)
    if not words:
        return ()
    ways = [words, ["".join(words)]]
    if parts.particles:
        ways.append(["".join((*parts.particles, *words))])
    for prefix in SURNAME_PREFIXES:
        rest = words[0].removeprefix(prefix)
        if rest != words[0] and len(rest) >= _SHORTEST_REST:
            ways.append([prefix, rest, *words[1:]])
    # The Arabic article comes and goes.
    ways += [way[1:] for way in ways if way[0] in ("al", "el", "ال") and way[1:]]
    if "\u0621" <= words[0][0] <= "\u064a" and not words[0].startswith("ال"):
        ways.append([f"ال{words[0]}", *words[1:]])
    spelt = dict.fromkeys(tuple(map(spelling, way)) for way in ways)
    surnames = [Way(way, root(way[-1])) for way in spelt if all(way)]
    if first := _first_surname(parts, words):
        surnames.append(Way((first,), root(first), partial=True))
    return tuple(surnames)


def _first_surname(parts: NameParts, words: list[str]) -> str:
    """Ruiz, of Ana Ruiz Soler or Ana Ruiz-Soler."""
    first = words[0] if len(words) > 1 else "".join(parts.middle[-1:])
    if not parts.given or len(first) < 4 or first in PARTICLES or not first.isalpha():
        return ""
    is_given = is_given_name(spelling(first)) and len(words) == 1
    return "" if is_given or first.endswith(PATRONYMIC_ENDINGS) else spelling(first)


def _split(text: str) -> list[str]:
    return [word for word in _NOT_IN_A_WORD.split(text) if spelling(word)]

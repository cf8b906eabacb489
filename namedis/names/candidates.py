"""Narrow a long list of names down to those that may stand at each place of a page."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from namedis.names.given import other_forms
from namedis.names.inflection import root
from namedis.names.page_words import SPACE, UNCOMMON, PageWords
from namedis.names.pattern import Pattern
from namedis.names.spelling import ATTACHED, spelling, without_attached
from namedis.names.spelt_out import MAX_BEFORE_SURNAME
from namedis.names.unspaced import LETTERS, SEPARATORS, simplified
from namedis.names.words import PARTICLES
from namedis.text.lexicon import STOP

_FIRST_WITHOUT_CAPITALS = 0x0590
_UNSPACED_RUN = re.compile(f"[{LETTERS}](?:[{SEPARATORS}]{{0,2}}[{LETTERS}]){{0,5000}}")
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_LONGEST_UNSPACED = 40


class NameIndex(dict[str, dict[str, tuple[str, ...]]]):
    """Names under pairs of keys, such as the roots of the surname and of the given name."""

    def add(self, keys: list[tuple[str, str]], name: str) -> bool:
        """Whether the name was new."""
        if not keys or self._has(keys[0], name):
            return False
        for outer, inner in keys:
            names = self.setdefault(outer, {})
            names[sys.intern(inner)] = (*names.get(inner, ()), name)
        return True

    def remove(self, keys: list[tuple[str, str]], name: str) -> bool:
        """Whether the name was there."""
        if not keys or not self._has(keys[0], name):
            return False
        for outer, inner in keys:
            names = self[outer]
            if others := tuple(other for other in names.pop(inner) if other != name):
                names[inner] = others
            elif not names:
                del self[outer]
        return True

    def _has(self, key: tuple[str, str], name: str) -> bool:
        return name in self.get(key[0], {}).get(key[1], ())


def spaced_keys(pattern: Pattern) -> list[tuple[str, str]]:
    """The roots of the surname and of the given name, in each way to write them."""
    given = {root(word) for word in (*pattern.given[:1], pattern.joined_given)}
    # English nicknames are looked up from the page's side, which keeps the index small.
    given |= pattern.nicknames - other_forms(pattern.joined_given)
    return sorted({(way.root, word) for way in pattern.surnames for word in given})


def spaced_candidates(index: NameIndex, words: PageWords) -> Iterator[tuple[int, str]]:
    """Each place that starts as a listed surname does, with the names whose given name is near."""
    text, starts, ends = words.text, words.starts, words.ends
    families: dict[str, list[dict[str, tuple[str, ...]]]] = {}
    for place in _possible_surnames(words) if index else ():
        written = text[starts[place] : ends[place]]
        if (found := families.get(written)) is None:
            found = families[written] = [index[key] for key in _starts(written) if key in index]
        if not found:
            continue
        keys, initials = _given_keys(words, place)
        for family in found:
            matching = family.keys() & keys
            if initials:
                matching.update(key for key in family if key.startswith(initials))
            for key in sorted(matching):
                yield from ((place, name) for name in family[key])


def unspaced_candidates(index: NameIndex, text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """The names whose characters stand in a run of the text, with that run's start and end."""
    for found in _UNSPACED_RUN.finditer(text) if index and not text.isascii() else ():
        run = simplified(found[0]).translate(_NO_SEPARATORS)
        names: dict[str, None] = {}
        for size in (1, 2):
            for offset in [at for at in range(len(run)) if run[at : at + size] in index]:
                by_rest, end = index[run[offset : offset + size]], offset + size
                for stop in range(end, min(end + _LONGEST_UNSPACED, len(run)) + 1):
                    names.update(dict.fromkeys(by_rest.get(run[end:stop], ())))
        yield from ((name, found.span()) for name in names)


def _possible_surnames(words: PageWords) -> list[int]:
    """Capitalised words, those of scripts without capitals, and rare ones and their neighbours."""
    layout, count = words.layout, words.count
    rarities = layout.rarities[:count]
    rare = np.convolve(rarities >= UNCOMMON, np.ones(3, bool))[1:-1] if count else False
    possible = layout.capital[:count] | (rare & (rarities != STOP))
    if not words.text.isascii():
        codes = np.frombuffer(words.text.encode("utf-32-le", "replace"), np.uint32)
        possible |= codes[layout.tokens.starts[:count]] >= _FIRST_WITHOUT_CAPITALS
    places: list[int] = possible.nonzero()[0].tolist()
    return places


def _given_keys(words: PageWords, surname: int) -> tuple[set[str], tuple[str, ...]]:
    """The index's keys for the words near a surname, and those of the words that are initials."""
    keys, initials, following = {""}, [], ""
    for place in range(min(surname + 2, words.count - 1), _reach(words, surname) - 1, -1):
        word = words.written(place) if place != surname else ""
        keys.update(_given_starts(word))
        if len(word) < 4 and word.isupper():
            initials.append(spelling(word)[:1])
        if word and following and not word.islower():
            keys.update(_starts(word + following))
        following = word
    return keys, tuple(initials)


def _reach(words: PageWords, surname: int) -> int:
    """The first place at which the given name of this surname could start."""
    first = surname
    while first > max(surname - MAX_BEFORE_SURNAME - 1, 0):
        first -= 1
        word, gap = words.written(first), words.gap(first - 1)
        ordinary = word.islower() and len(word) > 1 and word not in PARTICLES
        if gap < SPACE or (gap == SPACE and ordinary and first < surname - 1):
            break
    return first


@lru_cache(maxsize=2**13)
def _starts(written: str) -> tuple[str, ...]:
    """Every start of a word's spelling. One is the root of any name that the word is a case of."""
    word = spelling(written)
    forms = [word, *without_attached(word)] if word[:1] in ATTACHED else [word]
    return tuple(form[:size] for form in forms for size in range(1, len(form) + 1))


@lru_cache(maxsize=2**13)
def _given_starts(written: str) -> tuple[str, ...]:
    return (*_starts(written), *map(root, other_forms(spelling(written))))

"""Narrow a long list of names down to those that may stand at each place of a page."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import add

import numpy as np
from numpy.typing import NDArray

from namedis.names.given import other_forms
from namedis.names.index import NameIndex
from namedis.names.inflection import root
from namedis.names.initials import RARE_SURNAME
from namedis.names.name_like import NameLike, name_like
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern
from namedis.names.spelling import ATTACHED, spelling, without_attached

_MOST_PLACES = 20_000

_Roots = Callable[[str], tuple[str, ...]]


class SpacedNames:
    """Names in scripts with spaces, filed by the roots of their surname and their given name."""

    def __init__(self) -> None:
        self._index = NameIndex()
        # The words as they are spelt. In English, a look at these rules out most places.
        self._surnames, self._given_names = Counter[str](), Counter[str]()
        self._lone_surnames = Counter[str]()
        """Of the names that have no given name, or only its initial."""

    def add(self, name: str, pattern: Pattern) -> bool:
        """Whether the name was new."""
        return self._index.add(_keys(pattern), name) and self._count(pattern, 1)

    def remove(self, name: str, pattern: Pattern) -> bool:
        """Whether the name was there."""
        return self._index.remove(_keys(pattern), name) and self._count(pattern, -1)

    def candidates(self, words: PageWords) -> Iterator[tuple[int, str]]:
        """Each place where a listed surname may stand, with the names whose given name is near."""
        if not self._index or not words.count:
            return
        found, tokens = name_like(words.layout), words.layout.tokens
        bounds = (edges.take(found.places).tolist() for edges in (tokens.starts, tokens.ends))
        written = list(map(words.text.__getitem__, map(slice, *bounds)))
        roots = _starts if words.may_inflect else _roots_in_english
        likely = range(len(written)) if words.may_inflect else self._likely(words, found, written)
        places, firsts, ends = (column.data for column in found)
        for at in likely[:_MOST_PLACES]:
            if families := [self._index[key] for key in roots(written[at]) if key in self._index]:
                near = [*written[firsts[at] : at], "", *written[at + 1 : ends[at]]]
                telling = words.rarities[places[at]] >= RARE_SURNAME
                yield from ((places[at], name) for name in _named(families, near, roots, telling))

    def _likely(self, words: PageWords, found: NameLike, written: list[str]) -> list[int]:
        """The indexes of the listed surnames that have a listed given name or an initial near."""
        spelt = list(map(spelling, written))
        given = _test(self._given_names.__contains__, spelt)
        given[:-1] |= _test(self._given_names.__contains__, map(add, spelt, spelt[1:]))
        short = words.layout.lengths.take(found.places) < 3
        rare = words.layout.rarities.take(found.places) >= RARE_SURNAME
        near = _has_near(given, found) | (rare & _has_near(short, found))
        likely = near & _test(self._surnames.__contains__, spelt)
        if self._lone_surnames:
            likely |= _test(self._lone_surnames.__contains__, spelt)
        if not words.text.isascii():
            likely |= ~_test(str.isascii, spelt)
        indexes: list[int] = likely.nonzero()[0].tolist()
        return indexes

    def _count(self, pattern: Pattern, change: int) -> bool:
        lone = pattern.initial_only or not pattern.given
        surnames = self._lone_surnames if lone else self._surnames
        given = () if lone else {pattern.given[0], pattern.joined_given, *pattern.nicknames}
        last_words = {way.words[-1] for way in pattern.surnames}
        for counts, spellings in ((surnames, last_words), (self._given_names, given)):
            for word in spellings:
                counts[word] += change
                if not counts[word]:
                    del counts[word]
        return True


def _keys(pattern: Pattern) -> list[tuple[str, str]]:
    given = {root(word) for word in (*pattern.given[:1], pattern.joined_given)}
    # English nicknames are looked up from the page's side, which keeps the index small.
    given |= pattern.nicknames - other_forms(pattern.joined_given)
    return sorted({(way.root, word) for way in pattern.surnames for word in given})


def _test(test: Callable[[str], bool], words: Iterable[str]) -> NDArray[np.bool_]:
    return np.frombuffer(bytearray(map(test, words)), bool)


def _has_near(marked: NDArray[np.bool_], found: NameLike) -> NDArray[np.bool_]:
    """Whether another word that could be in one name with each word is marked."""
    before = np.append(0, marked.cumsum())
    near: NDArray[np.bool_] = before.take(found.end) - before.take(found.first) > marked
    return near


def _named(
    families: list[dict[str, tuple[str, ...]]], near: list[str], roots: _Roots, by_initial: bool
) -> Iterator[str]:
    """The names of these surnames whose given name may be among the words near by."""
    keys, initials = {""}, []
    for word, following in zip(near, [*near[1:], ""], strict=True):
        if not word:
            continue
        keys.update(roots(word), _nicknames(word))
        if len(word) < 4 and word.isupper():
            initials.append(spelling(word)[:1])
        elif following and len(word) + len(following) < 11:
            keys.update(roots(word + following))  # Xiao Ming is Xiaoming.
    for family in families:
        matching = family.keys() & keys
        if initials and by_initial:
            matching.update([key for key in family if key[:1] in initials])
        for key in sorted(matching):
            yield from family[key]


@lru_cache(maxsize=2**14)
def _starts(written: str) -> tuple[str, ...]:
    """Every start of a word's spelling. One is the root of any name that the word is a case of."""
    word = spelling(written)
    forms = [word, *without_attached(word)] if word[:1] in ATTACHED else [word]
    return tuple(form[:size] for form in forms for size in range(1, len(form) + 1))


@lru_cache(maxsize=2**14)
def _roots_in_english(written: str) -> tuple[str, ...]:
    """A name has no other cases here, so the word's root is the name's; or else its initial."""
    word = spelling(written)
    return (root(word), word[:1]) if word.isascii() else _starts(written)


@lru_cache(maxsize=2**14)
def _nicknames(written: str) -> tuple[str, ...]:
    """With the word itself, which a name may have in quotes."""
    word = spelling(written)
    return (word, *map(root, other_forms(word)))

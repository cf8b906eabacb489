"""Find the places in a page where any of many names may stand, by the keys of their words.

A page's name-like words are keyed once. The names are filed under the keys of their surname and
given name, so the cost of a search does not follow their number.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from namedis.names.grammar import MAX_BEFORE_SURNAME
from namedis.names.inflection import SAME, base_forms, fit
from namedis.names.page_words import HYPHEN, RARE_SURNAME, UNCOMMON, PageWords
from namedis.names.pattern import Pattern, Reading
from namedis.names.sounds import far_keys, initial_keys, near_keys, script_of
from namedis.names.spelling import spelling
from namedis.names.unspaced import WordPair, word_pairs
from namedis.pages.layout import Layout
from namedis.text.characters import UNSPACED, code_points

_FIRST_WITHOUT_CAPITALS = 0x0590
_JOINS, _ENDS_A_NAME = (np.isin(np.arange(256), list(marks)) for marks in (b"-'._+", b",;:|\f"))
_FEW_CAPITALS = 0.02
_MAX_PARTICLES = 2
_MAX_AFTER_SURNAME = 3
_MAX_HALF = 5
"""Letters in the first word of a given name that is written as two, as Xiao Ming is."""
_NO_GIVEN, _ABBREVIATED, _INITIAL_ONLY = "", ".", "?"
"""Keys of given names: none; and before an initial's key, a name in full or one with no more."""

_Entry = tuple[str, str, bool, str]
"""A given name, the last word of a surname, whether they are romanised, and the whole name."""


class KeyedPage:
    """The words of a page that may be part of a name. Each part is worked out when it is needed."""

    def __init__(self, layout: Layout) -> None:
        self.words = PageWords(layout)
        self._by_key: dict[bool, dict[tuple[str, str], list[str]]] = {}
        self._near: dict[int, list[str]] = {}

    @cached_property
    def pairs(self) -> dict[str, list[WordPair]]:
        """For each word in Hangul, kana or Chinese characters, the names that it may end."""
        found: dict[str, list[WordPair]] = {}
        for pair in word_pairs(self.words.text):
            found.setdefault(pair.surname, []).append(pair)
        return found

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """For each other word, where it ends. A broken word is also there as a whole."""
        words, found = self.words, dict[str, list[int]]()
        for place, word in self._written.items():
            found.setdefault(word, []).append(place)
            if words.text[words.starts[place] - 1] != " " or "\u0600" < word < "\u0700":
                for whole in self._wholes(place):
                    found.setdefault(whole, []).append(place)
        return found

    def by_key(self, far: bool) -> dict[tuple[str, str], list[str]]:
        """The words under each script and key."""
        if far not in self._by_key:
            found = self._by_key[far] = {}
            for word in (*self.places, *self.pairs):
                for key in self.keys(word, far):
                    found.setdefault(key, []).append(word)
        return self._by_key[far]

    @cached_property
    def scripts(self) -> set[str]:
        return set(map(script_of, (*self.places, *self.pairs)))

    def keys(self, word: str, far: bool) -> tuple[tuple[str, str], ...]:
        # A short text may be in any language.
        return _page_keys(word, SAME if self.words.is_short else self.words.cases, far)

    def near(self, surname: int) -> list[str]:
        """The words around a place that may be the given name, if the surname is there."""
        if surname not in self._near:
            places = self._around(surname)
            self._near[surname] = [word for p in places for word in self._starting(p, surname)]
        return self._near[surname]

    @cached_property
    def _written(self) -> dict[int, str]:
        tokens, places = self.words.layout.tokens, _name_like(self.words.layout)
        bounds = (edges.take(places).tolist() for edges in (tokens.starts, tokens.ends))
        written = map(self.words.text.__getitem__, map(slice, *bounds))
        return dict(zip(places.tolist(), written, strict=True))

    def _around(self, surname: int) -> Iterator[int]:
        """The neighbours always count, as in "Novak, Maria" or a table's cells."""
        text, ends, written = self.words.text, self.words.ends, self._written
        if text[ends[surname]] != "." or surname + 1 in written:
            yield from filter(
                written.__contains__, range(surname + 1, surname + _MAX_AFTER_SURNAME)
            )
        last = surname
        for place in range(surname - 1, max(surname - 1 - MAX_BEFORE_SURNAME, -1), -1):
            if last - place > 1 + _MAX_PARTICLES or (
                text[ends[place]] in ",;:|\f" and place < surname - 1
            ):
                return
            if place in written:
                last = place
                yield place

    def _starting(self, place: int, surname: int) -> Iterator[str]:
        """The word at a place, and what it makes with the next words."""
        words, word = self.words, self._written[place]
        yield word
        for following in range(place + 1, place + 4):
            broken = words.text[words.ends[following - 1]] != " "
            short = len(word) <= _MAX_HALF or word[:3].lower() == "abd"
            if following == surname or not (broken or short) or not words.joined(following - 1):
                return
            if not (broken or following in self._written or word[:3].lower() == "abd"):
                return
            word += words.written(following)
            yield word

    def _wholes(self, last: int) -> Iterator[str]:
        words = self.words
        for first in (last - 1, last - 2):
            gap = words.gap(first)
            if gap != HYPHEN and not (
                words.joined(first)
                and first == last - 1
                and script_of(words.written(first)) == "arabic"
            ):
                return
            yield words.run_together(first, last + 1)


keyed_page = lru_cache(maxsize=2)(KeyedPage)
"""The watchlist and the finder share a page's keys. A long page has a second, clipped layout."""


class NameIndex:
    """Names under the keys of their surname, and then of their given name."""

    def __init__(self) -> None:
        self._near: dict[tuple[str, str], dict[str, list[_Entry]]] = {}
        self._far: dict[str, dict[str, dict[str, list[_Entry]]]] = {}
        """By script, since only a word in another script is looked up by its far keys."""

    def add(self, name: str, pattern: Pattern) -> None:
        for givens, key, entry in self._slots(name, pattern):
            givens.setdefault(key, []).append(entry)

    def remove(self, name: str, pattern: Pattern) -> None:
        for givens, key, entry in self._slots(name, pattern):
            givens[key].remove(entry)
            if not givens[key]:
                del givens[key]

    def surnames(self, page: KeyedPage) -> Iterator[tuple[str, dict[str, list[_Entry]], bool]]:
        """Each word that shares a key with listed surnames, their given names, and if it is far."""
        near = page.by_key(False)
        for key in near.keys() & self._near.keys():
            yield from ((word, self._near[key], False) for word in near[key])
        for script, listed in self._far.items():
            for other in page.scripts - {script}:
                far = page.by_key(True)
                keys = listed if len(listed) < len(far) else [k for s, k in far if s == other]
                for sound in filter(listed.__contains__, keys):
                    yield from ((word, listed[sound], True) for word in far.get((other, sound), ()))

    def candidates(self, page: KeyedPage) -> Iterator[tuple[str, int | WordPair]]:
        """Each name whose surname and given name are close to two words, and where they are."""
        for word, givens, far in self.surnames(page):
            named: dict[str, list[str]] = {}
            spots = [(pair, [pair.given]) for pair in page.pairs.get(word, ())]
            for spot, near in (*spots, *((at, page.near(at)) for at in page.places.get(word, ()))):
                telling = isinstance(spot, int) and page.words.rarities[spot] >= RARE_SURNAME
                for given in (_NO_GIVEN, *near):
                    if given not in named:
                        named[given] = _named(page, givens, given, word, far, telling)
                    yield from ((name, spot) for name in named[given])

    def _slots(
        self, name: str, pattern: Pattern
    ) -> Iterator[tuple[dict[str, list[_Entry]], str, _Entry]]:
        for reading in pattern.readings:
            for surname in {way.words[-1] for way in reading.surnames}:
                script, loose = script_of(surname), reading.romanised
                near = [
                    self._near.setdefault((script, key), {}) for key in near_keys(surname, loose)
                ]
                listed = self._far.setdefault(script_of(reading.joined_given or surname), {})
                far = [listed.setdefault(key, {}) for key in far_keys(surname)]
                for given, near_given, far_given in _given_keys(reading):
                    entry = (given, surname, loose, name)
                    yield from ((*slot, entry) for slot in product(near, near_given))
                    yield from ((*slot, entry) for slot in product(far, far_given))


def _given_keys(reading: Reading) -> Iterator[tuple[str, Iterable[str], Iterable[str]]]:
    """Each word for the given name, with its near and far keys. An initial is not compared."""
    if not reading.given:
        yield "", [_NO_GIVEN], [_NO_GIVEN]
        return
    mark, first = _INITIAL_ONLY if reading.initial_only else _ABBREVIATED, reading.joined_given[0]
    yield "", [mark + spelling(first)[:1]], [mark + key for key in initial_keys(first)]
    for word in {*reading.givens, reading.given[0]} - {first}:
        yield word, _marked(near_keys(word, reading.romanised)), _marked(far_keys(word))


@lru_cache(maxsize=2**14)
def _marked(keys: frozenset[str]) -> tuple[str, ...]:
    """A word may have the empty key, which must differ from that of no given name."""
    return tuple(key or "-" for key in keys)


def _named(
    page: KeyedPage,
    givens: dict[str, list[_Entry]],
    given: str,
    surname: str,
    far: bool,
    rare: bool,
) -> list[str]:
    cases = SAME if page.words.is_short else page.words.cases
    keys = _lookup_keys(given, cases, far, rare)
    return [
        name
        for key in keys
        if key in givens
        for own_given, own_surname, loose, name in givens[key]
        if not own_given or fit(own_given, given, cases, loose).cases
        if fit(own_surname, surname, cases, loose).cases
    ]


@lru_cache(maxsize=2**15)
def _lookup_keys(given: str, cases: int, far: bool, rare: bool) -> tuple[str, ...]:
    if not given:
        return (_NO_GIVEN,)
    initials = initial_keys(given[0]) if far else [spelling(given)[:1]]
    abbreviated = rare and (given == "Дж" or (len(given) < 3 and not given[-1].islower()))
    marks = (_INITIAL_ONLY, _ABBREVIATED) if abbreviated else (_INITIAL_ONLY,)
    keys = (key or "-" for _, key in _page_keys(given, cases, far))
    return (*keys, *(mark + initial for mark in marks for initial in initials))


@lru_cache(maxsize=2**15)
def _page_keys(word: str, cases: int, far: bool) -> tuple[tuple[str, str], ...]:
    script = script_of(word)
    keys = {
        key for form in base_forms(word, cases) for key in (far_keys if far else near_keys)(form)
    }
    return tuple((script, key) for key in keys)


def _name_like(layout: Layout) -> NDArray[np.intp]:
    """Capitalised words, those of scripts without capitals, and uncommon pairs in lower case."""
    tokens, count = layout.tokens, layout.words
    codes = code_points(tokens.text)
    starts = tokens.starts[:count]
    chosen = layout.capital[:count] | (codes.take(starts) >= _FIRST_WITHOUT_CAPITALS)
    hyphenated = _JOINS.take(codes.take(tokens.ends[: count - 1]), mode="clip")
    hyphenated &= (codes.take(starts[1:] - 1) != ord(" ")) | (
        codes.take(tokens.ends[: count - 1]) == ord("-")
    )
    chosen[1:] |= chosen[:-1] & hyphenated
    chosen |= np.count_nonzero(chosen) < _FEW_CAPITALS * count
    if not layout.languages or count < 40:
        # Only in English are enough words listed to tell which are uncommon.
        rarities = layout.rarities[:count]
        rare, fairly_rare = rarities >= UNCOMMON, rarities >= UNCOMMON - 15
        pairs = (rare[:-1] & fairly_rare[1:]) | (fairly_rare[:-1] & rare[1:])
        pairs &= ~layout.capital[1:count]
        chosen[1:] |= pairs
        chosen[:-1] |= pairs
    return (chosen & (tokens.kinds.take(starts) > UNSPACED + 1)).nonzero()[0]

"""Which of many names a page mentions, at a cost that hardly follows their number.

Each name is filed under the keys of its surname, and there under its given name. A page's words
are keyed once. Where a word has a listed surname's key and a word near by has a key of one of that
surname's given names, the grammar decides.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import compress, count, filterfalse, repeat

import numpy as np
from more_itertools import chunked, map_reduce

from namedis.names.comparison import given_fit
from namedis.names.finder import find_mentions
from namedis.names.grammar import mention_at
from namedis.names.keyed_page import KeyedPage, Spot, exact_key, keyed_page, name_keys, page_keys
from namedis.names.look_alikes import may_be_a_woman
from namedis.names.page_words import MOST_WORDS, RARE_SURNAME, UNCOMMON, PageWords
from namedis.names.parts import is_initial
from namedis.names.pattern import Pattern, Reading, make_pattern
from namedis.names.romanising import LATIN, script_of
from namedis.names.sounds import initial_keys
from namedis.names.spelling import spelling
from namedis.names.syllabic import WordPair, pair_closeness
from namedis.names.unspaced import UnspacedNames
from namedis.pages.layout import Layout

_Entry = tuple[str, Reading]
_Bearers = dict[str, tuple[_Entry, ...]]
"""The names of one surname's key, by the label of their given name."""

_ABBREVIATED, _INITIAL_ONLY = ".", "?"
"""Before an initial, these make the key of a given name: one in full, or one with no more."""
_NEAR = ""
_KEYS = type(dict[str, int]().keys())
_BATCH = 2_000
"""Surnames that are looked up at once. It bounds the memory that a long page takes."""
_CONTEXT = 80
"""Characters around a surname that decide whether a name is there. A page often repeats them."""


class Watchlist:
    """Names to look for.

    >>> from namedis.pages.layout import Page, lay_out
    >>> watched = Watchlist(["maria novak", "ana ruiz", "nigel hart"])
    >>> watched.mentioned(lay_out(Page("", "", "NOVÁK, Maria. Ivo Ruiz. С Найджелом Хартом.")))
    ['maria novak', 'nigel hart']
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._patterns: dict[str, Pattern] = {}
        self._unspaced = UnspacedNames()
        self._indexes = {_NEAR: _Index(far=False)}
        """One by near keys, and one by far keys for each script that names are in."""
        for name in names:
            self.add(name)

    def __len__(self) -> int:
        return len(self._patterns)

    def add(self, name: str) -> None:
        """Look for a name from now on. Adding it again changes nothing."""
        if name not in self._patterns:
            pattern = self._patterns[name] = make_pattern(name)
            self._unspaced.add(name, pattern.unspaced)
            for reading in pattern.readings:
                if reading.script not in self._indexes:
                    self._indexes[reading.script] = _Index(far=True)
                for script in (_NEAR, reading.script):
                    self._indexes[script].add((name, reading))

    def remove(self, name: str) -> None:
        """Stop looking for a name, if it was added."""
        if pattern := self._patterns.pop(name, None):
            self._unspaced.remove(name, pattern.unspaced)
            for reading in pattern.readings:
                for script in (_NEAR, reading.script):
                    self._indexes[script].remove(reading)

    def mentioned(self, layout: Layout) -> list[str]:
        """The names, as they were added, that the page has with more than the surname."""
        if not self._patterns:
            return []
        page, checked = keyed_page(layout), set[tuple[Reading, object]]()
        words = page.words
        found = dict.fromkeys(self._unspaced.mentioned(words.text), True)
        for (name, reading), spot in self._candidates(page):
            if name in found:
                continue
            if isinstance(spot, WordPair):
                if pair_closeness(reading, spot):
                    found[name] = True
                continue
            end = words.ends[spot]
            context = words.text[max(end - _CONTEXT, 0) : end], words.text[end : end + _CONTEXT]
            if (reading, context) not in checked:
                checked.add((reading, context))
                if (mention := mention_at(words, reading, spot)) and mention.kind:
                    doubtful = may_be_a_woman(words, reading, mention)
                    found[name] = not doubtful or find_mentions(layout, name).named
        return sorted(name for name, named in found.items() if named)

    def _candidates(self, page: KeyedPage) -> Iterator[tuple[_Entry, Spot]]:
        written = {*page.candidates[1], *(word for pair in page.pairs for word in pair[:2])} - {""}
        by_script = map_reduce(filterfalse(str.isascii, written), script_of)
        by_script.setdefault(LATIN, []).extend(filter(str.isascii, written))
        for script, index in self._indexes.items():
            wanted = by_script.keys() - {script} if script else {*self._indexes, "han"}
            if words := [word for each in wanted for word in by_script.get(each, ())]:
                yield from index.candidates(page, words)


class _Index:
    """Readings of names under one kind of key. Those with the same given name share its label."""

    def __init__(self, far: bool) -> None:
        self._far = far
        self._surnames: dict[str, _Bearers] = {}
        self._labels: dict[str, set[str]] = {}
        """The given names that have each key."""
        self._uses = Counter[str]()

    def add(self, entry: _Entry) -> None:
        label, alone = _label(entry[1]), (entry,)
        for key in self._surname_keys(entry[1]):
            bearers = self._surnames.setdefault(key, {})
            bearers[label] = bearers.get(label, ()) + alone
        self._uses[label] += 1
        for key in self._given_keys(entry[1]) if self._uses[label] == 1 else ():
            self._labels.setdefault(key, set()).add(label)

    def remove(self, reading: Reading) -> None:
        label = _label(reading)
        for key in self._surname_keys(reading):
            bearers = self._surnames[key]
            if others := tuple(each for each in bearers.pop(label) if each[1] is not reading):
                bearers[label] = others
            elif not bearers:
                del self._surnames[key]
        self._uses[label] -= 1
        if not self._uses[label]:
            del self._uses[label]
            for key in self._given_keys(reading):
                self._labels[key].remove(label)

    def candidates(self, page: KeyedPage, words: Iterable[str]) -> Iterator[tuple[_Entry, Spot]]:
        """Each name whose surname and given name are like two of these words, and where."""
        keys = {word: page_keys(word, page.cases, self._far) for word in words}
        surnames, written = self._surnames, page.candidates[1]
        listed = {
            word: list(filter(None, map(surnames.get, own)))
            for word, own in keys.items()
            if not surnames.keys().isdisjoint(own) and not is_initial(word)
        }
        labels = cache(lambda word: self._labels_of(word, keys.get(word, ())))
        spots = compress(count(), map(listed.__contains__, written))
        for batch in chunked(((at, one) for at in spots for one in listed[written[at]]), _BATCH):
            yield from self._around(page, batch, labels)
        for pair in page.pairs:
            for bearers in listed.get(pair.surname, ()):
                for label in bearers.keys() & labels(pair.given):
                    yield from zip(bearers[label], repeat(pair))

    def _around(
        self, page: KeyedPage, listed: list[tuple[int, _Bearers]], labels: Callable[[str], set[str]]
    ) -> Iterator[tuple[_Entry, Spot]]:
        """Those at some listed surnames. Only the pairs of words that match take a Python step."""
        (places, written), words = page.candidates, page.words
        surnames = np.array([at for at, _ in listed])
        own, near = page.neighbours(surnames, self._far)
        at, given_at = places.take(surnames.take(own)), places.take(near)
        if "" not in self._uses:
            own, near, at, given_at = (each[at != given_at] for each in (own, near, at, given_at))
        views = np.fromiter((bearers.keys() for _, bearers in listed), object).take(own)
        givens = np.where(at == given_at, "", written.take(near))
        unshared = np.fromiter(map(_KEYS.isdisjoint, views, map(labels, givens)), bool)
        # An initial tells who is meant only beside a rare surname.
        initials = words.layout.rarities.take(at) >= RARE_SURNAME
        initials &= (words.layout.lengths.take(given_at) < 3) & (at != given_at)
        pairs = (~unshared | initials).nonzero()[0]
        columns = (each.take(pairs).tolist() for each in (own, givens, given_at, at, initials))
        for index, word, first, last, is_short in zip(*columns, strict=True):
            bearers, shared = listed[index][1], listed[index][1].keys() & labels(word)
            for entries in map(bearers.__getitem__, shared):
                if self._may_be_given(page, entries[0][1], word, first, last):
                    yield from zip(entries, repeat(last))
            abbreviated = is_short and (word.isupper() or word == "Дж")
            if abbreviated and _may_be_initial(words, first, last):
                shared = bearers.keys() & self._labels_with(self._initials(word[0], _ABBREVIATED))
                yield from ((entry, last) for label in shared for entry in bearers[label])

    def _may_be_given(self, page: KeyedPage, name: Reading, word: str, at: int, last: int) -> bool:
        """Many words share a key, and this rules out most of them sooner than the grammar."""
        if name.initial_only and len(word) < 3:
            return _may_be_initial(page.words, at, last)
        if name.initial_only:
            close = -1 <= last - at <= MOST_WORDS + 1
            return close and (word.isupper() or page.words.is_given(at, UNCOMMON))
        return len(name.given) != 1 or bool(given_fit(name, word, page.cases).cases)

    def _labels_of(self, word: str, keys: tuple[str, ...]) -> set[str]:
        """Of the given names that a page's word may be."""
        initials = self._initials(word[0], _INITIAL_ONLY) if keys and word[0].isupper() else ()
        return self._labels_with(keys * (not is_initial(word)) + initials) if word else {""}

    def _labels_with(self, keys: Iterable[str]) -> set[str]:
        found = list(filter(None, map(self._labels.get, keys)))
        return found[0] if len(found) == 1 else set[str]().union(*found)

    def _surname_keys(self, reading: Reading) -> set[str]:
        words = {way.words[-1] for way in reading.surnames}
        exact = not (self._far or reading.respelt) and all(map(str.isascii, words))
        return set(map(exact_key, words)) if exact else self._keys(words, reading)

    def _given_keys(self, reading: Reading) -> set[str]:
        if not reading.given:
            return set()
        words = {*reading.givens, reading.given[0]} - {reading.given[0] * reading.initial_only}
        mark = _INITIAL_ONLY if reading.initial_only else _ABBREVIATED
        return self._keys(words, reading).union(self._initials(reading.given[0][0], mark))

    def _keys(self, words: Iterable[str], reading: Reading) -> set[str]:
        return {key for word in words for key in name_keys(word, reading.romanised, self._far)}

    def _initials(self, letter: str, mark: str) -> tuple[str, ...]:
        if self._far:
            return tuple(mark + key for key in initial_keys(letter))
        return (mark + spelling(letter)[:1],)


def _label(reading: Reading) -> str:
    """All that the keys of a given name follow from. It is empty for a name of one word."""
    words = (*reading.given[:1], *reading.givens)
    return sys.intern(("~" if reading.romanised else " ").join(words))


def _may_be_initial(words: PageWords, place: int, surname: int) -> bool:
    """It stands close to its surname, and is no middle initial."""
    if place > surname:
        return place == surname + 1
    is_middle = words.follows_a_name(place) and words.is_given(place - 1)
    return surname - place <= MOST_WORDS + 1 and not is_middle

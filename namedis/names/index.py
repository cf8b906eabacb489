"""Find the places in a page where any of many names may stand, by the keys of their words.

A page's name-like words are keyed once. The index is a sorted array with a hash for each key of a
surname together with each key of its given name. All pairs of nearby words are looked up in it
with array operations, so the cost of a search hardly follows the number of names.
"""

from array import array
from collections.abc import Iterator
from functools import lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from namedis.names.inflection import agreement, fit
from namedis.names.keyed_page import (
    ABBREVIATED,
    ANY_GIVEN,
    INITIAL_ONLY,
    MAX_AFTER_SURNAME,
    NO_GIVEN,
    KeyedPage,
    Keys,
    key_hash,
    key_hashes,
    spread,
)
from namedis.names.page_words import RARE_SURNAME
from namedis.names.pattern import Pattern
from namedis.names.sounds import far_keys, initial_keys, near_keys
from namedis.names.spelling import spelling
from namedis.names.unspaced import WordPair

_Places = NDArray[np.intp]
_Hashes = NDArray[np.uint64]

_NONE = np.empty(0, np.intp)
_ROW_BITS = 24
_ROW = (1 << _ROW_BITS) - 1
_HASH = (1 << 64) - 1 - _ROW
_MOST_RECENT = 50_000


class _Row(msgspec.Struct, frozen=True, gc=False):
    """A name under one of its surnames and one of its given names."""

    name: str
    surname: str
    given: str
    """Empty for an initial, which is not compared."""
    romanised: bool
    respelt: bool
    abbreviated: bool


class NameIndex:
    """Names under the keys of their surname and given name."""

    def __init__(self) -> None:
        self._rows: list[_Row | None] = []
        self._rows_of: dict[str, range] = {}
        self._removed = 0
        self._scripts: set[str] = set()
        self._entries = _Entries()

    def add(self, name: str, pattern: Pattern) -> None:
        first = len(self._rows)
        for reading in pattern.readings:
            loose, script = reading.romanised, reading.script
            self._scripts.add(script)
            words = (*reading.givens, *reading.given[: len(reading.given) > 1])
            givens = _given_hashes(words, reading.initial_only, loose, script)
            for surname in {way.words[-1] for way in reading.surnames}:
                near, far = _name_hashes(surname, loose, script)
                for given, abbreviated, near_given, far_given in givens:
                    row = len(self._rows)
                    self._rows.append(
                        _Row(name, surname, given, loose, reading.respelt, abbreviated)
                    )
                    self._entries.extend(
                        [(a >> 1 ^ b) & _HASH | row for a in near for b in near_given]
                    )
                    self._entries.extend(
                        [(a >> 1 ^ b) & _HASH | row for a in far for b in far_given]
                    )
                self._entries.extend(
                    [(a >> 1 ^ key_hash(ANY_GIVEN)) & _HASH | row for a in near + far]
                )
        self._rows_of[name] = range(first, len(self._rows))

    def remove(self, name: str) -> None:
        for row in self._rows_of.pop(name):
            self._rows[row] = None
            self._removed += 1
        if 2 * self._removed > len(self._rows):
            self._renumber()

    def candidates(self, page: KeyedPage) -> Iterator[tuple[str, int | WordPair]]:
        """Each name whose surname and given name are close to two words, and where they are."""
        written = page.spots[2]
        for script in ("", *(each for each in sorted(self._scripts) if page.scripts - {each})):
            keys = page.keys(script, frozenset(self._scripts))
            listed = self._listed(keys)
            for near in page.neighbours(listed.counts > 0):
                near = page.by_ear(near) if script else near
                pairs, rows = self._rows_for(listed, keys, near.surnames, near.givens)
                columns = [rows.tolist(), *(column[pairs].tolist() for column in near)]
                for number, surname, given, spot, distance in dict.fromkeys(
                    zip(*columns, strict=True)
                ):
                    row = self._rows[number]
                    if row is None or not (row.given or _initial_tells(page, row, spot, distance)):
                        continue
                    if _fits(row, written[given], written[surname], page.cases):
                        yield row.name, spot if spot >= 0 else page.pairs[-1 - spot]

    def _listed(self, keys: Keys) -> Keys:
        """Those of the keys that some surname has."""
        found = self._entries.has(keys.hashes >> np.uint64(1) ^ np.uint64(key_hash(ANY_GIVEN)))
        owners = np.arange(len(keys.counts)).repeat(keys.counts)[found]
        return Keys(keys.hashes[found], np.bincount(owners, minlength=len(keys.counts)))

    def _rows_for(
        self, listed: Keys, keys: Keys, surnames: _Places, givens: _Places
    ) -> tuple[_Places, _Places]:
        """For each row that the keys of a pair of words lead to: the pair's index, and the row."""
        pairs, own = listed.of(surnames)
        again, near = keys.of(givens[pairs])
        found, rows = self._entries.rows(own[again] >> np.uint64(1) ^ near)
        return pairs[again[found]], rows

    def _renumber(self) -> None:
        """Drop the rows of removed names, and their entries."""
        kept = np.array([row is not None for row in self._rows], bool)
        self._entries.keep(kept)
        numbers = np.append(0, kept.cumsum()).tolist()
        self._rows_of = {
            n: range(numbers[r.start], numbers[r.stop]) for n, r in self._rows_of.items()
        }
        self._rows, self._removed = [row for row in self._rows if row is not None], 0


class _Entries:
    """Numbers of rows under hashes. An entry has the hash in its high bits, and the row below.

    Recent entries are sorted apart, so that adding a name does not sort them all. The others have a
    table of bits in front, which spares most searches.
    """

    def __init__(self) -> None:
        self._unsorted = array("Q")
        self._old = self._recent = np.empty(0, np.uint64)
        self._bits = np.zeros(1, np.uint8)

    def extend(self, entries: list[int]) -> None:
        self._unsorted.extend(entries)

    def has(self, hashes: _Hashes) -> NDArray[np.bool_]:
        found = np.zeros(len(hashes), bool)
        for _, hits, _ in self._search(hashes & np.uint64(_HASH)):
            found[hits] = True
        return found

    def rows(self, hashes: _Hashes) -> tuple[_Places, _Places]:
        """For each entry under one of the hashes, the index of that hash, and the row."""
        hashes, found, rows = hashes & np.uint64(_HASH), [_NONE], [_NONE]
        for entries, hits, first in self._search(hashes):
            stop = entries.searchsorted(hashes[hits] | np.uint64(_ROW), "right")
            owners, at = spread(first, stop - first)
            found.append(hits[owners])
            rows.append((entries[at] & np.uint64(_ROW)).astype(np.intp))
        return np.concatenate(found), np.concatenate(rows)

    def keep(self, kept: NDArray[np.bool_]) -> None:
        """Keep only the entries of some rows, and number those rows afresh."""
        self._sort()
        entries = np.append(self._old, self._recent)
        rows = (entries & np.uint64(_ROW)).astype(np.intp)
        numbers = (kept.cumsum() - kept)[rows].astype(np.uint64)
        self._settle((entries & np.uint64(_HASH) | numbers)[kept[rows]])

    def _search(self, hashes: _Hashes) -> Iterator[tuple[_Hashes, _Places, _Places]]:
        """For each array: the indexes of the hashes that it has, and where their entries start."""
        self._sort()
        for entries in filter(len, (self._old, self._recent)):
            likely = np.arange(len(hashes))
            if entries is self._old:
                slots, bits = self._slots_and_bits(hashes)
                likely = (self._bits.take(slots) & bits).nonzero()[0]
            first = entries.searchsorted(hashes[likely])
            there = entries.take(first, mode="clip") & np.uint64(_HASH) == hashes[likely]
            yield entries, likely[there], first[there]

    def _sort(self) -> None:
        if self._unsorted:
            self._recent = np.append(self._recent, np.frombuffer(self._unsorted, np.uint64))
            del self._unsorted[:]
            if len(self._recent) > _MOST_RECENT:
                self._settle(np.append(self._old, self._recent))
            else:
                self._recent.sort()

    def _settle(self, entries: _Hashes) -> None:
        entries.sort()
        self._old, self._recent = entries, np.empty(0, np.uint64)
        self._bits = np.zeros(1 << len(entries).bit_length(), np.uint8)
        for start in range(0, len(entries), _MOST_RECENT):
            np.bitwise_or.at(
                self._bits, *self._slots_and_bits(entries[start : start + _MOST_RECENT])
            )

    def _slots_and_bits(self, hashes: _Hashes) -> tuple[_Places, NDArray[np.uint8]]:
        high = (hashes >> np.uint64(_ROW_BITS)).astype(np.intp)
        return high >> 3 & len(self._bits) - 1, (1 << (high & 7)).astype(np.uint8)


def _initial_tells(page: KeyedPage, row: _Row, spot: int, distance: int) -> bool:
    """An initial stands close to its surname, and for a name in full only if that is rare."""
    rare = not row.abbreviated or page.words.rarities[max(spot, 0)] >= RARE_SURNAME
    return rare and -1 <= distance <= MAX_AFTER_SURNAME + 1


def _fits(row: _Row, given: str, surname: str, cases: int) -> bool:
    if row.given and not fit(row.given, given, cases, row.romanised).cases:
        return False
    if row.respelt or not surname.isascii() or not row.surname.isascii():
        return bool(fit(row.surname, surname, cases, row.romanised).cases)
    return bool(agreement(spelling(row.surname), spelling(surname)) & cases)


@lru_cache(maxsize=2**13)
def _name_hashes(
    word: str, romanised: bool, script: str
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Of a word's near keys, and of its far keys among the names of a script."""
    return key_hashes(near_keys(word, romanised)), key_hashes(far_keys(word), script)


@lru_cache(maxsize=2**12)
def _given_hashes(
    words: tuple[str, ...], initial_only: bool, romanised: bool, script: str
) -> list[tuple[str, bool, tuple[int, ...], tuple[int, ...]]]:
    """Each word for a given name, whether it is only its initial, and its `_name_hashes`."""
    if not words:
        return [("", False, key_hashes([NO_GIVEN]), key_hashes([NO_GIVEN], script))]
    mark, first = INITIAL_ONLY if initial_only else ABBREVIATED, words[0][0]
    near, far = [mark + spelling(first)[:1]], [mark + key for key in initial_keys(first)]
    spelt_out = [
        (word, False, *_name_hashes(word, romanised, script)) for word in words[initial_only:]
    ]
    return [("", not initial_only, key_hashes(near), key_hashes(far, script)), *spelt_out]

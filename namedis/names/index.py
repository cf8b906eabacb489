"""Find the places in a page where any of many names may stand, by the keys of their words.

A page's name-like words are keyed once. The index is a sorted array with a hash for each key of a
surname together with each key of its given name. All pairs of nearby words are looked up in it
with array operations, so the cost of a search hardly follows the number of names.
"""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namedis.names.coincidence import LEAST_RARITY, rarity_of
from namedis.names.grammar import MAX_BEFORE_SURNAME
from namedis.names.inflection import SAME, SCRIPTS, agreement, base_forms, fit
from namedis.names.page_words import RARE_SURNAME, UNCOMMON, PageWords
from namedis.names.pattern import Pattern
from namedis.names.sounds import LATIN, far_keys, initial_keys, near_key, near_keys, script_of
from namedis.names.spelling import spelling
from namedis.names.unspaced import WordPair, word_pairs
from namedis.names.words import CHILD_OF, PARTICLES, listed
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.characters import LOWER, code_points
from namedis.text.lexicon import STOP
from namedis.text.tokens import term_hash

_Places, _Hashes = NDArray[np.intp], NDArray[np.uint64]

_FIRST_WITHOUT_CAPITALS = 0x0590
_JOINS = np.isin(np.arange(0x2020), list(map(ord, "-‐‑'’׳._+")))
_ENDS_A_NAME = np.isin(np.arange(256), list(b",;:|\f"))
_FEW_CAPITALS = 0.02
_MAX_PARTICLES = 2
_SHORT_WORD = 4
_MIDDLE_NAME = 115
_INNER = PARTICLES | CHILD_OF | listed("titles", "compounds") | {"דה", "פון", "ואן"}
_OPENS_A_WHOLE = np.array(
    [
        term_hash(word)
        for word in ("abd", "abdul", "abdel", "abdal", "abdur", "abdoul", "عبد", "ابو")
    ]
)
_ENDS_A_WHOLE = np.array(
    [term_hash(word) for word in (*listed("titles", "compounds"), "زاده", "الرحمن", "الحق")]
)
_CONTEXT = 80
_INSIDE = np.array(
    [term_hash(word) for word in ("and", "the", "y", "e", "i", "a", "o", "in", "do", "d")]
)
_MAX_AFTER_SURNAME = 3
_MAX_HALF = 5
"""Letters in each word of a given name that is written as two, as Xiao Ming is."""
_NOT_IN_KEYS = "aeiouyjvwmаеиійоуыэюяєїьвм"
_ANY_GIVEN, _NO_GIVEN, _ABBREVIATED, _INITIAL_ONLY = "*", "0", ".", "?"
"""Keys of given names. The last two stand before an initial: of a name in full, or with no more."""

_NONE = np.empty(0, np.intp)
_ROW_BITS = 24
_ROW = (1 << _ROW_BITS) - 1
_HASH = (1 << 64) - 1 - _ROW
_MOST_RECENT = 50_000
_BATCH = 2_000
"""Surnames that are looked up at once. It bounds the memory that a long page takes."""


class _Keys(NamedTuple):
    """The keys of a page's distinct words, word after word."""

    hashes: _Hashes
    counts: _Places

    def of(self, words: _Places) -> tuple[_Places, _Hashes]:
        """For each key of each of these words, the index of the word, and the key."""
        owners, at = _spread((self.counts.cumsum() - self.counts)[words], self.counts[words])
        return owners, self.hashes[at]


class _Neighbours(NamedTuple):
    """Pairs of a page's words that may be a surname and a given name, by their numbers."""

    surnames: _Places
    givens: _Places
    spots: _Places
    """The surname's place, or minus one minus the index of a `WordPair`."""
    distances: _Places
    """How many words the given name stands before the surname."""


class _Row(msgspec.Struct, frozen=True, gc=False):
    """A name under one of its surnames and one of its given names."""

    name: str
    surname: str
    given: str
    """Empty for an initial, which is not compared."""
    romanised: bool
    respelt: bool
    abbreviated: bool


class KeyedPage:
    """The words of a page that may be part of a name. Each part is worked out when it is needed."""

    def __init__(self, layout: Layout) -> None:
        self.words = PageWords(layout)
        # A short text may be in any language.
        self.cases = SAME if self.words.is_short else self.words.cases
        self._keys: dict[str, _Keys] = {}

    @cached_property
    def pairs(self) -> list[WordPair]:
        """What may be names in Hangul, kana or Chinese characters."""
        return [] if self.words.is_latin else list(word_pairs(self.words.text))

    @cached_property
    def spots(self) -> tuple[_Places, _Places, list[str]]:
        """In order, each word's place and its number among the distinct words, which follow.

        Words that may be the parts of one are also there as a whole, at the last one's place.
        """
        words, places = self.words, _name_like(self.words.layout)
        tokens = words.layout.tokens
        bounds = (edges.take(places).tolist() for edges in (tokens.starts, tokens.ends))
        written = list(map(words.text.__getitem__, map(slice, *bounds)))
        wholes = list(_wholes(words, places))
        written += [word for _, word in wholes]
        in_pairs = chain.from_iterable(pair[:2] for pair in self.pairs)
        distinct = list(dict.fromkeys(chain([""], written, in_pairs)))
        numbers = dict(zip(distinct, range(len(distinct)), strict=True))
        places = np.append(places, np.array([place for place, _ in wholes], np.intp))
        order = places.argsort(kind="stable")
        return places[order], np.fromiter(map(numbers.get, written), np.intp)[order], distinct

    @cached_property
    def scripts(self) -> set[str]:
        return {LATIN} if self.words.is_latin else set(map(script_of, self.spots[2]))

    def keys(self, script: str) -> _Keys:
        """The near keys, or the far keys to be looked up among the names of a script."""
        if script not in self._keys:
            cases, distinct = self.cases, self.spots[2]
            keys = [_page_hashes(word, cases, script) for word in distinct]
            counts = np.fromiter(map(len, keys), np.intp, len(keys))
            self._keys[script] = _Keys(np.fromiter(chain.from_iterable(keys), np.uint64), counts)
        return self._keys[script]

    def context(self, spot: int | WordPair) -> Hashable:
        """What decides whether a name is mentioned at a spot. A page often repeats it."""
        if isinstance(spot, WordPair):
            return spot._replace(start=0, end=0)
        words, end = self.words, self.words.ends[spot]
        return words.text[max(end - _CONTEXT, 0) : end], words.text[end : end + _CONTEXT // 2]

    def neighbours(self, listed: NDArray[np.bool_]) -> Iterator[_Neighbours]:
        """Each listed surname with each word that may be its given name, and with no word."""
        places, numbers, distinct = self.spots
        for batch in _batches(listed[numbers].nonzero()[0]):
            first, stop = (bound[batch] for bound in self._reach)
            own, near = _spread(first, stop - first)
            own = batch[own]
            distances = places[own] - places[near]
            yield _Neighbours(
                numbers[own], numbers[near] * (distances != 0), places[own], distances
            )
        if self.pairs:
            number = dict(zip(distinct, range(len(distinct)), strict=True))
            table = np.array([(number[pair.surname], number[pair.given]) for pair in self.pairs])
            for batch in _batches(listed[table[:, 0]].nonzero()[0]):
                yield _Neighbours(table[batch, 0], table[batch, 1], -1 - batch, 0 * batch)

    def by_ear(self, near: _Neighbours) -> _Neighbours:
        """Those of the pairs that may be a name in another script, if they have no capitals."""
        rarities, middles, may_turn = self._without_capitals
        spots = np.maximum(near.spots, 0)
        kept = rarities[near.surnames] + rarities[near.givens] >= LEAST_RARITY
        kept &= (near.distances <= 1 + middles[spots]) & ((near.distances >= 0) | may_turn[spots])
        return _Neighbours(*(column[kept | (near.spots < 0)] for column in near))

    @cached_property
    def _without_capitals(self) -> tuple[_Places, _Places, NDArray[np.bool_]]:
        """Each distinct word's rarity; and for each place, how many possible middle names stand
        before it, and whether a given name may follow."""
        (places, numbers, distinct), layout = self.spots, self.words.layout
        rarities = np.fromiter(map(rarity_of, distinct), np.intp)
        inner = np.fromiter((word in _INNER for word in distinct), bool)
        common = np.ones(len(layout.capital), bool)
        common[places[((rarities >= _MIDDLE_NAME) | inner)[numbers]]] = False
        common &= layout.lengths > 1
        common[:-1] &= ~_are_bound(layout, np.arange(len(common) - 1))
        order = np.arange(len(common))
        middles = np.append(0, order - np.maximum.accumulate(np.where(common, order, -1)))[:-1]
        commas = np.isin(
            code_points(layout.tokens.text).take(layout.tokens.ends), [ord(","), ord("،")]
        )
        return (
            rarities,
            np.where(layout.capital, MAX_BEFORE_SURNAME, middles),
            layout.capital | commas,
        )

    @cached_property
    def _reach(self) -> tuple[_Places, _Places]:
        """For each spot, the bounds of the spots that may be in one name with it."""
        places, layout = self.spots[0], self.words.layout
        steps = np.diff(places, prepend=-MAX_BEFORE_SURNAME)
        before = np.maximum(places - steps, 0)
        marks = code_points(layout.tokens.text).take(layout.tokens.ends.take(before))
        ended = _ENDS_A_NAME.take(marks, mode="clip")
        spaced = layout.tokens.starts.take(places) - layout.tokens.ends.take(before) > 1
        ended |= (marks == ord(".")) & spaced & (layout.lengths.take(before) > _SHORT_WORD)
        # Between two of the words may stand particles, the "and" of a couple, or a nickname.
        last = np.maximum(places - 1, 0)
        stop_word = (layout.rarities.take(last) == STOP) & ~np.isin(
            layout.tokens.terms.take(last), _INSIDE
        )
        ended |= (steps > 1) & (stop_word | (layout.lengths.take(last) > _SHORT_WORD + 1))
        opens = (steps > 1 + _MAX_PARTICLES) | ((steps > 0) & ended)
        starts = np.maximum.accumulate(places * opens)
        # In a table or a wrapped line, the two words of a name are in two blocks.
        first = np.maximum(starts, places - MAX_BEFORE_SURNAME)
        first = np.minimum(first, places - (marks == ord(BLOCK)))
        after = code_points(layout.tokens.text).take(layout.tokens.ends.take(places))
        in_cell = (after == ord(BLOCK)) & ((marks == ord(BLOCK)) | (steps > 1) | (places == 0))
        follows = (after == ord(",")) | layout.joined.take(places) | in_cell | (after == ord("-"))
        short = layout.lengths.take(places + 1, mode="clip") <= _MAX_HALF
        ahead = places + follows * (1 + short * (_MAX_AFTER_SURNAME - 1))
        return places.searchsorted(first), places.searchsorted(ahead, "right")


keyed_page = lru_cache(maxsize=2)(KeyedPage)
"""The watchlist and the finder share a page's keys. A long page has a second, clipped layout."""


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
            loose, script = (
                reading.romanised,
                script_of(reading.joined_given or reading.surnames[0].words[-1]),
            )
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
                    [(a >> 1 ^ _hash(_ANY_GIVEN)) & _HASH | row for a in near + far]
                )
        self._rows_of[name] = range(first, len(self._rows))

    def remove(self, name: str) -> None:
        for row in self._rows_of.pop(name):
            self._rows[row] = None
            self._removed += 1
        if 2 * self._removed > len(self._rows):
            self._renumber()

    def surnames(self, page: KeyedPage) -> list[int]:
        """The places of the words that share a key with a listed surname."""
        places, numbers, _ = page.spots
        listed = sum(self._listed(keys).counts for keys in self._key_sets(page))
        return places[np.asarray(listed)[numbers] > 0].tolist()  # type: ignore[no-any-return]

    def candidates(self, page: KeyedPage) -> Iterator[tuple[str, int | WordPair]]:
        """Each name whose surname and given name are close to two words, and where they are."""
        written = page.spots[2]
        for keys in self._key_sets(page):
            listed = self._listed(keys)
            for near in page.neighbours(listed.counts > 0):
                near = near if keys is page.keys("") else page.by_ear(near)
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

    def _key_sets(self, page: KeyedPage) -> list[_Keys]:
        far = [script for script in sorted(self._scripts) if page.scripts - {script}]
        return [page.keys(script) for script in ("", *far)]

    def _listed(self, keys: _Keys) -> _Keys:
        """Those of the keys that some surname has."""
        found = self._entries.has(keys.hashes >> np.uint64(1) ^ np.uint64(_hash(_ANY_GIVEN)))
        owners = np.arange(len(keys.counts)).repeat(keys.counts)[found]
        return _Keys(keys.hashes[found], np.bincount(owners, minlength=len(keys.counts)))

    def _rows_for(
        self, listed: _Keys, keys: _Keys, surnames: _Places, givens: _Places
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
            owners, at = _spread(first, stop - first)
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
    return rare and -1 <= distance <= _MAX_AFTER_SURNAME + 1


def _fits(row: _Row, given: str, surname: str, cases: int) -> bool:
    if row.given and not fit(row.given, given, cases, row.romanised).cases:
        return False
    if row.respelt or not surname.isascii() or not row.surname.isascii():
        return bool(fit(row.surname, surname, cases, row.romanised).cases)
    return bool(agreement(spelling(row.surname), spelling(surname)) & cases)


def _batches(indexes: _Places) -> list[_Places]:
    return [indexes[start : start + _BATCH] for start in range(0, len(indexes), _BATCH)]


def _spread(starts: _Places, counts: _Places) -> tuple[_Places, _Places]:
    """For ranges of numbers: the index of the range, and the number, for each number in each."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]


def _hash(key: str, script: str = "") -> int:
    return xxh3_64_intdigest(f"{script} {key}".encode(errors="replace"))


def _hashes(keys: Iterable[str], script: str = "") -> tuple[int, ...]:
    return tuple([_hash(key, script) for key in keys])


@lru_cache(maxsize=2**14)
def _name_hashes(
    word: str, romanised: bool, script: str
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Of a word's near keys, and of its far keys among the names of a script."""
    return _hashes(near_keys(word, romanised)), _hashes(far_keys(word), script)


@lru_cache(maxsize=2**13)
def _given_hashes(
    words: tuple[str, ...], initial_only: bool, romanised: bool, script: str
) -> list[tuple[str, bool, tuple[int, ...], tuple[int, ...]]]:
    """Each word for a given name, whether it is only its initial, and its `_name_hashes`."""
    if not words:
        return [("", False, _hashes([_NO_GIVEN]), _hashes([_NO_GIVEN], script))]
    mark, first = _INITIAL_ONLY if initial_only else _ABBREVIATED, words[0][0]
    near, far = [mark + spelling(first)[:1]], [mark + key for key in initial_keys(first)]
    spelt_out = [
        (word, False, *_name_hashes(word, romanised, script)) for word in words[initial_only:]
    ]
    return [("", not initial_only, _hashes(near), _hashes(far, script)), *spelt_out]


@lru_cache(maxsize=2**16)
def _page_hashes(word: str, cases: int, script: str) -> tuple[int, ...]:
    """Of the near keys of a page's word, or of its far keys among the names of a script."""
    if not word:
        return _hashes([_NO_GIVEN], script)
    if script and (script == script_of(word) or word.islower()):
        return ()
    forms: Iterable[str] = (
        [word] if cases == SCRIPTS and word.isascii() else base_forms(word, cases)
    )
    if script:
        forms = {form.rstrip(_NOT_IN_KEYS): form for form in forms}.values()
        keys, initials = {key for form in forms for key in far_keys(form)}, initial_keys(word[0])
    else:
        keys, initials = {key for form in forms for key in near_key(form)}, {spelling(word)[:1]}
    abbreviated = word == "Дж" or (len(word) < 3 and word.isupper())
    marks = _INITIAL_ONLY + _ABBREVIATED * abbreviated if word[0].isupper() else ""
    return _hashes([*keys, *(mark + initial for mark in marks for initial in initials)], script)


def _name_like(layout: Layout) -> _Places:
    """Capitalised words, those of scripts without capitals, and uncommon pairs in lower case."""
    tokens, count = layout.tokens, layout.words
    codes = code_points(tokens.text)
    starts = tokens.starts[:count]
    chosen = layout.capital[:count] | (codes.take(starts) >= _FIRST_WITHOUT_CAPITALS)
    chosen[1:] |= chosen[:-1] & _are_bound(layout, np.arange(count - 1))
    chosen |= np.count_nonzero(chosen) < _FEW_CAPITALS * count
    if layout.language == "en":
        # Only in English are enough words listed to tell which are uncommon.
        rarities = layout.rarities[:count]
        rare, fairly_rare = rarities >= UNCOMMON, rarities >= UNCOMMON - 15
        pairs = (rare[:-1] & fairly_rare[1:]) | (fairly_rare[:-1] & rare[1:])
        pairs &= ~layout.capital[1:count] & ~layout.capital[: max(count - 1, 0)]
        chosen[1:] |= pairs
        chosen[:-1] |= pairs
    return (chosen & (tokens.kinds.take(starts) >= LOWER)).nonzero()[0]


def _are_bound(layout: Layout, places: _Places) -> NDArray[np.bool_]:
    """Whether a single mark parts each word from the next, or a hyphen and the end of a line."""
    tokens = layout.tokens
    ends = tokens.ends.take(places)
    marks, sizes = code_points(tokens.text).take(ends), tokens.starts.take(places + 1) - ends
    bound: NDArray[np.bool_] = _JOINS.take(marks, mode="clip") & (
        (sizes == 1) | (marks == ord("-"))
    )
    return bound


def _wholes(words: PageWords, places: _Places) -> Iterator[tuple[int, str]]:
    """Words run together, with the last one's place: Min-jae, Xiao Ming, Abd el-Karim."""
    layout = words.layout
    places = places[places < words.count - 1]
    lengths, bound = layout.lengths.take(places), _are_bound(layout, places)
    halves = (np.maximum(lengths, layout.lengths.take(places + 1)) <= _MAX_HALF) & (lengths > 1)
    halves &= layout.capital.take(places) & layout.capital.take(places + 1)
    terms = layout.tokens.terms
    opens = (terms.take(places)[:, None] == _OPENS_A_WHOLE).any(axis=1)
    ends = (terms.take(places + 1)[:, None] == _ENDS_A_WHOLE).any(axis=1)
    twos = places[bound | ((halves | opens | ends) & layout.joined.take(places))].tolist()
    following = np.minimum(places + 1, words.count - 2)
    threes = places[
        opens
        | (
            (bound | layout.joined.take(places))
            & _are_bound(layout, following)
            & (bound | (layout.lengths.take(following) < 3))
        )
    ].tolist()
    for size, starts in ((2, twos), (3, threes)):
        for place in starts:
            if place + size <= words.count:
                yield place + size - 1, words.run_together(place, place + size)

"""The words of a page that may be part of a name, with their keys and their neighbours.

They are worked out once for a page, and serve the watchlist and the finder alike.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np
from more_itertools import map_reduce
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namedis.names.coincidence import LEAST_RARITY, rarity_of
from namedis.names.grammar import MAX_BEFORE_SURNAME
from namedis.names.inflection import SAME, base_forms
from namedis.names.page_words import UNCOMMON, PageWords
from namedis.names.sounds import LATIN, far_keys, initial_keys, key_openings, near_key, script_of
from namedis.names.spelling import spelling
from namedis.names.unspaced import WordPair, word_pairs
from namedis.names.words import CHILD_OF, PARTICLES, listed
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.characters import LOWER, code_points
from namedis.text.lexicon import STOP
from namedis.text.tokens import term_hash

_Places = NDArray[np.intp]
_Hashes = NDArray[np.uint64]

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
MAX_AFTER_SURNAME = 3
_MAX_HALF = 5
"""Letters in each word of a given name that is written as two, as Xiao Ming is."""
_NOT_IN_KEYS = "aeiouyjvwmаеиійоуыэюяєїьвм"
ANY_GIVEN, NO_GIVEN, ABBREVIATED, INITIAL_ONLY = "*", "0", ".", "?"
"""Keys of given names. The last two stand before an initial: of a name in full, or with no more."""

_MOST_PAIRS = 200_000
"""Of a page. A register of Chinese names has two for each, and a page can have two million."""
_BATCH = 2_000
"""Surnames that are looked up at once. It bounds the memory that a long page takes."""


class Keys(NamedTuple):
    """The keys of a page's distinct words, word after word."""

    hashes: _Hashes
    counts: _Places

    @classmethod
    def joined(cls, words: Iterable[tuple[int, ...]]) -> Self:
        keys = list(words)
        counts = np.fromiter(map(len, keys), np.intp, len(keys))
        return cls(np.fromiter(chain.from_iterable(keys), np.uint64), counts)

    def of(self, words: _Places) -> tuple[_Places, _Hashes]:
        """For each key of each of these words, the index of the word, and the key."""
        owners, at = spread((self.counts.cumsum() - self.counts)[words], self.counts[words])
        return owners, self.hashes[at]


class Neighbours(NamedTuple):
    """Pairs of a page's words that may be a surname and a given name, by their numbers."""

    surnames: _Places
    givens: _Places
    spots: _Places
    """The surname's place, or minus one minus the index of a `WordPair`."""
    distances: _Places
    """How many words the given name stands before the surname."""


class KeyedPage:
    """The words of a page that may be part of a name. Each part is worked out when it is needed."""

    def __init__(self, layout: Layout) -> None:
        self.words = PageWords(layout)
        # A short text may be in any language.
        self.cases = SAME if self.words.is_short else self.words.cases
        self._keys: dict[tuple[str, frozenset[str] | str], Keys] = {}
        self._opening: dict[str, dict[str, list[int]]] = {}

    @cached_property
    def pairs(self) -> list[WordPair]:
        """What may be names in Hangul, kana or Chinese characters."""
        return [] if self.words.is_latin else list(islice(word_pairs(self.words.text), _MOST_PAIRS))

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

    def keys(self, script: str, listed: frozenset[str]) -> Keys:
        """The near keys, or the far keys to be looked up among the names of a script.

        A word's other cases get near keys only if its script is among the `listed` names'.
        """
        if (script, listed) not in self._keys:
            self._keys[script, listed] = Keys.joined(
                _page_hashes(word, self.cases * bool(script or script_of(word) in listed), script)
                for word in self.spots[2]
            )
        return self._keys[script, listed]

    def places_keyed(self, keys: Collection[str], script: str = "") -> list[int]:
        """The places of the words that have one of a few near keys, or far keys for a script.

        Only the words whose keys may open as these do are keyed.
        """
        places, numbers, distinct = self.spots
        if script not in self._opening:
            self._opening[script] = map_reduce(
                range(len(distinct)), lambda number: key_openings(distinct[number], bool(script))
            )
        found, wanted = np.zeros(len(distinct), bool), np.array(key_hashes(keys, script), np.uint64)
        initials = {key[:1] for key in keys}
        for openings, words in self._opening[script].items():
            if not openings or not initials.isdisjoint(openings):
                if (script, openings) not in self._keys:
                    self._keys[script, openings] = Keys.joined(
                        _page_hashes(distinct[number], self.cases, script) for number in words
                    )
                hashes, counts = self._keys[script, openings]
                found[np.repeat(words, counts)[(hashes[:, None] == wanted).any(axis=1)]] = True
        return places[found[numbers]].tolist()  # type: ignore[no-any-return]

    def context(self, spot: int | WordPair) -> Hashable:
        """What decides whether a name is mentioned at a spot. A page often repeats it."""
        if isinstance(spot, WordPair):
            return spot._replace(start=0, end=0)
        words, end = self.words, self.words.ends[spot]
        return words.text[max(end - _CONTEXT, 0) : end], words.text[end : end + _CONTEXT // 2]

    def neighbours(self, listed: NDArray[np.bool_]) -> Iterator[Neighbours]:
        """Each listed surname with each word that may be its given name, and with no word."""
        places, numbers, distinct = self.spots
        for batch in _batches(listed[numbers].nonzero()[0]):
            first, stop = (bound[batch] for bound in self._reach)
            own, near = spread(first, stop - first)
            own = batch[own]
            distances = places[own] - places[near]
            yield Neighbours(numbers[own], numbers[near] * (distances != 0), places[own], distances)
        if self.pairs:
            number = dict(zip(distinct, range(len(distinct)), strict=True))
            table = np.array([(number[pair.surname], number[pair.given]) for pair in self.pairs])
            for batch in _batches(listed[table[:, 0]].nonzero()[0]):
                yield Neighbours(table[batch, 0], table[batch, 1], -1 - batch, 0 * batch)

    def by_ear(self, near: Neighbours) -> Neighbours:
        """Those of the pairs that may be a name in another script, if they have no capitals."""
        rarities, middles, may_turn = self._without_capitals
        spots = np.maximum(near.spots, 0)
        kept = rarities[near.surnames] + rarities[near.givens] >= LEAST_RARITY
        kept &= (near.distances <= 1 + middles[spots]) & ((near.distances >= 0) | may_turn[spots])
        return Neighbours(*(column[kept | (near.spots < 0)] for column in near))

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
        ahead = places + follows * (1 + short * (MAX_AFTER_SURNAME - 1))
        return places.searchsorted(first), places.searchsorted(ahead, "right")


keyed_page = lru_cache(maxsize=2)(KeyedPage)
"""The watchlist and the finder share a page's keys. A long page has a second, clipped layout."""


def _batches(indexes: _Places) -> list[_Places]:
    return [indexes[start : start + _BATCH] for start in range(0, len(indexes), _BATCH)]


def spread(starts: _Places, counts: _Places) -> tuple[_Places, _Places]:
    """For ranges of numbers: the index of the range, and the number, for each number in each."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]


def key_hash(key: str, script: str = "") -> int:
    return xxh3_64_intdigest(f"{script} {key}".encode(errors="replace"))


def key_hashes(keys: Iterable[str], script: str = "") -> tuple[int, ...]:
    return tuple([key_hash(key, script) for key in keys])


@lru_cache(maxsize=2**15)
def _page_hashes(word: str, cases: int, script: str) -> tuple[int, ...]:
    """Of the near keys of a page's word, or of its far keys among the names of a script."""
    if not word:
        return key_hashes([NO_GIVEN], script)
    if script and (script == script_of(word) or word.islower()):
        return ()
    forms: Iterable[str] = base_forms(word, cases) if cases else [word]
    if script:
        forms = {form.rstrip(_NOT_IN_KEYS): form for form in forms}.values()
        keys, initials = {key for form in forms for key in far_keys(form)}, initial_keys(word[0])
    else:
        keys, initials = {key for form in forms for key in near_key(form)}, {spelling(word)[:1]}
    abbreviated = word == "Дж" or (len(word) < 3 and word.isupper())
    marks = INITIAL_ONLY + ABBREVIATED * abbreviated if word[0].isupper() else ""
    return key_hashes([*keys, *(mark + initial for mark in marks for initial in initials)], script)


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

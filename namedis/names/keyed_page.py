"""The words of a page that may be part of a name, with their keys and their neighbours.

They are worked out once for a page, and serve the watchlist and the finder alike. Words of a name's
own script are looked up by their near keys, and those of other scripts by their far keys.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from more_itertools import map_reduce
from numpy.typing import NDArray
from rapidfuzz.fuzz import ratio

from namedis.names.coincidence import LEAST_RARITY, rarity_of
from namedis.names.given import is_given_name
from namedis.names.inflection import SAME, nominatives
from namedis.names.page_words import MAX_BEFORE_SURNAME, UNCOMMON, PageWords
from namedis.names.romanising import near_key, near_keys, script_of, short_initial
from namedis.names.sounds import far_keys
from namedis.names.spelling import LONGEST_WORD, spelling
from namedis.names.syllabic import WordPair, word_pairs
from namedis.names.words import CHILD_OF, PARTICLES, listed
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.characters import LOWER, UNSPACED
from namedis.text.lexicon import STOP
from namedis.text.tokens import word_hashes

_Places = NDArray[np.intp]
Spot = int | WordPair
"""Where a surname may be: at a word's place, or in a script without spaces."""

_FIRST_WITHOUT_CAPITALS = "\u0590"
_JOINS = np.isin(np.arange(0x2020), list(map(ord, "-‐‑'’׳._+\u200b")))
_ENDS_A_NAME = np.isin(np.arange(256), list(b",;:|\f"))
_FEW_CAPITALS = 0.02
_MAX_PARTICLES = 2
_SHORT_WORD = 5
"""Letters of a particle, and of each half of a given name such as Xiao Ming."""
_MIDDLE_NAME = 75
"""The rarity under which a word is no father's name, unless it is known as one."""
_COMPOUNDS = listed("titles", "compounds")
_INNER = PARTICLES | CHILD_OF | _COMPOUNDS | {"דה", "פון", "ואן"}
_OPENS_A_WHOLE = word_hashes(["abd", "abdul", "abdel", "abdal", "abdur", "abdoul", "عبد", "ابو"])
_ENDS_A_WHOLE = word_hashes([*_COMPOUNDS, "زاده", "الرحمن", "الحق"])
_INSIDE = word_hashes(["and", "the", "y", "e", "i", "a", "o", "in", "do", "d"])
_NOT_IN_KEYS = "aeiouyjvwmаеиійоуыэюяєїьвм"
_ALIKE = str.maketrans("jywfqc", "iivvkk")
_FEWEST_LETTERS = 40
"""Percent. "Szewcow" and "Chevtsoff" have 50."""
_MOST_PAIRS = 200_000
"""Of a page. A register of Chinese names has two for each, and a page can have two million."""


class KeyedPage:
    """The words of a page that may be part of a name. Each part is worked out when it is needed."""

    def __init__(self, layout: Layout) -> None:
        self.words = PageWords(layout)
        # A short text may be in any language.
        self.cases = SAME if self.words.is_short else self.words.cases

    @cached_property
    def pairs(self) -> list[WordPair]:
        """What may be names in Hangul, kana or Chinese characters."""
        text, kinds = self.words.text, self.words.layout.tokens.kinds
        return list(islice(word_pairs(text), _MOST_PAIRS)) if UNSPACED in kinds else []

    @cached_property
    def candidates(self) -> tuple[_Places, NDArray[np.object_]]:
        """In order, the places of the name-like words, and the words.

        Words that may be the parts of one are also there as a whole, at the last one's place.
        """
        words, places = self.words, _name_like(self.words.layout)
        tokens = words.layout.tokens
        bounds = (edges.take(places).tolist() for edges in (tokens.starts, tokens.ends))
        wholes = list(_wholes(words, places))
        written = [*map(words.text.__getitem__, map(slice, *bounds)), *(word for _, word in wholes)]
        places = np.append(places, np.array([place for place, _ in wholes], np.intp))
        order = places.argsort(kind="stable")
        return places[order], np.array(written, object)[order]

    @cached_property
    def spots(self) -> dict[str, list[Spot]]:
        """Where each distinct word is."""
        spots: dict[str, list[Spot]] = {}
        for place, word in zip(self.candidates[0].tolist(), self.candidates[1], strict=True):
            spots.setdefault(word, []).append(place)
        for pair in self.pairs:
            spots.setdefault(pair.surname, []).append(pair)
        return spots

    def spots_like(self, surname: str, romanised: bool) -> list[Spot]:
        """Those of the words that share a key with a surname, of which few need to be keyed."""
        if _is_syllable(surname):
            return self.spots.get(surname, [])
        script, found = script_of(surname), list[Spot]()
        wanted = [name_keys(surname, romanised, far) for far in (False, True)]
        starts = {"", *(key[:1] for key in far_keys(surname))}
        for openings, words in self._by_opening.items():
            for word in () if starts.isdisjoint(openings) else words:
                far = script_of(word) != script
                if not _are_unlike(word, surname) and not wanted[far].isdisjoint(
                    page_keys(word, self.cases, far)
                ):
                    found += self.spots[word]
        return found

    def neighbours(self, surnames: _Places, by_ear: bool) -> tuple[_Places, _Places]:
        """Pairs of an index into `surnames`, and a candidate that may be in one name with that one.

        Each surname is also paired with itself.
        """
        first, stop = (bound.take(surnames) for bound in self._reach)
        own = np.arange(len(first)).repeat(stop - first)
        near = np.arange(len(own)) + (stop - (stop - first).cumsum()).take(own)
        if not by_ear or self._without_capitals is None:
            return own, near
        rarities, earliest, latest = self._without_capitals
        at = surnames.take(own)
        kept = (earliest[at] <= near) & (near <= latest[at])
        kept &= (rarities[at] + rarities[near] >= LEAST_RARITY) | (near == at)
        return own[kept], near[kept]

    @cached_property
    def _without_capitals(self) -> tuple[_Places, _Places, _Places] | None:
        """Each candidate's rarity and narrower bounds, if some are in a script with no capitals.

        No very common word stands inside such a name, and its surname leads only before a comma.
        """
        (places, written), words = self.candidates, self.words
        if max(written) < _FIRST_WITHOUT_CAPITALS:
            return None
        rarities, order = np.fromiter(map(rarity_of, written), np.intp), np.arange(len(places))
        bound = _are_bound(words.layout, np.minimum(places, len(words.starts) - 2))
        common = ((rarities < _MIDDLE_NAME) & ~bound).nonzero()[0].tolist()
        common = [at for at in common if _parts_names(written[at])]
        earliest = np.array([0, *common]).take(np.searchsorted(common, order))
        after = words.layout.tokens.codes.take(words.layout.tokens.ends.take(places))
        may_turn = words.layout.capital.take(places) | (after == ord(",")) | (after == ord("،"))
        return rarities, earliest, np.where(may_turn, len(order), order)

    @cached_property
    def _by_opening(self) -> dict[frozenset[str], list[str]]:
        return map_reduce(self.spots, lambda word: _openings(word[:3]))

    @cached_property
    def _reach(self) -> tuple[_Places, _Places]:
        """For each of the `candidates`, the bounds of those that may be in one name with it."""
        places, layout = self.candidates[0], self.words.layout
        tokens, lengths = layout.tokens, layout.lengths
        steps = np.diff(places, prepend=-MAX_BEFORE_SURNAME)
        before, last = np.maximum(places - steps, 0), np.maximum(places - 1, 0)
        marks, after = (tokens.codes.take(tokens.ends.take(each)) for each in (before, places))
        ended = _ENDS_A_NAME.take(marks, mode="clip")
        spaced = tokens.starts.take(places) - tokens.ends.take(before) > 1
        ended |= (marks == ord(".")) & spaced & (lengths.take(before) >= _SHORT_WORD)
        # Between two of the words may stand particles, the "and" of a couple, or a nickname.
        stop_word = (layout.rarities.take(last) == STOP) & ~_among(tokens.terms.take(last), _INSIDE)
        ended |= (steps > 1) & (stop_word | (lengths.take(last) > _SHORT_WORD))
        opens = (steps > 1 + _MAX_PARTICLES) | ((steps > 0) & ended)
        first = np.maximum(np.maximum.accumulate(places * opens), places - MAX_BEFORE_SURNAME)
        # In a table or a wrapped line, the two words of a name are in two blocks.
        first = np.minimum(first, places - (marks == ord(BLOCK)))
        in_cell = (after == ord(BLOCK)) & ((marks == ord(BLOCK)) | (steps > 1) | (places == 0))
        follows = (after == ord(",")) | layout.joined.take(places) | in_cell | (after == ord("-"))
        following = lengths.take(places + 1, mode="clip")
        ahead = places + follows * (1 + (following <= _SHORT_WORD) + (following <= 3))
        # A name is broken over two lines at most.
        lines = ((marks == ord("\n")) & (steps > 0)).cumsum()
        earliest = np.maximum(places.searchsorted(first), lines.searchsorted(lines - 1))
        return earliest, places.searchsorted(ahead, "right")


keyed_page = lru_cache(maxsize=2)(KeyedPage)
"""The watchlist and the finder share a page's keys. A long page has a second, clipped layout."""


@lru_cache(maxsize=2**13)
def name_keys(word: str, romanised: bool, far: bool) -> frozenset[str]:
    """Keys of a name's word, of which it shares one with the `page_keys` of any of its forms."""
    if far or _is_syllable(word):
        return far_keys(word) if far else frozenset([word])
    keys = near_keys(word, romanised)
    return keys if romanised else frozenset(short_initial(word, key) + key for key in keys)


@lru_cache(maxsize=2**15)
def page_keys(word: str, cases: int, far: bool) -> tuple[str, ...]:
    """Those of a page's word, and of each nominative that it may be a case of."""
    if far:
        forms = {form.rstrip(_NOT_IN_KEYS): form for form in nominatives(word, cases)}
        return () if word.islower() else (*frozenset[str]().union(*map(far_keys, forms.values())),)
    if _is_syllable(word):
        return (word,)
    keys: list[str] = []
    for form in nominatives(word, cases):
        key, consonants = near_key(form)
        keys += exact_key(form), short_initial(form, key) + key, consonants
    return (*set(keys),)


def exact_key(word: str) -> str:
    """For a surname that has no other spellings."""
    return f"={spelling(word)}"


def _are_unlike(word: str, surname: str) -> bool:
    """Whether two words in plain letters have too few in common to be worth keying."""
    plain = len(surname) > _SHORT_WORD and word.isascii() and surname.isascii()
    return plain and ratio(word, surname, processor=_with_letters_alike) < _FEWEST_LETTERS


def _with_letters_alike(word: str) -> str:
    return word.lower().translate(_ALIKE)


def _is_syllable(word: str) -> bool:
    """A Chinese or Korean surname in its own script is found only as it is."""
    return len(word) == 1 and word > "\u3400"


@lru_cache(maxsize=2**13)
def _openings(start: str) -> frozenset[str]:
    """The first letters of the far keys of the words that start so, with "" if any may be."""
    # Arabic and Hebrew attach other words in front.
    return frozenset(key[:1] for key in far_keys(start * (start < _FIRST_WITHOUT_CAPITALS)))


def _parts_names(word: str) -> bool:
    return not (word in _INNER or len(word) == 1 or is_given_name(spelling(word)))


def _name_like(layout: Layout) -> _Places:
    """Capitalised words, those of scripts without capitals, and uncommon pairs in lower case."""
    tokens, count = layout.tokens, layout.words
    starts, capital = tokens.starts[:count], layout.capital[:count]
    chosen = capital | (tokens.codes.take(starts) >= ord(_FIRST_WITHOUT_CAPITALS))
    chosen[1:] |= chosen[:-1] & _are_bound(layout, np.arange(count - 1))
    chosen |= np.count_nonzero(chosen) < _FEW_CAPITALS * count
    if layout.language == "en":
        # Only in English are enough words listed to tell which are uncommon.
        rarities = layout.rarities[:count] * ~capital
        rare, fairly_rare = rarities >= UNCOMMON, rarities >= UNCOMMON - 15
        pairs = (rare[:-1] & fairly_rare[1:]) | (fairly_rare[:-1] & rare[1:])
        chosen[1:] |= pairs
        chosen[:-1] |= pairs
    chosen &= layout.lengths[:count] <= LONGEST_WORD
    return (chosen & (tokens.kinds.take(starts) >= LOWER)).nonzero()[0]


def _are_bound(layout: Layout, places: _Places) -> NDArray[np.bool_]:
    """Whether a single mark parts each word from the next, or a hyphen and the end of a line."""
    ends = layout.tokens.ends.take(places)
    marks, sizes = layout.tokens.codes.take(ends), layout.tokens.starts.take(places + 1) - ends
    return np.asarray(_JOINS.take(marks, mode="clip") & ((sizes == 1) | (marks == ord("-"))))


def _among(terms: NDArray[np.uint32], few: NDArray[np.uint32]) -> NDArray[np.bool_]:
    return np.asarray((few[:, None] == terms).any(axis=0))


def _wholes(words: PageWords, places: _Places) -> Iterator[tuple[int, str]]:
    """Words run together, with the last one's place: Min-jae, Xiao Ming, Abd el-Karim."""
    layout, terms = words.layout, words.layout.tokens.terms
    places = places[places < words.count - 1]
    capital = layout.capital.take(places + np.arange(-1, 3)[:, None], mode="clip")
    lengths, following = layout.lengths.take(places), np.minimum(places + 1, words.count - 2)
    halves = (np.maximum(lengths, layout.lengths.take(places + 1)) <= _SHORT_WORD) & (lengths > 1)
    halves &= capital[1] & capital[2] & (capital[0] | capital[3])
    bound, joined = _are_bound(layout, places), layout.joined.take(places)
    opens = _among(terms.take(places), _OPENS_A_WHOLE)
    twos = bound | (joined & (halves | opens | _among(terms.take(places + 1), _ENDS_A_WHOLE)))
    threes = _are_bound(layout, following) & (bound | (joined & (layout.lengths[following] < 3)))
    for size, starts in ((2, twos), (3, (opens | threes) & (following > places))):
        for place in places[starts].tolist():
            yield place + size - 1, words.run_together(place, place + size)

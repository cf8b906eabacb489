"""Rule out, with array operations, most words of a page as surnames of listed names.

It compares spellings, so it serves only pages in which names have no case endings.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namedis.names.initials import RARE_SURNAME
from namedis.names.name_like import NameLike
from namedis.names.pattern import Pattern
from namedis.names.spelling import spelling
from namedis.names.surnames import letter_values
from namedis.pages.layout import Layout

MAX_HALF = 5
"""Letters in each word of a given name that is written as two, as Xiao Ming is."""

_BITS = 25
_ANY_GIVEN, _NO_GIVEN = "*", ""


class Sieve:
    """A bit for the hash of each surname with each given name, as in a Bloom filter.

    Bits are never cleared. That of a name which is no longer listed only costs a closer look.
    """

    def __init__(self) -> None:
        self._bits = np.zeros(1 << _BITS - 3, np.uint8)

    def add(self, pattern: Pattern) -> None:
        words = (_ANY_GIVEN, pattern.joined_given, *pattern.given[:1], *pattern.nicknames)
        hashes = _hashes(words).tolist()
        if pattern.initial_only:
            hashes += letter_values(pattern.joined_given)
        bits = self._bits.data
        for surname in _hashes([way.words[-1] for way in pattern.surnames]).tolist():
            for given in hashes:
                bit = surname >> 64 - _BITS ^ given & (1 << _BITS) - 1
                bits[bit >> 3] |= 1 << (bit & 7)

    def likely(self, layout: Layout, found: NameLike, written: list[str]) -> list[int]:
        """The indexes of the listed surnames that have their given name, or an initial, near."""
        spelt = list(map(spelling, written))
        hashes = _hashes(spelt)
        any_given, no_given = _hashes((_ANY_GIVEN, _NO_GIVEN))
        surnames = self._has(hashes, any_given).nonzero()[0]
        # Each of the surnames is paired with each word in its reach.
        counts = (found.end - found.first)[surnames]
        own = surnames.repeat(counts)
        near = found.end[own] - (counts.cumsum().repeat(counts) - np.arange(len(own)))
        lengths = layout.lengths.take(found.places)
        fits = self._has(hashes[own], hashes[near]) | self._has(hashes[own], no_given)
        initials = layout.tokens.values.take(layout.tokens.starts[found.places[near]])
        fits |= self._has(hashes[own], initials.astype(np.uint64))
        fits |= (lengths[near] < 3) & (layout.rarities[found.places[own]] >= RARE_SURNAME)
        halves = (np.maximum(lengths[:-1], lengths[1:]) <= MAX_HALF).nonzero()[0].tolist()
        hashes_of_two = np.zeros_like(hashes)
        hashes_of_two[halves] = _hashes([spelt[at] + spelt[at + 1] for at in halves])
        fits |= self._has(hashes[own], hashes_of_two[near])
        likely = set(own[fits].tolist())
        if not layout.tokens.text.isascii():
            likely.update([at for at, word in enumerate(spelt) if not word.isascii()])
        return sorted(likely)

    def _has(self, surnames: NDArray[np.uint64], given: NDArray[np.uint64]) -> NDArray[np.bool_]:
        bits = (surnames >> 64 - _BITS ^ given & (1 << _BITS) - 1).astype(np.intp)
        found: NDArray[np.bool_] = self._bits.take(bits >> 3) >> (bits & 7) & 1 == 1
        return found


def _hashes(words: Iterable[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64)

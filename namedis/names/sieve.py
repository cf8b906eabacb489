"""Rule out, with array operations, most words of a page as surnames of listed names.

It compares spellings, so it serves only pages in which names have no case endings.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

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

_Hash = TypeVar("_Hash", int, NDArray[np.uint64])

_SLOT_BITS = 20
_ANY_GIVEN, _NO_GIVEN = map(xxh3_64_intdigest, (b"*", b""))
_ABBREVIATED = 0x9E3779B9
"""Marks the initial of a given name that is listed in full."""


class Sieve:
    """Two bits for the hash of each surname with each given name, as in a blocked Bloom filter.

    Bits are never cleared. Those of a name which is no longer listed only cost a closer look.
    """

    def __init__(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint32)

    def add(self, pattern: Pattern) -> None:
        words = (pattern.joined_given, *pattern.given[:1], *pattern.nicknames)
        hashes = [_ANY_GIVEN, *_hashes(words).tolist()]
        for value in letter_values(pattern.joined_given[0]) if pattern.joined_given else ():
            hashes += [value ^ _ABBREVIATED, *([value] if pattern.initial_only else [])]
        slots = self._slots.data
        for surname in _hashes([way.words[-1] for way in pattern.surnames]).tolist():
            for given in hashes:
                slot, bits = _slot_and_bits(surname, given)
                slots[slot] |= bits

    def likely(
        self, layout: Layout, found: NameLike, written: list[str]
    ) -> list[tuple[int, list[int]]]:
        """Each listed surname, with the words near it that may be its given name or initial.

        All are indexes of `found`.
        """
        spelt = list(map(spelling, written))
        hashes = _hashes(spelt)
        surnames = self._has(hashes, _ANY_GIVEN).nonzero()[0]
        alone = surnames[self._has(hashes[surnames], _NO_GIVEN)]
        likely: dict[int, list[int]] = {at: [] for at in alone.tolist()}
        # Each of the surnames is paired with each other word in its reach.
        counts = (found.end - found.first)[surnames]
        own = surnames.repeat(counts)
        near = found.end[own] - (counts.cumsum().repeat(counts) - np.arange(len(own)))
        own, near = own[own != near], near[own != near]
        surname, lengths = hashes[own], layout.lengths.take(found.places)
        initials = layout.tokens.values[layout.tokens.starts[found.places[near]]].astype(np.uint64)
        abbreviated = (lengths[near] < 3) & (layout.rarities[found.places[own]] >= RARE_SURNAME)
        fits = abbreviated & self._has(surname, initials ^ _ABBREVIATED)
        fits |= self._has(surname, hashes[near]) | self._has(surname, initials)
        is_half = np.append(np.maximum(lengths[:-1], lengths[1:]) <= MAX_HALF, False)
        halves = is_half[near].nonzero()[0]
        wholes = _hashes([spelt[at] + spelt[at + 1] for at in near[halves].tolist()])
        fits[halves] |= self._has(surname[halves], wholes)
        for at, given in zip(own[fits].tolist(), near[fits].tolist(), strict=True):
            likely.setdefault(at, []).append(given)
        for at in [at for at, word in enumerate(spelt) if not word.isascii()]:
            likely[at] = list(range(found.first[at], found.end[at]))
        return sorted(likely.items())

    def _has(
        self, surnames: NDArray[np.uint64], given: NDArray[np.uint64] | int
    ) -> NDArray[np.bool_]:
        slots, bits = _slot_and_bits(surnames, given)
        found: NDArray[np.bool_] = self._slots.take(slots.astype(np.intp)) & bits == bits
        return found


def _slot_and_bits(surname: _Hash, given: _Hash | int) -> tuple[_Hash, _Hash]:
    both: Any = surname >> 32 ^ given  # The stubs of NumPy take the result for signed.
    return both >> 10 & (1 << _SLOT_BITS) - 1, 1 << (both & 31) | 1 << (both >> 5 & 31)


def _hashes(words: Iterable[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64)

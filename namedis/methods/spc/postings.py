"""An inverted index of counts: for each term, the clusters that hold it and how often."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Bag

Integers = NDArray[np.int64]
Terms = NDArray[np.uint32]
_SLOT_BITS = 31


class Hits(NamedTuple):
    """The postings of some terms, in the order of the terms."""

    places: Integers
    """Each posting's place among the terms asked for."""
    slots: Integers
    counts: Integers


class _Run:
    """Counts under sorted keys."""

    def __init__(self) -> None:
        self.keys: Integers = np.empty(0, np.int64)
        self.counts: Integers = np.empty(0, np.int64)

    def find(self, keys: Integers) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
        places = self.keys.searchsorted(keys)
        if not len(self.keys):
            return np.zeros(len(keys), bool), places[:0]
        found = self.keys.take(places, mode="clip") == keys
        return found, places[found]

    def insert(self, keys: Integers, counts: Integers) -> None:
        keys, counts = np.concatenate([self.keys, keys]), np.concatenate([self.counts, counts])
        order = np.argsort(keys, kind="stable")
        order = order[counts[order] != 0]
        self.keys, self.counts = keys[order], counts[order]

    def under(self, terms: Terms) -> Hits:
        lowest = _keys(terms, 0)
        starts = self.keys.searchsorted(lowest)
        lengths = self.keys.searchsorted(lowest | (1 << _SLOT_BITS) - 1) - starts
        places = np.repeat(np.arange(len(terms)), lengths)
        rows = np.arange(len(places)) + (starts - lengths.cumsum() + lengths)[places]
        return Hits(places, self.keys[rows] & (1 << _SLOT_BITS) - 1, self.counts[rows])


class ClusterPostings:
    """New keys gather in a short run, so that a document does not pay for copying the long one.

    With the one slot 0, it is a plain counter of terms.
    """

    def __init__(self, bags: Mapping[int, Bag]) -> None:
        self._long, self._short = _Run(), _Run()
        if bags:
            keys = np.concatenate([_keys(bag.terms, slot) for slot, bag in bags.items()])
            counts = np.concatenate([bag.counts for bag in bags.values()], dtype=np.int64)
            self._long.insert(keys, counts)

    def get(self, terms: Terms, slot: int = 0) -> Integers:
        """The counts of terms in one slot."""
        keys, counts = _keys(terms, slot), np.zeros(len(terms), np.int64)
        for run in (self._long, self._short):
            found, places = run.find(keys)
            counts[found] += run.counts[places]
        return counts

    def add(self, terms: Terms, change: Integers, slot: int = 0) -> None:
        """Change the counts of distinct terms in one slot."""
        keys = _keys(terms, slot)
        for run in (self._long, self._short):
            found, places = run.find(keys)
            run.counts[places] += change[found]
            keys, change = keys[~found], change[~found]
        self._short.insert(keys, change)
        # Balances the two costs, for documents of a few hundred new keys.
        if len(self._short.keys) ** 2 > 500 * len(self._long.keys):
            self._long.insert(self._short.keys, self._short.counts)
            self._short = _Run()

    def under(self, terms: Terms) -> Hits:
        """Every non-zero count of the terms. Sums over it do not depend on the index's history."""
        both = zip(self._long.under(terms), self._short.under(terms), strict=True)
        places, slots, counts = map(np.concatenate, both)
        order = np.argsort(places, kind="stable")
        order = order[counts[order] != 0]
        return Hits(places[order], slots[order], counts[order])

    @property
    def nbytes(self) -> int:
        return 16 * (len(self._long.keys) + len(self._short.keys))


def _keys(terms: Terms, slot: int) -> Integers:
    return terms.astype(np.int64) << _SLOT_BITS | slot

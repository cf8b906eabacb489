"""The TF.IDF cosine of a document and a cluster."""

from collections.abc import Collection, Mapping
from math import log

import numpy as np

from namedis.evidence.features import Bag
from namedis.methods.spc.postings import Integers, Terms
from namedis.methods.spc.similarity import Floats, Similarity

_UNIT = 2**24
"""Logarithms are kept as multiples of 1 / _UNIT."""


class Cosine(Similarity):
    """The cosine of tf × ln((N + `unseen`) / df).

    Every document changes N, and so every cluster's norm. But with l = ln df and L = ln N, the
    squared norm is L² Σtf² − 2L Σtf² l + Σtf² l², and those three sums change only in the
    clusters that share a term with the document.
    """

    def __init__(
        self, documents: Collection[Bag], clusters: Mapping[int, Bag], unseen: int = 1
    ) -> None:
        super().__init__(documents, clusters)
        self._documents = len(documents) + unseen
        # Python's integers: the sums of a very large cluster pass 2**63.
        self._sums = np.zeros((max(clusters, default=0) + 1, 3), object)
        for slot, bag in clusters.items():
            self._add_squares(slot, bag.terms, bag.counts.astype(np.int64) ** 2)

    def count(self, bag: Bag, sign: int) -> None:
        frequencies = self._statistics.get(bag.terms)
        change = _powers(frequencies + sign) - _powers(frequencies)
        places, slots, counts = self._clusters.under(bag.terms)
        touched = np.flatnonzero(np.bincount(slots))
        for power in (1, 2):
            sums = np.zeros(len(self._sums), np.int64)
            np.add.at(sums, slots, counts**2 * change[places, power])
            self._sums[touched, power] += sums[touched].astype(object)
        self._documents += sign
        super().count(bag, sign)

    def join(self, bag: Bag, slot: int, sign: int) -> None:
        if slot >= len(self._sums):
            self._sums = np.concatenate([self._sums, np.zeros((slot + 1, 3), object)])
        before = self._clusters.get(bag.terms, slot)
        after = before + sign * bag.counts.astype(np.int64)
        self._add_squares(slot, bag.terms, after**2 - before**2)
        super().join(bag, slot, sign)

    def scores(self, bag: Bag) -> tuple[Integers, Floats]:
        idf = self._idf(bag.terms)
        places, slots, counts = self._clusters.under(bag.terms)
        dots = np.bincount(slots, counts * (bag.counts * idf**2)[places])
        touched = np.flatnonzero(dots)
        top = log(self._documents)
        plain, linear, square = self._sums[touched].astype(np.float64).T / _UNIT
        norms = np.sqrt(np.maximum(top**2 * plain - 2 * top * linear + square, 1e-12))
        return touched, np.minimum(dots[touched] / (norms * _norm(bag.counts * idf)), 1)

    def unrelated(self, bag: Bag) -> float:
        return 0.0

    def parts(self, bag: Bag, other: Bag) -> tuple[Terms, Floats]:
        terms, ours, theirs = np.intersect1d(bag.terms, other.terms, True, return_indices=True)
        first, second = (one.counts * self._idf(one.terms) for one in (bag, other))
        return terms, first[ours] * second[theirs] / (_norm(first) * _norm(second))

    def weights(self, bag: Bag) -> Floats:
        return bag.counts * self._idf(bag.terms) ** 2

    def _counted(self, bag: Bag) -> Bag:
        return Bag(bag.terms, np.ones_like(bag.counts))

    def _idf(self, terms: Terms) -> Floats:
        return np.log(self._documents / self._statistics.get(terms))

    def _add_squares(self, slot: int, terms: Terms, squares: Integers) -> None:
        powers = _powers(self._statistics.get(terms))
        self._sums[slot] += squares.astype(object) @ powers.astype(object)


def _powers(frequencies: Integers) -> Integers:
    logs = np.log(np.maximum(frequencies, 1))
    powers: Floats = np.column_stack([np.ones(len(logs)), logs, logs**2])
    return np.rint(powers * _UNIT).astype(np.int64)


def _norm(vector: Floats) -> float:
    return float(np.sqrt((vector**2).sum())) or 1.0

"""The Naive Bayes log-odds that a cluster's language model wrote a document."""

from collections.abc import Collection, Mapping
from math import log

import numpy as np

from namedis.evidence.features import Bag
from namedis.methods.spc.postings import Integers, Terms
from namedis.methods.spc.similarity import Floats, Similarity


class Bayes(Similarity):
    """ln p(D | λ p(t|C) + (1 − λ) p(t)) − ln p(D | p(t)), where p(t) is the name's own."""

    def __init__(
        self, documents: Collection[Bag], clusters: Mapping[int, Bag], smoothing: float
    ) -> None:
        super().__init__(documents, clusters)
        self._smoothing = smoothing
        self._tokens = sum(map(_length, documents))
        self._lengths = np.zeros(max(clusters, default=0) + 1, np.int64)
        self._lengths[list(clusters)] = list(map(_length, clusters.values()))

    def count(self, bag: Bag, sign: int) -> None:
        self._tokens += sign * _length(bag)
        super().count(bag, sign)

    def join(self, bag: Bag, slot: int, sign: int) -> None:
        if slot >= len(self._lengths):
            self._lengths = np.pad(self._lengths, (0, slot + 1))
        self._lengths[slot] += sign * _length(bag)
        super().join(bag, slot, sign)

    def scores(self, bag: Bag) -> tuple[Integers, Floats]:
        places, slots, counts = self._clusters.under(bag.terms)
        gains = np.log1p(counts / self._lengths[slots] * self._surprise(bag.terms)[places])
        sums = np.bincount(slots, bag.counts[places] * gains)
        touched = np.flatnonzero(sums)
        return touched, sums[touched].astype(np.float64) + self.unrelated(bag)

    def unrelated(self, bag: Bag) -> float:
        return _length(bag) * log(1 - self._smoothing)

    def parts(self, bag: Bag, other: Bag) -> tuple[Terms, Floats]:
        terms, ours, theirs = np.intersect1d(bag.terms, other.terms, True, return_indices=True)
        shares = other.counts[theirs] / max(_length(other), 1)
        gains: Floats = np.log1p(shares * self._surprise(terms))
        return terms, gains * bag.counts[ours]

    def weights(self, bag: Bag) -> Floats:
        rarities: Floats = np.log(self._tokens / self._statistics.get(bag.terms))
        return rarities**2 * bag.counts

    def _surprise(self, terms: Terms) -> Floats:
        odds = self._smoothing / (1 - self._smoothing)
        return odds * self._tokens / self._statistics.get(terms)


def _length(bag: Bag) -> int:
    return int(bag.counts.sum())

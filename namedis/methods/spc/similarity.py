"""A name's term statistics and cluster language models, under some similarity.

Clusters are known by small numbers (slots). Everything that is kept is an integer, so scores do
not depend on the order in which documents came, went and moved.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Bag, total
from namedis.methods.spc.postings import ClusterPostings, Integers, Terms

Floats = NDArray[np.float64]


class Similarity(ABC):
    """`count` changes the statistics of the name, and `join` those of a cluster."""

    def __init__(self, documents: Collection[Bag], clusters: Mapping[int, Bag]) -> None:
        self._statistics = ClusterPostings({0: total(map(self._counted, documents))})
        self._clusters = ClusterPostings(clusters)

    def count(self, bag: Bag, sign: int) -> None:
        self._statistics.add(bag.terms, sign * self._counted(bag).counts.astype(np.int64))

    def join(self, bag: Bag, slot: int, sign: int) -> None:
        self._clusters.add(bag.terms, sign * bag.counts.astype(np.int64), slot)

    @property
    def nbytes(self) -> int:
        return self._statistics.nbytes + self._clusters.nbytes

    def _counted(self, bag: Bag) -> Bag:
        return bag

    @abstractmethod
    def scores(self, bag: Bag) -> tuple[Integers, Floats]:
        """The clusters that share a term with a counted document, and its similarity to each."""

    @abstractmethod
    def unrelated(self, bag: Bag) -> float:
        """A document's similarity to a cluster that shares no term with it."""

    @abstractmethod
    def parts(self, bag: Bag, other: Bag) -> tuple[Terms, Floats]:
        """The terms that two counted documents share, and what each adds to `unrelated`."""

    @abstractmethod
    def weights(self, bag: Bag) -> Floats:
        """How much it tells to share each of a counted document's terms."""

"""The refit's clusters as they grow, which refuse a merge that their claims forbid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from namedis.methods.linked.traits import SMALL_CLUSTER, Tally, Traits
from namedis.methods.linked.verdicts import Veto

Indexes = NDArray[np.intp]


class Grouping:
    """Disjoint sets of rows. A cluster's label is one of its rows."""

    def __init__(self, pages: Sequence[Traits]) -> None:
        self.labels = np.arange(len(pages))
        self._tallies = [Tally.of(page) for page in pages]
        self._claiming = np.array([bool(page.claims) for page in pages], bool)

    def veto(self, first: int, second: int) -> Veto | None:
        """Why the clusters with these labels cannot be one person."""
        return self._tallies[first].veto(self._tallies[second])

    def forbidden(self, firsts: Indexes, seconds: Indexes) -> NDArray[np.bool_]:
        """Marks the pairs of labels that have a veto."""
        marks: NDArray[np.bool_] = self._claiming[firsts] & self._claiming[seconds]
        for place in np.flatnonzero(marks).tolist():
            marks[place] = self.veto(firsts.item(place), seconds.item(place)) is not None
        return marks

    def join(self, pairs: Sequence[Sequence[int]]) -> list[int]:
        """Merge the clusters of these pairs of rows in turn. Returns the places of those merged."""
        parents, tallies, merged = self.labels.tolist(), self._tallies, []

        def root(row: int) -> int:
            while (parent := parents[row]) != row:
                parents[row], row = parents[parent], parent
            return row

        for place, pair in enumerate(pairs):
            large, small = root(pair[0]), root(pair[1])
            if large != small and not self.veto(large, small):
                if tallies[large].pages < tallies[small].pages:
                    large, small = small, large
                parents[small], tallies[large] = large, tallies[large].plus(tallies[small])
                self._claiming[large] |= self._claiming[small]
                merged.append(place)
        self.labels = np.array(parents, np.intp)
        while ((higher := self.labels[self.labels]) != self.labels).any():
            self.labels = higher
        return merged

    def slips(self, pages: Sequence[Traits], small: int, large: int) -> list[int]:
        """The one page, if any, that holds others back from a large cluster that outvotes it."""
        ours, theirs = self._tallies[small], self._tallies[large]
        if not 1 < ours.pages <= SMALL_CLUSTER < theirs.pages:
            return []
        kinds = {kind for kind, _ in theirs.claims}
        rows = np.flatnonzero(self.labels == small).tolist()
        against = [row for row in rows if Tally.of(pages[row]).veto(theirs)]
        outvoted = len(against) == 1 and any(kind in kinds for kind, _ in pages[against[0]].claims)
        return against if outvoted else []

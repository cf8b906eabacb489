"""The vectors of the documents that an index holds, and the search for a new one's neighbours."""

from collections.abc import Iterator

import numpy as np

from namedis.background.terms import TermCounts
from namedis.evidence.features import Features
from namedis.methods.interface import Context, Numbered
from namedis.methods.linked.postings import CANDIDATES, Postings
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.vectors import Vectors


class Rows:
    """A row of `vectors` for each document and, once the name is too large to scan, postings."""

    def __init__(self, settings: LinkedSettings, context: Context, expected: int) -> None:
        self.vectors = Vectors(settings, context, expected)
        self.of: dict[int, int] = {}
        """Each document's row, by its number."""
        self._free: list[int] = []
        self._postings: Postings | None = None
        self._staged: Features | None = None
        self._stale = False
        self._only: Features | None = None
        """A name's first document, until it is needed. Most names of a news feed get no second."""

    def fill(self, documents: Numbered) -> None:
        """Take a name's stored documents."""

        def numbered() -> Iterator[Features]:
            for number, features in documents:
                self.of[number] = len(self.of)
                yield features

        self.vectors.put(0, numbered())
        self._index_if_large()

    def stage(self, features: Features) -> int:
        """Weigh a document into the row that it takes if it is inserted, and return that row."""
        self.refresh()
        row = self._free[-1] if self._free else len(self.of)
        if self._staged is not features:
            self.vectors.put(row, [features])
            self._staged = features
        return row

    def insert(self, number: int, features: Features) -> None:
        if not self.of:
            self.of[number], self._only, self._staged, self._free = 0, features, None, []
            return
        row = self.stage(features)
        self.of[number], self._staged = row, None
        del self._free[-1:]
        if self._postings:
            self._postings.add(number, self.vectors.terms[row], self.vectors.weights[row])
        self._index_if_large()

    def remove(self, number: int) -> None:
        self.refresh()
        row, self._staged = self.of.pop(number), None
        if self._postings:
            self._postings.remove(number, self.vectors.terms[row], self.vectors.weights[row])
        self._free.append(row)

    def candidates(self, row: int) -> list[int]:
        """The documents that are worth comparing with a staged row."""
        if self._postings and len(self.of) > CANDIDATES:
            return self._postings.latest(self.vectors.terms[row], self.vectors.weights[row])
        return sorted(self.of)

    def scores(self, row: int, numbers: list[int], depth: float) -> list[float]:
        """A row's score with each of these documents."""
        rows = np.array([self.of[number] for number in numbers], np.intp)
        scores: list[float] = self.vectors.scores(row, rows, depth).tolist()
        return scores

    def adopt(self, background: TermCounts, weigh_again: bool) -> None:
        """Weigh new documents under this background, and perhaps the held ones too."""
        self.vectors.background, self._staged = background, None
        self._stale |= weigh_again

    def refresh(self) -> None:
        """Do the weighing that was put off."""
        if self._only is not None:
            self.vectors.put(0, [self._only])
            self._only, self._postings = None, None
        if self._stale:
            self.vectors.weigh(slice(len(self.of) + len(self._free)))
            self._stale, self._postings = False, None
            self._index_if_large()

    @property
    def nbytes(self) -> int:
        parts = (self.vectors, self._postings, self._only)
        return sum(part.nbytes for part in parts if part is not None)

    def _index_if_large(self) -> None:
        if self._postings is None and len(self.of) > CANDIDATES:
            numbers = np.array(sorted(self.of, key=self.of.__getitem__))
            # A slice copies nothing, which matters in a very large name.
            rows = sorted(self.of.values()) if self._free else slice(len(numbers))
            self._postings = Postings(numbers, self.vectors.terms[rows], self.vectors.weights[rows])

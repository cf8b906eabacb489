"""A name's documents as vectors of at most unit length, a row each, and their cosines."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray

from namedis.background.terms import NAME_CAP
from namedis.evidence.features import CUE, IDF_POWER, IDF_UNIT, MAX_CUES, Features
from namedis.methods.interface import Context
from namedis.methods.linked.associates import MARKS, cues_with_associates, marks
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import written_form
from namedis.names.forms import form_of, middle_initials

_RAREST = np.float32(np.exp(-9))
"""No count, however low, makes a term rarer than this."""
_FREQUENCIES = np.exp(-IDF_UNIT * np.arange(256, dtype=np.float32))

# These four were chosen together, on the beds of docs/accuracy.md.
_IDF_POWER, _PROMINENCE_POWER = 1.4, 0.75
"""A cue's prominence is its weight in the page without the IDF: how often and where it occurs."""
_STOCK = 0.6
"""A term that occurs under every name loses this share of its weight."""
_LONE_TERM = 0.4
"""A cosine that rests on one term loses this share. With k equal terms it loses 1/√k of that."""
_MOST_IN_BRIEF = 0.25
"""No term of a short dated report weighs more, so that a town or a job does not join two under a
common name. In search snippets such a limit lost 0.02."""
_SHARED_MARK = 1.8
"""Multiplies the score of two pages that share one of their `marks`. 1.5 to 2 scored alike."""

_PROMINENCE = np.arange(256, dtype=np.float32) ** _PROMINENCE_POWER
_UNDO_IDF = (IDF_UNIT * np.maximum(np.arange(256, dtype=np.float32), 1)) ** (
    -IDF_POWER * _PROMINENCE_POWER
)
_CHUNK = 500
_ROW_BYTES = MAX_CUES * CUE.itemsize
_USUAL_BREADTH = 20
"""A typical page has its weight spread as if over so many equal terms."""
_UNIT = 65535
"""A weight of one. Sixteen bits halve the memory, and move a cosine by under 0.0004."""

_BY_PAGES, _BY_CLUSTERS = 0.02, 0.2
"""How much the name's own pages and clusters count towards a term's frequency. Pages count little,
since the best-known bearer's terms fill them."""
_FEW = 20
_COMPARED = 2
"""The two pages that are compared do not make their own terms frequent."""


class Vectors:
    """Rows of equal width, so that comparing with many documents is a few array operations."""

    def __init__(self, settings: LinkedSettings, context: Context, rows: int) -> None:
        self.settings = settings
        self.background, self._initials = (
            context.model.terms,
            middle_initials(form_of(context.name)),
        )
        self.terms = np.empty((rows, MAX_CUES), np.uint32)
        self.weights = np.empty((rows, MAX_CUES), np.uint16)
        self._blocks = np.empty((rows, MAX_CUES), np.uint8)
        self._general = np.empty((rows, 2, MAX_CUES), np.uint8)
        """Each cue's weight and IDF as the page gave them, to weigh it under another background."""
        self.chance = np.empty(rows, np.float32)
        """The cosine that each row would have with a stranger's, from its terms' frequencies."""
        self._breadths = np.empty(rows, np.float32)
        self._limits = np.empty((rows, 1), np.float32)
        self._sites = np.empty(rows, np.int64)
        self._marks = np.empty((rows, MARKS), np.uint32)

    @property
    def trust(self) -> float:
        """The weight of the background's counts against the general word frequencies."""
        counted = self.background.documents * (self.background.names > 1)
        return counted / (counted + self.settings.prior_documents)

    def put(self, row: int, documents: Iterable[Features]) -> None:
        """Weigh documents into consecutive rows."""
        for chunk in chunked(documents, _CHUNK):
            rows = slice(row, row := row + len(chunk))
            if row > len(self.terms):
                self._grow(row)
            packed = [cues_with_associates(each).ljust(_ROW_BYTES, b"\0") for each in chunk]
            cues = np.frombuffer(b"".join(packed), CUE).reshape(-1, MAX_CUES)
            self.terms[rows], self._blocks[rows] = cues["term"], cues["block"]
            self._general[rows, 0], self._general[rows, 1] = cues["weight"], cues["idf"]
            self._sites[rows] = [hash(each.site) for each in chunk]
            self._marks[rows] = [marks(each, self._added_initials(each)) for each in chunk]
            self._limits[rows, 0] = list(map(_limit, chunk))
            self.weigh(rows)

    def weigh(self, rows: slice, within: NDArray[np.float32] | float = 0) -> None:
        """Replace the general IDF by the background's, as far as that has counted.

        `within` is each term's frequency under the name itself, which is added.
        """
        terms, general = self.terms[rows], self._general[rows, 1]
        weights = _PROMINENCE.take(self._general[rows, 0]) * _UNDO_IDF.take(general)
        frequency = at_most = _FREQUENCIES.take(general)
        if trust := self.trust:
            elsewhere = self.background.elsewhere(terms).astype(np.float32)
            seen = elsewhere * np.float32(2 / self.background.documents) + _RAREST
            # What is common in general text is shared by chance, though other names' pages lack it.
            at_most = trust * seen + frequency
            frequency = at_most - trust * frequency
            # A name's count is capped, so no frequency shows a term that every name's pages have.
            most = NAME_CAP * (self.background.names - 1)
            weights *= 1 - np.float32(_STOCK * trust / most) * np.minimum(elsewhere, most)
        weights *= np.maximum(-np.log(frequency + within), IDF_UNIT) ** _IDF_POWER
        shares = np.square(weights)
        shares /= shares.sum(axis=1, keepdims=True) + 1e-9
        # Upwards, since a weight of zero marks the end of a row.
        self.weights[rows] = np.ceil(np.minimum(np.sqrt(shares), self._limits[rows]) * (_UNIT - 1))
        self.chance[rows] = (shares * at_most).sum(axis=1)
        self._breadths[rows] = 1 / (np.square(shares).sum(axis=1) * _USUAL_BREADTH + 1e-9)

    def weigh_within_name(self, clusters: NDArray[np.intp] | None = None) -> None:
        """Weigh every row again, knowing how many of the name's pages and clusters hold each term.

        Namesakes often share a country or a field, whose terms are rare under other names.
        """
        terms, pages = np.unique(self.terms[self.weights > 0], return_counts=True)
        shares = _BY_PAGES * np.maximum(pages - _COMPARED, 0) / (len(self.terms) + _FEW)
        if clusters is not None:
            pairs = np.unique(
                (self.terms.astype(np.int64) << 24 | clusters[:, None])[self.weights > 0]
            )
            holders = np.unique(pairs >> 24, return_counts=True)[1]
            shares += (
                _BY_CLUSTERS * np.maximum(holders - _COMPARED, 0) / (len(set(clusters)) + _FEW)
            )
        frequencies = np.append(shares, 0).astype(np.float32)
        for start in range(0, len(self.terms), _CHUNK):
            rows = slice(start, start + _CHUNK)
            self.weigh(rows, frequencies[terms.searchsorted(self.terms[rows])])

    def scores(self, row: int, others: NDArray[np.intp], depth: float) -> NDArray[np.float64]:
        """A row's cosines, less where they rest on few terms, and more for a shared mark.

        One chance term gives two short pages a high cosine, and the deeper a name is crawled, the
        more often that happens.
        """
        owners, _, products = self.shared(row, others)
        cosines = np.bincount(owners, products, len(others))
        lone = np.sqrt(np.bincount(owners, np.square(products), len(others)))
        breadths = self._breadths[row] * self._breadths[others]
        scores: NDArray[np.float64] = (cosines - _LONE_TERM * lone) * breadths ** (depth / 4)
        if own := np.count_nonzero(self._marks[row]):
            equal = self._marks[row, :own, None] == self._marks.take(others, axis=0).ravel()
            scores[equal.ravel().nonzero()[0] // MARKS % len(others)] *= _SHARED_MARK
        return np.minimum(scores, 1)

    def cosines(self, row: int, others: NDArray[np.intp]) -> NDArray[np.float64]:
        """A row's likeness to each of the others."""
        owners, _, products = self.shared(row, others)
        return np.bincount(owners, products, len(others)).astype(np.float64, copy=False)

    def shared(
        self, row: int, others: NDArray[np.intp]
    ) -> tuple[NDArray[np.intp], NDArray[np.uint32], NDArray[np.float32]]:
        """For each term that a row shares with another: which other, the term, and its worth."""
        own = self.terms[row, : np.count_nonzero(self.weights[row])]
        theirs = self.terms.take(others, axis=0).ravel()
        # Sixteen bits of the hash rule out most terms, far more cheaply than a search.
        sieve = np.zeros(1 << 16, bool)
        sieve[own.astype(np.uint16)] = True
        hits = sieve.take(theirs.astype(np.uint16)).nonzero()[0]
        terms = theirs[hits]
        mine = own[:-1].searchsorted(terms)
        owners = hits // MAX_CUES
        rows = others[owners]
        cells = hits + (rows - owners) * MAX_CUES
        counted = own[mine] == terms
        if self.settings.boilerplate:
            blocks = self._blocks[row][mine]
            repeated = (blocks == self._blocks.take(cells)) & (blocks > 0)
            counted &= ~repeated | (self._sites[rows] != self._sites[row])
        products = self.weights[row].astype(np.float32)[mine] * self.weights.take(cells)
        return owners, terms, products * (counted * np.float32(_UNIT**-2))

    @property
    def nbytes(self) -> int:
        arrays = (self.terms, self.weights, self._blocks, self._general, self._marks)
        return sum(array.nbytes for array in arrays)

    def _added_initials(self, features: Features) -> str:
        """The middle initials that a page adds to the name."""
        initials = middle_initials(written_form(features, self.settings))
        return "" if initials == self._initials else initials

    def _grow(self, rows: int) -> None:
        def grown(old: NDArray[np.generic]) -> NDArray[Any]:
            new = np.empty((rows + rows // 8, *old.shape[1:]), old.dtype)
            new[: len(old)] = old
            return new

        self.terms = grown(self.terms)
        self.chance, self._breadths = grown(self.chance), grown(self._breadths)
        self.weights, self._general = grown(self.weights), grown(self._general)
        self._blocks, self._sites = grown(self._blocks), grown(self._sites)
        self._marks, self._limits = grown(self._marks), grown(self._limits)


def _limit(features: Features) -> float:
    """The most that one of a document's terms may weigh."""
    return _MOST_IN_BRIEF + (len(features.cues) / MAX_CUES) ** 2 if features.published else 1

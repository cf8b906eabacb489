"""A name's accepted links as arrays, so that regrouping takes no Python step for each link."""

from array import array
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from namedis.clusters.decisions import Decisions

_TIE_BITS = 19
_BYTES_PER_ROW, _BYTES_PER_LINK = 200, 12


class LinkTable:
    """Documents are rows. A link that is removed stays in the arrays, as a loop on row 0."""

    def __init__(self, decisions: Decisions, ids: Mapping[int, str]) -> None:
        self._decisions, self._ids = decisions, ids
        self.rows: dict[int, int] = {}
        self._numbers, self._hashes = array("q"), array("I")
        self._sources, self._targets, self._scores = array("i"), array("i"), array("f")
        self._spans: dict[int, range] = {}
        self._removed = 0
        for number in decisions:
            self._new_row(number)
        for number in decisions:
            self.add(number)

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_ROW * len(self._numbers) + _BYTES_PER_LINK * len(self._scores)

    @property
    def numbers(self) -> NDArray[np.int64]:
        """Each row's arrival number, or 0 if its document has gone."""
        return np.array(self._numbers)

    def add(self, number: int) -> None:
        """Take in the links of a document's decision."""
        row = self.rows[number] if number in self.rows else self._new_row(number)
        start = len(self._scores)
        for other, score in dict(self._decisions.accepted(number)).items():
            if other in self.rows:
                self._sources.append(row)
                self._targets.append(self.rows[other])
                self._scores.append(score)
        self._spans[number] = range(start, len(self._scores))

    def remove(self, number: int) -> bool:
        """Take out a document's own links. Returns False once the table is mostly waste."""
        for place in self._spans.pop(number, ()):
            self._sources[place] = self._targets[place] = 0
            self._removed += 1
        return 2 * self._removed <= len(self._scores)

    def drop(self, number: int) -> None:
        """Take out a document, and with it the links that lead to it."""
        self._numbers[self.rows.pop(number)] = 0

    def edges(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Each link's two rows and its cost, which is above 1 and lowest for the strongest link.

        Equal scores are ordered by a hash of the two ids, so the order of arrival plays no part.
        """
        sources, targets = np.array(self._sources), np.array(self._targets)
        alive = self.numbers > 0
        kept = (sources != targets) & alive[targets]
        sources, targets, hashes = sources[kept], targets[kept], np.array(self._hashes)
        bits = np.array(self._scores)[kept].view(np.int32).astype(np.int64)
        # Read as integers, positive floats keep their order and negative ones reverse it.
        strengths = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
        ties = (hashes[sources] ^ hashes[targets]) >> np.uint32(32 - _TIE_BITS)
        return sources, targets, ((2**31 - strengths) << _TIE_BITS | ties).astype(np.float64)

    def _new_row(self, number: int) -> int:
        row = self.rows[number] = len(self._numbers)
        self._numbers.append(number)
        self._hashes.append(xxh32_intdigest(self._ids.get(number, "").encode()))
        return row

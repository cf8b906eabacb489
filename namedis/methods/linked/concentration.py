"""How concentrated a name is: whether two of its pages are usually more alike than chance."""

from heapq import nsmallest

import numpy as np
from xxhash import xxh3_64_intdigest

from namedis.evidence.features import MAX_CUES
from namedis.methods.linked.prior import Prior
from namedis.methods.linked.vectors import Vectors

_SAMPLE = 24
_UNIT = 10_000
"""Pairs are summed as whole numbers, so that the order of arrival leaves no rounding behind."""


class Sample:
    """The distinct pages whose ids have the lowest hashes, compared with each other.

    A new page costs at most two comparisons with the sample, and in a large name usually none.
    """

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._hashes: dict[int, int] = {}
        self._rows: list[int] | None = None
        """In order of hash. None until the sample is needed."""
        self._total = 0
        self._length = 0.0

    def add(self, row: int, id_hash: int) -> None:
        self._hashes[row] = id_hash
        if (rows := self._rows) is None:
            return
        if len(rows) == _SAMPLE:
            if id_hash > self._hashes[rows[-1]]:
                return
            self._total -= self._likeness(rows.pop(), rows)
        self._total += self._likeness(row, rows)
        self._hold(sorted([*rows, row], key=self._hashes.__getitem__))

    def remove(self, row: int) -> None:
        self._hashes.pop(row, None)
        if self._rows and row in self._rows:
            self.reset()

    def reset(self) -> None:
        """Compare afresh when next asked. The vectors' weights have changed."""
        self._rows = None

    def prior(self, log_bearers: float, newcomers: int = 0) -> Prior:
        """What the held pages say of the name, when so many more are being placed."""
        if (rows := self._rows) is None:
            self._hold(rows := nsmallest(_SAMPLE, self._hashes, key=self._hashes.__getitem__))
            self._total = sum(self._likeness(row, rows[:at]) for at, row in enumerate(rows))
        # A page counts as unlike itself, which draws a small sample towards 0.
        concentration = 2 * self._total / _UNIT / max(len(rows), 1) ** 2
        documents = len(self._hashes) + newcomers
        return Prior(log_bearers, documents, concentration, self._length, self._vectors.trust)

    def _hold(self, rows: list[int]) -> None:
        self._rows = rows
        cues = int(np.count_nonzero(self._vectors.weights[rows]))
        self._length = cues / MAX_CUES / max(len(rows), 1)

    def _likeness(self, row: int, others: list[int]) -> int:
        """The sum over pairs of a share that is 1/2 at chance, and nears 1 far above it."""
        if not others:
            return 0
        rows, chance = np.array(others), self._vectors.chance
        cosines = self._vectors.cosines(row, rows)
        shares = cosines / (cosines + np.sqrt(chance[row] * chance[rows]) + 1e-6)
        return int((shares * _UNIT).astype(np.int64).sum())


def id_hash(id: str) -> int:
    """What decides whether a document is in the sample."""
    return xxh3_64_intdigest(id.encode())

"""How many documents hold each term, over all names: the background against which it is rare.

Within one name, the words that identify its best-known bearer look common. So a name adds at
most `NAME_CAP` to a term's count, and a look-up discounts that much: it takes other names to
make a term common.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Features
from namedis.planes import pack_planes, unpack_planes

NAME_CAP = 2
_SLOT_BITS = 22
"""Terms share this many counters, which bounds the size whatever the vocabulary."""


@dataclass(frozen=True, eq=False)
class TermCounts:
    """Document counts of the terms in documents' cues. Empty, it is the cold start."""

    documents: int = 0
    names: int = 0
    slots: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    counts: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))

    @staticmethod
    def share(documents: Sequence[Features]) -> bytes:
        """What one name adds."""
        if not documents:
            return TermCounts().pack()
        terms = np.concatenate([features.cues["term"] for features in documents])
        slots, counts = np.unique(_slots(terms), return_counts=True)
        capped = np.minimum(counts, NAME_CAP).astype(np.uint32)
        return TermCounts(len(documents), 1, slots, capped).pack()

    def updated(self, removed: Iterable[bytes], added: Iterable[bytes]) -> "TermCounts":
        """These counts without some shares and with others."""
        table = np.zeros(1 << _SLOT_BITS, np.int32)
        table[self.slots] = self.counts
        documents, names = self.documents, self.names
        for sign, shares in ((-1, removed), (1, added)):
            for share in map(TermCounts.unpack, shares):
                table[share.slots] += sign * share.counts.astype(np.int32)
                documents += sign * share.documents
                names += sign * share.names
        slots = np.flatnonzero(table > 0).astype(np.uint32)
        return TermCounts(documents, names, slots, table[slots].astype(np.uint32))

    def elsewhere(self, terms: NDArray[np.uint32]) -> NDArray[np.uint16]:
        """For each term, how many documents hold it beyond those that one name can account for."""
        return self._table.take(_slots(terms))

    def pack(self) -> bytes:
        gaps = np.diff(self.slots, prepend=np.uint32(0))
        return pack_planes([self.documents, self.names], gaps, self.counts)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        numbers = unpack_planes(packed)
        gaps, counts = numbers[2:].reshape(2, -1)
        return cls(int(numbers[0]), int(numbers[1]), gaps.cumsum(dtype=np.uint32), counts.copy())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TermCounts) and self.pack() == other.pack()

    @cached_property
    def _table(self) -> NDArray[np.uint16]:
        table = np.zeros(1 << _SLOT_BITS, np.uint16)
        shared = self.counts > NAME_CAP
        table[self.slots[shared]] = np.minimum(self.counts[shared] - NAME_CAP, 0xFFFF)
        return table


def _slots(terms: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return terms >> np.uint32(32 - _SLOT_BITS)

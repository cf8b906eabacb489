"""A name's fitted topics: what is stored, and how a document is folded in."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from namedis.evidence.features import Bag

_FORMAT = 1
_HEADER = struct.Struct("<BI")
_ENTRY = np.dtype([("term", "<u4"), ("log_probability", "<f2")])
_FOLDING_STEPS = 20
_FOLDING_BATCH = 256


class Topic(NamedTuple):
    """A topic as an operator sees it."""

    weight: float
    """Its mean share of a document."""
    words: tuple[str, ...]


@dataclass(frozen=True)
class Topics:
    """The largest of the probabilities p(t|z), heaviest topic first."""

    topics: tuple[Topic, ...] = ()
    tempering: float = 1.0
    sizes: tuple[int, ...] = ()
    """How many of the entries belong to each topic."""
    entries: bytes = b""

    @staticmethod
    def pruned(
        topics: tuple[Topic, ...],
        terms: NDArray[np.uint32],
        words: NDArray[np.float32],
        tempering: float,
        limit: int,
    ) -> "Topics":
        """Keep the `limit` largest of a terms-by-topics matrix of probabilities."""
        flat = words.T.ravel()
        kept = np.flatnonzero(flat > 1e-9)
        kept = np.sort(kept[np.argsort(-flat[kept], kind="stable")[:limit]])
        entries = np.empty(len(kept), _ENTRY)
        entries["term"], entries["log_probability"] = terms[kept % len(terms)], np.log(flat[kept])
        sizes = np.bincount(kept // len(terms), minlength=len(topics))
        return Topics(topics, tempering, tuple(sizes.tolist()), entries.tobytes())

    def __len__(self) -> int:
        return len(self.topics)

    def summary(self) -> tuple[Topic, ...]:
        """Each topic's weight and most telling words."""
        return self.topics

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple(topic.weight for topic in self.topics)

    @property
    def nbytes(self) -> int:
        """Roughly the memory held."""
        table = self._table[1].nbytes if "_table" in vars(self) else 0
        return len(self.entries) + table + 700 * len(self)

    def fold(self, bags: Sequence[Bag]) -> NDArray[np.float32]:
        """p(z|d) for each bag. The row of one that has no known term is zero."""
        # Only here is scipy needed, and commands that merely read the store start faster without.
        from namedis.topics.counts import count_matrix
        from namedis.topics.em import Sample

        mixtures = np.zeros((len(bags), len(self)), np.float32)
        if not self.entries:
            return mixtures
        terms, words = self._table
        for start in range(0, len(bags), _FOLDING_BATCH):
            counts = count_matrix(bags[start : start + _FOLDING_BATCH], terms)
            folded = Sample(counts).fold(words, self.tempering, _FOLDING_STEPS)
            mixtures[start : start + len(folded)] = folded * (np.diff(counts.indptr) > 0)[:, None]
        return mixtures

    def specificity(self, terms: NDArray[np.uint32]) -> NDArray[np.float64]:
        """The log of how much likelier each term is in its best topic than in the average one."""
        known, words = self._table
        rows = np.minimum(known.searchsorted(terms), len(known) - 1)
        lift = words[rows].max(axis=1) / words[rows].mean(axis=1, dtype=np.float64)
        return np.where(known[rows] == terms, np.log(lift), 0.0)

    def pack(self) -> bytes:
        """A format byte, a JSON head, and the entries."""
        head = orjson.dumps([list(map(list, self.topics)), self.tempering, self.sizes])
        return _HEADER.pack(_FORMAT, len(head)) + head + self.entries

    @staticmethod
    def unpack(packed: bytes) -> "Topics":
        version, length = _HEADER.unpack_from(packed)
        if version != _FORMAT:
            raise ValueError(f"the topics have format {version}; this version reads {_FORMAT}")
        end = _HEADER.size + length
        summary, tempering, sizes = orjson.loads(packed[_HEADER.size : end])
        topics = tuple(Topic(weight, tuple(words)) for weight, words in summary)
        return Topics(topics, tempering, tuple(sizes), packed[end:])

    @cached_property
    def _table(self) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
        entries = np.frombuffer(self.entries, _ENTRY)
        terms, rows = np.unique(entries["term"], return_inverse=True)
        probabilities = np.exp(entries["log_probability"].astype(np.float32))
        # What was pruned lay somewhere under the least that was kept, and mostly far under.
        words = np.full((len(terms), len(self)), probabilities.min() / 10, np.float32)
        words[rows, np.repeat(np.arange(len(self)), self.sizes)] = probabilities
        return terms, words

"""The shared model: term statistics and name perplexity, summed from each name's share."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import msgspec
from xxhash import xxh3_64_intdigest

from namedis.background.terms import TermCounts
from namedis.evidence.features import Features
from namedis.perplexity.census import Census

# Statistics need a sample, not the store. These two bounds keep the model, and the cost of
# publishing it, the same for a billion pages as for a million.
DOCUMENTS_PER_NAME = 256
DOCUMENTS_IN_ALL = 200_000

_FORMAT = 1

Item = TypeVar("Item")


def sample(documents: Iterable[Item], id_of: Callable[[Item], str]) -> list[Item]:
    """Which of a name's documents count. The choice rests on their ids, not their order."""
    return heapq.nsmallest(
        DOCUMENTS_PER_NAME, documents, key=lambda item: xxh3_64_intdigest(id_of(item).encode())
    )


class Share(NamedTuple):
    """What one name adds to the model. It is kept, so that it can be taken out again exactly."""

    documents: int
    terms: bytes
    census: bytes

    @classmethod
    def of(cls, documents: Iterable[Features]) -> "Share":
        """The share of a name with these documents."""
        chosen = sample(documents, attrgetter("id"))
        return cls(len(chosen), TermCounts.share(chosen), Census.share(chosen))


@dataclass(frozen=True, slots=True)
class Model:
    """One immutable version. Version 0 is the cold start, from general word frequencies."""

    version: int = 0
    terms: TermCounts = field(default_factory=TermCounts)
    census: Census = field(default_factory=Census)

    @classmethod
    def counted(cls, names: Mapping[str, Iterable[Features]], version: int = 1) -> "Model":
        """The model of these names and their documents."""
        shares: list[Share] = []
        room = DOCUMENTS_IN_ALL
        for name in sorted(names, key=lambda name: xxh3_64_intdigest(name.encode())):
            if room <= 0:
                break
            shares.append(Share.of(names[name]))
            room -= shares[-1].documents
        return cls(version - 1).updated([], [share for share in shares if share.documents])

    def updated(self, removed: Sequence[Share], added: Sequence[Share]) -> "Model":
        """The next version, with some shares taken out and others put in."""
        return Model(
            self.version + 1,
            self.terms.updated([old.terms for old in removed], [new.terms for new in added]),
            self.census.updated([old.census for old in removed], [new.census for new in added]),
        )

    def pack(self) -> bytes:
        """A stored format: MessagePack of its own number, the version, the terms and the census."""
        parts = (_FORMAT, self.version, self.terms.pack(), self.census.pack())
        return msgspec.msgpack.encode(parts)

    @classmethod
    def unpack(cls, packed: bytes) -> "Model":
        """Raises `ValueError` if the bytes are of another format."""
        format, *parts = msgspec.msgpack.decode(packed, type=list[Any])
        if format != _FORMAT:
            raise ValueError(f"the model has format {format}; this version reads {_FORMAT}")
        version, terms, census = parts
        return cls(version, TermCounts.unpack(terms), Census.unpack(census))

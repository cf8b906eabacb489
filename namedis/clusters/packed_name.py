"""A name as it lies in a file: in the library's saved state, and in the service's backup."""

from typing import Any, Self

import msgspec

from namedis.clusters.inputs import Judgement
from namedis.clusters.judgements import pair_of
from namedis.clusters.records import Head, Mark, PersonTies, Stored, Watching
from namedis.evidence.features import Features
from namedis.methods.interface import Decision
from namedis.topics.model import Topics


class PackedName(msgspec.Struct, frozen=True, kw_only=True):
    """A stored format: a new field needs a default."""

    head: Head
    documents: list[tuple[int, bytes, str, Decision]]
    """Arrival number, features, cluster and decision."""
    judgements: list[Judgement]
    topics: bytes | None
    watches: list[Watching] = []
    refusals: list[str] = []
    marks: dict[str, dict[str, Mark]] = {}
    levels: dict[str, dict[str, float]] = {}
    ties: PersonTies = msgspec.field(default_factory=PersonTies)

    @classmethod
    def of(cls, stored: Stored, **own_fields: Any) -> Self:
        """`own_fields` are those that a subclass adds."""
        return cls(
            head=stored.head,
            documents=[
                (number, stored.documents[number].pack(), cluster, stored.decisions[number])
                for number, cluster in sorted(stored.clusters.items())
            ],
            judgements=list(stored.judgements.values()),
            topics=None if stored.topics is None else stored.topics.pack(),
            watches=list(stored.watches.values()),
            refusals=sorted(stored.refusals),
            marks=stored.marks,
            levels=stored.levels,
            ties=stored.ties,
            **own_fields,
        )

    def stored(self) -> Stored:
        return Stored(
            self.head,
            {number: Features.unpack(packed) for number, packed, _, _ in self.documents},
            {number: cluster for number, _, cluster, _ in self.documents},
            {number: decision for number, _, _, decision in self.documents},
            {pair_of(*judgement.ids): judgement for judgement in self.judgements},
            None if self.topics is None else Topics.unpack(self.topics),
            {each.watch.id: each for each in self.watches},
            frozenset(self.refusals),
            self.marks,
            self.levels,
            self.ties,
        )

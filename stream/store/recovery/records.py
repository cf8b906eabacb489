"""A deployment's state apart from Redis's layout: what a backup holds, and a rebuild makes.

These are stored formats: a new field needs a default. Nothing that can be derived is kept.
"""

from typing import Self

import msgspec

from namedis.clustering.inputs import Judgement, Watch
from namedis.clustering.judgements import pair_of
from namedis.clustering.records import Head, Stored, Watching
from namedis.features.record import Features
from namedis.methods.interface import Decision
from namedis.topics.model import Topics


class PartitionRecord(msgspec.Struct, frozen=True, tag="partition"):
    """A work partition before its names were read."""

    number: int
    offset: int
    source_offsets: dict[int, int] = msgspec.field(name="marks", default_factory=dict)
    rejections: dict[str, int] = {}
    undelivered: list[bytes] = []
    """The rejections in the outbox. Its updates belong to an epoch that will be over."""
    relayed: dict[int, int] = {}
    relays: list[bytes] = []
    """The work records in the outbox, packed as it holds them."""
    counters: dict[str, int] = {}
    """The other counts that cannot be made again from the names."""


class NameRecord(msgspec.Struct, frozen=True, tag="name"):
    """A name at one moment, which may be later than its partition's."""

    name: str
    applied: int
    """The replay skips the name's work records below this offset."""
    head: Head
    documents: list[tuple[int, bytes, str, Decision]]
    """Arrival number, features, cluster and decision."""
    judgements: list[Judgement]
    topics: bytes | None
    watches: list[Watching] = []
    refusals: list[str] = []
    sent: dict[int, int] = {}
    """When each document was last sent, in milliseconds since 1970."""

    @classmethod
    def of(cls, name: str, stored: Stored, applied: int, sent: dict[int, int]) -> Self:
        documents = [
            (number, stored.documents[number].pack(), cluster, stored.decisions[number])
            for number, cluster in sorted(stored.clusters.items())
        ]
        return cls(
            name,
            applied,
            stored.head,
            documents,
            list(stored.judgements.values()),
            None if stored.topics is None else stored.topics.pack(),
            list(stored.watches.values()),
            sorted(stored.refusals),
            sent,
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
        )


class RoutingRecord(msgspec.Struct, frozen=True, tag="routing"):
    """A piece of what decides where documents go, and belongs to no listed name."""

    partition: int = 0
    watches: list[Watch] = []
    routes: dict[bytes, bytes] = {}
    """As the partition stores them."""
    refusals: dict[str, list[str]] = {}
    """By the hash of their name."""

"""A deployment's state apart from Redis's layout: what a backup holds, and a rebuild makes.

These are stored formats: a new field needs a default. Nothing that can be derived is kept.
"""

from typing import Self

import msgspec

from namedis.clusters.inputs import Watch
from namedis.clusters.packed_name import PackedName
from namedis.inbox import Lead
from namedis.routing import Route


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


class NameRecord(PackedName, frozen=True, kw_only=True, tag="name"):
    """A name at one moment, which may be later than its partition's."""

    name: str
    applied: int = 0
    """The replay skips the name's work records below this offset."""
    sent: dict[int, int] = msgspec.field(default_factory=dict)
    """When each document was last sent, in milliseconds since 1970."""


class InboxRecord(msgspec.Struct, frozen=True):
    """A watch's inbox at one moment, which may be later than its partition's."""

    leads: dict[str, Lead]
    heard: dict[str, int] = {}
    """The replay skips each sender's records up to these."""


class RoutingRecord(msgspec.Struct, frozen=True, tag="routing"):
    """A piece of what decides where documents go, and belongs to no listed name."""

    partition: int = 0
    watches: list[Watch] = []
    routes: dict[bytes, bytes] = {}
    """Format 2's routes, as its partition stored them. The upgrade converts them."""
    refusals: dict[str, list[str]] = {}
    """By the hash of their name."""
    inboxes: dict[str, InboxRecord] = {}
    """By the id of their watch."""
    reached: dict[str, Route] = {}
    """The route of each nameless document, by its id."""

    def for_a_new_work_topic(self) -> Self:
        inboxes = {id: InboxRecord(each.leads) for id, each in self.inboxes.items()}
        return msgspec.structs.replace(self, inboxes=inboxes)

"""The records of the internal work topic: a line of JSON, then a body of bytes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, cast

import msgspec
import orjson

from namedis.clusters.inputs import (
    Allow,
    AssignPersons,
    Decide,
    Delete,
    Forget,
    ForgetPerson,
    HalfJudgement,
    Input,
    Judgement,
    Republish,
    Rescreen,
    Unwatch,
    Watch,
    WatchJudgement,
)
from namedis.errors import Rejected
from namedis.evidence.features import Features
from namedis.routing import Departure, Routable, Routed
from stream.errors import Failure
from stream.messages.expiry import Expire
from stream.messages.rejections import rejection
from stream.servers.clients import KafkaRecord, Publisher
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.recovery.records import PartitionRecord

VERSION = 3
MAX_RELAYED = 1024
"""How many records one record may be relayed as. Part of the stored format."""

Kind = Literal[
    "features",
    "delete",
    "expire",
    "forget",
    "forget_person",
    "allow",
    "judgement",
    "watch",
    "unwatch",
    "watch_judgement",
    "half_judgement",
    "persons",
    "proposal",
    "republish",
    "rejection",
    "routed",
    "departure",
    "relay",
    "rescreen",
    "report",
    "decide",
    "renew",
]
FOR_AN_INBOX: tuple[Kind, ...] = ("report", "decide", "renew")
"""Records of these kinds go to the partition of a watch's id."""
_COMMANDS: dict[Kind, type[Input]] = {
    "delete": Delete,
    "expire": Expire,
    "forget": Forget,
    "forget_person": ForgetPerson,
    "allow": Allow,
    "judgement": Judgement,
    "watch": Watch,
    "unwatch": Unwatch,
    "watch_judgement": WatchJudgement,
    "half_judgement": HalfJudgement,
    "persons": AssignPersons,
    "republish": Republish,
    "rescreen": Rescreen,
    "decide": Decide,
}
_KINDS: dict[type, Kind] = {command: kind for kind, command in _COMMANDS.items()}
_ROUTED: dict[Kind, type[Routed | Departure]] = {"routed": Routed, "departure": Departure}


class Source(NamedTuple):
    """A message's place in the documents topic."""

    partition: int
    offset: int
    timestamp: int = 0


class Relay(NamedTuple):
    """The work record that another was made from, and which of several the other is."""

    partition: int
    offset: int
    ordinal: int

    @property
    def sequence(self) -> int:
        """Rises with each record that one partition relays."""
        return self.offset * MAX_RELAYED + self.ordinal


@dataclass(frozen=True, slots=True)
class Work:
    """One thing for the assign stage to do.

    A `proposal` has no body: it waits in Redis. A `rejection` has no name, and its body is the
    message for the rejected topic. It comes this way so that a replay does not count it twice.
    A `relay` holds other records, which its partition passes on.
    """

    kind: Kind
    name: str
    body: bytes = b""
    source: Source | None = None
    payload: str = ""
    """The start of the original message, in case the assign stage rejects it."""
    relay: Relay | None = None
    id: str = ""
    """Of the watch or the document with no name, in a record that is routed by it."""
    unusable: tuple[str, ...] = ()
    """The optional fields that were left out of a document."""
    forwarded: int = 0
    """The Kafka record's own timestamp: a worker's clock, and the same in every replay."""
    version: int = VERSION
    """Work of an earlier version must go through `migrations.work` before it is applied."""

    @classmethod
    def of(cls, name: str, item: Input, source: Source | None = None, payload: str = "") -> Self:
        """The record of an input for a name."""
        if isinstance(item, Features):
            return cls("features", name, item.pack(), source, payload)
        return cls(_KINDS[type(item)], name, msgspec.json.encode(item), source, payload)

    @classmethod
    def routed(cls, item: Routable) -> Self:
        """The record of an input for the router in the partition of its id."""
        if isinstance(item, Routed):
            return cls("routed", "", msgspec.msgpack.encode(item), id=item.id)
        if isinstance(item, Departure):
            return cls("departure", "", msgspec.msgpack.encode(item), id=item.ids[0])
        return cls(_KINDS[type(item)], "", msgspec.json.encode(item), id=item.id)

    @classmethod
    def holding(cls, id: str, parts: Iterable["Work"]) -> Self:
        """A record that takes others to their own partitions by way of the partition of `id`."""
        body = msgspec.msgpack.encode([(p.kind, p.name, p.body, p.id) for p in parts])
        return cls("relay", "", body, id=id)

    @property
    def key(self) -> str:
        """What decides the record's partition."""
        return self.name or self.id

    @property
    def is_routed(self) -> bool:
        return not self.name and self.kind in (*_ROUTED, "delete", "watch", "unwatch")

    def parts(self) -> list["Work"]:
        """The records that a `relay` holds."""
        held = msgspec.msgpack.decode(self.body)
        source, payload = self.source, self.payload
        return [Work(kind, name, body, source, payload, id=id) for kind, name, body, id in held]

    def routable(self) -> Routable:
        """What a record that `is_routed` carries."""
        if self.kind in _ROUTED:
            return cast(Routable, msgspec.msgpack.decode(self.body, type=_ROUTED[self.kind]))
        return cast(Routable, self.input())

    def input(self) -> Input:
        """What the record carries for the step."""
        if self.kind == "features":
            return Features.unpack(self.body)
        command: Input = msgspec.json.decode(self.body or b"{}", type=_COMMANDS[self.kind])
        return command

    def pack(self) -> bytes:
        line = (self.kind, self.name, self.source, self.payload, self.relay, self.id, self.unusable)
        return b"%b\n%b" % (orjson.dumps((VERSION, *line), default=tuple), self.body)

    @classmethod
    def unpack(cls, packed: bytes, forwarded: int = 0) -> Self:
        line, _, body = packed.partition(b"\n")
        version, kind, name, source, payload, *later = orjson.loads(line)
        if version > VERSION:
            raise Failure("The work topic holds records of a newer version. Upgrade namedis.")
        relay, id, unusable = later or (None, "", ())
        source, relay = source and Source(*source), relay and Relay(*relay)
        return cls(
            kind, name, body, source, payload, relay, id, tuple(unusable), forwarded, version
        )


def unpack_or_reject(record: KafkaRecord) -> Work:
    """The work in a Kafka record. One that some other program wrote becomes its own rejection."""
    try:
        return Work.unpack(record.value or b"", record.timestamp)
    except (TypeError, ValueError):
        error = Rejected("internal_error", "This is no work record. Send to the documents topic.")
        message = rejection(error, record.topic, record.partition, record.offset, record.value)
        return Work("rejection", "", message)


def relays_in(partition: PartitionRecord) -> list[Work]:
    """The work that waits in a partition's outbox."""
    return [Work.unpack(OutboxMessage.unpack(each).value) for each in partition.relays]


def internal_error(fault: Exception) -> Rejected:
    """The rejection of a message on which the code raised."""
    kind = type(fault).__name__
    return Rejected("internal_error", f"The service failed on this message ({kind}); see its log.")


def send_work(
    producer: Publisher,
    keys: Keys,
    kind: Literal["proposal", "republish"],
    names: Iterable[str],
) -> dict[int, int]:
    """Ask the assign stage to apply each name's waiting proposal, or to publish it whole.

    Returns once the broker has the records, with the offset that each partition's progress will
    have reached when they are applied.
    """
    return send_works(producer, keys, (Work(kind, name) for name in names))


def send_works(producer: Publisher, keys: Keys, works: Iterable[Work]) -> dict[int, int]:
    """As `send_work`, for any records that have a name."""
    topic = f"{keys.prefix}.work"
    sent = [
        producer.send(topic, work.pack(), work.name.encode(), partition=keys.partition(work.name))
        for work in works
    ]
    delivered = [future.get(timeout=120) for future in sent]
    return {each.partition: each.offset + 1 for each in delivered}

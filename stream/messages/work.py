"""The records of the internal work topic: a line of JSON, then a body of bytes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

import orjson

from namedis.clustering.inputs import Delete, Forget, Input, Judgement, Republish
from namedis.errors import Rejected
from namedis.features.record import Features
from stream.errors import Failure
from stream.messages.rejections import rejection
from stream.store.encoding import pack_judgement, unpack_judgement
from stream.store.keys import Keys
from stream.store.progress import RECOVERY

VERSION = 1

Kind = Literal["features", "delete", "forget", "judgement", "proposal", "republish", "rejection"]


class Source(NamedTuple):
    """A message's place in the documents topic."""

    partition: int
    offset: int
    timestamp: int = 0


@dataclass(frozen=True, slots=True)
class Work:
    """One thing for the assign agent to do.

    A `proposal` has no body: it waits in Redis. A `rejection` has no name, and its body is the
    message for the rejected topic. It comes this way so that a replay does not count it twice.
    """

    kind: Kind
    name: str
    body: bytes = b""
    source: Source | None = None
    payload: str = ""
    """The start of the original message, in case the assign agent rejects it."""

    @classmethod
    def of(
        cls, name: str, item: Features | Delete | Forget | Judgement, source: Source, payload: str
    ) -> Self:
        match item:
            case Features():
                return cls("features", name, item.pack(), source, payload)
            case Delete():
                return cls("delete", name, orjson.dumps(item), source, payload)
            case Judgement():
                return cls("judgement", name, pack_judgement(item), source, payload)
            case Forget():
                return cls("forget", name, b"", source, payload)

    def input(self) -> Input:
        """What the record carries for the step."""
        match self.kind:
            case "features":
                return Features.unpack(self.body)
            case "delete":
                return Delete(**orjson.loads(self.body))
            case "judgement":
                return unpack_judgement(self.body)
            case "forget":
                return Forget()
            case "republish":
                return Republish()
        raise ValueError(f"A work record of the kind {self.kind!r} carries no input.")

    def pack(self) -> bytes:
        source = self.source and tuple(self.source)
        line = orjson.dumps((VERSION, self.kind, self.name, source, self.payload))
        return b"%b\n%b" % (line, self.body)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        line, _, body = packed.partition(b"\n")
        version, *rest = orjson.loads(line)
        if version > VERSION:
            raise Failure("The work topic holds records of a newer version. Upgrade namedis.")
        kind, name, source, payload = rest
        return cls(kind, name, body, source and Source(*source), payload)


def unpack_run(records: Sequence[Any]) -> list[Work]:
    """The work in one partition's Kafka records, which must have no gap."""
    for before, record in pairwise(records):
        if record.offset != before.offset + 1:
            raise Failure(
                f"Partition {record.partition} of {record.topic} jumps from offset "
                f"{before.offset} to {record.offset}: Kafka has lost or removed work. {RECOVERY}"
            )
    return list(map(unpack_or_reject, records))


def unpack_or_reject(record: Any) -> Work:
    """The work in a Kafka record. One that some other program wrote becomes its own rejection."""
    try:
        return Work.unpack(record.value)
    except (AttributeError, TypeError, ValueError):
        error = Rejected("internal_error", "This is no work record. Send to the documents topic.")
        message = rejection(error, record.topic, record.partition, record.offset, record.value)
        return Work("rejection", "", message)


def internal_error(fault: Exception) -> Rejected:
    """The rejection of a message on which the code raised."""
    kind = type(fault).__name__
    return Rejected("internal_error", f"The service failed on this message ({kind}); see its log.")


def send_work(
    producer: Any, keys: Keys, kind: Literal["proposal", "republish"], names: Iterable[str]
) -> dict[int, int]:
    """Ask the assign agent to apply each name's waiting proposal, or to publish it whole.

    `producer` comes from `connect_producer`. Returns once the broker has the records, with the
    offset that each partition's progress will have reached when they are applied.
    """
    topic = f"{keys.prefix}.work"
    sent = [
        producer.send(topic, Work(kind, name).pack(), name.encode(), partition=keys.partition(name))
        for name in names
    ]
    places = [future.get(timeout=120) for future in sent]
    return {place.partition: place.offset + 1 for place in places}

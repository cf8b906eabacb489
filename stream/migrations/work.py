"""Read the work records that an earlier release left in the work topic or in an outbox."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import msgspec

from namedis.clusters.inputs import Delete, Unwatch, Watch
from namedis.evidence.features import Features
from namedis.migrations import current_name, current_watch
from namedis.routing import Copy, Departure, Route, Routed
from stream.messages.work import VERSION, Work, unpack_or_reject
from stream.servers.clients import KafkaRecord
from stream.store.deployment import FORMAT, Deployment
from stream.store.keys import Keys


def current_work(work: Work, keys: Keys, partition: int) -> Work:
    """The work to apply in a partition. That of a name which has moved is relayed on."""
    if work.version == VERSION:
        return work
    new = as_written_today(work)
    if new.name and keys.partition(new.name) != partition:
        return _with_content(new, Work.holding(new.name, [new]))
    return new


def undoes_a_removal(backed_up: Deployment, replay: Iterable[KafkaRecord]) -> bool:
    """Old work for a name that now has another partition is relayed to the end of that."""
    keys = Keys("", backed_up.partitions)
    moving, relayed, removed = set(), set(), set()
    for record in replay if backed_up.format < FORMAT else ():
        work = current_work(unpack_or_reject(record), keys, record.partition)
        if work.kind == "relay":
            moving |= {(p.name, work.source) for p in work.parts() if p.kind == "features"}
        elif work.relay and work.kind == "features":
            relayed.add((work.name, work.source))
        elif work.name and work.kind in ("delete", "expire", "forget", "forget_person"):
            removed.add(work.name)
    return any(name in removed for name, _ in moving - relayed)


def as_written_today(work: Work) -> Work:
    return work if work.version == VERSION else _with_content(work, _converted(work))


def _with_content(work: Work, new: Work) -> Work:
    return replace(work, kind=new.kind, name=new.name, body=new.body, id=new.id, version=VERSION)


def _converted(work: Work) -> Work:
    kind: str = work.kind
    # A republish or a proposal speaks of what is stored, and has no source.
    if work.name and work.source:
        return _named(work, work.version)
    if kind == "unroute":
        name, last, ids = msgspec.msgpack.decode(work.body)
        return Work.routed(Departure(current_name(name), tuple(ids), last_sequence=last))
    if kind not in ("relay", "route_document", "route_delete", "route_watch"):
        return work
    held: list[Any] = msgspec.msgpack.decode(work.body)
    parts = [_named(Work(*part), work.version) for part in held]
    if kind == "relay":
        return Work.holding(work.id, parts)
    if kind == "route_document":
        features = {part.name: Features.unpack(part.body) for part in parts}
        return Work.routed(Routed(work.id, Route(dict.fromkeys(features, Copy())), features))
    if kind == "route_delete":
        return Work.routed(Delete(work.id))
    return Work.routed(_watch(parts[0]) if parts else Unwatch(work.id))


def _named(work: Work, format: int) -> Work:
    name = current_name(work.name, format)
    if work.kind == "watch":
        return Work.of(name, current_watch(_watch(work)))
    return replace(work, name=name)


def _watch(work: Work) -> Watch:
    return msgspec.json.decode(work.body, type=Watch)

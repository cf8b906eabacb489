"""Pass watches, and documents with no name, on from the partition of their id to their names.

That partition remembers which names each has reached, and so takes it out of those that it has
left. A name that lets a document go by itself reports back. The relayed records go through the
outbox, which makes them as sure as any update.
"""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
from more_itertools import constrained_batches, map_reduce

from namedis.clusters.inputs import Delete, Unwatch, Watch
from namedis.names.normal import migrated_name
from stream.messages.work import MAX_RELAYED, Relay, Work, unpack_or_reject
from stream.servers.clients import KafkaRecord
from stream.store.batch import Batch
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.store.routes import Route, route_commands
from stream.store.watches import watch_commands
from stream.worker.position import Position

KnownRoutes = dict[tuple[bool, str], Route]
"""By whether an id is a watch's, and the id: the names that it has reached."""

_REPORT_BYTES = 500_000


class _Departures(msgspec.Struct, array_like=True):
    """The body of an `unroute`."""

    name: str
    last_relay: int
    """The last that the name's partition had applied from that of these ids."""
    ids: Sequence[str]


def load_routes(store: Store, works: Sequence[Work]) -> KnownRoutes:
    """What is stored for the ids of one partition's records."""
    ids = [work.id for work in works if work.kind in ("route_document", "route_delete")]
    ids += (id for work in works if work.kind == "unroute" for id in _departures(work).ids)
    routes = {(False, id): route for id, route in zip(ids, store.routes.get(ids), strict=True)}
    if ids := [work.id for work in works if work.kind == "route_watch"]:
        for id, watch in zip(ids, store.watches.get(ids), strict=True):
            routes[True, id] = dict.fromkeys(watch.names if watch else (), -1)
    return routes


def fan_out(work: Work, former: Sequence[str]) -> list[Work]:
    """The records for the names that a message reaches, then for the `former` that it leaves."""
    parts = work.parts()
    removal = Unwatch(work.id) if work.kind == "route_watch" else Delete(work.id)
    reached = {part.name for part in parts}
    parts += [Work.of(name, removal) for name in former if name not in reached]
    return [replace(part, source=work.source, payload=work.payload) for part in parts]


def relay(work: Work, offset: int, routes: KnownRoutes, batch: Batch) -> None:
    """Add to the batch what the record at `offset` relays, and its id's new names."""
    key = (work.kind == "route_watch", work.id)
    former = {} if work.kind == "relay" else routes[key]
    parts = [
        replace(part, relay=Relay(batch.partition, offset, ordinal))
        for ordinal, part in enumerate(fan_out(work, list(former)))
    ]
    reached = [part for part in parts if part.kind in ("features", "watch")]
    route = {part.name: part.relay.sequence for part in reached if part.relay}
    if work.kind != "relay":
        routes[key] = route
    batch.counters["unmatched"] += work.kind == "route_document" and not route
    if work.kind == "route_watch":
        watch = reached[0].input() if reached else None
        assert watch is None or isinstance(watch, Watch)
        batch.commands += watch_commands(batch.keys, work.id, watch)
        batch.counters["unwatched"] += bool(former) and not watch
    elif route != former and work.kind != "relay":
        batch.commands += route_commands(batch.keys, work.id, route)
    batch.outbox += (OutboxMessage("work", part.name.encode(), part.pack()) for part in parts)


def report_departures(work: Work, ids: Sequence[str], position: Position, batch: Batch) -> None:
    """Tell the partitions of these ids that the record's name no longer holds their documents."""
    reports = (
        _Departures(work.name, position.last_relay(partition, work), piece)
        for partition, own in map_reduce(ids, batch.keys.partition).items()
        for piece in constrained_batches(
            own, _REPORT_BYTES, get_len=lambda id: len(id.encode()) + 3
        )
    )
    for ordinal, report in zip(range(MAX_RELAYED), reports, strict=False):
        body, id = msgspec.msgpack.encode(report), report.ids[0]
        sent = Work(
            "unroute", "", body, relay=Relay(batch.partition, position.offset, ordinal), id=id
        )
        batch.outbox.append(OutboxMessage("work", id.encode(), sent.pack()))


def unroute(work: Work, offset: int, routes: KnownRoutes, batch: Batch) -> None:
    """Take a name out of the routes of what it has let go, unless a later copy is on its way."""
    report = _departures(work)
    # A higher one is from before a restore that had lost the work topic.
    on_the_way = range(report.last_relay + 1, offset * MAX_RELAYED)
    for id in report.ids:
        route = routes[False, id]
        if report.name in route and route[report.name] not in on_the_way:
            del route[report.name]
            batch.commands += route_commands(batch.keys, id, route)


def _departures(work: Work) -> _Departures:
    return msgspec.msgpack.decode(work.body, type=_Departures)


def in_current_format(record: KafkaRecord, keys: Keys) -> Work:
    """A record's work. Format 1 may spell a name in a way that now has another partition."""
    work = unpack_or_reject(record)
    if not (work.name and work.source and (record.value or b"").startswith(b"[1,")):
        return work
    moved = replace(work, name=migrated_name(work.name))
    if keys.partition(moved.name) == record.partition:
        return moved
    return replace(Work.holding("relay", "", [moved]), source=work.source, payload=work.payload)

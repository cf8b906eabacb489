"""Pass watches, and documents with no name, on from the partition of their id to their names.

That partition remembers which names each has reached, and so takes it out of those that it has
left. The relayed records go through the outbox, which makes them as sure as any update.
"""

from collections.abc import Sequence
from dataclasses import replace

from namedis.clustering.inputs import Delete, Unwatch, Watch
from namedis.names.normal import migrated_name
from stream.messages.work import Relay, Work, unpack_or_reject
from stream.servers.clients import KafkaRecord
from stream.store.batch import Batch
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.store.routes import route_commands
from stream.store.watches import watch_commands

KnownRoutes = dict[tuple[bool, str], tuple[str, ...]]
"""By whether an id is a watch's, and the id: the names that it has reached."""


def load_routes(store: Store, works: Sequence[Work]) -> KnownRoutes:
    """What is stored for the ids of one partition's records."""
    routes: KnownRoutes = {}
    if ids := [work.id for work in works if work.kind in ("route_document", "route_delete")]:
        for id, names in zip(ids, store.routes.names(ids), strict=True):
            routes[False, id] = names
    if ids := [work.id for work in works if work.kind == "route_watch"]:
        for id, watch in zip(ids, store.watches.get(ids), strict=True):
            routes[True, id] = watch.names if watch else ()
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
    former = () if work.kind == "relay" else routes[key]
    parts = fan_out(work, former)
    reached = [part for part in parts if part.kind in ("features", "watch")]
    names = tuple(part.name for part in reached)
    if work.kind != "relay":
        routes[key] = names
    batch.counters["unmatched"] += work.kind == "route_document" and not names
    if work.kind == "route_watch":
        watch = reached[0].input() if reached else None
        assert watch is None or isinstance(watch, Watch)
        batch.commands += watch_commands(batch.keys, work.id, watch)
    elif work.kind != "relay" and names != former:
        batch.commands += route_commands(batch.keys, work.id, names)
    for ordinal, part in enumerate(parts):
        packed = replace(part, relay=Relay(batch.partition, offset, ordinal)).pack()
        batch.outbox.append(OutboxMessage("work", part.name.encode(), packed))


def in_current_format(record: KafkaRecord, keys: Keys) -> Work:
    """A record's work. Format 1 may spell a name in a way that now has another partition."""
    work = unpack_or_reject(record)
    if not (work.name and work.source and (record.value or b"").startswith(b"[1,")):
        return work
    moved = replace(work, name=migrated_name(work.name))
    if keys.partition(moved.name) == record.partition:
        return moved
    return replace(Work.holding("relay", "", [moved]), source=work.source, payload=work.payload)

"""Read a deployment's state into the records of a backup."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from more_itertools import chunked
from redis import Redis

from namedis.inbox import Tally
from stream.errors import Failure
from stream.store.ages import sent_times
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.store.recovery.records import InboxRecord, NameRecord, PartitionRecord, RoutingRecord

_DERIVED = ("documents", "clusters", "extractor:", "rejected:")
_WHOLE = """#!lua flags=no-writes
return {redis.call('HGETALL', KEYS[1]), redis.call('HGETALL', KEYS[2]),
        redis.call('LRANGE', KEYS[3], 0, -1)}
"""
_PAGE = 1000


def all_names(store: Store) -> Iterator[str]:
    """The names that have documents or watches."""
    partitions = range(store.keys.partitions)
    watched = {name for number in partitions for name in store.watches.names(number)}
    for name in store.directory.names():
        watched.discard(name)
        yield name
    yield from sorted(watched)


def read_name(store: Store, name: str) -> NameRecord:
    snapshot = store.loader.whole(name)
    sent = sent_times(store, name, snapshot.stored.clusters)
    return NameRecord.of(snapshot.stored, name=name, applied=snapshot.applied, sent=sent)


def read_routing(store: Store) -> Iterator[RoutingRecord]:
    """The watches, and the routes of documents with no name."""
    for watches in chunked(store.watches, _PAGE):
        yield RoutingRecord(watches=watches)
    for routes in chunked(store.routes, _PAGE):
        yield RoutingRecord(reached=dict(routes))
    for number, key in enumerate(store.keys.of_all("routes")):
        for unconverted in chunked(store.client.hscan_iter(key, count=_PAGE), _PAGE):
            yield RoutingRecord(number, routes=dict(unconverted))


def read_inboxes(store: Store) -> Iterator[RoutingRecord]:
    """Call this after `read_routing`, so that no inbox is older than its watch."""
    for ids in chunked((watch.id for watch in store.watches), _PAGE):
        for id, tally in zip(ids, store.alerts.tallies(ids), strict=True):
            if tally != Tally():
                whole = store.alerts.whole(id)
                yield RoutingRecord(inboxes={id: InboxRecord(whole.leads, whole.tally.heard)})


def read_refusals(store: Store) -> Iterator[RoutingRecord]:
    """Every name's refusals. A name that has nothing else is known by its hash alone."""
    for key in store.client.scan_iter(f"{store.keys.prefix}:{{*}}:refusals:*", count=_PAGE):
        _, tag, part, hashed = key.decode().split(":", 3)
        if part == "refusals":
            members = sorted(each.decode() for each in store.client.sscan_iter(key, count=_PAGE))
            yield RoutingRecord(int(tag.strip("{}")), refusals={hashed: members})


def read_partition(client: Redis, keys: Keys, number: int) -> PartitionRecord:
    """A partition's progress, counters and outbox at one moment."""
    wanted = [keys.of_partition(number, part) for part in ("progress", "counters", "outbox")]
    reply: Any = client.register_script(_WHOLE)(wanted)
    progress, counters = (dict(zip(flat[::2], flat[1::2], strict=True)) for flat in reply[:2])
    if b"epoch" not in progress:
        raise Failure(f"Redis has no record of work partition {number}. Run `namedis check`.")
    outbox = list(map(OutboxMessage.unpack, reply[2]))
    return PartitionRecord(
        number,
        offset=int(progress.get(b"offset", 0)),
        source_offsets={int(source): offset for source, offset in _under(b"source:", progress)},
        rejections=dict(_under(b"rejected:", counters)),
        undelivered=[each.value for each in outbox if each.topic == "rejected"],
        relayed={int(source): sequence for source, sequence in _under(b"relayed:", progress)},
        relays=[each.pack() for each in outbox if each.topic == "work"],
        counters={what: n for what, n in _under(b"", counters) if not what.startswith(_DERIVED)},
    )


def _under(start: bytes, fields: dict[bytes, bytes]) -> Iterator[tuple[str, int]]:
    for field, value in fields.items():
        if field.startswith(start):
            yield field.removeprefix(start).decode(), int(value)


def count_totals(store: Store, partition: int) -> Counter[str]:
    sums = Counter(documents=0, clusters=0)
    listed = store.client.zscan_iter(store.keys.of_partition(partition, "names"))
    for piece in chunked({name.decode() for name, _ in listed}, 1000):
        for listing in store.directory.listings(piece):
            sums.update(documents=listing.documents, clusters=listing.clusters)
    return sums

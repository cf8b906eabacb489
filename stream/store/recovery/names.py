"""Read what is kept about names outside their own keys."""

from collections.abc import Iterable, Iterator
from typing import Any

from more_itertools import chunked

from stream.store.reader import Store
from stream.store.recovery.records import NameRecord, RoutingRecord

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


def sent_times(store: Store, name: str, numbers: Iterable[int]) -> dict[int, int]:
    """When these documents were last sent. Format 1 did not note that."""
    key = store.keys.of_partition(store.keys.partition(name), "sent")
    times: dict[int, int] = {}
    for piece in chunked(numbers, _PAGE):
        scores: Any = store.client.zmscore(key, [f"{number} {name}" for number in piece])
        times |= {n: int(at) for n, at in zip(piece, scores, strict=True) if at is not None}
    return times


def read_routing(store: Store) -> Iterator[RoutingRecord]:
    """The watches, and the routes of documents with no name."""
    for watches in chunked(store.watches, _PAGE):
        yield RoutingRecord(watches=watches)
    for number in range(store.keys.partitions):
        for routes in chunked(store.routes.stored(number), _PAGE):
            yield RoutingRecord(number, routes=dict(routes))


def read_refusals(store: Store) -> Iterator[RoutingRecord]:
    """Every name's refusals. A name that has nothing else is known by its hash alone."""
    for key in store.client.scan_iter(f"{store.keys.prefix}:{{*}}:refusals:*", count=_PAGE):
        _, tag, part, hashed = key.decode().split(":", 3)
        if part == "refusals":
            members = sorted(each.decode() for each in store.client.sscan_iter(key, count=_PAGE))
            yield RoutingRecord(int(tag.strip("{}")), refusals={hashed: members})

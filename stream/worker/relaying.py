"""Pass work from one partition to another through the outbox, so it is as sure as any update.

A watch, or a document with no name, comes to the partition of its id, which runs the `Router` and
relays the outcome to the names. A name that lets a routed document go reports back.
"""

from collections.abc import Sequence
from dataclasses import replace

from more_itertools import constrained_batches, map_reduce
from msgspec import structs

from namedis.clusters.inputs import Delete, Unwatch, Watch
from namedis.routing import Departure, Routable, Route, Routed, Router
from stream.messages.work import MAX_RELAYED, Relay, Work
from stream.store.batch import Batch
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.store.routes import route_commands
from stream.store.watches import watch_commands
from stream.worker.alerting import BatchInboxes
from stream.worker.position import Position

_REPORT_BYTES = 500_000


def load_router(store: Store, batch: Batch, works: Sequence[Work], inboxes: BatchInboxes) -> Router:
    """A router that knows all that these records concern, and writes its changes to the batch."""
    ids, watch_ids = list[str](), list[str]()
    for work in (each for each in works if each.is_routed):
        match work.routable() if work.kind in ("departure", "delete") else work:
            case Work(kind="watch" | "unwatch"):
                watch_ids.append(work.id)
            case Departure(ids=departed):
                ids += departed
            case Delete(id="", url=url):
                ids += store.routes.with_url(batch.partition, url)
                ids += [url] if store.keys.partition(url) == batch.partition else []
            case _:
                ids.append(work.id)

    def write(id: str, old: Route, new: Route) -> None:
        batch.commands += route_commands(batch.keys, id, old, new)

    watches = {watch.id: watch.names for watch in map(inboxes.watch, watch_ids) if watch}
    return Router(dict(zip(ids, store.routes.get(ids), strict=True)), watches, write)


def route(work: Work, offset: int, router: Router, inboxes: BatchInboxes, batch: Batch) -> None:
    """Add to the batch what the routed record at `offset` stores and relays. Raises `Rejected`."""
    given: Routable = work.routable()
    deliveries = router.route(given, offset * MAX_RELAYED)
    works = [Work.of(name, each, work.source, work.payload) for name, each in deliveries]
    if isinstance(given, Watch | Unwatch):
        watch = given if isinstance(given, Watch) else None
        batch.commands += watch_commands(batch.keys, given.id, watch)
        works[:0] = (Work.of(*each) for each in inboxes.change_watch(work, offset, watch))
    batch.counters["unmatched"] += isinstance(given, Routed) and not given.features
    relay(works, offset, batch)


def relay(works: Sequence[Work], offset: int, batch: Batch) -> None:
    """Send all that the record at `offset` relays, each to the partition of its name or its id.

    Call this once for a record, and only in its turn: a partition drops as a repeat whatever is
    numbered no higher than the last that it had from here.
    """
    if len(works) > MAX_RELAYED:
        rest = works[MAX_RELAYED - 1 :]
        works = [*works[: MAX_RELAYED - 1], Work.holding(rest[0].key, rest)]
    for ordinal, work in enumerate(works):
        numbered = replace(work, relay=Relay(batch.partition, offset, ordinal))
        batch.outbox.append(OutboxMessage("work", work.key.encode(), numbered.pack()))


def reports(departure: Departure, work: Work, position: Position, batch: Batch) -> list[Work]:
    """A name's report, in pieces for the partitions of its ids. `work` is what caused it."""
    found = []
    for partition, own in map_reduce(departure.ids, batch.keys.partition).items():
        last = position.last_relay(partition, work)
        for ids in constrained_batches(own, _REPORT_BYTES, get_len=lambda id: len(id.encode()) + 8):
            found.append(Work.routed(structs.replace(departure, ids=ids, last_sequence=last)))
    return found

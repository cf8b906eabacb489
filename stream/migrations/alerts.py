"""Have every watch screen its names afresh, after an upgrade or in a new epoch."""

from collections.abc import Iterator, Mapping, Set

import orjson
from more_itertools import chunked

from stream.messages.work import Work
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.store.recovery.writing import Writer

_IDS_A_RECORD = 2000


def queue_renewals(store: Store, published: Mapping[str, Set[str]] | None = None) -> None:
    """Leave a `renew` for each watch in the outboxes, so that it follows all waiting work.

    `published` has, by watch, the documents for which consumers may hold an alert.
    """
    writer, published = Writer(store.client, store.keys, store.deployment.epoch), published or {}
    for id in sorted({*(watch.id for watch in store.watches), *published}):
        records = _renewals(store, id, sorted(published.get(id, ())))
        messages = (OutboxMessage("work", None, each.pack()) for each in records)
        writer.publish(store.keys.partition(id), messages)
    writer.flush()


def _renewals(store: Store, watch: str, published: list[str]) -> Iterator[Work]:
    leads = zip(published, store.alerts.leads((watch, id) for id in published), strict=True)
    lacking = [id for id, lead in leads if not (lead and lead.in_force)]
    for ids in list(chunked(lacking, _IDS_A_RECORD)) or [[]]:
        yield Work("renew", "", orjson.dumps(ids), id=watch)

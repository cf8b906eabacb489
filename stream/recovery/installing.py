"""Fill the emptied Redis of a new epoch with names, and count the shared model from them."""

from collections.abc import Iterable, Iterator

from namedis.perplexity.census import Census
from stream.recovery.epoch_change import EpochChange
from stream.store.model import ModelStore
from stream.store.recovery.model import Recount
from stream.store.recovery.records import NameRecord, RoutingRecord
from stream.store.recovery.writing import Writer


def install(
    change: EpochChange,
    writer: Writer,
    records: Iterable[NameRecord | RoutingRecord],
    model_version: int,
    choices: Census,
) -> None:
    recount = Recount()

    def written() -> Iterator[str]:
        for record in records:
            if isinstance(record, RoutingRecord):
                writer.routing(record)
            elif (state := writer.name(record)).documents:
                recount.add(state)
                yield record.name

    change.names.add(written())
    for partition, totals in writer.totals.items():
        writer.counters(partition, totals)
    writer.flush()
    if model_version:
        recount.publish(ModelStore(change.client, change.servers.prefix), model_version, choices)

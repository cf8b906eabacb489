"""Keep a restore from storing and publishing a name again on the way to its `forget`.

It would end up forgotten anyway, but consumers would see it, and the topics would hold it for
another period of retention.
"""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from namedis.clusters.inputs import Forget
from namedis.clusters.records import Head, Watching
from stream.messages.work import unpack_or_reject
from stream.servers.clients import KafkaRecord
from stream.store.recovery.records import NameRecord, RoutingRecord
from stream.store.recovery.writing import Writer

_OUTLAST_A_FORGET = ("watch", "unwatch", "allow", "forget_person")


def forgets_in(records: Iterable[KafkaRecord], source_offsets: Mapping[int, int]) -> dict[str, int]:
    """For each name, the work offset of the last `forget` before which all can be skipped."""
    seen, forgets, lasting = dict(source_offsets), {}, set()
    for record in records:
        work = unpack_or_reject(record)
        if work.kind in _OUTLAST_A_FORGET:
            lasting.add(work.name)
        source = None if work.relay else work.source
        if source and source.offset > seen.get(source.partition, -1):
            seen[source.partition] = source.offset
            if work.kind == "forget" and work.name not in lasting:
                forgets[work.name] = record.offset
                if work.input() == Forget(refuse=True):
                    lasting.add(work.name)
    return forgets


def without_forgotten(
    records: Iterable[NameRecord | RoutingRecord], forgets: dict[str, int], writer: Writer
) -> Iterator[NameRecord | RoutingRecord]:
    """Of a name that was forgotten since the backup, leave only what a `forget` leaves."""
    for record in records:
        if isinstance(record, RoutingRecord) or record.applied > forgets.get(record.name, -1):
            forgets.pop(getattr(record, "name", ""), None)
            yield record
        else:
            emptied = replace(record, head=Head(), documents=[], judgements=[], topics=None)
            watches = [Watching(each.watch) for each in record.watches]
            yield replace(emptied, watches=watches)
    for name, offset in forgets.items():
        writer.forgotten(name, offset)

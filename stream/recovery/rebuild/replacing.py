"""The last part of a rebuild: put the state that is complete in the spool in place of the old."""

from collections.abc import Iterable, Iterator
from itertools import chain

from more_itertools import chunked

from namedis.background.model import Model
from stream.messages.work import Work
from stream.recovery.epoch_change import EpochChange, install
from stream.recovery.rebuild.inboxes import rebuilt_inboxes
from stream.recovery.rebuild.spool import Spool
from stream.servers.reading import OffsetRange
from stream.servers.topics import committed_offsets, end_offsets
from stream.store.deployment import Deployment
from stream.store.keys import Keys, model_key
from stream.store.recovery.model import operator_choices
from stream.store.recovery.records import NameRecord, PartitionRecord, RoutingRecord
from stream.store.recovery.writing import Writer


def replace_state(
    change: EpochChange,
    wanted: Deployment,
    read: list[OffsetRange],
    spool: Spool,
    model: Model,
    names: Iterable[NameRecord],
    refusals: Iterable[RoutingRecord],
) -> int:
    """Returns the number of rejections. Redis keeps the old model until the new one is counted."""
    prefix = change.servers.prefix
    keep = [model_key(prefix, "current")] if model.version else []
    done = committed_offsets(change.admin, change.servers, "documents")
    unread = sum(max(0, each.end - max(each.start, done.get(each.partition, 0))) for each in read)
    deployment, topics = change.begin("rebuild", wanted, keep, unread)
    starts = end_offsets(change.admin, topics["work"])
    change.place_group(topics["work"], starts)
    change.place_group(topics["documents"], {each.partition: each.end for each in read})
    sources = {each.partition: each.end - 1 for each in read if each.end}
    writer = Writer(change.client, Keys(prefix, deployment.partitions), deployment.epoch)
    for number, offset in starts.items():
        writer.partition(PartitionRecord(number, offset, sources))
    routes = (RoutingRecord(reached=dict(piece)) for piece in chunked(spool.routes(), 1000))
    records = chain(routes, refusals, _with_watches(names), rebuilt_inboxes(change, spool))
    install(change, writer, records, model.version, operator_choices(model.census))
    rejected = _queue_rejections(change, spool.rejections())
    change.finish(deployment)
    return rejected


def _with_watches(names: Iterable[NameRecord]) -> Iterator[NameRecord | RoutingRecord]:
    for record in names:
        yield record
        yield RoutingRecord(watches=[each.watch for each in record.watches])


def _queue_rejections(change: EpochChange, messages: Iterable[bytes]) -> int:
    """The workers count and publish them, as they do any other."""
    count, topic = 0, change.servers.topic("work")
    for piece in chunked(messages, 1000):
        records = (Work("rejection", "", message).pack() for message in piece)
        for delivery in [change.producer.send(topic, each) for each in records]:
            delivery.get(timeout=120)
        count += len(piece)
    return count

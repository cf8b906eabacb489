"""Bring back a backup, and have the workers replay the work topic from where it was taken."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from msgspec.structs import replace

from namedis.clusters.inputs import Forget
from namedis.clusters.records import Head, PersonTies, Watching
from namedis.perplexity.census import Census
from stream.messages.work import unpack_or_reject
from stream.migrations.upgrade import upgrade
from stream.migrations.work import undoes_a_removal
from stream.recovery.archive import BackupHeader, Record, Trailer
from stream.recovery.epoch_change import EpochChange, install
from stream.servers.clients import KafkaRecord
from stream.servers.reading import OffsetRange, read_range, read_topic, retained
from stream.servers.topics import end_offsets, first_offsets
from stream.store.alerts import OWN
from stream.store.deployment import Deployment
from stream.store.keys import Keys
from stream.store.reader import Store
from stream.store.recovery.records import NameRecord, PartitionRecord, RoutingRecord
from stream.store.recovery.writing import Writer

_OUTLAST_A_FORGET = ("watch", "unwatch", "allow", "forget_person")


@dataclasses.dataclass(frozen=True, slots=True)
class Contents:
    """A backup without its names, once all of it has been seen to be whole."""

    deployment: Deployment
    partitions: list[PartitionRecord]
    reached: dict[int, int]
    """For each work partition, the highest offset that it or any of its names has come to."""
    trailer: Trailer

    @classmethod
    def of(cls, records: Iterable[Record]) -> Self:
        partitions: list[PartitionRecord] = []
        reached: dict[int, int] = {}
        for record in records:
            match record:
                case BackupHeader():
                    deployment = record.deployment
                case PartitionRecord():
                    partitions.append(record)
                    reached[record.number] = record.offset
                case NameRecord():
                    number = Keys("", deployment.partitions).partition(record.name)
                    reached[number] = max(reached[number], record.applied)
                case RoutingRecord():
                    for id, inbox in record.inboxes.items():
                        number = Keys("", deployment.partitions).partition(id)
                        reached[number] = max(reached[number], inbox.heard.get(OWN, -1) + 1)
                case Trailer():
                    trailer = record
        return cls(deployment, partitions, reached, trailer)


def losses(change: EpochChange, contents: Contents) -> Iterator[str]:
    """What Kafka no longer has of that which came after the backup."""
    for kind in ("documents", "work"):
        if not _continues(change, contents, kind):
            yield f"{change.servers.topic(kind)} is not the topic that it was at the backup"
            return
    if change.published.bypassed > contents.deployment.epoch:
        yield "a rebuild since the backup has read messages that the work topic never got"
    for offsets, partition in zip(_work(change, contents), contents.partitions, strict=True):
        if (gone := offsets.start - partition.offset) > 0:
            where = f"partition {partition.number} of {offsets.topic}"
            yield f"retention has removed {gone} records from {where}"
    starts = {each.number: each.offset for each in contents.partitions}
    replay = read_topic(change.admin, change.consumer, change.topic("work"), starts)
    if undoes_a_removal(contents.deployment, replay):
        yield "the replay would put pages after their removal, for a name with a new normal form"


def restore(change: EpochChange, contents: Contents, records: Iterable[Record]) -> Deployment:
    """Replace the state. Where Kafka has lost something, go on with what is left."""
    same = {kind: _continues(change, contents, kind) for kind in ("documents", "work")}
    ranges = _work(change, contents)
    forgets: dict[str, int] = {}
    partitions = [_resumed(each, ranges[each.number], same) for each in contents.partitions]
    for each in partitions:
        ahead = read_range(change.consumer, ranges[each.number]._replace(start=each.offset))
        forgets |= forgets_in(ahead, each.source_offsets)
    epoch = change.next_epoch(contents.deployment.epoch)
    deployment, topics = change.begin(
        "restore", dataclasses.replace(contents.deployment, epoch=epoch)
    )
    change.place_group(topics["work"], {each.number: each.offset for each in partitions})
    if not same["documents"]:
        change.place_group(topics["documents"], first_offsets(change.admin, topics["documents"]))
    writer = Writer(change.client, Keys(change.servers.prefix, deployment.partitions), epoch)
    for each in partitions:
        writer.partition(each)
    kept = without_forgotten(_names_and_routing(records, same["work"]), forgets, writer)
    install(change, writer, kept, contents.trailer.model, Census.unpack(contents.trailer.choices))
    change.finish(deployment)
    upgrade(Store(change.client, change.servers.prefix, deployment), change.admin, change.servers)
    return deployment


def _names_and_routing(
    records: Iterable[Record], same_work: bool
) -> Iterator[NameRecord | RoutingRecord]:
    for record in records:
        if isinstance(record, NameRecord):
            yield record if same_work else replace(record, applied=0)
        elif isinstance(record, RoutingRecord):
            yield record if same_work else record.for_a_new_work_topic()


def _work(change: EpochChange, contents: Contents) -> list[OffsetRange]:
    """What the work topic holds. One that is missing, or of another size, will be made anew."""
    work, count = change.topic("work"), contents.deployment.partitions
    if work and work.partitions == count:
        return retained(change.admin, work)
    return [OffsetRange(change.servers.topic("work"), number, 0, 0) for number in range(count)]


def _continues(change: EpochChange, contents: Contents, kind: str) -> bool:
    """Whether the backup's offsets in a topic still stand for the same messages."""
    topic = change.topic(kind)
    if topic is None or topic.id != contents.deployment.topic_ids.get(kind):
        return False
    ends = end_offsets(change.admin, topic)
    if kind == "work":
        whole = topic.partitions == len(contents.partitions)
        return whole and all(ends[number] >= offset for number, offset in contents.reached.items())
    applied = (each for record in contents.partitions for each in record.source_offsets.items())
    return all(ends.get(source, 0) > offset for source, offset in applied)


def _resumed(record: PartitionRecord, work: OffsetRange, same: dict[str, bool]) -> PartitionRecord:
    if not same["work"]:
        record = replace(record, offset=0, relayed={}, relays=[])
    if not same["documents"]:
        # Old work would raise the source offsets, and new messages would pass for repeats.
        return replace(record, offset=work.end, source_offsets={})
    return replace(record, offset=max(record.offset, work.start))


def forgets_in(records: Iterable[KafkaRecord], source_offsets: Mapping[int, int]) -> dict[str, int]:
    """For each name, the work offset of the last `forget` before which all can be skipped."""
    seen, forgets, lasting = dict(source_offsets), {}, set()
    for record in records:
        work = unpack_or_reject(record)
        if work.name and work.kind in _OUTLAST_A_FORGET:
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
            yield replace(emptied, watches=watches, ties=PersonTies())
    for name, offset in forgets.items():
        writer.forgotten(name, offset)

"""Bring back a backup, and have the workers replay the work topic from where it was taken."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec
from more_itertools import chunked

from namedis.perplexity.census import Census
from stream.recovery.archive import Header, Name, Partition, Record, Trailer
from stream.recovery.epoch_change import EpochChange
from stream.recovery.forgetting import forgets_in_work
from stream.recovery.model import Recount
from stream.recovery.reading import OffsetRange, retained
from stream.recovery.writing import Writer
from stream.servers.topics import Topic, end_offsets, first_offsets
from stream.store.deployment import Deployment
from stream.store.keys import Keys
from stream.store.model import ModelStore


@dataclass(frozen=True, slots=True)
class Contents:
    """A backup without its names, once all of it has been seen to be whole."""

    deployment: Deployment
    partitions: list[Partition]
    reached: dict[int, int]
    """For each work partition, the highest offset that it or any of its names has come to."""
    trailer: Trailer

    @staticmethod
    def of(records: Iterable[Record]) -> "Contents":
        partitions: list[Partition] = []
        reached: dict[int, int] = {}
        for record in records:
            match record:
                case Header():
                    deployment = record.deployment
                case Partition():
                    partitions.append(record)
                    reached[record.number] = record.offset
                case Name():
                    number = Keys("", deployment.partitions).partition(record.name)
                    reached[number] = max(reached[number], record.applied)
                case Trailer():
                    trailer = record
        return Contents(deployment, partitions, reached, trailer)


def losses(epoch_change: EpochChange, contents: Contents) -> Iterator[str]:
    """What Kafka no longer has of that which came after the backup."""
    work = epoch_change.topic("work")
    for kind in ("documents", "work"):
        if not _continues(epoch_change, contents, epoch_change.topic(kind), kind):
            yield f"{epoch_change.servers.topic(kind)} is not the topic that it was at the backup"
            return
    assert work is not None
    for stretch, partition in zip(
        retained(epoch_change.admin, work), contents.partitions, strict=True
    ):
        if (gone := stretch.start - partition.offset) > 0:
            where = f"partition {partition.number} of {work.name}"
            yield f"retention has removed {gone} records from {where}"


def restore(epoch_change: EpochChange, contents: Contents, records: Iterable[Record]) -> Deployment:
    """Replace the state. Where Kafka has lost something, go on with what is left."""
    prefix = epoch_change.servers.prefix
    deployment, topics = epoch_change.begin("restore", contents.deployment)
    same = {k: _continues(epoch_change, contents, topics[k], k) for k in ("documents", "work")}
    stretches = retained(epoch_change.admin, topics["work"])
    partitions = [_resumed(each, stretches[each.number], same) for each in contents.partitions]
    epoch_change.place_group(topics["work"], {each.number: each.offset for each in partitions})
    if not same["documents"]:
        epoch_change.place_group(
            topics["documents"], first_offsets(epoch_change.admin, topics["documents"])
        )
    writer = Writer(epoch_change.client, Keys(prefix, deployment.partitions), deployment.epoch)
    forgotten: dict[str, int] = {}
    for partition in partitions:
        writer.partition(partition)
        ahead = stretches[partition.number]._replace(start=partition.offset)
        forgotten |= forgets_in_work(epoch_change.consumer, ahead, partition.marks)
    names = (each for each in records if isinstance(each, Name))
    if not same["work"]:
        names = (msgspec.structs.replace(each, applied=0) for each in names)
    recount = Recount()
    for piece in chunked(_written(names, forgotten, writer, recount), 1000):
        epoch_change.queue_republish(piece)
    if contents.trailer.model:
        choices = Census.unpack(contents.trailer.choices)
        recount.publish(ModelStore(epoch_change.client, prefix), contents.trailer.model, choices)
    epoch_change.finish(deployment)
    return deployment


def _written(
    names: Iterable[Name], forgotten: dict[str, int], writer: Writer, recount: Recount
) -> Iterator[str]:
    """Write the names, and yield each. Of those forgotten since the backup only a mark is kept."""
    for record in names:
        if record.applied >= forgotten.get(record.name, 0):
            forgotten.pop(record.name, None)
            stored = record.stored()
            writer.name(record.name, stored, record.applied)
            recount.add(record.name, stored)
        yield record.name
    for name, applied in forgotten.items():
        writer.forgotten(name, applied)
    writer.flush()


def _continues(
    epoch_change: EpochChange, contents: Contents, topic: Topic | None, kind: str
) -> bool:
    """Whether the backup's offsets in this topic still stand for the same messages."""
    if topic is None or topic.id != contents.deployment.topic_ids.get(kind):
        return False
    ends = end_offsets(epoch_change.admin, topic)
    if kind == "work":
        whole = topic.partitions == len(contents.partitions)
        return whole and all(ends[number] >= offset for number, offset in contents.reached.items())
    marks = (mark for partition in contents.partitions for mark in partition.marks.items())
    return all(ends.get(source, 0) > offset for source, offset in marks)


def _resumed(partition: Partition, work: OffsetRange, same: dict[str, bool]) -> Partition:
    if not same["documents"]:
        # Old work would raise the marks, and the new topic's messages would pass for replays.
        return msgspec.structs.replace(partition, offset=work.end, marks={})
    offset = max(partition.offset, work.start) if same["work"] else work.start
    return msgspec.structs.replace(partition, offset=offset)

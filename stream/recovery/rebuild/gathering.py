"""Read all that a rebuild needs into its spool: the old state, the old order, and every message."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import msgspec

from namedis.clusters.inputs import Watch
from namedis.errors import Rejected
from stream.errors import Failure
from stream.messages.converting import Converter, finish
from stream.messages.incoming import parse
from stream.messages.mapping import FieldMapping
from stream.messages.work import Work, relays_in, unpack_or_reject
from stream.migrations.upgrade import moved_refusals
from stream.migrations.work import as_written_today
from stream.processes import cores, map_in_order
from stream.recovery.epoch_change import EpochChange
from stream.recovery.rebuild.previous import (
    PreviousName,
    PreviousState,
    read_previous,
    read_previous_state,
)
from stream.recovery.rebuild.spool import Spool
from stream.servers.barrier_header import Barrier
from stream.servers.clients import KafkaRecord
from stream.servers.reading import read_range, retained
from stream.servers.topics import KafkaTopic
from stream.store.damage import DAMAGE
from stream.store.reader import Store
from stream.store.recovery.notes import Notes
from stream.store.recovery.reading import read_partition
from stream.store.recovery.records import PartitionRecord

_WATCH = re.compile(rb'"\s*watch\s*"', re.IGNORECASE)
_STATE_NOTE = ""
"""The field among the notes that is no name's."""


def gather_previous(change: EpochChange, spool: Spool) -> PreviousState:
    """From the old state or, after an interrupted rebuild, from the notes that it left."""
    state, old = PreviousState(), change.old
    if old and old.recovering == "rebuild":
        for name, packed in _notes(change).read():
            if name == _STATE_NOTE:
                state = msgspec.msgpack.decode(packed, type=PreviousState)
            else:
                spool.add_previous(name, msgspec.msgpack.decode(packed, type=PreviousName))
    elif old and old.recovering != "restore":
        store = Store(change.client, change.servers.prefix, old)
        state = read_previous_state(store)
        if not _same_topic(change, "documents"):
            state.source_offsets = []
        _gather_relays(change, store, state)
        with suppress(*DAMAGE):
            state.refusals += moved_refusals(store, change.admin, change.servers)
        for name, previous in read_previous(store):
            spool.add_previous(name, previous)
    return state


def note_previous(change: EpochChange, spool: Spool, state: PreviousState) -> None:
    """Leave what `gather_previous` found where a second attempt finds it."""
    if change.old and change.old.recovering == "rebuild":
        return
    notes = chain([(_STATE_NOTE, state)], spool.previous())
    _notes(change).write((name, msgspec.msgpack.encode(value)) for name, value in notes)


def gather_positions(change: EpochChange, spool: Spool) -> None:
    work = change.topic("work") if _same_topic(change, "documents") else None
    for offsets in retained(change.admin, work) if work else ():
        records = read_range(change.consumer, offsets)
        spool.add_positions((as_written_today(unpack_or_reject(r)), r.offset) for r in records)


def watched_names(records: Iterable[KafkaRecord], mapping: FieldMapping | None) -> Iterator[str]:
    """The names of every watch among the messages."""
    for record in records:
        # Spares most pages from being parsed twice.
        if _WATCH.search(record.value or b""):
            with suppress(Rejected):
                _, given = parse(record.value, record.timestamp, mapping)
                yield from given.names if isinstance(given, Watch) else ()


@dataclass(frozen=True, slots=True)
class MessageReader:
    converter: Converter
    documents: KafkaTopic
    state: PreviousState

    def gather(self, records: Iterable[KafkaRecord], spool: Spool) -> int:
        """Read the pages on all cores. Returns how many messages there were."""
        count = 0
        for work, barrier in map_in_order(self._read, records, _size, cores()):
            count += 1
            if work.kind == "rejection":
                spool.add_rejection(work.body)
            else:
                spool.add_work(work, self.state.had_applied(work), barrier)
        return count

    def _read(self, record: KafkaRecord) -> tuple[Work, dict[int, int] | None]:
        work, barrier = finish(self.converter.steps(record)).work, None
        # Format 2 applied a message whose header could not be read, so a removal with one holds.
        with suppress(Rejected):
            barrier = Barrier.of(record, self.documents)
        return work, barrier.outside(record.partition) if barrier else None


def _gather_relays(change: EpochChange, store: Store, state: PreviousState) -> None:
    """Find what waits in the outboxes and the work topic, and is no repeat of what was applied."""
    partitions = {number: PartitionRecord(number, 0) for number in range(store.keys.partitions)}
    for number in partitions:
        with suppress(Failure, *DAMAGE):
            partitions[number] = read_partition(store.client, store.keys, number)
    work = _same_topic(change, "work")
    held = dict(enumerate(retained(change.admin, work))) if work else {}
    for number, partition in partitions.items():
        offsets = held.get(number)
        if not (offsets and offsets.start <= partition.offset <= offsets.end):
            state.lost_work.add(number)
        waiting: Iterable[Work] = relays_in(partition)
        if offsets:
            ahead = offsets.since(partition.offset)
            waiting = chain(waiting, map(unpack_or_reject, read_range(change.consumer, ahead)))
        for each in (each for each in waiting if each.relay):
            assert each.relay
            applied = partitions[store.keys.partition(each.key)].relayed
            if each.relay.sequence <= applied.get(each.relay.partition, -1):
                continue
            if each.source:
                state.pending_relays.add((as_written_today(each).name, *each.source[:2]))
            elif each.kind in ("departure", "forget_person"):
                state.pending_removals.append(each.pack())


def _notes(change: EpochChange) -> Notes:
    return Notes(change.client, change.servers.prefix, "rebuild")


def _size(record: KafkaRecord) -> int:
    return len(record.value or b"")


def _same_topic(change: EpochChange, kind: str) -> KafkaTopic | None:
    """The topic, if old offsets in it still stand for the same messages."""
    topic, ids = change.topic(kind), change.old.topic_ids if change.old else {}
    return topic if topic and ids.get(kind, topic.id) == topic.id else None

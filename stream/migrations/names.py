"""Move stored names to their new normal form, with all that they hold.

Each name's content is noted in Redis before it is touched. So a second attempt after a crash does
the same again, and publishes the same bytes.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import msgspec

from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Forget, Input
from namedis.clusters.publishing import snapshot
from namedis.clusters.records import NameChange
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.migrations import current_watch, merged
from stream.store import changes
from stream.store.reader import Store
from stream.store.recovery.notes import Notes
from stream.store.recovery.reading import read_name
from stream.store.recovery.records import NameRecord, RoutingRecord
from stream.store.recovery.writing import Writer


class _Move(msgspec.Struct):
    old_names: list[str]
    records: list[NameRecord] = []
    """The new name and then the old ones, as they were before the move began."""


def note_moves(notes: Notes, moves: Mapping[str, list[str]]) -> None:
    notes.write((new, msgspec.msgpack.encode(_Move(old))) for new, old in moves.items())


def move_names(store: Store, notes: Notes) -> int:
    """Make the moves that are noted, and return how many names have moved."""
    moved = 0
    for new, packed in dict(notes.read()).items():
        noted = msgspec.msgpack.decode(packed, type=_Move)
        if not noted.records:
            noted.records = [read_name(store, name) for name in (new, *noted.old_names)]
            notes.set(new, msgspec.msgpack.encode(noted))
        _move(store, noted.records[0], noted.records[1:])
        notes.remove(new)
        moved += len(noted.old_names)
    return moved


def rename_in_watches(store: Store) -> None:
    """Give each watch, and the copy that each of its names holds, the names' new forms."""
    writer = Writer(store.client, store.keys, store.deployment.epoch)
    for old in store.watches:
        if (watch := current_watch(old)) != old:
            copies = store.watches.copies([(name, watch.id) for name in watch.names])
            for name, copy in zip(watch.names, copies, strict=True):
                if copy:
                    packed = msgspec.json.encode(replace(copy, watch=current_watch(copy.watch)))
                    store.client.hset(store.keys.of_name(name, "watches"), mapping={old.id: packed})
            writer.routing(RoutingRecord(watches=[watch]))
    writer.flush()


def _move(store: Store, target: NameRecord, sources: Sequence[NameRecord]) -> None:
    """Consumers get a reset of each source, and the target whole. It is then due for a refit."""
    keys, epoch, method = store.keys, store.deployment.epoch, store.method()
    model, writer = store.models.load(), Writer(store.client, keys, epoch)

    def apply(live: LiveName, given: Input) -> NameChange:
        return step(live, given, method, model, epoch)

    def publish(name: str, change: NameChange) -> None:
        writer.publish(keys.partition(name), changes.messages(change))

    for source in sources:
        live = LiveName(NameState(source.name, replace(source.stored(), watches={})))
        gone = dict.fromkeys(each.watch.id for each in source.watches)
        allowed = dict.fromkeys(source.refusals, False)
        forgotten = replace(apply(live, Forget()), watches=gone, refusals=allowed)
        writer.change(live.state, forgotten, source.applied)
        publish(source.name, forgotten)
    live = merged(target.name, target.stored(), (each.stored() for each in sources), apply)
    state, version = live.state, target.head.version if target.head.epoch == epoch else 0
    if state.documents:
        state.head = state.head.replace(epoch=epoch)
        updates = snapshot(live, method.calibration, first_version=version + 1)
        state.head = state.head.replace(version=updates[-1].version)
        publish(target.name, NameChange(state.head, updates))
    sent = _sent_times(state, [*sources, target])
    writer.name(NameRecord.of(state.stored(), name=target.name, applied=target.applied, sent=sent))
    writer.flush()


def _sent_times(state: NameState, records: Iterable[NameRecord]) -> dict[int, int]:
    """Documents keep their ages under their new numbers."""
    times = {}
    for record in records:
        for number, features in record.stored().documents.items():
            if number in record.sent:
                times[state.numbers[features.id]] = record.sent[number]
    return times

"""Bring a state of format 1 to format 2, which has another normal form for a few names.

The names that must move are noted in Redis first, and each one's content before it is touched. So
a second attempt after a crash does the same again, and publishes the same bytes.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from typing import Any

import msgspec

from namedis.names.normal import migrated_name
from namedis.perplexity.census import Census
from namedis.settings import Settings
from stream.errors import Failure
from stream.messages.work import Work
from stream.migrations.moving import move
from stream.store.deployment import FORMAT, Deployment, write_deployment
from stream.store.model import ModelStore
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.store.recovery.notes import Notes
from stream.store.recovery.reading import count_totals, read_name
from stream.store.recovery.records import NameRecord
from stream.store.recovery.writing import Writer


class _Move(msgspec.Struct):
    old_names: list[str]
    records: list[NameRecord] = []
    """The new name and then the old ones, as they were before the move began."""


def planned_moves(names: Iterable[str]) -> dict[str, list[str]]:
    """The old names that become each new one."""
    moves = defaultdict(list)
    for name in names:
        if (new := migrated_name(name)) != name:
            moves[new].append(name)
    return moves


def upgrade(store: Store) -> int:
    """Upgrade a state that no worker writes to. Returns how many names have moved."""
    deployment, notes = store.deployment, Notes(store.client, store.keys.prefix, "upgrade")
    if deployment.recovering not in ("", "upgrade"):
        raise Failure(f"A `namedis {deployment.recovering}` has not finished. Run it again first.")
    if deployment.format < FORMAT:
        moves = planned_moves(store.directory.names())
        notes.write((new, msgspec.msgpack.encode(_Move(old))) for new, old in moves.items())
        deployment = replace(upgraded_record(store), recovering="upgrade")
        write_deployment(store.client, store.keys.prefix, deployment)
    if not deployment.recovering:
        return 0
    store = Store(store.client, store.keys.prefix, deployment)
    moved = sum(_move(store, notes, new, packed) for new, packed in dict(notes.read()).items())
    writer = Writer(store.client, store.keys, deployment.epoch)
    for number in range(store.keys.partitions):
        writer.counters(number, count_totals(store, number))
    writer.flush()
    write_deployment(store.client, store.keys.prefix, replace(deployment, recovering=""))
    return moved


def upgraded_record(store: Store) -> Deployment:
    """Move the pins, have empty names removed, and return the record in the current format."""
    _remove_empty_names(store)
    models = ModelStore(store.client, store.keys.prefix)
    if planned_moves(models.load().census.pins):
        models.amend(with_migrated_pins)
    settings = current_settings(store.deployment).to_toml()
    return replace(store.deployment, format=FORMAT, settings=settings)


def with_migrated_pins(census: Census) -> Census:
    """A name that had the new form already keeps its own pin."""
    pins = sorted(census.pins.items(), key=lambda pin: migrated_name(pin[0]) == pin[0])
    return replace(census, pins={migrated_name(name): rank for name, rank in pins})


def current_settings(deployment: Deployment) -> Settings:
    """Format 1 spelled out its defaults. Those were nobody's choice, and give way to today's."""
    tables = msgspec.toml.decode(deployment.settings)
    if deployment.format == 1:
        defaults = msgspec.toml.decode((files(__package__) / "format_1.toml").read_text())
        for table, values in tables.items():
            tables[table] = {k: v for k, v in values.items() if defaults[table].get(k) != v}
    return Settings.from_toml(msgspec.toml.encode(tables).decode())


def _remove_empty_names(store: Store) -> None:
    """Format 1 kept a name after its last document. Any step now ends it, so each is sent one."""
    writer = Writer(store.client, store.keys, store.deployment.epoch)
    for partition, key in enumerate(store.keys.of_all("largest")):
        empty: Any = store.client.zrangebyscore(key, 0, 0)
        staying = (name for name in map(bytes.decode, empty) if migrated_name(name) == name)
        steps = (Work("republish", name) for name in staying)
        writer.publish(partition, (OutboxMessage("work", None, each.pack()) for each in steps))
    writer.flush()


def _move(store: Store, notes: Notes, new: str, packed: bytes) -> int:
    noted = msgspec.msgpack.decode(packed, type=_Move)
    if not noted.records:
        noted.records = [read_name(store, name) for name in (new, *noted.old_names)]
        notes.set(new, msgspec.msgpack.encode(noted))
    move(store, noted.records[0], noted.records[1:])
    notes.remove(new)
    return len(noted.old_names)

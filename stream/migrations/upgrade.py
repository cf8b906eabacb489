"""Bring a state of format 1 or 2 to format 3.

The deployment is marked while the steps run, and each step can be run again after a crash.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Any

import msgspec
from more_itertools import chunked

from namedis.evidence.features import Features
from namedis.migrations import current_pins, planned_moves
from namedis.names.normal import name_hash
from namedis.settings import Settings
from stream.errors import Failure
from stream.messages.work import Work, relays_in, unpack_or_reject
from stream.migrations.alerts import queue_renewals
from stream.migrations.indexes import reindex
from stream.migrations.names import move_names, note_moves, rename_in_watches
from stream.migrations.routes import convert_routes
from stream.servers.clients import Admin, KafkaRecord
from stream.servers.kafka import connect_consumer
from stream.servers.reading import read_topic
from stream.servers.redis import ERRORS
from stream.servers.topics import describe_topic
from stream.settings import ServerSettings
from stream.store.deployment import FORMAT, Deployment, read_deployment, write_deployment
from stream.store.keys import upgrade_lease_key
from stream.store.leases import LEASE_SECONDS, Leases
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.store.recovery.notes import Notes
from stream.store.recovery.reading import all_names, count_totals, read_partition, read_refusals
from stream.store.recovery.records import RoutingRecord
from stream.store.recovery.writing import Writer


def needs_upgrade(deployment: Deployment) -> bool:
    return deployment.recovering == "upgrade" or deployment.format < FORMAT


def upgrade(store: Store, admin: Admin, servers: ServerSettings, move: bool = True) -> int:
    """Upgrade a state that no worker writes to. Returns how many names have moved.

    Consumers notice a move. So without `move`, a state whose names must move is left as it is.
    """
    client, prefix = store.client, servers.prefix
    with _one_at_a_time(store):
        deployment = read_deployment(client, prefix) or store.deployment
        if deployment.recovering not in ("", "upgrade"):
            raise Failure(f"A `namedis {deployment.recovering}` has not finished. Run it again.")
        if not needs_upgrade(deployment):
            return 0
        notes = Notes(client, prefix, "upgrade")
        if deployment.format < FORMAT:
            deployment = _begin(Store(client, prefix, deployment), admin, servers, notes, move)
        store = Store(client, prefix, deployment)
        waiting = _waiting_work(store, admin, servers)
        convert_routes(store, _relayed_documents(store, waiting))
        moved = move_names(store, notes)
        rename_in_watches(store)
        _start_missing_ages(store)
        _recount(store)
        reindex(store)
        queue_renewals(store)
        write_deployment(client, prefix, replace(deployment, recovering=""))
    return moved


def moved_refusals(store: Store, admin: Admin, servers: ServerSettings) -> Iterator[RoutingRecord]:
    """For a rebuild of an earlier format: the refusals of moving names, under their new forms."""
    for new, olds in _names_to_move(store, admin, servers).items():
        if refusals := [h for name in (new, *olds) for h in store.load_light(name).stored.refusals]:
            yield RoutingRecord(store.keys.partition(new), refusals={name_hash(new): refusals})


def _names_to_move(store: Store, admin: Admin, servers: ServerSettings) -> dict[str, list[str]]:
    """The stored names that become each new one."""
    if store.deployment.format == FORMAT:
        return {}
    names = set(all_names(store))
    hashes = {hashed for record in read_refusals(store) for hashed in record.refusals}
    # Redis has only the hash of a forgotten name that refuses. Kafka may still spell it.
    if hashes := hashes - set(map(name_hash, names)):
        keys = (record.key or b"" for record in _work_records(admin, servers, {}))
        spelt = (key.decode(errors="replace") for key in keys)
        names.update(name for name in spelt if name_hash(name) in hashes)
    return planned_moves(sorted(names), store.deployment.format)


def current_settings(deployment: Deployment) -> Settings:
    """A record spells out its defaults. Those were nobody's choice, and give way to today's."""
    tables = msgspec.toml.decode(deployment.settings)
    if deployment.format < FORMAT:
        former = files(__package__) / f"format_{deployment.format}.toml"
        for table, defaults in msgspec.toml.decode(former.read_text()).items():
            tables[table] = {k: v for k, v in tables.get(table, {}).items() if defaults.get(k) != v}
    return Settings.from_toml(msgspec.toml.encode(tables).decode())


@contextmanager
def _one_at_a_time(store: Store) -> Iterator[None]:
    """Several new workers may start at once."""
    leases, done = Leases(store.client), threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_SECONDS / 5):
            with suppress(*ERRORS):
                leases.renew()

    threading.Thread(target=renew, daemon=True).start()
    try:
        while not done.is_set():
            with leases.hold(upgrade_lease_key(store.keys.prefix)) as held:
                if held:
                    yield
                    return
            time.sleep(0.2)
    finally:
        done.set()


def _begin(
    store: Store, admin: Admin, servers: ServerSettings, notes: Notes, move: bool
) -> Deployment:
    """Do all that depends on the old format's number, and mark the deployment."""
    old, moves = store.deployment, _names_to_move(store, admin, servers)
    if moves and not move:
        raise Failure(
            f"The stored names have an earlier normal form, and {sum(map(len, moves.values())):,} "
            "must move. Run `namedis upgrade`."
        )
    note_moves(notes, moves)
    _remove_empty_names(store, {name for group in moves.values() for name in group})
    models = store.models
    if planned_moves(models.load().census.pins, old.format):
        models.amend(partial(current_pins, format=old.format))
    settings = current_settings(old).to_toml()
    marked = replace(old, format=FORMAT, settings=settings, recovering="upgrade")
    write_deployment(store.client, servers.prefix, marked)
    return marked


def _waiting_work(store: Store, admin: Admin, servers: ServerSettings) -> Iterator[Work]:
    """What the outboxes and the work topic hold for the new workers."""
    numbers = range(store.keys.partitions)
    partitions = [read_partition(store.client, store.keys, number) for number in numbers]
    yield from (work for each in partitions for work in relays_in(each))
    starts = {each.number: each.offset for each in partitions}
    yield from map(unpack_or_reject, _work_records(admin, servers, starts))


def _relayed_documents(store: Store, waiting: Iterator[Work]) -> list[Features]:
    documents, any_waits = [], False
    for work in waiting:
        any_waits = True
        if work.relay and work.kind == "features":
            documents.append(Features.unpack(work.body))
    counters = store.keys.of_all("counters")
    # Work for a name that has moved is relayed too, and later commands must wait for it.
    if any_waits or any(store.client.hexists(key, "unwatched") for key in counters):
        store.routes.note_use()
    return documents


def _work_records(
    admin: Admin, servers: ServerSettings, starts: dict[int, int]
) -> Iterator[KafkaRecord]:
    topic = describe_topic(admin, servers.topic("work"))
    with closing(connect_consumer(servers, fetch_max_wait_ms=20)) as consumer:
        yield from read_topic(admin, consumer, topic, starts)


def _remove_empty_names(store: Store, moving: set[str]) -> None:
    """Format 1 kept a name after its last document. Any step now ends it, so each is sent one."""
    writer = Writer(store.client, store.keys, store.deployment.epoch)
    for partition, key in enumerate(store.keys.of_all("largest")):
        empty: Any = store.client.zrangebyscore(key, 0, 0)
        steps = (Work("republish", n) for n in map(bytes.decode, empty) if n not in moving)
        writer.publish(partition, (OutboxMessage("work", None, each.pack()) for each in steps))
    writer.flush()


def _start_missing_ages(store: Store) -> None:
    """Format 1 did not note when a document was sent. Its age counts from the upgrade."""
    now = int(time.time() * 1000)
    for name in store.directory.names():
        key = store.keys.beside(name, "sent")
        for numbers in chunked(store.load_light(name).ids, 1000):
            store.client.zadd(key, {f"{number} {name}": now for number in numbers}, nx=True)


def _recount(store: Store) -> None:
    writer = Writer(store.client, store.keys, store.deployment.epoch)
    for number in range(store.keys.partitions):
        totals, key = count_totals(store, number), store.keys.of_partition(number, "counters")
        # The first extractor had no counter of its own.
        later = store.client.hscan_iter(key, "extractor:[2-9]")
        totals["extractor:1"] = totals["documents"] - sum(int(count) for _, count in later)
        writer.counters(number, totals)
    writer.flush()

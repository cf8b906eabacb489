"""Spread the state over another number of partitions, with nothing from Kafka's past.

First the work that waits is applied. Then a backup of the state is left in a topic of its own,
where a second attempt finds it after a crash, and is written back under the new partitions.
"""

import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs

from namedis.names.normal import name_hash
from namedis.perplexity.census import Census
from namedis.routing import Route
from stream.deployment.agreement import survey
from stream.errors import Failure
from stream.messages.mapping import FieldMapping
from stream.migrations.upgrade import current_settings, upgrade
from stream.monitoring.health import Health
from stream.recovery.archive import Record, Trailer, read_archive, write_archive
from stream.recovery.backup import Backup
from stream.recovery.epoch_change import STASH, EpochChange, install
from stream.recovery.restore import Contents
from stream.servers.kafka import close_producer, connect_consumer, connect_producer
from stream.servers.reading import read_range, retained
from stream.servers.topics import committed_offsets, create_topic, end_offsets, ensure_topics
from stream.store.deployment import Deployment, read_deployment, write_deployment
from stream.store.keys import Keys, losses_key
from stream.store.progress import read_progress
from stream.store.reader import Store
from stream.store.recovery.records import NameRecord, PartitionRecord, RoutingRecord
from stream.store.recovery.writing import Writer
from stream.worker.direct import DirectBroker
from stream.worker.setup import Setup, make_loop, outages

COMMAND = "rebuild --partitions"
_PIECE_BYTES = 512 << 10
_STASH_MILLISECONDS = 30 * 86_400_000
_CACHE_BYTES = 200 << 20


def is_enough(change: EpochChange, wanted: Deployment) -> bool:
    """Whether only the partitions change, and Redis holds a state that Kafka agrees with."""
    old, work = change.old, change.topic("work")
    if old and old.recovering == COMMAND:
        return True
    if not old or not work or old.recovering:
        return False
    if old.partitions == work.partitions == wanted.partitions:
        return False
    settings = current_settings(old).to_toml()
    if (old.method, old.discover, settings) != (wanted.method, wanted.discover, wanted.settings):
        return False
    store = Store(change.client, change.servers.prefix, old)
    return not survey(store, change.admin, change.servers, may_have_grown=True).findings


def repartition(change: EpochChange, wanted: Deployment, mapping: FieldMapping | None) -> Trailer:
    """Returns the backup's trailer, which counts the names and documents."""
    assert change.old
    with tempfile.TemporaryDirectory(prefix="namedis-") as folder:
        path = Path(folder) / "state"
        if change.old.recovering == COMMAND:
            _fetch_stash(change, path)
        else:
            _require_right_to_delete(change)
            _apply_waiting_work(change, mapping)
            write_archive(path, Backup(_store(change)))
            _stash(change, path)
        contents = Contents.of(read_archive(path))
        old = contents.deployment
        new = replace(old, partitions=wanted.partitions, epoch=wanted.epoch, topic_ids={})
        deployment = _begin(change, old, new)
        keys = Keys(change.servers.prefix, deployment.partitions)
        writer = Writer(change.client, keys, deployment.epoch)
        for record in _partitions(change, contents.partitions):
            writer.partition(record)
        choices = Census.unpack(contents.trailer.choices)
        install(change, writer, _moved(read_archive(path), keys), contents.trailer.model, choices)
    change.finish(deployment)
    return contents.trailer


def _store(change: EpochChange) -> Store:
    deployment = read_deployment(change.client, change.servers.prefix)
    assert deployment
    return Store(change.client, change.servers.prefix, deployment)


def _apply_waiting_work(change: EpochChange, mapping: FieldMapping | None) -> None:
    """Leave nothing in the work topic or an outbox, and nothing applied that Kafka will give again.

    After a worker was killed, that takes the messages which it had read but not yet committed.
    """
    servers, admin = change.servers, change.admin
    upgrade(_store(change), admin, servers)
    store, topics = _store(change), ensure_topics(admin, servers)
    topics["work"] = replace(topics["work"], partitions=store.keys.partitions)
    setup = Setup(servers, store, topics, admin, mapping, _CACHE_BYTES)
    with ExitStack() as stack:
        consumer = connect_consumer(servers, fetch_max_wait_ms=5, max_poll_records=200)
        stack.callback(consumer.close)
        # A producer of its own, as it will remember the work topic's old partitions.
        stack.callback(close_producer, producer := connect_producer(servers))
        broker = DirectBroker(servers, topics, admin, consumer, producer)
        loop = make_loop(setup, broker, *outages(Health(), time), time)
        broker.read_documents(False)
        while True:
            if not loop.tick():
                loop.close()
                broker.read_documents(is_behind := _has_applied_more(store, broker))
                if (
                    not is_behind
                    and broker.has_read_all("work")
                    and not store.directory.totals().outbox
                ):
                    break
        broker.commit(broker.generation)


def _has_applied_more(store: Store, broker: DirectBroker) -> bool:
    """Whether Redis has the effect of a message that the read stage is not known to be past."""
    read = broker.offsets("documents")
    progresses = (read_progress(store.client, store.keys, n) for n in range(store.keys.partitions))
    applied = (pair for each in progresses if each for pair in each.source_offsets.items())
    return any(offset >= read.get(source, offset + 1) for source, offset in applied)


def _require_right_to_delete(change: EpochChange) -> None:
    """Tried on an empty topic, so that no copy of the state is made that could not be deleted."""
    trial = create_topic(change.admin, change.servers.topic("deletable"), 1, {})
    change.admin.delete_topics([trial.name])


def _stash(change: EpochChange, path: Path) -> None:
    """Attempts follow each other in the topic. Each begins with a record that has a key."""
    config = {"retention.ms": _STASH_MILLISECONDS, "retention.bytes": -1}
    topic = create_topic(change.admin, change.servers.topic(STASH), 1, config)
    with path.open("rb") as file:
        for number, piece in enumerate(iter(partial(file.read, _PIECE_BYTES), b"")):
            change.producer.send(topic.name, piece, None if number else b"first").get(120)


def _fetch_stash(change: EpochChange, path: Path) -> None:
    if not (topic := change.topic(STASH)):
        raise Failure(f"The topic {change.servers.topic(STASH)} is gone. Run `namedis restore`.")
    with path.open("wb") as file:
        for record in read_range(change.consumer, retained(change.admin, topic)[0]):
            if record.key:
                file.seek(0)
                file.truncate()
            file.write(record.value or b"")


def _begin(change: EpochChange, old: Deployment, new: Deployment) -> Deployment:
    """The mark comes before the work topic is deleted, and goes if the brokers refuse that."""
    assert change.old
    prefix, is_first_attempt = change.servers.prefix, change.old.recovering != COMMAND
    if is_first_attempt:
        write_deployment(change.client, prefix, replace(old, recovering=COMMAND))
    try:
        return change.begin(COMMAND, new, [losses_key(prefix)])[0]
    except Exception:
        work, now = change.topic("work"), _store(change).deployment
        if (
            is_first_attempt
            and work
            and work.id == old.topic_ids.get("work")
            and now.epoch == old.epoch
        ):
            write_deployment(change.client, prefix, old)
        raise


def _partitions(change: EpochChange, old: list[PartitionRecord]) -> Iterator[PartitionRecord]:
    """The new partitions start at the topic's ends. The first takes over all the counts."""
    topic = change.topic("work")
    assert topic
    starts = end_offsets(change.admin, topic)
    change.place_group(topic, starts)
    read = committed_offsets(change.admin, change.servers, "documents")
    sources = {number: offset - 1 for number, offset in read.items() if offset}
    rejections = sum((Counter(each.rejections) for each in old), Counter())
    counters = sum((Counter(each.counters) for each in old), Counter())
    yield PartitionRecord(0, starts.pop(0), sources, rejections, counters=counters)
    yield from (PartitionRecord(number, start, sources) for number, start in starts.items())


def _moved(records: Iterable[Record], keys: Keys) -> Iterator[NameRecord | RoutingRecord]:
    """The records, without the offsets and numbers of the old work topic."""
    placed = set()
    for record in records:
        if isinstance(record, NameRecord):
            placed |= {name_hash(record.name)} if record.refusals else set()
            yield structs.replace(record, applied=0)
        elif isinstance(record, RoutingRecord) and record.refusals:
            # The hash of a forgotten name does not tell its new partition.
            for number in () if placed & record.refusals.keys() else range(keys.partitions):
                yield structs.replace(record, partition=number)
        elif isinstance(record, RoutingRecord):
            reached = {id: _arrived(route) for id, route in record.reached.items()}
            yield structs.replace(record.for_a_new_work_topic(), reached=reached)


def _arrived(route: Route) -> Route:
    copies = {name: structs.replace(copy, sequence=-1) for name, copy in route.copies.items()}
    return structs.replace(route, copies=copies)

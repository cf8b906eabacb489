"""The way from one epoch to the next, which restore and rebuild share.

A command reads all that it needs, and only then calls `begin`. From there until `finish` the
deployment is marked, so that no worker starts on half a state, and the command can be run again.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property

from more_itertools import chunked
from redis import Redis

from namedis.perplexity.census import Census
from stream.deployment.workers import require_stopped
from stream.errors import Failure, WrongUsage
from stream.messages.work import send_work, unpack_or_reject
from stream.migrations.alerts import queue_renewals
from stream.recovery import epochs
from stream.servers.clients import Admin, Consumer, Publisher
from stream.servers.kafka import (
    close_producer,
    connect_admin,
    connect_consumer,
    connect_producer,
    kafka_failures,
)
from stream.servers.reading import read_topic
from stream.servers.redis import connect_redis
from stream.servers.topics import Commit, KafkaTopic, describe_topic, ensure_topics, set_commits
from stream.settings import ServerSettings
from stream.store.damage import DAMAGE
from stream.store.deployment import Deployment, read_deployment, write_deployment
from stream.store.directory import Directory
from stream.store.keys import Keys, deployment_key
from stream.store.model import ModelStore
from stream.store.progress import read_progress
from stream.store.reader import Store
from stream.store.recovery.model import Recount
from stream.store.recovery.notes import NotedNames, clear_spent_notes, note_keys
from stream.store.recovery.records import NameRecord, RoutingRecord
from stream.store.recovery.writing import Writer, empty_prefix

STASH = "moving"
"""The kind of topic that holds the state while its partitions change."""


@contextmanager
def open_epoch_change(servers: ServerSettings, epoch: int | None) -> Iterator["EpochChange"]:
    """Connect to a deployment whose workers are stopped. Nothing is changed until `begin`."""
    with kafka_failures(servers), ExitStack() as stack:
        client = stack.enter_context(closing(connect_redis(servers, timeout=300)))
        old = read_deployment(client, servers.prefix)
        admin = stack.enter_context(closing(connect_admin(servers)))
        require_stopped(client, admin, servers)
        stack.callback(clear_spent_notes, client, servers.prefix)
        consumer = stack.enter_context(closing(connect_consumer(servers, fetch_max_wait_ms=20)))
        producer = connect_producer(servers, linger_ms=20, batch_size=256 << 10)
        stack.callback(close_producer, producer)
        yield EpochChange(servers, client, admin, consumer, producer, old, epoch)


@dataclass(frozen=True)
class EpochChange:
    servers: ServerSettings
    client: Redis
    admin: Admin
    consumer: Consumer
    producer: Publisher
    old: Deployment | None
    wanted_epoch: int | None

    @cached_property
    def names(self) -> NotedNames:
        return NotedNames(self.client, self.servers.prefix)

    def topic(self, kind: str) -> KafkaTopic | None:
        return describe_topic(self.admin, self.servers.topic(kind))

    def next_epoch(self, above: int = 1) -> int:
        last = max(above, self.published.epoch, self.old.epoch if self.old else 1)
        if self.wanted_epoch is not None and self.wanted_epoch <= last:
            raise WrongUsage(f"--epoch must be above {last}, which has been used.")
        return self.wanted_epoch or last + 1

    def begin(
        self, command: str, wanted: Deployment, keep: Iterable[str] = (), unread: int = 0
    ) -> tuple[Deployment, dict[str, KafkaTopic]]:
        """Open `wanted.epoch`, with a work topic of the right size and only these keys in Redis."""
        prefix = self.servers.prefix
        topics = ensure_topics(self.admin, self.servers, partitions=wanted.partitions)
        self.names.add(self.published.names | set(self._old_names(topics["work"])))
        require_stopped(self.client, self.admin, self.servers)
        epochs.record_epoch(self.admin, self.producer, self.servers, wanted.epoch, command, unread)
        # While Redis is whole, as the brokers may refuse to delete a topic.
        if topics["work"].partitions != wanted.partitions:
            topics["work"] = self._recreate(topics["work"], wanted.partitions)
        marked = replace(wanted, recovering=command)
        write_deployment(self.client, prefix, marked)
        empty_prefix(self.client, prefix, {deployment_key(prefix), *note_keys(prefix), *keep})
        return replace(marked, topic_ids={kind: each.id for kind, each in topics.items()}), topics

    def place_group(self, topic: KafkaTopic, offsets: Mapping[int, int]) -> None:
        """Have the workers start at these offsets."""
        commits = [((topic.name, number), Commit(offset)) for number, offset in offsets.items()]
        set_commits(self.admin, self.servers, commits)

    def finish(self, deployment: Deployment) -> None:
        """Queue every noted name and every alert to be published again, and let workers start."""
        keys = Keys(self.servers.prefix, deployment.partitions)
        for piece in chunked(self.names, 1000):
            send_work(self.producer, keys, "republish", piece)
        queue_renewals(Store(self.client, self.servers.prefix, deployment), self.published.alerts)
        write_deployment(self.client, self.servers.prefix, replace(deployment, recovering=""))
        if stash := self.topic(STASH):
            self.admin.delete_topics([stash.name])

    @cached_property
    def published(self) -> epochs.Published:
        return epochs.read_published(self.admin, self.consumer, self.servers)

    def _old_names(self, work: KafkaTopic) -> Iterator[str]:
        """The names in Redis, and those that an earlier restore or rebuild has yet to publish."""
        if self.old is None:
            return
        keys, applied = Keys(self.servers.prefix, self.old.partitions), {}
        with suppress(*DAMAGE):
            yield from Directory(self.client, keys).names()
            for number in range(keys.partitions):
                if progress := read_progress(self.client, keys, number):
                    applied[number] = progress.offset
        waiting = map(unpack_or_reject, read_topic(self.admin, self.consumer, work, applied))
        yield from (each.name for each in waiting if each.kind == "republish")

    def _recreate(self, work: KafkaTopic, partitions: int) -> KafkaTopic:
        self.admin.delete_topics([work.name])
        for _ in range(600):
            made = ensure_topics(self.admin, self.servers, ["work"], partitions)["work"]
            if made.partitions == partitions:
                return made
            time.sleep(0.1)
        raise Failure(f"The topic {work.name} could not be made with {partitions} partitions.")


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

"""The way from one epoch to the next, which restore and rebuild share.

From `begin` until `finish` the deployment is marked, so that no worker starts on half a state. A
run that is interrupted anywhere can be run again.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from kafka import OffsetAndMetadata, TopicPartition, errors
from more_itertools import chunked
from redis import Redis

from stream.errors import Failure, WrongUsage
from stream.messages.work import send_work, unpack_or_reject
from stream.recovery import epochs
from stream.recovery.reading import read_stretch, retained
from stream.servers.kafka import (
    close_producer,
    connect_admin,
    connect_consumer,
    connect_producer,
    kafka_failures,
)
from stream.servers.redis import connect_redis, redis_failures
from stream.servers.topics import Topic, committed_offsets, describe_topic, ensure_topics
from stream.settings import ServerSettings
from stream.store.deployment import Deployment, read_deployment, replace_deployment
from stream.store.directory import Directory
from stream.store.heartbeats import SILENCE_SECONDS, live_workers
from stream.store.keys import Keys, deployment_key
from stream.store.progress import read_progress


@contextmanager
def open_epoch_change(servers: ServerSettings, epoch: int | None) -> Iterator["EpochChange"]:
    """Connect to a deployment whose workers are stopped. Nothing is changed until `begin`."""
    with ExitStack() as stack, redis_failures(servers), kafka_failures(servers):
        client = stack.enter_context(closing(connect_redis(servers, timeout=300)))
        old = read_deployment(client, servers.prefix)
        admin = stack.enter_context(closing(connect_admin(servers)))
        consumer = stack.enter_context(closing(connect_consumer(servers, fetch_max_wait_ms=20)))
        producer = connect_producer(servers, linger_ms=20, batch_size=256 << 10)
        stack.callback(close_producer, producer)
        epoch_change = EpochChange(servers, client, admin, consumer, producer, old, epoch)
        epoch_change.refuse_if_running()
        yield epoch_change


@dataclass(frozen=True, slots=True)
class EpochChange:
    servers: ServerSettings
    client: Redis
    admin: Any
    consumer: Any
    producer: Any
    old: Deployment | None
    wanted_epoch: int | None

    def topic(self, kind: str) -> Topic | None:
        return describe_topic(self.admin, self.servers.topic(kind))

    def refuse_if_running(self) -> None:
        # Unlike the next question, this one waits until a new broker has found its feet.
        committed_offsets(self.admin, self.servers, "work")
        group = self.servers.group
        members = self.admin.describe_groups([group])[group]["members"]
        if members or live_workers(self.client, self.servers.prefix):
            raise Failure(
                "Workers are running. Stop every `namedis worker` and `namedis refit` first. "
                f"One that was killed counts as running for {SILENCE_SECONDS} s."
            )

    def begin(
        self, command: str, wanted: Deployment, keep: Iterable[str] = ()
    ) -> tuple[Deployment, dict[str, Topic]]:
        """Open the new epoch, with a work topic of the right size and only these keys in Redis."""
        published = epochs.read_published(self.admin, self.consumer, self.servers)
        epoch = self._next_epoch(
            max(published.epoch, wanted.epoch, self.old.epoch if self.old else 1)
        )
        topics = ensure_topics(self.admin, self.servers, partitions=wanted.partitions)
        self.refuse_if_running()
        epochs.record_epoch(self.admin, self.producer, self.servers, epoch, command)
        for piece in chunked(chain(published.names, self._old_names(topics["work"])), 1000):
            self.client.sadd(self._owed, *piece)
        marked = replace(wanted, epoch=epoch, recovering=command)
        replace_deployment(self.client, self.servers.prefix, marked)
        self._empty_redis({deployment_key(self.servers.prefix), self._owed, *keep})
        if topics["work"].partitions != wanted.partitions:
            topics["work"] = self._recreate(topics["work"], wanted.partitions)
        ids = {kind: topic.id for kind, topic in topics.items()}
        return replace(marked, topic_ids=ids), topics

    def place_group(self, topic: Topic, offsets: Mapping[int, int]) -> None:
        """Have the workers start at these offsets."""
        commits = {
            TopicPartition(topic.name, partition): OffsetAndMetadata(offset, "", -1)
            for partition, offset in offsets.items()
        }
        for error in self.admin.alter_group_offsets(self.servers.group, commits).values():
            if error is not errors.NoError:
                raise error(f"cannot set the offsets of {self.servers.group}")

    def queue_republish(self, names: list[str]) -> None:
        """Have these names published whole, too."""
        self.client.sadd(self._owed, *names)

    def finish(self, deployment: Deployment) -> None:
        """Queue every name to be published whole, be it with nothing, and let workers start."""
        keys = Keys(self.servers.prefix, deployment.partitions)
        for piece in chunked(self.client.sscan_iter(self._owed, count=1000), 1000):
            send_work(self.producer, keys, "republish", [name.decode() for name in piece])
        self.client.unlink(self._owed)
        replace_deployment(self.client, self.servers.prefix, replace(deployment, recovering=""))

    @property
    def _owed(self) -> str:
        """In Redis, so that a second attempt knows the names of a state that the first removed."""
        return f"{self.servers.prefix}:recovery"

    def _next_epoch(self, last: int) -> int:
        if self.wanted_epoch is not None and self.wanted_epoch <= last:
            raise WrongUsage(f"--epoch must be above {last}, which has been used.")
        return self.wanted_epoch or last + 1

    def _old_names(self, work: Topic) -> Iterator[str]:
        """Those in Redis, and those that an earlier restore or rebuild has yet to publish."""
        if self.old is None:
            return
        keys = Keys(self.servers.prefix, self.old.partitions)
        yield from Directory(self.client, keys).names()
        for stretch in retained(self.admin, work):
            progress = read_progress(self.client, keys, stretch.partition)
            start = max(stretch.start, progress.offset if progress else 0)
            records = read_stretch(self.consumer, stretch._replace(start=start))
            yield from (w.name for w in map(unpack_or_reject, records) if w.kind == "republish")

    def _empty_redis(self, keep: set[str]) -> None:
        kept = {key.encode() for key in keep}
        for piece in chunked(self.client.scan_iter(f"{self.servers.prefix}:*", count=1000), 1000):
            pipeline = self.client.pipeline(transaction=False)
            for key in set(piece) - kept:
                pipeline.unlink(key)
            pipeline.execute()

    def _recreate(self, work: Topic, partitions: int) -> Topic:
        self.admin.delete_topics([work.name])
        for _ in range(600):
            made = ensure_topics(self.admin, self.servers, ["work"], partitions)["work"]
            if made.partitions == partitions:
                return made
            time.sleep(0.1)
        raise Failure(f"The topic {work.name} could not be made with {partitions} partitions.")

"""The assign stage: the only writer of a name."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from stream.monitoring import metrics
from stream.servers.clients import KafkaRecord
from stream.servers.topics import Commit, KafkaTopic
from stream.store.committing import Committer
from stream.store.progress import Progress, sound_progress
from stream.store.reader import Store
from stream.worker.applying import Applier
from stream.worker.batching import BATCH_SECONDS, Batcher
from stream.worker.cache import Cache
from stream.worker.delivery import Deliveries
from stream.worker.inputs import Rules
from stream.worker.outages import Outage
from stream.worker.partition import WorkPartition
from stream.worker.ports import Clock, Outgoing, TopicPartition

log = logging.getLogger(__name__)


class Assigner:
    """Works on this worker's partitions of the work topic."""

    def __init__(
        self,
        store: Store,
        topics: Mapping[str, KafkaTopic],
        rules: Rules,
        cache: Cache,
        redis: Outage,
        committed: Callable[[], Mapping[int, Commit]],
        wake: Callable[[], None],
        clock: Clock,
    ) -> None:
        """`committed` asks Kafka for the group's offsets in the work topic."""
        self.topic = topics["work"].name
        self.rules = rules
        """Another thread may replace these. The next tick follows."""
        self.partitions: dict[int, WorkPartition] = {}
        self._store = store
        self._cache = cache
        self._redis = redis
        self._committed = committed
        self._clock = clock
        self._batcher = Batcher(store, topics, cache, redis, wake, clock)
        self._committer = Committer(store.client, store.keys, store.deployment.epoch)
        self._deliveries = Deliveries(self._committer, store.keys, topics, redis, clock)
        self._in_force = rules

    @property
    def may_lose_writes(self) -> bool:
        return self._committer.is_replicated

    def own(self, numbers: Iterable[int]) -> None:
        """Start afresh with these partitions. Those that stay keep their names in the cache."""
        former, start = self.partitions, Progress(self._store.deployment.epoch)
        self.partitions = {
            n: former.get(n) or WorkPartition(self._store.keys, n, start) for n in numbers
        }
        self._deliveries.clear()
        for number, partition in former.items():
            partition.restart()
            if number not in self.partitions:
                self._cache.drop(number)

    def accept(self, records: Mapping[int, Sequence[KafkaRecord]]) -> None:
        for number, arrived in records.items():
            if arrived:
                self.partitions[number].accept(arrived)

    def step(self) -> list[Applier]:
        """Load and step until the time is up. Partitions take turns at being first."""
        self._follow_rules()
        if closed := [each for each in self.partitions.values() if not each.is_open]:
            committed = self._committed()
            for partition in closed:
                self.open(partition, committed.get(partition.number, Commit()))
        batches, deadline = [], self._clock.monotonic() + BATCH_SECONDS
        for partition in sorted(self.partitions.values(), key=lambda each: each.last_turn):
            waiting = not partition.is_open or self._deliveries.has_leftovers(partition.number)
            if not waiting and partition.is_ready():
                batches.append(self._batcher.next_batch(partition, self._in_force, deadline))
                partition.last_turn = self._clock.monotonic()
                if partition.last_turn > deadline:
                    break
        return batches

    def open(self, partition: WorkPartition, committed: Commit) -> None:
        """Take a partition up where Redis has it. Fails if that is behind what Kafka knows."""
        known, store = partition.progress, self._store
        offset = max(known.offset, committed.offset, partition.first_offset)
        least = replace(known, offset=offset, overtakes=max(known.overtakes, committed.overtakes))
        found = self._redis.retry(sound_progress, store.client, store.keys, partition.number, least)
        if not self._redis.retry(self._committer.confirm, {partition.number: found.writer}):
            return
        if (found.offset, found.writer) != (known.offset, known.writer):
            self._cache.drop(partition.number)
            partition.ahead.clear()
        partition.move_to(found)
        partition.is_open, partition.job = True, None
        self._deliveries.take_over(partition.number)

    def commit(self, batches: Sequence[Applier], trim: bool = False) -> list[Outgoing]:
        """Write the batches in one pipeline. Returns the messages that may now be published."""
        outgoing = self._deliveries.leftovers()
        changed = [each.batch for each in batches if each.batch.end != each.batch.start]
        written = self._redis.retry(self._committer.commit, changed, self._deliveries.trims(trim))
        for applier in batches:
            batch, partition = applier.batch, self.partitions[applier.batch.partition]
            if batch in changed and batch.partition not in written:
                metrics.CONFLICTS.inc()
                log.info(f"Work partition {partition.number} was written elsewhere; reloading.")
                partition.is_open = False
                continue
            if batch in changed:
                partition.ahead.update(applier.applied)
                partition.move_to(batch.written)
                outgoing += self._deliveries.of(batch, written[batch.partition])
                self._count(applier)
            if applier.inputs.rules.method is self._in_force.method:
                self._cache.put(partition.number, applier.inputs.names.values())
        self._cache.make_room(each.job.nbytes for each in self.partitions.values() if each.job)
        return outgoing

    def note_delivery(self) -> None:
        """Kafka has all that `commit` returned."""
        self._deliveries.confirm()

    def note_backlog(self, has_backlog: bool) -> None:
        """Whether the loop has more to do at once."""
        self._batcher.load_turns.note_backlog(has_backlog)

    def offsets(self) -> dict[TopicPartition, Commit]:
        """How far Redis holds each partition's effects."""
        return {
            TopicPartition(self.topic, number): Commit(
                each.progress.offset, each.progress.overtakes
            )
            for number, each in self.partitions.items()
            if each.is_open
        }

    def is_ready(self) -> bool:
        return any(
            not each.is_open or each.is_ready() or self._deliveries.has_leftovers(number)
            for number, each in self.partitions.items()
        )

    def _follow_rules(self) -> None:
        former, self._in_force = self._in_force, self.rules
        if self._in_force.method is not former.method:
            for number in self.partitions:
                self._cache.drop(number)
        elif self._in_force.model is not former.model:
            self._cache.adopt(self._in_force.model)

    def _count(self, applier: Applier) -> None:
        for kind, count in Counter(work.kind for work in applier.applied.values()).items():
            metrics.APPLIED.labels(kind).inc(count)
        for counter, count in applier.batch.counters.items():
            if counter.startswith("rejected:"):
                metrics.REJECTED.labels(counter.removeprefix("rejected:")).inc(count)
        metrics.REPLAYED.inc(applier.replayed)
        oldest = next(iter(applier.applied.values()), None)
        if oldest and oldest.source and applier.batch.outbox:
            self._deliveries.time_from(oldest.source.timestamp / 1000)

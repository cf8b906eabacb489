"""One partition of the work topic, with one method for each step of the delivery protocol."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from aiokafka.partitioner import murmur2

from stream.messages.work import Work
from stream.monitoring import metrics
from stream.store.batch import Batch, Committer
from stream.store.outbox import Outbox, OutboxMessage
from stream.store.progress import Progress, sound_progress
from stream.worker.applying import Applier
from stream.worker.gathering import Materials
from stream.worker.shared import Shared
from stream.worker.transport.inbox import Place
from stream.worker.transport.producer import Message

_TRIM_SECONDS = 0.5
"""A busy partition trims no more often. Letters that are left behind only go out twice."""

Way = Callable[[Applier, Sequence[Work]], None]


class Overwritten(Exception):
    """Another worker has written to the partition. Open it again."""


class Partition:
    """What a worker knows of a partition, which is true until another writes to it."""

    def __init__(self, shared: Shared, number: int) -> None:
        store = shared.store
        self.number = number
        self.progress = Progress(store.deployment.epoch)
        self.ahead: set[int] = set()
        """The offsets past the partition's own whose records are applied."""
        self._shared = shared
        self._redis = shared.outages.redis
        self._outbox = Outbox(store.client, store.keys, number, self.progress.epoch)
        self._committer = Committer(store.client)
        self._delivered, self._trimmed_at = 0, 0.0

    async def open(self, reached: int = 0) -> None:
        """Take up the partition where Redis has it, and deliver what a former owner left."""
        known = self.progress
        self.progress = await self._redis(self.read_progress, reached)
        if (self.progress.offset, self.progress.writer) != (known.offset, known.writer):
            self._shared.cache.drop(self.number)
            self.ahead.clear()
        await self.tidy()
        while True:
            letters, last = await self._redis(self._outbox.read)
            if not letters:
                return
            await self.publish(letters)
            await self.trim(last)

    def read_progress(self, reached: int = 0) -> Progress:
        """Fails if Redis has less than it had, or than Kafka has `reached`."""
        store, known = self._shared.store, self.progress
        least = replace(known, offset=max(known.offset, reached))
        return sound_progress(store.client, store.keys, self.number, least)

    async def load(self, materials: Materials, slow: bool, works: Sequence[Work]) -> None:
        """Fetch what the cache lacked."""
        if not all(map(materials.covers, works)):
            await self._redis(materials.gather_one if slow else materials.gather_small, works)
            self._shared.cache.recount(materials.names)

    async def apply(self, materials: Materials, way: Way, works: Sequence[Work]) -> Applier:
        """On the event loop, unless it takes long or may have to read from a Redis that is away."""
        shared = self._shared
        batch = Batch(shared.store.keys, self.number, self.progress, int(time.time() * 1000))
        applier = Applier(batch, materials, shared.model, shared.topics, self.ahead)
        held = (each.state.documents.all_held for each in materials.names.values())
        if way is Applier.apply_slow or (shared.outages.ongoing and not all(held)):
            await asyncio.to_thread(way, applier, works)
        else:
            await shared.slices.wait()
            way(applier, works)
        return applier

    async def commit(self, applier: Applier) -> int:
        """Write a batch. Returns the sequence number of its last letter."""
        batch = applier.batch
        last = await self._redis(self._committer.commit, batch)
        if last is None:
            raise Overwritten
        self.progress = batch.end
        self.ahead.update(applier.applied)
        self.ahead.difference_update(range(batch.start.offset, batch.offset))
        return last

    async def conclude(self, applier: Applier, last: int) -> None:
        """Give a written batch's names back to the cache, and deliver its letters."""
        self._shared.cache.put(self.number, applier.materials.names.values())
        if applier.batch.letters:
            await self.publish(applier.batch.letters)
            self._delivered = last
            if time.monotonic() > self._trimmed_at + _TRIM_SECONDS:
                await self.tidy()
        _count(applier)

    async def publish(self, letters: Sequence[OutboxMessage]) -> None:
        messages: dict[Place, list[Message]] = defaultdict(list)
        for kind, key, value in letters:
            topic = self._shared.topics[kind]
            # Keys go where Kafka's Java client would put them.
            slot = murmur2(key) & 0x7FFFFFFF if key else self.number
            messages[topic.name, slot % topic.partitions].append((key, value))
        await self._shared.app.producer.deliver(messages, self._shared.outages)
        for (name, _), delivered in messages.items():
            metrics.PUBLISHED.labels(name.rpartition(".")[2]).inc(len(delivered))

    async def trim(self, delivered: int) -> None:
        await self._redis(self._outbox.trim, delivered)

    async def tidy(self) -> None:
        """Trim the outbox, if letters were delivered since the last time."""
        if delivered := self._delivered:
            self._delivered, self._trimmed_at = 0, time.monotonic()
            await self.trim(delivered)


def _count(applier: Applier) -> None:
    for kind, count in Counter(work.kind for work in applier.applied.values()).items():
        metrics.APPLIED.labels(kind).inc(count)
    for counter, count in applier.batch.counters.items():
        if counter.startswith("rejected:"):
            metrics.REJECTED.labels(counter.removeprefix("rejected:")).inc(count)
    metrics.REPLAYED.inc(applier.replayed)
    oldest = next(iter(applier.applied.values()), None)
    if oldest and oldest.source and applier.batch.letters:
        metrics.LATENCY.observe(max(time.time() - oldest.source.timestamp / 1000, 0))

"""What a worker does on the side: report itself, follow the model, notice damage while idle."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from kafka.errors import KafkaError

from stream.deployment.joining import check_kafka_holds, unread_losses
from stream.errors import Failure
from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.servers.redis import ERRORS, memory_ratio
from stream.servers.topics import describe_topic
from stream.settings import ServerSettings
from stream.store.heartbeats import Heartbeat, beat, worker_id
from stream.store.model import ModelStore
from stream.store.progress import RECOVERY
from stream.worker.assign import Assigner
from stream.worker.shared import Shared

_STUCK_SECONDS = 600
_TOPICS = "The check of Kafka's topics"
log = logging.getLogger(__name__)


class Watch:
    """The periodic duties of one worker."""

    def __init__(
        self,
        shared: Shared,
        assigners: Mapping[int, Assigner],
        servers: ServerSettings,
        admin: Any,
        health: Health,
    ) -> None:
        self._shared = shared
        self._assigners = assigners
        self._servers = servers
        self._admin = admin
        self._health = health
        self._models = ModelStore(shared.store.client, servers.prefix)
        self._owned: tuple[int, ...] = ()
        self._announced: Counter[str] | None = None
        self._losses: dict[int, int] = {}

    def duties(self) -> list[Awaitable[None]]:
        """Each runs until it finds a reason to end the worker."""
        return [
            _every(0.5, self.check_progress),
            _every(0.5, self.tidy),
            _every(1, self.report),
            _every(1, self.follow_model),
            _every(3, self.check_redis),
            _every(5, self.check_topics),
        ]

    async def check_progress(self) -> None:
        app, cache = self._shared.app, self._shared.cache
        if app.crashed:
            raise app.crash_reason or Failure("Faust has stopped.")
        app.consumer.raise_failure()
        if app.rebalancing or not app.consumer_generation_id:
            return
        if self._shared.outages.ongoing or app.consumer.inbox.longest_run() < _STUCK_SECONDS:
            self._health.progress()
        self._note_partitions()
        cache.drop_idle_giant()
        metrics.CACHE_BYTES.set(cache.nbytes)

    async def tidy(self) -> None:
        for assigner in self._assigners.values():
            await assigner.partition.tidy()

    async def report(self) -> None:
        model, problem = self._shared.model.version, self._health.problem
        heartbeat = Heartbeat(worker_id(), "worker", time.time(), self._owned, model, problem)
        with suppress(*ERRORS):
            await asyncio.to_thread(
                beat, self._shared.store.client, self._servers.prefix, heartbeat
            )

    async def follow_model(self) -> None:
        shared = self._shared
        if await shared.outages.redis(self._models.version) != shared.model.version:
            shared.model = await shared.outages.redis(self._models.load)
            log.info(f"Using model {shared.model.version}.")
            for count, name in enumerate(shared.cache.names()):
                shared.cache.adopt(name, shared.model)
                if count % 64 == 0:
                    await asyncio.sleep(0)
        metrics.MODEL_VERSION.set(shared.model.version)

    async def check_redis(self) -> None:
        await self._shared.outages.redis(self._check_redis)

    async def check_topics(self) -> None:
        try:
            await asyncio.to_thread(self._check_topics)
        except (KafkaError, OSError) as error:
            self._health.trouble(_TOPICS, f"Waiting for Kafka ({error}).")
        else:
            self._health.recovered(_TOPICS)

    def _note_partitions(self) -> None:
        consumer, topics = self._shared.app.consumer, self._shared.topics
        lags = consumer.lags()
        counts: Counter[str] = Counter()
        for stage, kind in (("read", "documents"), ("assign", "work")):
            mine = [lag for (topic, _), lag in lags.items() if topic == topics[kind].name]
            counts[stage] = len(mine)
            metrics.PARTITIONS.labels(stage).set(len(mine))
            metrics.LAG.labels(stage).set(sum(mine))
        owned = tuple(sorted(number for topic, number in lags if topic == topics["work"].name))
        for lost in set(self._owned) - set(owned):
            self._shared.cache.drop(lost)
        if (counts, owned) != (self._announced, self._owned):
            log.info(f"Ready: reading {counts['read']} partitions, assigning {list(owned)}.")
        self._announced, self._owned = counts, owned

    def _check_redis(self) -> None:
        for number in self._owned:
            self._assigners[number].partition.read_progress()
        metrics.REDIS_MEMORY.set(memory_ratio(self._shared.store.client))

    def _check_topics(self) -> None:
        for kind, known in self._shared.topics.items():
            found = describe_topic(self._admin, known.name)
            if found is None or found.id != known.id:
                advice = RECOVERY if kind in ("documents", "work") else "Start the worker again."
                raise Failure(f"The topic {known.name} has been deleted or recreated. {advice}")
            if kind == "work" and found.partitions != known.partitions:
                raise Failure(
                    f"The topic {known.name} now has {found.partitions} partitions, not "
                    f"{known.partitions}. Stop the workers and run `namedis rebuild`."
                )
        progress = {number: self._assigners[number].partition.progress for number in self._owned}
        check_kafka_holds(self._admin, self._shared.topics, progress)
        documents = self._shared.topics["documents"]
        losses = unread_losses(self._servers, self._admin, documents)
        for partition in losses.keys() - self._losses.keys():
            log.warning(
                f"Retention has removed up to {losses[partition]} unread messages from partition "
                f"{partition} of {documents.name}."
            )
        self._losses = losses


async def _every(seconds: float, duty: Callable[[], Awaitable[None]]) -> None:
    while True:
        await duty()
        await asyncio.sleep(seconds)

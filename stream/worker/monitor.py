"""What a worker does beside its loop: report itself, follow changes, notice damage while idle."""

import logging
from contextlib import suppress

from kafka.errors import KafkaError

from stream.deployment.agreement import require_agreement
from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.servers.redis import ERRORS, memory_ratio
from stream.store.alerts import AlertQuery
from stream.store.deployment import read_deployment
from stream.store.heartbeats import Heartbeat, beat, worker_id
from stream.store.progress import sound_progress
from stream.store.reader import Store
from stream.worker.assign import Assigner
from stream.worker.inputs import Rules
from stream.worker.outages import Outage
from stream.worker.ports import Clock
from stream.worker.setup import Setup

_AGREEMENT = "The check of Kafka's topics"
log = logging.getLogger(__name__)


class Monitor:
    """Each method blocks, is called now and then, and raises if the worker must end."""

    def __init__(
        self, setup: Setup, assigner: Assigner, redis: Outage, health: Health, clock: Clock
    ) -> None:
        self._setup, self._store, self._assigner = setup, setup.store, assigner
        self._redis, self._health, self._clock = redis, health, clock
        self._configured = (setup.store.deployment.method, setup.store.deployment.settings)

    def report(self, owned: tuple[int, ...]) -> None:
        model = self._assigner.rules.model.version
        now, problem = self._clock.time(), self._health.problem
        with suppress(*ERRORS):
            heartbeat = Heartbeat(worker_id(), "worker", now, owned, model, problem)
            beat(self._store.client, self._store.keys.prefix, heartbeat)

    def follow_rules(self) -> None:
        """Take up a new model, and what `configure` has changed."""
        client, prefix, rules = self._store.client, self._store.keys.prefix, self._assigner.rules
        method, model = rules.method, rules.model
        if self._redis.retry(self._store.models.version) != model.version:
            model = self._redis.retry(self._store.models.load)
            log.info(f"Using model {model.version}.")
        record = self._redis.retry(read_deployment, client, prefix)
        if record and (record.method, record.settings) != self._configured:
            self._configured = (record.method, record.settings)
            method = Store(client, prefix, record).method()
            log.info(f"Using new settings, with the method {record.method}.")
        self._assigner.rules = Rules(method, model)
        metrics.MODEL_VERSION.set(model.version)

    def check_redis(self) -> None:
        client, keys = self._store.client, self._store.keys
        for number, partition in self._assigner.partitions.items():
            self._redis.retry(sound_progress, client, keys, number, partition.progress)
        metrics.REDIS_MEMORY.set(self._redis.retry(memory_ratio, client))
        for state, count in self._redis.retry(self._store.alerts.counts, AlertQuery()).items():
            metrics.ALERTS.labels(*state).set(count)

    def check_agreement(self) -> None:
        try:
            self._redis.retry(
                require_agreement, self._store, self._setup.admin, self._setup.servers
            )
        except (KafkaError, OSError) as error:
            self._health.trouble(_AGREEMENT, f"Waiting for Kafka ({error}).")
        else:
            self._health.recovered(_AGREEMENT)

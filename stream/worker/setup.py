"""Put a worker's parts together."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from stream.deployment.barriers import Barriers
from stream.messages.converting import Converter
from stream.messages.mapping import FieldMapping
from stream.monitoring.health import Health
from stream.servers.clients import Admin
from stream.servers.redis import is_outage
from stream.servers.topics import KafkaTopic, commits
from stream.settings import ServerSettings
from stream.store.reader import Store
from stream.worker.assign import Assigner
from stream.worker.audience import FollowedAudience
from stream.worker.cache import Cache
from stream.worker.inputs import Rules
from stream.worker.loop import Loop
from stream.worker.outages import Outage, is_kafka_outage
from stream.worker.ports import Broker, Clock
from stream.worker.read import Reader


@dataclass(frozen=True, slots=True)
class Setup:
    """What a worker is given, once `join` has found the deployment sound."""

    servers: ServerSettings
    store: Store
    topics: dict[str, KafkaTopic]
    admin: Admin
    mapping: FieldMapping | None
    cache_bytes: int


def outages(health: Health, clock: Clock) -> tuple[Outage, Outage]:
    """Of Redis and of Kafka."""
    redis = Outage("Redis", is_outage, health, clock)
    return redis, Outage("Kafka", is_kafka_outage, health, clock)


def make_loop(setup: Setup, broker: Broker, redis: Outage, kafka: Outage, clock: Clock) -> Loop:
    store, topics, servers = setup.store, setup.topics, setup.servers
    barriers = Barriers(setup.admin, servers, topics, store, clock.monotonic)
    audience = FollowedAudience(store, redis)
    converter = Converter(store.keys, topics["work"].max_message_bytes, setup.mapping, audience)

    def retry(call: Callable[[], bool]) -> bool:
        return kafka.retry(lambda: redis.retry(call))

    reader = Reader(topics, converter, audience, barriers, retry, broker.wake, clock)
    committed = partial(kafka.retry, commits, setup.admin, servers, "work")
    rules, cache = Rules(store.method(), store.models.load()), Cache(setup.cache_bytes, clock)
    assigner = Assigner(store, topics, rules, cache, redis, committed, broker.wake, clock)
    return Loop(broker, reader, assigner)

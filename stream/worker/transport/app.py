"""The Faust application, its producer, and both as the loop's thread sees them."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import faust
from faust.auth import SASLCredentials, SSLCredentials
from faust.transport.drivers import aiokafka as driver
from faust.types import TopicT
from more_itertools import constrained_batches

from stream.servers.kafka import MAX_REQUEST_BYTES, tls_context
from stream.servers.topics import Commit
from stream.settings import ServerSettings
from stream.worker.outages import Outage
from stream.worker.ports import Outgoing, Polled, TopicPartition
from stream.worker.transport.consumer import InboxConsumer

_FRAMING_BYTES = 100
_RETRY_SECONDS = 0.1


class OrderlyProducer(driver.Producer):
    """Sends a partition's messages a batch at a time, each only after the last is confirmed."""

    async def deliver(self, messages: Sequence[Outgoing]) -> None:
        """Return once the brokers have confirmed all, or raise once none is in flight.

        A caller that tries again repeats messages. Every reader of these topics drops repeats.
        """
        queues: dict[TopicPartition, list[Outgoing]] = defaultdict(list)
        for message in messages:
            queues[message.to].append(message)
        sends = [self._deliver(partition, queue) for partition, queue in queues.items()]
        for outcome in await asyncio.gather(*sends, return_exceptions=True):
            if outcome:
                raise outcome

    async def _deliver(self, to: TopicPartition, queue: Sequence[Outgoing]) -> None:
        producer = self._ensure_producer()
        for piece in constrained_batches(queue, self.max_batch_size, get_len=_size, strict=False):
            batch: Any = producer.create_batch()
            for _, key, value in piece:
                if batch.append(key=key, value=value, timestamp=None) is None:
                    raise OverflowError("A message did not fit in its batch.")
            await (await producer.send_batch(batch, to.topic, partition=to.partition))


def _size(message: Outgoing) -> int:
    return len(message.key or b"") + len(message.value) + _FRAMING_BYTES


class _Transport(driver.Transport):
    Consumer = InboxConsumer
    Producer = OrderlyProducer


class App(faust.App):
    """One worker's member of the consumer group."""

    consumer: InboxConsumer
    producer: OrderlyProducer

    def __init__(self, settings: ServerSettings) -> None:
        super().__init__(
            settings.group,
            broker=[f"kafka://{host}" for host in settings.brokers],
            broker_client_id=settings.prefix,
            broker_credentials=_credentials(settings),
            producer_acks=-1,
            producer_max_batch_size=512 << 10,
            producer_max_request_size=MAX_REQUEST_BYTES,
            producer_request_timeout=15,
            # A rebalance waits for no batch: Redis refuses a former owner's.
            stream_wait_empty=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.documents_topic = settings.topic("documents")

    def arrivals_in(self, *topics: str) -> TopicT:
        """Its events are empty. Faust's serializers would ack and lose what they cannot decode."""
        return self.topic(*topics, acks=False, key_serializer="raw", value_serializer="raw")

    def _new_transport(self) -> _Transport:
        return _Transport(self.conf.broker_consumer, self)

    def _new_producer_transport(self) -> _Transport:
        return _Transport(self.conf.broker_producer, self)

    def _create_directories(self) -> None:
        """All state is in Redis, so workers can share a host or a read-only file system."""


def _credentials(settings: ServerSettings) -> SASLCredentials | SSLCredentials | None:
    context = tls_context(settings)
    if not settings.kafka_sasl:
        return SSLCredentials(context) if context else None
    return SASLCredentials(
        username=settings.kafka_username,
        password=settings.kafka_password,
        mechanism=settings.kafka_sasl,
        ssl_context=context,
    )


class FaustBroker:
    """Made on the event loop, and called from another thread."""

    def __init__(self, app: App, kafka: Outage) -> None:
        self._consumer, self._producer = app.consumer, app.producer
        self._kafka = kafka
        self._events = asyncio.get_running_loop()

    def poll(self) -> Polled | None:
        return self._consumer.inbox.poll()

    def publish(self, messages: Sequence[Outgoing]) -> None:
        def attempt() -> None:
            delivery = self._producer.deliver(messages)
            asyncio.run_coroutine_threadsafe(delivery, self._events).result()

        self._kafka.retry(attempt)

    def ack(self, generation: int, offsets: Mapping[TopicPartition, Commit]) -> None:
        self._consumer.inbox.ack(generation, offsets)

    def commit(self, generation: int) -> bool:
        while generation == self._consumer.inbox.generation:
            if self._consumer.commit_now():
                return generation == self._consumer.inbox.generation
            time.sleep(_RETRY_SECONDS)
        return False

    def wake(self) -> None:
        self._consumer.inbox.wake()

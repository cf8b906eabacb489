"""Faust's consumer and producer, as the loop's thread sees them."""

import asyncio
import time
from collections.abc import Mapping, Sequence

from stream.servers.topics import Commit
from stream.worker.outages import Outage
from stream.worker.ports import Outgoing, Polled, TopicPartition
from stream.worker.transport.app import App

_RETRY_SECONDS = 0.1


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
        self._consumer.wake()

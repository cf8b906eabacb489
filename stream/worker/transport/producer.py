"""A Faust producer that lets nothing overtake a failed send."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from faust.transport.drivers import aiokafka as driver

from stream.worker.outages import Outages
from stream.worker.transport.inbox import Place

Message = tuple[bytes | None, bytes]
"""A key and a value."""


class OrderlyProducer(driver.Producer):
    """Sends a partition's messages a batch at a time, each only after the last is confirmed.

    A retry can repeat a batch. Every reader of these topics drops repeats.
    """

    async def deliver(self, messages: Mapping[Place, Sequence[Message]], outages: Outages) -> None:
        """Return once the brokers have confirmed everything."""
        sends = [self._deliver(place, queue, outages) for place, queue in messages.items()]
        # Most often there is one, and a task for it would take two more rounds of the loop.
        await (sends[0] if len(sends) == 1 else asyncio.gather(*sends))

    async def _deliver(self, place: Place, queue: Sequence[Message], outages: Outages) -> None:
        for batch in _batches(queue, self.max_batch_size):
            await outages.kafka(self._send, place, batch)

    async def _send(self, place: Place, messages: Sequence[Message]) -> None:
        producer = self._ensure_producer()
        batch: Any = producer.create_batch()
        for key, value in messages:
            if batch.append(key=key, value=value, timestamp=None) is None:
                raise OverflowError("A message did not fit in its batch.")
        await (await producer.send_batch(batch, place[0], partition=place[1]))


def _batches(messages: Iterable[Message], limit: int) -> Iterator[list[Message]]:
    batch: list[Message] = []
    size = 0
    for key, value in messages:
        weight = len(key or b"") + len(value) + 100
        if batch and size + weight > limit:
            yield batch
            batch, size = [], 0
        batch.append((key, value))
        size += weight
    if batch:
        yield batch

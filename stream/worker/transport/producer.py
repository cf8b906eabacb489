"""A Faust producer that lets nothing overtake a failed send."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from faust.transport.drivers import aiokafka as driver
from more_itertools import constrained_batches

from stream.worker.ports import Outgoing, TopicPartition

_FRAMING_BYTES = 100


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

"""Keep track of the outboxes: what is still to be published, and what can be trimmed."""

from collections.abc import Iterable, Mapping

from aiokafka.partitioner import murmur2

from stream.monitoring import metrics
from stream.servers.topics import KafkaTopic
from stream.store.batch import Batch
from stream.store.committing import Committer
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.worker.outages import Outage
from stream.worker.ports import Clock, Outgoing, TopicPartition

_TRIM_SECONDS = 0.25
"""Messages that are left in an outbox for this long only go out twice after a crash."""
_REPEAT_SECONDS = 5
"""Nothing waits for replicas to have a trim, so a failover can lose one."""


class Deliveries:
    """Each partition numbers its outbox's messages from 1. The dictionaries are by partition."""

    def __init__(
        self,
        committer: Committer,
        keys: Keys,
        topics: Mapping[str, KafkaTopic],
        redis: Outage,
        clock: Clock,
    ) -> None:
        self._committer = committer
        self._keys = keys
        self._topics = topics
        self._redis = redis
        self._clock = clock
        self._trimmed_at = self._repeated_at = 0.0
        self._untrimmed: dict[int, int] = {}
        self.clear()

    def clear(self) -> None:
        """Give up what is not yet delivered. It stays in the outboxes."""
        self._leftovers: dict[int, int] = {}
        self._sending: dict[int, int] = {}
        self._delivered: dict[int, int] = {}
        self._timestamps: list[float] = []

    def take_over(self, partition: int) -> None:
        """What a former owner left in the outbox must go out before anything new."""
        self._leftovers[partition] = self._untrimmed.get(partition, 0)

    def has_leftovers(self, partition: int) -> bool:
        return partition in self._leftovers

    def leftovers(self) -> list[Outgoing]:
        """The next piece of each outbox that was taken over."""
        outgoing = []
        for partition, delivered in list(self._leftovers.items()):
            messages, last = self._redis.retry(self._committer.outbox.read, partition, delivered)
            if messages:
                self._leftovers[partition] = last
                outgoing += self._address(partition, messages, last)
            else:
                del self._leftovers[partition]
        return outgoing

    def of(self, batch: Batch, last: int) -> list[Outgoing]:
        """The messages of a batch that was just written."""
        return self._address(batch.partition, batch.outbox, last) if batch.outbox else []

    def time_from(self, timestamp: float) -> None:
        """Count the time from here to the next delivery as latency."""
        self._timestamps.append(timestamp)

    def confirm(self) -> None:
        self._untrimmed |= self._sending
        self._delivered |= self._sending
        self._sending.clear()
        while self._timestamps:
            metrics.LATENCY.observe(max(self._clock.time() - self._timestamps.pop(), 0))

    def trims(self, now: bool) -> dict[int, int]:
        """Up to which message each outbox is to be trimmed in this tick."""
        if not now and self._clock.monotonic() < self._trimmed_at + _TRIM_SECONDS:
            return {}
        due, self._untrimmed, self._trimmed_at = self._untrimmed, {}, self._clock.monotonic()
        if self._trimmed_at >= self._repeated_at + _REPEAT_SECONDS:
            due, self._repeated_at = due | self._delivered, self._trimmed_at
        return due

    def _address(
        self, partition: int, messages: Iterable[OutboxMessage], last: int
    ) -> list[Outgoing]:
        self._sending[partition] = last
        outgoing = []
        for kind, key, value in messages:
            topic = self._topics[kind]
            if key and kind == "work":
                slot = self._keys.partition(key.decode())
            else:
                # Where Kafka's Java client would put the key.
                slot = murmur2(key) & 0x7FFFFFFF if key else partition
            outgoing.append(
                Outgoing(TopicPartition(topic.name, slot % topic.partitions), key, value)
            )
            metrics.PUBLISHED.labels(kind).inc()
        return outgoing

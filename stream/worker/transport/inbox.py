"""Fetched records on their way to the loop, bounded in bytes until they are acked."""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from stream.servers.clients import KafkaRecord
from stream.servers.topics import Commit
from stream.worker.ports import Polled, TopicPartition

_PARTITION_BYTES = 2 << 20
_TOPIC_BYTES = 16 << 20
_RECORD_OVERHEAD = 400
_STANDSTILL = 0.1


@dataclass(slots=True)
class _Queue:
    unpolled: list[KafkaRecord] = field(default_factory=list)
    unacked: deque[tuple[int, int]] = field(default_factory=deque)
    """Offsets and sizes."""
    nbytes: int = 0
    acked: int | None = None
    overtakes: int = 0
    moved_at: float = 0


class RecordInbox:
    """The consumer's thread fills it, and the loop's thread empties it."""

    def __init__(self) -> None:
        self.generation = 0
        self._is_rebalancing = True
        self._lock = threading.Lock()
        self._queues: dict[TopicPartition, _Queue] = {}
        self._woken = threading.Event()

    def wake(self) -> None:
        self._woken.set()

    def wait(self, seconds: float) -> bool:
        """Whether `wake` is called within this time, or has been since the last poll."""
        return self._woken.wait(seconds)

    def assign(self, partitions: Iterable[TopicPartition] | None) -> None:
        """Start afresh, or with None begin a rebalance. Acks for earlier polls no longer count."""
        with self._lock:
            self.generation += 1
            self._is_rebalancing = partitions is None
            self._queues = {partition: _Queue() for partition in partitions or ()}

    def with_room(self) -> list[TopicPartition]:
        """The partitions to fetch. Each topic has its own bound, so neither starves the other."""
        with self._lock:
            held: Counter[str] = Counter()
            for (topic, _), queue in self._queues.items():
                held[topic] += queue.nbytes
            return [
                partition
                for partition, queue in self._queues.items()
                if queue.nbytes < _PARTITION_BYTES
                # A command that waits for another partition must not keep that one out.
                and (held[partition.topic] < _TOPIC_BYTES or self._is_awaited(partition))
            ]

    def put(self, fetched: Mapping[TopicPartition, Sequence[KafkaRecord]]) -> None:
        with self._lock:
            for partition, records in fetched.items():
                queue = self._queues[partition]
                if not queue.unacked:
                    queue.moved_at = time.monotonic()
                queue.unpolled += records
                for record in records:
                    size = _RECORD_OVERHEAD + len(record.value or b"") + len(record.key or b"")
                    queue.unacked.append((record.offset, size))
                    queue.nbytes += size

    def poll(self) -> Polled | None:
        self._woken.clear()
        with self._lock:
            records = {}
            for partition, queue in self._queues.items():
                records[partition], queue.unpolled = queue.unpolled, []
            return None if self._is_rebalancing else Polled(self.generation, records)

    def ack(self, generation: int, offsets: Mapping[TopicPartition, Commit]) -> None:
        """Allow these offsets to be committed, and make room for more records."""
        with self._lock:
            if generation != self.generation:
                return
            for partition, (offset, overtakes) in offsets.items():
                queue = self._queues[partition]
                queue.acked, queue.overtakes = max(offset, queue.acked or 0), overtakes
                while queue.unacked and queue.unacked[0][0] < offset:
                    queue.nbytes -= queue.unacked.popleft()[1]
                    queue.moved_at = time.monotonic()

    def passed(self, partition: TopicPartition, position: int) -> None:
        """Note how far fetching has come. With nothing left to do, all before that is done."""
        with self._lock:
            if (queue := self._queues.get(partition)) and not queue.unacked:
                queue.acked = max(position, queue.acked or 0)

    def acked(self) -> dict[TopicPartition, Commit]:
        """The offsets that may be committed."""
        with self._lock:
            return {
                partition: Commit(each.acked or 0, each.overtakes)
                for partition, each in self._queues.items()
                if each.acked or each.overtakes
            }

    def positions(self) -> dict[TopicPartition, int | None]:
        """For each partition the first offset that is not done, if that is known."""
        with self._lock:
            queues = self._queues.items()
            return {p: each.unacked[0][0] if each.unacked else each.acked for p, each in queues}

    def longest_wait(self) -> float:
        """For how many seconds a partition with records has acked none."""
        with self._lock:
            waiting = [each.moved_at for each in self._queues.values() if each.unacked]
        return time.monotonic() - min(waiting) if waiting else 0

    def _is_awaited(self, partition: TopicPartition) -> bool:
        """Whether a partition is empty while all that its topic holds stands still."""
        others = [each for (topic, _), each in self._queues.items() if topic == partition.topic]
        moved = max(each.moved_at for each in others)
        return not self._queues[partition].unacked and time.monotonic() > moved + _STANDSTILL

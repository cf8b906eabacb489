"""The read stage: turn messages into small work records, each for the partition of its name."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from stream.messages.converting import Converter, Forward
from stream.monitoring import metrics
from stream.servers.clients import KafkaRecord
from stream.servers.topics import Commit, Topic
from stream.worker.ports import Clock, Outgoing, TopicPartition
from stream.worker.watched import FollowedWatchlist

_TICK_SECONDS = 0.05


@dataclass(slots=True)
class _Partition:
    waiting: deque[KafkaRecord] = field(default_factory=deque)
    slow: Future[Forward] | None = None
    """The first waiting record, while another thread converts it."""
    is_held: bool = False


class Reader:
    """Stores nothing, so any worker can read any message."""

    def __init__(
        self,
        topics: Mapping[str, Topic],
        converter: Converter,
        watched: FollowedWatchlist,
        may_pass: Callable[[KafkaRecord, dict[int, int], bool], bool],
        wake: Callable[[], None],
        clock: Clock,
    ) -> None:
        """`may_pass` holds a command back until other partitions have been read far enough."""
        self.topic = topics["documents"].name
        self._work = topics["work"].name
        self._may_pass = may_pass
        self._converter = converter
        self._watched = watched
        self._wake = wake
        self._clock = clock
        # One thread, as a page takes many times its size to parse.
        self._slow_pages = ThreadPoolExecutor(1, "slow-pages")
        self.own(())

    def own(self, numbers: Iterable[int]) -> None:
        """Start afresh with these partitions."""
        self._partitions = {number: _Partition() for number in numbers}
        self._offsets: dict[int, int] = {}

    def accept(self, records: Mapping[int, Sequence[KafkaRecord]]) -> None:
        for number, arrived in records.items():
            if arrived:
                self._partitions[number].waiting += arrived
                self._watched.note_arrival()

    def read(self) -> list[Outgoing]:
        """Convert messages until the time is up. Partitions take turns at being first."""
        forwards: list[Outgoing] = []
        deadline = self._clock.monotonic() + _TICK_SECONDS
        for number in list(self._partitions):
            partition = self._partitions[number] = self._partitions.pop(number)
            for target, (key, value) in self._converted(partition):
                forwards.append(Outgoing(TopicPartition(self._work, target), key, value))
                metrics.READ.inc()
                if self._clock.monotonic() > deadline:
                    return forwards
        return forwards

    def offsets(self) -> dict[TopicPartition, Commit]:
        """How far each partition has been converted."""
        return {TopicPartition(self.topic, n): Commit(end) for n, end in self._offsets.items()}

    def is_ready(self) -> bool:
        return any(
            each.waiting and not (each.slow or each.is_held) for each in self._partitions.values()
        )

    def _converted(self, partition: _Partition) -> Iterator[Forward]:
        while partition.waiting and (forward := self._convert_first(partition)):
            record, partition.slow = partition.waiting.popleft(), None
            self._offsets[record.partition] = record.offset + 1
            yield forward

    def _convert_first(self, partition: _Partition) -> Forward | None:
        """A large page or a PDF goes to another thread, and holds up only its own partition."""
        if partition.slow:
            return partition.slow.result() if partition.slow.done() else None
        record, was_held = partition.waiting[0], partition.is_held
        partition.is_held = bool(record.headers) and not self._may_pass(
            record, self._offsets, was_held
        )
        if partition.is_held:
            return None
        if was_held:
            # It may have waited for a watch.
            self._watched.note_arrival()
        if forward := self._converter.convert_if_quick(record, self._watched.is_at_hand):
            return forward
        partition.slow = self._slow_pages.submit(self._converter.convert, record)
        partition.slow.add_done_callback(lambda _: self._wake())
        return None

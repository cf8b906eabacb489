"""The read stage: turn messages into small work records, each for the partition of its name."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from namedis.clusters.inputs import Decide
from namedis.errors import Rejected
from stream.deployment.barriers import Barriers
from stream.messages.converting import Converted, Converter, advance, finish
from stream.messages.work import Work
from stream.monitoring import metrics
from stream.servers.barrier_header import HEADER
from stream.servers.clients import KafkaRecord
from stream.servers.topics import Commit, KafkaTopic
from stream.worker.audience import FollowedAudience
from stream.worker.ports import Clock, Outgoing, TopicPartition

_TICK_SECONDS = 0.05
_NOTED_NAMES = 10_000


@dataclass(slots=True)
class _Partition:
    waiting: deque[KafkaRecord] = field(default_factory=deque)
    slow: Future[Converted] | None = None
    """The first waiting record, while another thread converts it."""
    converted: Converted | None = None
    """The same, while it waits for nameless documents."""
    is_held: bool = False
    relayed: dict[str, int] = field(default_factory=dict)
    """For each name, the offset after the last nameless document that goes to it."""
    judged: dict[str, int] = field(default_factory=dict)
    """The same for the judgements that go to it by way of a watch, or of another name."""
    unnoted: int | None = None
    """Any message before this offset may have gone to any name in that way."""
    alerting: int = 0
    """The offset after the last message that may raise an alert, which all but a decision may."""

    def note_relay(self, converted: Converted, offset: int) -> None:
        noted = self.relayed if converted.work.is_routed else self.judged
        noted.update(dict.fromkeys(converted.names, offset + 1))
        if len(noted) > _NOTED_NAMES:
            noted.clear()
            self.unnoted = offset + 1

    def awaited(self, converted: Converted) -> int:
        """The offset before which lie the relayed messages that this one must not overtake."""
        ends = [self.judged.get(name, 0) for name in converted.names]
        if converted.work.kind != "features" and ends:
            ends += [self.unnoted or 0, *(self.relayed.get(name, 0) for name in converted.names)]
        return max(ends, default=0)


class Reader:
    """Stores nothing, so any worker can read any message."""

    def __init__(
        self,
        topics: Mapping[str, KafkaTopic],
        converter: Converter,
        audience: FollowedAudience,
        barriers: Barriers,
        retry: Callable[[Callable[[], bool]], bool],
        wake: Callable[[], None],
        clock: Clock,
    ) -> None:
        """`retry` calls a function until no server's outage stops it."""
        self.topic = topics["documents"].name
        self._work = topics["work"].name
        self._barriers, self._retry = barriers, retry
        self._converter = converter
        self._audience = audience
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
                partition = self._partitions[number]
                partition.waiting += arrived
                if partition.unnoted is None:
                    partition.unnoted = partition.alerting = arrived[0].offset
                self._audience.note_arrival()

    def read(self) -> list[Outgoing]:
        """Convert messages until the time is up. Partitions take turns at being first."""
        forwards: list[Outgoing] = []
        deadline = self._clock.monotonic() + _TICK_SECONDS
        for number in list(self._partitions):
            partition = self._partitions[number] = self._partitions.pop(number)
            for work, packed, targets, _ in self._converted(partition):
                key = work.key.encode() or None
                forwards += (Outgoing(TopicPartition(self._work, n), key, packed) for n in targets)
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

    def _converted(self, partition: _Partition) -> Iterator[Converted]:
        commanded: set[str] = set()
        while partition.waiting:
            record = partition.waiting[0]
            partition.converted = converted = partition.converted or self._convert(
                partition, record
            )
            if not converted or self._would_overtake(partition, record, converted):
                return
            work = converted.work
            # A crash can part one tick's records, so an earlier command is published first.
            if not work.name and not commanded.isdisjoint(converted.names):
                return
            if work.is_routed or work.kind == "relay":
                self._audience.note_use()
                partition.note_relay(converted, record.offset)
            elif work.kind != "features":
                commanded.update(converted.names)
            if work.kind != "decide":
                partition.alerting = record.offset + 1
            partition.waiting.popleft()
            partition.slow = partition.converted = None
            self._offsets[record.partition] = record.offset + 1
            yield converted

    def _convert(self, partition: _Partition, record: KafkaRecord) -> Converted | None:
        """A large page or a PDF goes to another thread, and holds up only its own partition."""
        if partition.slow:
            return partition.slow.result() if partition.slow.done() else None
        was_held, partition.is_held = partition.is_held, False
        try:
            if record.headers and not self._retry(
                partial(self._barriers.passed, record, self._offsets, was_held)
            ):
                partition.is_held = True
                return None
        except Rejected as error:
            return self._converter.rejected(record, error)
        if was_held:
            # It may have waited for a watch.
            self._audience.note_arrival()
        if converted := advance(steps := self._converter.steps(record)):
            return converted
        partition.slow = self._slow_pages.submit(finish, steps)
        partition.slow.add_done_callback(lambda _: self._wake())
        return None

    def _would_overtake(
        self, partition: _Partition, record: KafkaRecord, converted: Converted
    ) -> bool:
        """A message that goes straight to its name or inbox waits for those that take longer."""
        is_early = _may_precede_its_alert(record, converted.work)
        end = partition.alerting if is_early else partition.awaited(converted)
        if converted.work.is_routed or not end:
            return False
        partition.is_held = not self._retry(
            partial(self._barriers.relayed, record, end, is_early, partition.is_held)
        )
        return partition.is_held


def _may_precede_its_alert(record: KafkaRecord, work: Work) -> bool:
    """A decision with a version has seen its alert, and one with a header has waited for it."""
    if work.kind != "decide" or HEADER in dict(record.headers):
        return False
    return isinstance(given := work.input(), Decide) and not given.version

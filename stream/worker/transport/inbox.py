"""Fetched records on their way to the agents, bounded in bytes."""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

_PARTITION_BYTES = 2 << 20
_TOPIC_BYTES = 16 << 20
_RUN_RECORDS = 512
_RECORD_OVERHEAD = 400

Place = tuple[str, int]
"""A topic and a partition."""


@dataclass(frozen=True, slots=True)
class Run:
    """Consecutive Kafka records of one partition. The first run of an assignment may be empty."""

    topic: str
    partition: int
    generation: int
    records: list[Any]


@dataclass(slots=True)
class _Lane:
    waiting: deque[Any] = field(default_factory=deque)
    nbytes: int = 0
    greeted: bool = False
    busy_since: float | None = None
    first: int | None = None
    done: int | None = None


class Inbox:
    """Hands out one run of a partition at a time: whatever came while the last was worked on.

    So runs are single records on a quiet topic and long under load, agents can work side by side
    without reordering a partition, and the offset to commit is simply the end of the last run.
    The consumer's thread fills it, and the event loop empties it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lanes: dict[Place, _Lane] = {}
        self._generation = 0
        self._closed = False

    def assign(self, places: Iterable[Place]) -> None:
        """Start afresh with these partitions. Runs that are still out no longer count."""
        with self._lock:
            self._generation += 1
            self._lanes = {place: _Lane() for place in places}

    def close(self) -> None:
        """Hand out nothing more."""
        self._closed = True

    def with_room(self) -> list[Place]:
        """The partitions to fetch. Each topic has its own bound, so neither starves the other."""
        with self._lock:
            held: Counter[str] = Counter()
            for (topic, _), lane in self._lanes.items():
                held[topic] += lane.nbytes
            return [
                place
                for place, lane in self._lanes.items()
                if lane.nbytes < _PARTITION_BYTES and held[place[0]] < _TOPIC_BYTES
            ]

    def put(self, fetched: Mapping[Place, Sequence[Any]]) -> None:
        with self._lock:
            for place, records in fetched.items():
                lane = self._lanes[place]
                lane.waiting += records
                lane.nbytes += _size(records)
                if lane.first is None:
                    lane.first = records[0].offset

    def take(self) -> Run | None:
        """A run of the partition that has waited longest."""
        with self._lock:
            for place, lane in () if self._closed else self._lanes.items():
                if lane.busy_since is None and (lane.waiting or not lane.greeted):
                    count = min(len(lane.waiting), _RUN_RECORDS)
                    lane.greeted, lane.busy_since = True, time.monotonic()
                    self._lanes[place] = self._lanes.pop(place)
                    records = [lane.waiting.popleft() for _ in range(count)]
                    return Run(*place, self._generation, records)
        return None

    def peek(self, run: Run, offset: int) -> list[Any]:
        """The records that wait behind a run, from this offset on. They stay where they are."""
        with self._lock:
            if not self.wanted(run):
                return []
            waiting = self._lanes[run.topic, run.partition].waiting
            records = [record for record in waiting if record.offset >= offset]
        return records if records and records[0].offset == offset else []

    def wanted(self, run: Run) -> bool:
        """Whether to go on with a run: its partition is still ours, and we are not stopping."""
        return run.generation == self._generation and not self._closed

    def ack(self, run: Run) -> None:
        """Allow the run's offsets to be committed, and the next run to be taken."""
        with self._lock:
            if run.generation == self._generation:
                lane = self._lanes[run.topic, run.partition]
                lane.busy_since = None
                lane.nbytes -= _size(run.records)
                if run.records:
                    lane.done = run.records[-1].offset + 1

    def passed(self, place: Place, position: int) -> None:
        """Note how far fetching has come. With nothing left to do, all before that is done."""
        with self._lock:
            if (lane := self._lanes.get(place)) and not lane.nbytes:
                lane.done = position

    def acked(self) -> dict[Place, int]:
        """The offsets that may be committed."""
        with self._lock:
            return {place: lane.done for place, lane in self._lanes.items() if lane.done}

    def positions(self) -> dict[Place, int | None]:
        """For each partition the first offset that is not done, if anything has been fetched."""
        with self._lock:
            return {place: lane.done or lane.first for place, lane in self._lanes.items()}

    def longest_run(self) -> float:
        """For how many seconds the oldest unacked run has been out."""
        now = time.monotonic()
        with self._lock:
            return max((now - (lane.busy_since or now) for lane in self._lanes.values()), default=0)


def _size(records: Iterable[Any]) -> int:
    return sum(_RECORD_OVERHEAD + len(each.value or b"") + len(each.key or b"") for each in records)

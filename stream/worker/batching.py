"""Make a partition's next batch: load its names, and step them."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from itertools import takewhile

from stream.messages.work import Work
from stream.servers.topics import KafkaTopic
from stream.store.batch import Batch
from stream.store.reader import Store
from stream.store.staging import stage
from stream.worker.applying import Applier
from stream.worker.cache import Cache
from stream.worker.inputs import BatchInputs, Rules
from stream.worker.outages import Outage
from stream.worker.partition import SlowJob, WorkPartition
from stream.worker.ports import Clock
from stream.worker.position import Position

_PATIENCE = 3
"""A load waits at most this many times as long as the last one took, so none is starved."""
_LONGEST_WAIT_SECONDS = 2
BATCH_SECONDS = 0.1


class Batcher:
    """Quick records are applied at once. A slow one gets a thread, and other names overtake it."""

    def __init__(
        self,
        store: Store,
        topics: Mapping[str, KafkaTopic],
        cache: Cache,
        redis: Outage,
        wake: Callable[[], None],
        clock: Clock,
    ) -> None:
        self._store = store
        self._topics = topics
        self._cache = cache
        self._redis = redis
        self._wake = wake
        self._clock = clock
        # Bounds the memory of loads and proposals. With two, no one name can stop the others.
        self._slow_names = ThreadPoolExecutor(2, "slow-names")
        self.load_turns = LoadTurns()

    def next_batch(self, partition: WorkPartition, rules: Rules, deadline: float) -> Applier:
        """The batch may be empty. Its names are out of the cache until it is written."""
        job, works = partition.job, partition.next_records()
        if job and job.result.done():
            partition.job, applier = None, job.result.result()
            applier.batch.rebase(partition.progress)
        elif job:
            wanted = [work for work in works if work.name not in job.held_back]
            applier = self._applier(partition, job.overtaking, rules, wanted)
            applier.inputs.load_small(wanted)
            applier.overtake(self._until(deadline, works), job.held_back)
        else:
            applier = self._applier(partition, Position(partition.progress), rules, works)
            applier.inputs.load_routes(applier.batch, works)
            applier.inputs.load_small(works)
            applier.apply_in_turn(self._until(deadline, works), applier.inputs.is_quick)
            if applier.position.offset == partition.progress.offset:
                self._cache.put(partition.number, applier.inputs.names.values())
                applier.inputs.names.clear()
                self._start_slow_job(partition, rules, works)
        return applier

    def _start_slow_job(
        self, partition: WorkPartition, rules: Rules, works: Sequence[Work]
    ) -> None:
        name, start = works[0].name, partition.progress
        own = list(takewhile(lambda work: work.name == name, works))
        applier = self._applier(partition, Position(start), rules, own)
        job = partition.job = SlowJob(Position(start), {name}, applier.inputs.nbytes)

        def run() -> Applier:
            with nullcontext() if applier.inputs.covers(own[0]) else self.load_turns.turn():
                if partition.job is job:
                    applier.inputs.load_large(name)
                    job.nbytes = applier.inputs.nbytes
                    deadline = self._clock.monotonic() + BATCH_SECONDS
                    applier.apply_in_turn(self._until(deadline, own), applier.inputs.covers)
                    self._redis.retry(stage, self._store.client, applier.batch)
            return applier

        job.result = self._slow_names.submit(run)
        job.result.add_done_callback(lambda _: self._wake())

    def _applier(
        self, partition: WorkPartition, position: Position, rules: Rules, wanted: Sequence[Work]
    ) -> Applier:
        names = self._cache.take({work.name for work in wanted})
        inputs = BatchInputs(self._store, self._redis, rules, names)
        now = int(self._clock.time() * 1000)
        batch = Batch(self._store.keys, partition.number, partition.progress, now)
        return Applier(batch, inputs, position, frozenset(partition.ahead), self._topics)

    def _until(self, deadline: float, works: Sequence[Work]) -> Iterator[Work]:
        """At least the first."""
        for work in works:
            yield work
            if self._clock.monotonic() > deadline:
                return


class LoadTurns:
    """A load slows the loop down many times over, so it waits a while for the loop to catch up.

    Then one load serves all of its name's records in a backlog, and not just the first few.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._has_backlog = False
        self._loads = 0
        self._wait = 0.0

    def note_backlog(self, has_backlog: bool) -> None:
        with self._changed:
            self._has_backlog = has_backlog
            if not has_backlog:
                self._changed.notify()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(self._is_free, self._wait)
            self._loads += 1
        started = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self._wait = min(_PATIENCE * (time.monotonic() - started), _LONGEST_WAIT_SECONDS)
                # The loop has yet to say whether this load has left it behind.
                self._loads, self._has_backlog = self._loads - 1, True

    def _is_free(self) -> bool:
        return not (self._has_backlog or self._loads)

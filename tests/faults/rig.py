"""A deployment under a steady stream, with the means to set traps for its processes."""

import signal
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from kafka.errors import KafkaError

from namedis.registry import DEFAULT_METHOD
from stream.servers.redis import ERRORS
from stream.servers.topics import committed_offsets, ensure_topics
from stream.store.keys import Keys
from stream.store.progress import Progress, read_progress
from stream.worker.transport.consumer import SESSION_SECONDS
from tests.faults.feeder import Feeder
from tests.faults.fleet import Fleet
from tests.faults.launcher import Launch
from tests.faults.workload import Workload
from tests.stream.deployment import Deployment, wait_until

_TICK = 0.1
_TRICKLE = 1
_BURST = 100
_HOPELESS = 10
"""A run is given up when so many processes have ended unasked."""


@dataclass(frozen=True)
class Shape:
    """The size of a run."""

    seed: int = 1
    names: int = 40
    partitions: int = 4
    method: str = DEFAULT_METHOD
    session: int = SESSION_SECONDS
    replicated: bool = True
    upgrade: bool = False
    """Whether the run begins on the first release."""
    at_once: int = 4
    """How many faults may be under way together."""


class Rig:
    """Feeds documents and restarts processes in the background, while it is entered."""

    def __init__(
        self, deployment: Deployment, shape: Shape, routes: Sequence[dict] = ({},)
    ) -> None:
        self.deployment = deployment
        self.shape = shape
        self.feeder = Feeder(deployment, Workload(shape.seed, shape.names))
        self.quota = 0
        """How many documents should have been sent by now. Past it they only trickle."""
        self._traps = deployment.folder / "traps"
        self._traps.mkdir()
        launch = Launch(deployment.environment, self._traps, shape.session, routes)
        commands = {
            # A small cache, so that names are also reloaded when nothing has gone wrong.
            "worker": ["worker", "--method", shape.method, "--cache-mb", "64"],
            "refit": ["refit", "--interval", "5"],
        }
        self.fleet = Fleet(launch, deployment.folder, commands)
        self._turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._threads = ThreadPoolExecutor(2)
        self._closed = threading.Event()
        self._seen, self._seen_at = None, 0.0

    def __enter__(self) -> "Rig":
        deployment = self.deployment
        ensure_topics(deployment.admin, deployment.settings, partitions=self.shape.partitions)
        self._chores = [self._threads.submit(self._tend)]
        return self

    def __exit__(self, *_: object) -> None:
        self.abandon()
        self._threads.shutdown()
        self.fleet.close()

    def abandon(self) -> None:
        """End every wait, in any thread."""
        self._closed.set()

    def start(self, workers: int) -> None:
        self.fleet.resize("worker", workers)
        self.wait_for_calm()

    @contextmanager
    def streaming(self) -> Iterator[None]:
        """Documents flow inside the block. After it the broker has the whole quota."""
        self.send(1)  # The producer must know the topic before a fault takes Kafka away.
        over = threading.Event()
        self._chores.append(feeding := self._threads.submit(self._feed, over))
        try:
            yield
        finally:
            over.set()
        feeding.result()
        self.send(self.quota - self.feeder.workload.documents)

    def send(self, documents: int) -> None:
        self.feeder.send(documents)
        self.feeder.flush()

    def trap(self, place: str, how: signal.Signals, bait: Callable[[], None] | None = None) -> int:
        """Have the next process to come by this place get the signal, and return its pid."""
        trap = self._traps / f"{place}.{how.name}"
        with self._turns[trap.name]:
            trap.touch()
            if bait:
                bait()
            (sprung,) = self.wait(lambda: list(self._traps.glob(f"{trap.name}.*")), trap.name)
            sprung.unlink()
        return int(sprung.suffix[1:])

    def wait(self, condition: Callable, what: str, timeout: float = 300):
        def attempt():
            assert not self._closed.is_set(), "the run is over"
            assert len(self.fleet.problems) < _HOPELESS, (
                self.fleet.problems,
                self.deployment.folder,
            )
            for chore in self._chores:
                if chore.done():
                    chore.result()
            with suppress(KafkaError):  # The harness's own client rides out the faults too.
                return condition()

        return wait_until(attempt, f"{what} (logs in {self.deployment.folder})", timeout)

    def progress(self, max_age: float = 0.2) -> list[Progress] | None:
        """That of each partition, unless Redis is away. Many threads poll it, and share a look."""
        if time.monotonic() - self._seen_at >= max_age:
            self._seen_at, seen = time.monotonic(), None
            keys = Keys(self.deployment.settings.prefix, self.shape.partitions)
            with suppress(*ERRORS):
                seen = [
                    read_progress(self.deployment.redis, keys, p) for p in range(keys.partitions)
                ]
            self._seen = seen
            return seen
        return self._seen

    @contextmanager
    def timing_standstills(self) -> Iterator[list[float]]:
        """Gives the seconds that went by between two moves of a partition, inside the block."""
        gaps, over = [0.0], threading.Event()

        def look() -> None:
            moved = dict.fromkeys(range(self.shape.partitions), (-1, time.monotonic()))
            while not over.wait(0.2):
                for number, progress in enumerate(self.progress() or ()):
                    if progress.offset > moved[number][0]:
                        gaps.append(time.monotonic() - moved[number][1])
                        moved[number] = (progress.offset, time.monotonic())

        thread = threading.Thread(target=look, daemon=True)
        thread.start()
        try:
            yield gaps
        finally:
            time.sleep(0.3)
            over.set()

    def wait_for_progress(self, partitions: Collection[int] = ()) -> None:
        """Until these partitions, or else all, have moved on."""
        partitions = partitions or range(self.shape.partitions)
        first = self.wait(lambda: self.progress(max_age=0), "Redis")

        def moved() -> bool:
            time.sleep(0.1)
            now = self.progress() or first
            return all(now[p].offset > first[p].offset for p in partitions)

        self.wait(moved, f"partitions {list(partitions)} to move on")

    def wait_for_workers(self, documents: int, backlog: int) -> None:
        """Until the workers are within `backlog` messages of this document, and of all sent."""
        self.quota, sent = max(self.quota, documents), self.feeder.sent

        def near() -> bool:
            time.sleep(0.2)
            reached: dict[int, int] = {}
            for progress in self.progress() or ():
                reached |= {
                    p: max(mark, reached.get(p, 0)) for p, mark in progress.source_offsets.items()
                }
            workload = self.feeder.workload
            due = documents * max(self.feeder.sent, 1) / max(workload.documents, 1)
            return sum(reached.values()) > max(due, sent) - backlog

        self.wait(near, f"the workers to near document {documents}", 900)

    def wait_for_calm(self) -> None:
        """Until the group is made of exactly the workers that are wanted."""
        name = self.deployment.settings.group
        # This waits until a new broker has a coordinator for the group.
        committed_offsets(self.deployment.admin, self.deployment.settings, "work")

        def calm() -> bool:
            group = self.deployment.admin.describe_groups([name])[name]
            everyone = len(group["members"]) == self.fleet.wanted["worker"]
            return everyone and group["group_state"] == "Stable"

        self.wait(calm, "a stable group")

    def _tend(self) -> None:
        while not self._closed.wait(0.25):
            self.fleet.tend()

    def _feed(self, over: threading.Event) -> None:
        while not over.is_set():
            behind = self.quota - self.feeder.workload.documents
            self.feeder.send(min(max(behind // 20, _TRICKLE), _BURST))
            time.sleep(_TICK)

"""Do work on batches in several processes, and give the results in order."""

import math
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from more_itertools import constrained_batches

from stream.errors import Failure

CGROUP = Path("/sys/fs/cgroup")
BATCH_ITEMS = 64
BATCH_BYTES = 2 << 20
BATCHES_ALONE = 4
"""Input this small is done sooner than other processes would be ready."""

Item = TypeVar("Item")
Result = TypeVar("Result")

_work: Callable[[Any], Any]
"""In a process of the pool: what it does to each item."""


def cores() -> int:
    """How many cores this process may use. A container sees all of its host's, and has a quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    count = len(affinity(0)) if affinity else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        # No quota reads as "max" in version 2 of cgroups, and as -1 in version 1.
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((CGROUP / f).read_text() for f in files).split())
            return min(count, math.ceil(quota / period)) if quota > 0 else count
    return count


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], size: Callable[[Item], int], jobs: int
) -> Iterator[Result]:
    """Like `map`, on `jobs` processes. Few items are held at a time.

    `work` is sent once to each process, so it may be a method of a large object. It, the items and
    the results must be picklable. `size` gives roughly the bytes of an item.
    """
    batches = constrained_batches(items, BATCH_BYTES, BATCH_ITEMS, size, strict=False)
    for batch in islice(batches, BATCHES_ALONE if jobs > 1 else None):
        yield from map(work, batch)
    if jobs > 1:
        try:
            yield from _in_processes(work, batches, jobs)
        except BrokenProcessPool:
            raise Failure("A process that reads pages was killed. Is memory short?") from None


def _in_processes(
    work: Callable[[Item], Result], batches: Iterator[tuple[Item, ...]], jobs: int
) -> Iterator[Result]:
    # A fork has the libraries and word lists loaded already, which saves seconds. It would also
    # copy the locks that other threads hold, such as a Kafka client's.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pending: deque[Future[list[Result]]] = deque()
    pool = ProcessPoolExecutor(jobs, context, _start, (work,))
    try:
        for batch in batches:
            pending.append(pool.submit(_work_on, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(batch: tuple[Any, ...]) -> list[Any]:
    return [_work(item) for item in batch]

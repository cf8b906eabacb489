"""The read stage over a whole topic, in the order of the messages' timestamps.

Workers read partitions side by side at any pace. Over a backlog a `forget` could then overtake
the documents that it was meant for, and they would come back.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from stream.messages.routing import Converter
from stream.recovery.reading import OffsetRange, in_time_order

_BATCH_MESSAGES = 200
_BATCH_BYTES = 2 << 20
_BATCHES_ALONE = 10
"""About as much as one process converts while others would still be starting."""

Forward = tuple[int, tuple[bytes | None, bytes]]


class _Message(NamedTuple):
    topic: str
    partition: int
    offset: int
    timestamp: int
    value: bytes | None


def replay(
    consumer: Any, stretches: Sequence[OffsetRange], converter: Converter
) -> Iterator[Forward]:
    """The work record of each message, with its partition. Pages are parsed on all cores."""
    batches = _batches(in_time_order(consumer, stretches))
    for batch in islice(batches, _BATCHES_ALONE):
        yield from _convert(converter, batch)
    jobs = multiprocessing.cpu_count()
    pending: deque[Future[list[Forward]]] = deque()
    # A fork would copy the locks of the Kafka clients' threads.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_with_parent) as pool:
        for batch in batches:
            pending.append(pool.submit(_convert, converter, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _batches(records: Iterable[Any]) -> Iterator[list[_Message]]:
    batch: list[_Message] = []
    size = 0
    for record in records:
        batch.append(_Message(*attrgetter(*_Message._fields)(record)))
        size += len(record.value or b"")
        if len(batch) == _BATCH_MESSAGES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _convert(converter: Converter, batch: list[_Message]) -> list[Forward]:
    return [converter.convert(message) for message in batch]


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()

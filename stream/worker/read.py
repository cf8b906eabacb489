"""The read agent: turn messages into small work records, and forward each to its name's owner."""

import asyncio
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from stream.messages.mapping import FieldMapping
from stream.messages.routing import Converter
from stream.monitoring import metrics
from stream.worker.shared import Shared
from stream.worker.transport.inbox import Place, Run
from stream.worker.transport.producer import Message

_LARGE_BYTES = 256 << 10


class Reader:
    """Holds no state, so any worker can read any message."""

    def __init__(self, shared: Shared, mapping: FieldMapping | None) -> None:
        self._app, self._outages, self._slices = shared.app, shared.outages, shared.slices
        self._work = shared.topics["work"]
        self._converter = Converter(shared.store.keys, self._work.max_message_bytes, mapping)
        # One thread: a page takes many times its size to parse, and each thread keeps its peak.
        self._large_pages = ThreadPoolExecutor(1)

    async def handle(self, run: Run) -> None:
        """Ack a run only after the brokers have confirmed all that it gave."""
        forwards: dict[Place, list[Message]] = defaultdict(list)
        done = 0
        while done < len(run.records):
            if not self._app.consumer.inbox.wanted(run):
                return
            for partition, message in await self._convert_some(run, done):
                forwards[self._work.name, partition].append(message)
                done += 1
        await self.forward(forwards)
        metrics.READ.inc(done)
        self.ack(run)

    async def forward(self, forwards: dict[Place, list[Message]]) -> None:
        await self._app.producer.deliver(forwards, self._outages)

    def ack(self, run: Run) -> None:
        self._app.consumer.finish(run)

    async def _convert_some(self, run: Run, start: int) -> list[tuple[int, Message]]:
        """Partitions take short turns, so that the assign agent never waits for many of them."""
        if _is_large(run.records[start]):
            converting = self._large_pages.submit(self._converter.convert, run.records[start])
            return [await asyncio.wrap_future(converting)]
        end = await self._slices.wait()
        converted: list[tuple[int, Message]] = []
        for record in run.records[start:]:
            if _is_large(record) or (converted and time.monotonic() > end):
                break
            converted.append(self._converter.convert(record))
        return converted


def _is_large(record: Any) -> bool:
    return len(record.value or b"") > _LARGE_BYTES

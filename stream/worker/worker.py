"""One worker process: both agents on one Faust application, from start to a clean end."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterable, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from namedis.background.model import Model
from stream.messages.mapping import FieldMapping
from stream.monitoring.health import Health
from stream.servers.redis import connect_redis
from stream.servers.topics import Topic
from stream.settings import ServerSettings
from stream.store.loading import Loader
from stream.store.reader import Store
from stream.worker.assign import Assigner
from stream.worker.cache import Cache
from stream.worker.outages import Outages
from stream.worker.read import Reader
from stream.worker.shared import Shared
from stream.worker.transport.app import App
from stream.worker.transport.inbox import Run
from stream.worker.watch import Watch

# How many partitions each agent works on at once. The inbox keeps each in order.
_CONCURRENCY = 12
_FINISH_SECONDS = 15
_LEAVE_SECONDS = 8
_SHELF_SECONDS = 2
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Setup:
    """What a worker is given, once `startup.join` has found the deployment sound."""

    servers: ServerSettings
    store: Store
    topics: dict[str, Topic]
    admin: Any
    model: Model
    mapping: FieldMapping | None
    cache_bytes: int


class Worker:
    """Made and run inside one event loop."""

    def __init__(self, setup: Setup, health: Health) -> None:
        store, topics = setup.store, setup.topics
        self._app = app = App(setup.servers)
        self._outages = outages = Outages(health)
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._busy = 0
        cache = Cache(setup.cache_bytes)
        feature_loader = Loader(connect_redis(setup.servers, _SHELF_SECONDS), store.keys)
        shared = Shared(
            app, store, feature_loader, topics, outages, cache, store.method(), setup.model
        )
        reader = Reader(shared, setup.mapping)
        assigners = {number: Assigner(shared, number) for number in range(store.keys.partitions)}
        self._watch = Watch(shared, assigners, setup.servers, setup.admin, health)
        self._add_agent("read", topics["documents"], reader.handle)
        self._add_agent("assign", topics["work"], lambda run: assigners[run.partition].handle(run))

    async def run(self) -> None:
        """Work until a signal, or raise what made it impossible. Nothing is acked after that."""
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(_CONCURRENCY + 8))
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, self._end, None)
        duties = [self._app.start(), *self._watch.duties()]
        tasks = [asyncio.create_task(self._guarded(duty)) for duty in duties]
        try:
            await self._ended
            log.info("Finishing the batches under way.")
            await self._finish_batches()
            await asyncio.wait([asyncio.create_task(self._watch.tidy())], timeout=1)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait([asyncio.create_task(self._app.stop())], timeout=_LEAVE_SECONDS)

    def _add_agent(self, name: str, topic: Topic, handle: Callable[[Run], Awaitable[None]]) -> None:
        async def agent(runs: AsyncIterable[Run]) -> None:
            async for run in runs:
                self._busy += 1
                await self._guarded(self._handled(handle, run))
                self._busy -= 1
                # Faust and this loop hold on to their last event until the next one comes.
                run.records.clear()

        self._app.agent(self._app.runs_of(topic.name), name=name, concurrency=_CONCURRENCY)(agent)

    async def _handled(self, handle: Callable[[Run], Awaitable[None]], run: Run) -> None:
        if self._app.consumer.inbox.wanted(run):
            await handle(run)

    async def _guarded(self, work: Awaitable[None]) -> None:
        """Faust would restart a failed agent and go on with the next message."""
        try:
            await work
        except Exception as error:
            self._end(error)

    def _end(self, error: Exception | None) -> None:
        self._app.consumer.inbox.close()
        if self._ended.done():
            return
        if error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)

    async def _finish_batches(self) -> None:
        """What an outage holds up is left for the next owner."""
        deadline = asyncio.get_running_loop().time() + _FINISH_SECONDS
        while self._busy and not self._outages.ongoing:
            if asyncio.get_running_loop().time() > deadline:
                return
            await asyncio.sleep(0.02)

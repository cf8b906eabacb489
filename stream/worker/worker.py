"""One worker process: the Faust agent that runs the loop, from start to a clean end."""

import asyncio
import logging
import signal
import time
from collections.abc import AsyncIterable, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from stream.errors import Failure
from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.worker.monitor import Monitor
from stream.worker.setup import Setup, make_loop, outages
from stream.worker.transport.app import App, FaustBroker
from stream.worker.transport.consumer import IDLE_SECONDS

_FINISH_SECONDS = 15
_LEAVE_SECONDS = 8
_STUCK_SECONDS = 600
log = logging.getLogger(__name__)


class _Owned(NamedTuple):
    read: int
    """How many partitions of the documents topic."""
    assigned: tuple[int, ...]


class Worker:
    """Made and run inside one event loop, on which nothing blocks or computes."""

    def __init__(self, setup: Setup, health: Health) -> None:
        self._app = app = App(setup.servers)
        self._topics, self._health = setup.topics, health
        self._outages = redis, kafka = outages(health, time)
        self._loop = make_loop(setup, FaustBroker(app, kafka), redis, kafka, time)
        self._monitor = Monitor(setup, self._loop.assigner, redis, health, time)
        self._thread = ThreadPoolExecutor(1, "loop")
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._owned: _Owned | None = None
        self._rebalanced = asyncio.Event()
        topics = (setup.topics[kind].name for kind in ("documents", "work"))
        app.agent(app.arrivals_in(*topics), name="namedis")(self._agent)

    async def run(self) -> None:
        """Work until a signal, or raise what made it impossible. Nothing is acked after that."""
        events, monitor = asyncio.get_running_loop(), self._monitor
        events.set_default_executor(ThreadPoolExecutor(8))
        for number in (signal.SIGTERM, signal.SIGINT):
            events.add_signal_handler(number, self._end, None)
        duties = [
            self._app.start(),
            self._supervise(),
            self._report(),
            _every(1, monitor.follow_rules),
            _every(3, monitor.check_redis),
            _every(5, monitor.check_agreement),
        ]
        tasks = [asyncio.create_task(self._guarded(duty)) for duty in duties]
        try:
            await self._ended
            log.info("Finishing the batches under way.")
            await self._finish()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait([asyncio.create_task(self._app.stop())], timeout=_LEAVE_SECONDS)

    async def _agent(self, arrivals: AsyncIterable[None]) -> None:
        is_free = self._app.consumer.agent_is_free
        async for _ in arrivals:
            is_free.clear()
            try:
                await self._guarded(asyncio.wrap_future(self._thread.submit(self._tick_until_idle)))
            finally:
                is_free.set()

    def _tick_until_idle(self) -> None:
        """Records reach the loop's thread directly: an event for each fetch would slow them."""
        inbox = self._app.consumer.inbox
        while not self._ended.done() and (self._loop.tick() or inbox.wait(IDLE_SECONDS)):
            pass

    async def _guarded(self, work: Awaitable[None]) -> None:
        """Faust would restart a failed agent and go on with the next message."""
        try:
            await work
        except Exception as error:
            self._end(error)

    def _end(self, error: Exception | None) -> None:
        if self._ended.done():
            return
        if error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)

    async def _finish(self) -> None:
        """What an outage holds up is left for the next owner."""
        closing = self._thread.submit(self._loop.close)
        deadline = time.monotonic() + _FINISH_SECONDS
        while not (closing.done() or self._is_waiting() or time.monotonic() > deadline):
            await asyncio.sleep(0.01)

    def _is_waiting(self) -> bool:
        return any(outage.ongoing for outage in self._outages)

    async def _supervise(self) -> None:
        app = self._app
        while not app.crashed:
            app.consumer.raise_failure()
            if app.consumer_generation_id and not app.rebalancing:
                if self._is_waiting() or app.consumer.inbox.longest_wait() < _STUCK_SECONDS:
                    self._health.progress()
                self._note_partitions()
            await asyncio.sleep(0.25)
        raise app.crash_reason or Failure("Faust has stopped.")

    def _note_partitions(self) -> None:
        lags, owned = self._app.consumer.lags(), {}
        for stage, kind in (("read", "documents"), ("assign", "work")):
            name = self._topics[kind].name
            owned[stage] = {number: lag for (topic, number), lag in lags.items() if topic == name}
            metrics.PARTITIONS.labels(stage).set(len(owned[stage]))
            metrics.LAG.labels(stage).set(sum(owned[stage].values()))
        former, self._owned = self._owned, _Owned(len(owned["read"]), (*sorted(owned["assign"]),))
        if self._owned != former:
            self._rebalanced.set()
            if not lags:
                # With no partition there are no events, and the loop must still let go of its own.
                self._thread.submit(self._loop.poll)

    async def _report(self) -> None:
        """The heartbeat comes before the log's line, so that `status` then knows as much."""
        announced = None
        while True:
            self._rebalanced.clear()
            owned = self._owned
            await asyncio.to_thread(self._monitor.report, owned.assigned if owned else ())
            if owned and owned != announced:
                announced = owned
                log.info(f"Ready: reading {owned.read} partitions, assigning {[*owned.assigned]}.")
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self._rebalanced.wait()


async def _every(seconds: float, duty: Callable[[], None]) -> None:
    while True:
        await asyncio.to_thread(duty)
        await asyncio.sleep(seconds)

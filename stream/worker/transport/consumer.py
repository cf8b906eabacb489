"""A Faust consumer whose events only start the loop, and which commits only acks.

Faust's own acks a message that it skips during a rebalance, commits past holes, counts its buffer
in messages, and ends the worker when a commit fails in an outage.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Any, cast

import aiokafka
from aiokafka import AIOKafkaConsumer
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import KafkaConnectionError, KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, ConsumerMessage

from stream.servers.topics import Commit
from stream.worker.ports import TopicPartition
from stream.worker.transport.inbox import RecordInbox
from stream.worker.transport.unpacking import bound_unpacking

# A dead worker's partitions move after the session, one heartbeat and the rebalance itself.
SESSION_SECONDS = 9
_HEARTBEAT_SECONDS = 1
_COMMIT_SECONDS = 0.25
IDLE_SECONDS = 0.1
"""The loop ticks this often with nothing to do, to trim outboxes and to look at barriers."""
# One request at a time goes to a broker, so a partition that has got room again waits this long.
_POLL_MS = 100
_AT_ONCE = 4
"""Few records a call, so that the inbox's bound is checked often even if each has 8 MiB."""
# Shorter beats were quicker at a third of full load, and slower at half.
_BEAT_SECONDS = 0.02


class _Listener(driver.ConsumerRebalanceListener):
    """Runs in the consumer's thread, in step with the fetches."""

    _thread: "_Thread"

    async def on_partitions_revoked(self, revoked: Iterable[Any]) -> None:
        await self._thread.commit_acked()
        await self._thread.stop_fetching()
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: Iterable[Any]) -> None:
        await super().on_partitions_assigned(assigned)
        self._thread.inbox.assign(assigned)


class _Thread(driver.AIOKafkaConsumerThread):
    """Fetches, commits and sends heartbeats, however busy the agents are."""

    inbox: RecordInbox
    chores: asyncio.Future[Any] | None = None
    _fetching: asyncio.Task[None] | None = None
    _committed: dict[TopicPartition, Commit] | None = None

    async def on_start(self) -> None:
        self._committing = asyncio.Lock()
        asyncio.get_running_loop().set_exception_handler(_report_unless_abandoned)
        bound_unpacking()
        while not self.should_stop:
            try:
                await super().on_start()
            except KafkaConnectionError:
                # Kafka answered a moment ago, so this is an outage. The monitor reports it.
                await self._ensure_consumer().stop()
                await asyncio.sleep(1)
            else:
                _pace(self._ensure_consumer()._fetcher)
                self.chores = asyncio.gather(self._fetch_forever(), self._commit_forever())
                return

    async def on_thread_stop(self) -> None:
        if self.chores:
            self.chores.cancel()
            await asyncio.gather(self.chores, return_exceptions=True)
            await self.commit_acked()
        # In an outage the group cannot be told; it notices when the session ends.
        with suppress(KafkaError, asyncio.CancelledError):
            await super().on_thread_stop()

    async def commit_acked(self) -> bool:
        """A commit that fails only means more to replay, and replays are dropped."""
        async with self._committing:
            offsets = self.inbox.acked()
            if offsets and offsets != self._committed:
                noted = {p: (each.offset, str(each.overtakes)) for p, each in offsets.items()}
                with suppress(KafkaError, TimeoutError):
                    await asyncio.wait_for(self._ensure_consumer().commit(noted), 3)
                    self._committed = offsets
            return not offsets or offsets == self._committed

    async def stop_fetching(self) -> None:
        """Empty the inbox, and end a fetch that would else return the next assignment's records."""
        self.inbox.assign(None)
        if self._fetching:
            self._fetching.cancel()
            await asyncio.wait([self._fetching])

    async def _commit_forever(self) -> None:
        while True:
            await asyncio.sleep(_COMMIT_SECONDS)
            with suppress(KafkaError, TimeoutError):
                async with asyncio.timeout(1):
                    await self._pass_markers()
            await self.commit_acked()

    async def _pass_markers(self) -> None:
        """Transactions use up offsets that no record has, which would show as lag for ever."""
        consumer, app = self._ensure_consumer(), cast(Any, self.app)
        for partition in consumer.assignment() & self.inbox.positions().keys():
            # A commit for the work topic that the loop has not acked would lose its metadata.
            if partition.topic == app.documents_topic and consumer.highwater(partition):
                self.inbox.passed(partition, await consumer.position(partition))

    async def _fetch_forever(self) -> None:
        while True:
            self._fetching = asyncio.create_task(self._fetch())
            try:
                await asyncio.wait([self._fetching])
            finally:
                self._fetching.cancel()
            if not self._fetching.cancelled():
                self._fetching.result()

    async def _fetch(self) -> None:
        consumer, has_more = self._ensure_consumer(), False
        while True:
            if wanted := self.inbox.with_room():
                wait = 0 if has_more else _POLL_MS
                fetched = await consumer.getmany(*wanted, timeout_ms=wait, max_records=_AT_ONCE)
                self.inbox.put(fetched)
            else:
                consumer._coordinator.check_errors()
                fetched = {}
            count = sum(map(len, fetched.values()))
            # One tick for all of a fetch.
            if count < _AT_ONCE and (count or has_more):
                self.inbox.wake()
            has_more = count == _AT_ONCE
            await asyncio.sleep(0 if wanted else _BEAT_SECONDS)

    def _create_worker_consumer(self, transport: driver.Transport) -> AIOKafkaConsumer:
        conf = self.app.conf
        return AIOKafkaConsumer(
            bootstrap_servers=driver.server_list(transport.url, transport.default_port),
            client_id=conf.broker_client_id,
            group_id=conf.id,
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            fetch_max_wait_ms=_POLL_MS,
            fetch_max_bytes=8 << 20,
            session_timeout_ms=SESSION_SECONDS * 1000,
            heartbeat_interval_ms=_HEARTBEAT_SECONDS * 1000,
            rebalance_timeout_ms=30_000,
            # A full inbox is not polled for, and an outage of Redis is no reason to leave.
            max_poll_interval_ms=2**31 - 1,
            metadata_max_age_ms=30_000,
            **driver.credentials_to_aiokafka_auth(conf.broker_credentials, conf.ssl_context),
        )


def _report_unless_abandoned(events: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """aiokafka goes on with a commit that has timed out here. How that ends is of no interest."""
    if not isinstance(context.get("exception"), KafkaError):
        events.default_exception_handler(context)


def _pace(fetcher: Any) -> None:
    """Fetch on a beat, so that what came since the last is handled together.

    Else each message has a fetch and a round of wake-ups to itself, which cost more than its page.
    """
    fetch = fetcher._proc_fetch_request

    async def on_the_beat(*arguments: Any) -> Any:
        try:
            await asyncio.sleep(-time.monotonic() % _BEAT_SECONDS)
        except asyncio.CancelledError:
            return False  # As aiokafka's own does, and its `close` expects.
        return await fetch(*arguments)

    fetcher._proc_fetch_request = on_the_beat


class InboxConsumer(driver.Consumer):
    """Gives the agent an event whenever it is free. The agent then works on `inbox`."""

    RebalanceListener = _Listener
    _thread: _Thread

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.inbox = RecordInbox()
        self.agent_is_free = asyncio.Event()
        self.agent_is_free.set()
        super().__init__(*arguments, **options)

    def commit_now(self) -> bool:
        """From a thread with no event loop. Returns whether Kafka has all that was acked."""
        committing = self._thread.commit_acked()
        return asyncio.run_coroutine_threadsafe(committing, self._thread.thread_loop).result()

    def raise_failure(self) -> None:
        """Raise what has stopped the fetching, if anything has."""
        if self._thread.chores and self._thread.chores.done():
            self._thread.chores.result()

    def lags(self) -> dict[TopicPartition, int]:
        """How many messages are not yet done, for each partition that is ours."""
        consumer, lags = self._thread._ensure_consumer(), {}
        for partition, position in self.inbox.positions().items():
            # The other thread may take the partition away at any moment.
            with suppress(AssertionError, AttributeError, KafkaError):
                end = consumer.highwater(aiokafka.TopicPartition(*partition)) or 0
                lags[partition] = 0 if position is None else max(end - position, 0)
        return lags

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, ConsumerMessage]]:
        await self.can_resume_flow.wait()
        await self.agent_is_free.wait()
        if self.flow_active and (owned := self.inbox.positions()):
            partition = TP(*next(iter(owned)))
            # The inbox keeps the offsets. Faust drops an event whose own is below the last.
            envelope: Any = (*partition, 0, 0.0, 0, None, None, b"", None, 0, 0, partition)
            message = ConsumerMessage(*envelope)
            message.generation_id = self.app.consumer_generation_id
            yield partition, message
        await asyncio.sleep(IDLE_SECONDS)

    async def perform_seek(self) -> None:
        """Each assignment starts at the committed offsets by itself, and nothing is dropped."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Progress is judged by the inbox."""

    def _new_consumer_thread(self) -> _Thread:
        thread = _Thread(self, loop=self.loop, beacon=self.beacon)
        thread.inbox = self.inbox
        return thread

"""Wait out a server that is away, full or busy."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from aiokafka import errors

from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.servers.redis import is_outage

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 2.0

_Result = TypeVar("_Result")


class Outages:
    """Repeats a call, with back-off, for as long as its error is one that passes."""

    def __init__(self, health: Health) -> None:
        self._health = health
        self._waiting: Counter[str] = Counter()

    @property
    def ongoing(self) -> bool:
        return self._waiting.total() > 0

    async def redis(self, call: Callable[..., _Result], *arguments: Any) -> _Result:
        """Run a blocking call off the event loop."""
        return await self._repeat("Redis", is_outage, lambda: asyncio.to_thread(call, *arguments))

    async def kafka(self, call: Callable[..., Awaitable[_Result]], *arguments: Any) -> _Result:
        return await self._repeat("Kafka", _is_kafka_outage, lambda: call(*arguments))

    async def _repeat(
        self,
        server: str,
        passes: Callable[[Exception], bool],
        attempt: Callable[[], Awaitable[_Result]],
    ) -> _Result:
        pause = 0.0
        try:
            while True:
                try:
                    return await attempt()
                except Exception as error:
                    if not passes(error):
                        raise
                    self._waiting[server] += not pause
                    self._report(server, error)
                pause = min(max(2 * pause, _FIRST_PAUSE), _LONGEST_PAUSE)
                await asyncio.sleep(pause)
        finally:
            # Also if the caller has given up: any other that still waits keeps the outage going.
            if pause:
                self._waiting[server] -= 1
                if not self._waiting[server]:
                    self._health.recovered(server)

    def _report(self, server: str, error: Exception) -> None:
        metrics.OUTAGES.labels(server.lower()).inc()
        cause = f"{type(error).__name__}: {str(error).rstrip('.')}"
        self._health.trouble(server, f"Waiting for {server} ({cause}).")


def _is_kafka_outage(error: Exception) -> bool:
    # A broker that is starting knows no topics yet. One that was deleted is noticed elsewhere.
    unanswered = (errors.KafkaTimeoutError, errors.UnknownTopicOrPartitionError, OSError)
    return isinstance(error, unanswered) or (
        isinstance(error, errors.KafkaError) and error.retriable
    )

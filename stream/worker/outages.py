"""Wait out a server that is away, full or busy."""

import threading
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import aiokafka.errors
import kafka.errors

from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.worker.ports import Clock

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 2.0
_PASSING_CODES = (2, 13)
"""CORRUPT_MESSAGE and NETWORK_EXCEPTION, which Kafka calls retriable and aiokafka does not."""

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Outage:
    """Repeats calls to one server for as long as their error is one that passes."""

    def __init__(
        self, server: str, passes: Callable[[Exception], bool], health: Health, clock: Clock
    ) -> None:
        self._server = server
        self._passes = passes
        self._health = health
        self._clock = clock
        self._waiting: set[int] = set()
        """The threads that wait for the server."""

    @property
    def ongoing(self) -> bool:
        return bool(self._waiting)

    def retry(
        self,
        call: Callable[_Arguments, _Result],
        *arguments: _Arguments.args,
        **options: _Arguments.kwargs,
    ) -> _Result:
        pause = _FIRST_PAUSE
        try:
            while True:
                try:
                    return call(*arguments, **options)
                except Exception as error:
                    if not self._passes(error):
                        raise
                    self._report(error)
                self._clock.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
        finally:
            if self._waiting == {threading.get_ident()}:
                self._health.recovered(self._server)
            self._waiting.discard(threading.get_ident())

    def _report(self, error: Exception) -> None:
        self._waiting.add(threading.get_ident())
        metrics.OUTAGES.labels(self._server.lower()).inc()
        cause = f"{type(error).__name__}: {str(error).rstrip('.')}"
        self._health.trouble(self._server, f"Waiting for {self._server} ({cause}).")


def is_kafka_outage(error: Exception) -> bool:
    """Whether trying again later can help, for the errors of either client."""
    for errors in (aiokafka.errors, kafka.errors):
        # A broker that is starting knows no topics yet. One that was deleted is noticed elsewhere.
        unanswered = (errors.KafkaTimeoutError, errors.UnknownTopicOrPartitionError, OSError)
        if isinstance(error, unanswered):
            return True
        if isinstance(error, errors.KafkaError):
            return bool(error.retriable) or getattr(error, "errno", 0) in _PASSING_CODES
    return False

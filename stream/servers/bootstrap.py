"""Why kafka-python could not connect.

It retries a refused login or certificate like any outage, and then raises a bare timeout. The
cause appears only as an argument of its log records.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from kafka import errors

_LOG = logging.getLogger("kafka.net.manager")
_LOG.setLevel(logging.WARNING)
_LOG.addHandler(logging.NullHandler())
_LOG.propagate = False

# A broker hangs up as it refuses, so any attempt may see only that. One that saw more has the say.
_TELLING = (
    errors.SaslAuthenticationFailedError,
    errors.IllegalSaslStateError,
    errors.UnsupportedSaslMechanismError,
    errors.InvalidReceiveError,
)


class _Causes(logging.Handler):
    last: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(self.last, _TELLING):
            return
        for argument in record.args or ():
            if isinstance(argument, errors.KafkaError | OSError) and not _timed_out(argument):
                self.last = argument


def _timed_out(error: Exception) -> bool:
    """An attempt that the deadline cuts short, while it connects, has the type of any outage."""
    kinds = (errors.KafkaTimeoutError, errors.RequestTimedOutError)
    return isinstance(error, kinds) or "timed out" in str(error)


@contextmanager
def bootstrap_causes() -> Iterator[None]:
    """Raise the cause of a failed bootstrap in place of its timeout."""
    causes = _Causes()
    _LOG.addHandler(causes)
    try:
        yield
    except errors.KafkaTimeoutError as timeout:
        raise causes.last or timeout from None
    finally:
        _LOG.removeHandler(causes)

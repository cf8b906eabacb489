"""kafka-python clients with the deployment's security settings."""

import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, errors

from stream.errors import Failure, WrongUsage
from stream.servers.clients import Admin, Consumer, Publisher
from stream.servers.compression import bound_unpacking
from stream.settings import ServerSettings

MAX_REQUEST_BYTES = 9 << 20
"""The limit of 8 MiB for a message, and room for its key and framing."""
_LOGIN = "NAMEDIS_KAFKA_SASL, NAMEDIS_KAFKA_USERNAME and NAMEDIS_KAFKA_PASSWORD"

# The client logs each failed attempt. Ours is the one line that says what to do.
logging.getLogger("kafka").setLevel(logging.CRITICAL)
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


class _Admin(KafkaAdminClient):  # type: ignore[misc]
    """An admin client that can be kept while brokers come and go."""

    async def _async_get_leader_for_partitions(self, partitions: Any) -> Any:
        """kafka-python gives up on a leader that was away when it last listed the brokers."""
        leaders = await super()._async_get_leader_for_partitions(partitions)
        if not all(map(self._manager.cluster.broker_metadata, leaders)):
            self._manager.cluster.request_update()
            raise errors.LeaderNotAvailableError
        return leaders

    async def _find_coordinator_ids(self, *arguments: Any, **options: Any) -> Any:
        """kafka-python would ask a group's first coordinator for ever, dead or replaced."""
        self._manager.cluster._coordinators.clear()
        return await super()._find_coordinator_ids(*arguments, **options)


def connect_admin(settings: ServerSettings, **options: object) -> Admin:
    """A `KafkaAdminClient`. The caller closes it."""
    with kafka_failures(settings), bootstrap_causes():
        return cast(Admin, _Admin(**_common(settings) | options))


def connect_producer(settings: ServerSettings, **options: object) -> Publisher:
    """An idempotent `KafkaProducer` of bytes that waits for all replicas. The caller closes it."""
    defaults = {"max_request_size": MAX_REQUEST_BYTES, "allow_auto_create_topics": False}
    with kafka_failures(settings), bootstrap_causes():
        return cast(Publisher, KafkaProducer(**_common(settings) | defaults | options))


def close_producer(producer: Publisher, timeout: float = 1) -> None:
    """Close a producer, and give up on what the brokers have not confirmed by the timeout."""
    try:
        producer.close(timeout=timeout)
    except errors.KafkaTimeoutError:
        # With messages unconfirmed, kafka-python raises before it closes, and again at exit.
        private: Any = producer
        private._sender.force_close()
        private._closed = True


def connect_consumer(settings: ServerSettings, **options: object) -> Consumer:
    """A `KafkaConsumer` of bytes in no group, to be given partitions. The caller closes it."""
    bound_unpacking()
    defaults = {
        "enable_auto_commit": False,
        "auto_offset_reset": "earliest",
        "allow_auto_create_topics": False,
        "isolation_level": "read_committed",
    }
    with kafka_failures(settings), bootstrap_causes():
        return cast(Consumer, KafkaConsumer(**_common(settings) | defaults | options))


@contextmanager
def kafka_failures(settings: ServerSettings) -> Iterator[None]:
    """Turn the client's errors into one line that holds no secret."""
    try:
        yield
    except errors.SaslAuthenticationFailedError:
        raise Failure(f"Kafka at {settings.kafka} refused the login. Check {_LOGIN}.") from None
    except errors.IllegalSaslStateError:
        raise Failure(
            f"Kafka at {settings.kafka} takes no login on this port. Check NAMEDIS_KAFKA_SASL."
        ) from None
    except errors.InvalidReceiveError:
        raise Failure(
            f"The answer from {settings.kafka} is not in Kafka's protocol: it expects TLS, or it "
            "is no broker. Check the TLS settings, and NAMEDIS_KAFKA (--kafka)."
        ) from None
    except (errors.KafkaTimeoutError, errors.KafkaConnectionError, OSError) as error:
        # A broker hangs up as it refuses, and the client may see only that.
        if settings.kafka_sasl and "disconnected" in str(error):
            raise Failure(
                f"Kafka at {settings.kafka} hung up: it refused the login, or it expects TLS. "
                f"Check {_LOGIN}, and the TLS settings."
            ) from None
        raise Failure(
            f"Cannot reach Kafka at {settings.kafka} ({error}). "
            "Check NAMEDIS_KAFKA (--kafka), and the TLS and SASL settings if it needs them."
        ) from None
    except errors.KafkaError as error:
        raise Failure(f"Kafka at {settings.kafka} failed: {error}") from None


def tls_context(settings: ServerSettings) -> ssl.SSLContext | None:
    """A context that checks the brokers' certificates and host names, if TLS is asked for."""
    if not (settings.kafka_tls or settings.kafka_ca or settings.kafka_cert):
        return None
    path = settings.kafka_ca
    try:
        context = ssl.create_default_context(cafile=path or None)
        if path := settings.kafka_cert:
            context.load_cert_chain(path)
    except OSError as error:
        raise WrongUsage(f"Cannot use {path} for Kafka's TLS: {error.strerror}.") from None
    return context


def _common(settings: ServerSettings) -> dict[str, Any]:
    context = tls_context(settings)
    transport = "SSL" if context else "PLAINTEXT"
    return {
        "bootstrap_servers": settings.brokers,
        "client_id": settings.prefix,
        "bootstrap_timeout_ms": 8000,
        "reconnect_backoff_max_ms": 2000,
        # A new client waits this long before it asks about its first topic.
        "retry_backoff_ms": 20,
        "security_protocol": f"SASL_{transport}" if settings.kafka_sasl else transport,
        "ssl_context": context,
        "sasl_mechanism": settings.kafka_sasl or None,
        "sasl_plain_username": settings.kafka_username or None,
        "sasl_plain_password": settings.kafka_password or None,
    }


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
    """Raise the cause of a failed bootstrap in place of its timeout.

    kafka-python retries a refused login or certificate like any outage, and then raises a bare
    timeout. The cause appears only as an argument of its log records.
    """
    causes = _Causes()
    _LOG.addHandler(causes)
    try:
        yield
    except errors.KafkaTimeoutError as timeout:
        raise causes.last or timeout from None
    finally:
        _LOG.removeHandler(causes)

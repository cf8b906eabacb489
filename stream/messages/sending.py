"""Send messages to the documents topic, and account for every one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from kafka import errors

from namedis.clusters.inputs import CrossJudgement, Decide
from namedis.errors import Rejected
from stream.errors import Failure, WrongUsage
from stream.messages.decoding import Record
from stream.messages.fields import encode
from stream.messages.incoming import parse
from stream.servers.barrier_header import Barrier
from stream.servers.clients import Admin, Delivery, Headers, Publisher
from stream.servers.kafka import (
    MAX_REQUEST_BYTES,
    close_producer,
    connect_admin,
    connect_producer,
    kafka_failures,
)
from stream.servers.topics import KafkaTopic, ensure_topics, existing_topic
from stream.settings import ServerSettings

TIMEOUT_SECONDS = 120
_PENDING_BYTES = 32 << 20
_FRAMING_BYTES = 100
# The client's own objects for a message in flight.
_OVERHEAD_BYTES = 2_000

Refused = Callable[[str, Rejected], None]
"""Told the origin of a message that the topic will not take, and why."""


class Sender:
    """Keeps a bounded amount in flight. `delivered` counts what the brokers have confirmed."""

    def __init__(
        self,
        producer: Publisher,
        topic: KafkaTopic,
        barrier: Callable[[bool], Barrier],
        refused: Refused,
        timeout: int,
    ) -> None:
        self._producer, self._topic, self._barrier = producer, topic, barrier
        self._refused, self._timeout = refused, timeout
        self._pending: deque[tuple[str, int, Delivery]] = deque()
        self._bytes = 0
        self._after_watches: Headers | None = ()
        self._after_nameless: Headers | None = ()
        self._after_alerts: Headers = ()
        self.delivered = 0

    def send(self, origin: str, key: bytes | None, value: bytes, headers: Headers = ()) -> None:
        if headers is not self._after_alerts:
            self._after_alerts = ()
        size = len(value) + len(key or b"") + _FRAMING_BYTES
        limit = min(self._topic.max_message_bytes, MAX_REQUEST_BYTES)
        if size > limit:
            detail = f"The topic {self._topic.name} takes {limit:,} bytes (max.message.bytes)."
            self._refused(origin, Rejected("too_large", detail))
            return
        delivery = self._producer.send(self._topic.name, value, key, list(headers))
        self._pending.append((origin, size + _OVERHEAD_BYTES, delivery))
        self._bytes += size + _OVERHEAD_BYTES
        while self._pending and (self._bytes > _PENDING_BYTES or self._pending[0][2].is_done):
            self._confirm()

    def barrier(self, applied: bool = False) -> Headers:
        """Headers with which a message takes effect after all sent so far, by any producer."""
        self.finish()
        return self._barrier(applied).headers()

    def command_headers(self, command: Record) -> Headers:
        """A decision waits for its alert to be raised, unless its `version` shows that it is."""
        if command["op"] != "decide":
            return self.barrier()
        return () if command.get("version") else self.decision_headers()

    def decision_headers(self) -> Headers:
        """With these, a decision follows the alerts of all that was sent. A run shares one wait."""
        self._after_alerts = self._after_alerts or self.barrier(applied=True)
        return self._after_alerts

    def watch_headers(self) -> Headers:
        """With these, a watch or its removal follows the nameless documents sent from here."""
        self.note_watch()
        if self._after_nameless is None:
            self._after_nameless = self.barrier()
        return self._after_nameless

    def note_watch(self) -> None:
        """The next message is a watch or its removal."""
        self._after_watches = None

    def document_headers(self, name: str) -> Headers:
        """With these, a document with no name is routed by the watches sent from here."""
        if name:
            return ()
        self._after_nameless = None
        if self._after_watches is None:
            self._after_watches = self.barrier(applied=True)
        return self._after_watches

    def finish(self) -> None:
        """Wait until the brokers have everything."""
        while self._pending:
            self._confirm()

    def _confirm(self) -> None:
        origin, size, delivery = self._pending.popleft()
        self._bytes -= size
        try:
            delivery.get(self._timeout)
        except errors.KafkaError as error:
            # Going on would deliver later messages ahead of this one.
            raise Failure(
                f"{origin}: Kafka did not confirm this message ({error}). The {self.delivered:,} "
                "before it were delivered; it and later ones may not have been."
            ) from None
        self.delivered += 1


@contextmanager
def open_sender(
    settings: ServerSettings, refused: Refused, timeout: int = TIMEOUT_SECONDS
) -> Iterator[Sender]:
    """A sender whose messages are all confirmed when the block ends. Creates the topic."""
    with kafka_failures(settings), closing(connect_admin(settings)) as admin:
        topic = ensure_topics(admin, settings, ["documents"])["documents"]
        batch = min(128 << 10, topic.max_message_bytes)
        patience = max(timeout, TIMEOUT_SECONDS)
        producer = connect_producer(
            settings, linger_ms=5, batch_size=batch, delivery_timeout_ms=patience * 1000
        )
        try:
            sender = Sender(producer, topic, partial(_barrier, admin, settings), refused, timeout)
            yield sender
            sender.finish()
        finally:
            close_producer(producer)


def encode_command(command: Record) -> tuple[bytes, bytes]:
    """The key and the value of a command. Raises `Rejected`."""
    message = encode(command)
    name, given = parse(message, 0, nameless=True)
    if isinstance(given, Decide):
        return given.watch.encode(), message
    name = min(given.names) if isinstance(given, CrossJudgement) else name
    return (name or str(command.get("id") or command["url"])).encode(), message


def send_commands(
    settings: ServerSettings,
    commands: Iterable[Record],
    timeout: int = TIMEOUT_SECONDS,
    headers: Headers = (),
) -> None:
    """Send commands, if none is bad. Without `headers`, they follow all that Kafka has."""
    try:
        messages = [(command, *encode_command(command)) for command in commands]
    except Rejected as error:
        raise WrongUsage(error.detail) from None
    with open_sender(settings, _fail, timeout) as sender:
        for command, key, value in messages:
            headers = headers or sender.command_headers(command)
            sender.send(f"The {command['op']}", key, value, headers)


def _barrier(admin: Admin, settings: ServerSettings, applied: bool) -> Barrier:
    # The topic may have gained partitions since the sender was opened.
    return Barrier.now(admin, existing_topic(admin, settings, "documents"), applied)


def _fail(_: str, error: Rejected) -> None:
    raise Failure(error.detail)

"""Send documents and corrections to a deployment."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.errors import Failure
from stream.messages.incoming import parse
from stream.messages.outgoing import encode
from stream.messages.sending import open_sender
from stream.servers.kafka import kafka_failures
from stream.settings import ServerSettings


class Producer:
    """Keys each message by its name, so a name's messages take effect in the order sent.

    Sending is asynchronous: `flush` and `close` return once Kafka has everything. `Rejected` means
    that this one message was not sent. After a `Failure` no more is, lest it overtake a lost one.
    Use one producer from one thread.
    """

    def __init__(self, **servers: Any) -> None:
        self._settings = ServerSettings.from_environment(**servers)
        self._open = ExitStack()
        self._sender = self._open.enter_context(open_sender(self._settings, _refuse))
        self._failure: Failure | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, document: Document) -> None:
        """Add a document, or replace the one with its id."""
        self._send(checked_name(document.name), document.id, encode(document))

    def delete(self, name: str, id: str) -> None:
        """Remove a document and all that it contributed."""
        self._command(op="delete", name=name, id=id)

    def forget(self, name: str) -> None:
        """Remove a name."""
        self._command(op="forget", name=name)

    def same(self, name: str, first: str, second: str, by: str = "") -> None:
        """Say that two stored documents are about one person."""
        self._command(op="same", name=name, ids=[first, second], by=by)

    def different(self, name: str, first: str, second: str, by: str = "") -> None:
        """Say that two stored documents are about different people."""
        self._command(op="different", name=name, ids=[first, second], by=by)

    def unsure(self, name: str, first: str, second: str, by: str = "") -> None:
        """Withdraw a judgement."""
        self._command(op="unsure", name=name, ids=[first, second], by=by)

    def flush(self) -> None:
        """Wait until Kafka has all that was sent."""
        with self._in_order():
            self._sender.finish()

    def close(self) -> None:
        """Flush and disconnect."""
        with self._open:
            self.flush()

    def _command(self, **fields: Any) -> None:
        message = encode(fields)
        name, _ = parse(message, 0)
        self._send(name, fields["op"], message)

    def _send(self, name: str, subject: str, message: bytes) -> None:
        with self._in_order():
            self._sender.send(repr(subject), name.encode(), message)

    @contextmanager
    def _in_order(self) -> Iterator[None]:
        if self._failure:
            raise self._failure
        try:
            with kafka_failures(self._settings):
                yield
        except Failure as failure:
            self._failure = failure
            raise


def _refuse(_: str, rejection: Rejected) -> None:
    raise rejection

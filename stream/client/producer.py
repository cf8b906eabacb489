"""Send documents and corrections to a deployment."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any, Self

from namedis.clusters.state import NameState
from namedis.documents import Document
from namedis.engine import Names
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from namedis.persons.index import person_searches
from stream.errors import Failure
from stream.messages.decoding import Record
from stream.messages.fields import encode
from stream.messages.sending import encode_command, open_sender
from stream.servers.kafka import kafka_failures
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.reader import Store


class Producer:
    """Keys each message by its name, so a name's messages take effect in the order sent.

    A removal or a judgement also follows all that Kafka had accepted from any other producer.
    A document with no name is routed by the watches that this producer has sent before it.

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
        """Add a document, or replace the one with its id. With no name it goes to its people."""
        key = checked_name(document.name) if document.name else document.id
        message = encode(document)
        with self._in_order():
            headers = self._sender.document_headers(document.name)
            self._sender.send(repr(document.id), key.encode(), message, headers)

    def delete(self, name: str, id: str) -> None:
        """Remove a document and all that it contributed. With no name, from all that it reached."""
        self._command(op="delete", name=name, id=id)

    def forget(self, name: str, cluster: str | None = None, refuse: bool = False) -> None:
        """Remove a name or, with Redis's help, one person under all their names."""
        removals: list[Record] = [{"name": name}]
        if cluster is not None:
            removals = person_fields(self._settings, checked_name(name), cluster)
        for fields in removals:
            self._command(op="forget", refuse=refuse or None, **fields)

    def allow(self, name: str) -> None:
        """End all that a name refuses."""
        self._command(op="allow", name=name)

    def same(
        self, name: Names, first: str, second: str = "", by: str = "", watch: str = ""
    ) -> None:
        """Say that two stored documents, or one and a watch, are about one person."""
        self._judge("same", name, first, second, by, watch)

    def different(
        self, name: Names, first: str, second: str = "", by: str = "", watch: str = ""
    ) -> None:
        """Say that two stored documents, or one and a watch, are about different people."""
        self._judge("different", name, first, second, by, watch)

    def unsure(
        self, name: Names, first: str, second: str = "", by: str = "", watch: str = ""
    ) -> None:
        """Withdraw a judgement."""
        self._judge("unsure", name, first, second, by, watch)

    def watch(
        self,
        id: str,
        names: Sequence[str],
        description: str = "",
        born: str = "",
        identifiers: Sequence[str] = (),
        facts: Mapping[str, object] | None = None,
    ) -> None:
        """Look for a person under these names, in place of any watch with this id."""
        about = {"description": description, "born": born, "identifiers": identifiers}
        self._command(op="watch", id=id, names=names, facts=facts, **about)

    def unwatch(self, id: str) -> None:
        """Remove a watch."""
        self._command(op="unwatch", id=id)

    def decide(
        self,
        watch: str,
        document: str,
        decision: str,
        by: str = "",
        note: str = "",
        version: int = 0,
    ) -> None:
        """Set an alert and its copies to `confirmed`, `dismissed` or `open`.

        Given the alert's `version` as it was seen, this is rejected if another has decided since.
        """
        alert = {"watch": watch, "document": document, "version": version or None}
        self._command(op="decide", decision=decision, by=by, note=note, **alert)

    def flush(self) -> None:
        """Wait until Kafka has all that was sent."""
        with self._in_order():
            self._sender.finish()

    def close(self) -> None:
        """Flush and disconnect."""
        with self._open:
            self.flush()

    def _judge(self, op: str, name: Names, first: str, second: str, by: str, watch: str) -> None:
        ids = [first, second] if second else [first]
        names = {"names": name} if isinstance(name, list | tuple) else {"name": name}
        self._command(op=op, ids=ids, by=by, watch=watch, **names)

    def _command(self, **fields: object) -> None:
        key, message = encode_command(fields)
        with self._in_order():
            # A watch takes documents that are stored later too, so it need not wait for all.
            is_watch = fields["op"] in ("watch", "unwatch")
            headers = (
                self._sender.watch_headers() if is_watch else self._sender.command_headers(fields)
            )
            self._sender.send(repr(fields["op"]), key, message, headers)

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


def person_fields(servers: ServerSettings, name: str, cluster: str) -> list[Record]:
    """The `name`, `cluster` and `ids` of a `forget` for each cluster of the person.

    A cluster id that has merged stands for what it became.
    """
    store = Store.open(servers)

    def read(name: str) -> NameState:
        light = store.load_light(name)
        return NameState(name, light.stored, None, light.ids)

    with closing(store.client), redis_failures(servers):
        state, current = read(name), store.became(name, cluster.strip())
        if current not in state.members:
            raise Rejected("unknown_cluster", f"The name {name!r} has no cluster {cluster!r}.")
        person = state.person_of(current)
        others = sorted(store.persons.find(person_searches(person)) - {name})
        fields: list[Record] = [
            {
                "name": each.name,
                "cluster": id,
                "ids": [each.ids[n] for n in sorted(each.members[id])],
            }
            for each in (state, *map(read, others))
            for id in each.clusters_of(person)
        ]
        # Given a cluster, a worker would go by the person ids, which a correction has outdated.
        if fields[1:] and (kept := store.resolver().remaining(name, current)):
            return [{"name": each.name, "ids": list(each.mentions)} for each in kept]
        return fields

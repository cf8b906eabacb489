"""Follow a deployment's clusters: a snapshot from Redis, then the topic from that moment on."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any, Self

import orjson
from kafka.errors import OffsetOutOfRangeError

from namedis.clusters.caches import LiveName
from namedis.clusters.publishing import snapshot
from namedis.clusters.state import NameState
from stream.client.alert_feed import AlertChange, AlertFeed
from stream.client.sequence import Change, Message, Sequence, WatchFilter, missed_place
from stream.servers.clients import KafkaRecord
from stream.servers.kafka import kafka_failures
from stream.servers.reading import Tail, ranges_of
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.reader import Store


class Follower:
    """Gives every change once, whole, and in each name's order.

    A new follower begins with a snapshot of every name, so its user must begin empty. To resume
    instead, pass the last `Change.offsets`, and each name's last `(epoch, version)` as `versions`.
    `offsets={}` reads the topic from its first message. Only a snapshot needs Redis.
    With `watch`, an id or several, it gives only the changes and alerts of those watches.
    """

    def __init__(
        self,
        *,
        offsets: Mapping[int, int] | None = None,
        versions: Mapping[str, tuple[int, int]] | None = None,
        watch: str | Iterable[str] | None = None,
        **servers: Any,
    ) -> None:
        if versions and offsets is None:
            raise ValueError("versions need the offsets that were stored with them")
        self._settings = ServerSettings.from_environment(**servers)
        self._topic = self._settings.topic("clusters")
        ids = [watch] if isinstance(watch, str) else watch
        self._watches = ids = None if ids is None else frozenset(ids)
        self._alerts: AlertFeed | None = None
        self._filter = None if ids is None else WatchFilter(ids)
        self._sequence = Sequence(versions or {}, partial=ids is not None)
        # The ends are noted first, so whatever the snapshot lacks is published after them.
        ends = {each.partition: each.end for each in ranges_of(self._settings, "clusters")}
        self._offsets = ends if offsets is None else {p: offsets[p] for p in ends if p in offsets}
        self._names: deque[str] = deque()
        self._open = ExitStack()
        if offsets is None:
            self._store = Store.open(self._settings)
            self._open.callback(self._store.client.close)
            self._calibration = self._store.method().calibration
            with redis_failures(self._settings):
                self._names.extend(self._store.directory.names())
        self._records: deque[KafkaRecord] = deque()
        self._tail = Tail(self._settings, "clusters", self._offsets)
        self._open.callback(self._tail.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    def changes(self, *, wait: bool = True) -> Iterator[Change]:
        """The changes not yet given: for ever, or without `wait` those published by now."""
        for change in self._all_changes(wait):
            if not self._filter or sum(map(self._filter.concerns, change.messages)):
                yield change

    def alerts(
        self, *, wait: bool = True, offsets: Mapping[int, int] | None = None
    ) -> Iterator[AlertChange]:
        """The alerts not yet given: those in force, and then each message of the alerts topic.

        To resume instead, pass the last `AlertChange.offsets`.
        """
        if self._alerts is None or offsets is not None:
            self._alerts = AlertFeed(self._settings, self._watches, offsets)
        return self._alerts.changes(wait)

    def _all_changes(self, wait: bool) -> Iterator[Change]:
        while change := self._next_name():
            yield change
        ends = {} if wait else self._tail.ends()
        if any(self._offsets.get(partition, 0) > end for partition, end in ends.items()):
            raise missed_place(self._topic)
        while wait or any(self._offsets.get(partition, 0) < end for partition, end in ends.items()):
            if not self._records:
                self._fetch()
            elif change := self._next_record():
                yield change

    def _next_name(self) -> Change | None:
        if not self._names:
            return None
        with redis_failures(self._settings):
            live = LiveName(NameState(self._names[0], self._store.load(self._names[0])))
        updates = snapshot(live, self._calibration)
        self._names.popleft()
        # Through JSON, so that a snapshot has exactly the types of the topic's messages.
        for update in updates:
            messages = self._sequence.take(orjson.loads(orjson.dumps(update.message())))
        return _change(messages, None if self._names else dict(self._offsets))

    def _next_record(self) -> Change | None:
        record = self._records[0]
        origin = (record.partition, record.offset)
        messages = self._sequence.take(orjson.loads(record.value or b""), origin)
        self._records.popleft()
        self._offsets[record.partition] = record.offset + 1
        return _change(messages, self._sequence.resumable(self._offsets)) if messages else None

    def _fetch(self) -> None:
        with kafka_failures(self._settings):
            try:
                self._records.extend(self._tail.poll())
            except OffsetOutOfRangeError:
                raise missed_place(self._topic) from None


def _change(messages: tuple[Message, ...], offsets: dict[int, int] | None) -> Change:
    last = messages[-1]
    return Change(last["name"], last["epoch"], last["version"], messages, offsets)

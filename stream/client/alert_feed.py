"""Follow a deployment's alerts: those in force from Redis, then the topic from that moment on."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

from kafka.errors import OffsetOutOfRangeError

from namedis.watches.alerts import Alert
from stream.client.sequence import missed_place
from stream.servers.clients import KafkaRecord
from stream.servers.kafka import kafka_failures
from stream.servers.reading import Tail, decoded, ranges_of
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.alerts import AlertQuery
from stream.store.reader import Store


@dataclass(frozen=True, slots=True)
class AlertChange:
    """An alert as it is now. It replaces what you hold for its watch and document."""

    alert: Alert
    offsets: Mapping[int, int] | None
    """Where to resume once this is stored. None until all the alerts in force have been given."""


class AlertFeed:
    """Gives each message of the alerts topic once, in each watch's order."""

    def __init__(
        self,
        settings: ServerSettings,
        watches: Collection[str] | None = None,
        offsets: Mapping[int, int] | None = None,
    ) -> None:
        """Without `offsets` it begins with the alerts in force. `{}` is the topic's beginning."""
        self._settings, self._watches = settings, watches
        # The ends are noted first, so whatever Redis lacks is published after them.
        ranges = ranges_of(settings, "alerts")
        self._offsets = {
            each.partition: each.end if offsets is None else offsets.get(each.partition, each.start)
            for each in ranges
        }
        self._places: dict[str, tuple[int, int]] = {}
        self._given: dict[tuple[str, str], tuple[int, int]] = {}
        """The place of each alert that came from Redis."""
        self._in_force = self._snapshot() if offsets is None else iter(())

    def changes(self, wait: bool = True) -> Iterator[AlertChange]:
        """Those not yet given: for ever, or without `wait` those published by now."""
        while change := next(self._in_force, None):
            yield change
        settings, offsets = self._settings, self._offsets
        with closing(Tail(settings, "alerts", offsets)) as tail, kafka_failures(settings):
            ends = tail.ends()
            if any(offsets.get(partition, 0) > end for partition, end in ends.items()):
                raise missed_place(settings.topic("alerts"))
            while wait or any(offsets.get(partition, 0) < end for partition, end in ends.items()):
                try:
                    records = tail.poll()
                except OffsetOutOfRangeError:
                    raise missed_place(settings.topic("alerts")) from None
                for record in records:
                    offsets[record.partition] = record.offset + 1
                    if alert := self._if_new(record):
                        yield AlertChange(alert, dict(offsets))

    def _snapshot(self) -> Iterator[AlertChange]:
        store, last = Store.open(self._settings), None
        ids = [""] if self._watches is None else filter(None, self._watches)
        with closing(store.client), redis_failures(self._settings):
            found = (store.alerts.every(AlertQuery(id, order="raised")) for id in ids)
            for alert in chain.from_iterable(found):
                if last:
                    yield AlertChange(last, None)
                self._given[alert.watch, alert.document], last = (alert.epoch, alert.version), alert
        if last:
            yield AlertChange(last, dict(self._offsets))

    def _if_new(self, record: KafkaRecord) -> Alert | None:
        alert = decoded(record, Alert)
        if not alert or (self._watches is not None and alert.watch not in self._watches):
            return None
        place = alert.epoch, alert.version
        if place <= self._places.get(alert.watch, (0, 0)):
            return None
        self._places[alert.watch] = place
        return alert if place > self._given.get((alert.watch, alert.document), (0, 0)) else None

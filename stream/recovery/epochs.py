"""Choose an epoch above any that a consumer can have seen, and find what consumers hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from stream.servers.clients import Admin, Consumer, Publisher
from stream.servers.reading import decoded, read_topic
from stream.servers.topics import create_topic, describe_topic
from stream.settings import ServerSettings

HIGHEST = 2**22
"""An epoch is the upper part of a 63-bit counter in each name's head."""


class _Update(msgspec.Struct):
    epoch: int
    name: str = ""
    reset: bool = False
    clusters: list[msgspec.Raw] = []
    unread: int = 0
    watch: str = ""
    document: str = ""
    event: str = ""


@dataclass(slots=True)
class Published:
    """What Kafka remembers of earlier epochs."""

    epoch: int = 1
    names: set[str] = field(default_factory=set)
    """The names of which a consumer may hold something."""
    alerts: dict[str, set[str]] = field(default_factory=dict)
    """By watch, the documents for which a consumer may hold an alert."""
    bypassed: int = 0
    """The last epoch whose rebuild took messages that never reached the work topic."""


def read_published(admin: Admin, consumer: Consumer, servers: ServerSettings) -> Published:
    published = Published()
    for update in _updates(admin, consumer, servers.topic("epochs")):
        published.epoch = max(published.epoch, update.epoch)
        if update.unread:
            published.bypassed = update.epoch
    for update in _updates(admin, consumer, servers.topic("clusters")):
        published.epoch = max(published.epoch, update.epoch)
        if update.reset and not update.clusters:
            published.names.discard(update.name)
        else:
            published.names.add(update.name)
    for alert in _updates(admin, consumer, servers.topic("alerts")):
        published.epoch = max(published.epoch, alert.epoch)
        held = published.alerts.pop(alert.watch, set())
        (held.discard if alert.event == "withdrawn" else held.add)(alert.document)
        if held and alert.watch:
            published.alerts[alert.watch] = held
    return published


def record_epoch(
    admin: Admin, producer: Publisher, servers: ServerSettings, epoch: int, by: str, unread: int
) -> None:
    """Note the epoch where it outlasts both Redis and the retention of the updates."""
    name = servers.topic("epochs")
    if describe_topic(admin, name) is None:
        create_topic(admin, name, 1, {"retention.ms": -1, "retention.bytes": -1})
    producer.send(name, msgspec.json.encode({"epoch": epoch, "by": by, "unread": unread})).get(
        timeout=120
    )


def _updates(admin: Admin, consumer: Consumer, name: str) -> Iterator[_Update]:
    records = read_topic(admin, consumer, describe_topic(admin, name))
    return filter(None, (decoded(record, _Update) for record in records))

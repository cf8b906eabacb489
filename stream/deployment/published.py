"""Notice a Redis that has lost updates which consumers already have.

Committed offsets trail publishing, so they miss a loss of the last moments. The end of the
`clusters` topic shows it, until a worker publishes the same versions again with other content.
"""

from collections.abc import Iterator
from contextlib import closing, suppress

import msgspec
from kafka.errors import TopicAuthorizationFailedError

from stream.servers.clients import Admin
from stream.servers.kafka import connect_consumer
from stream.servers.reading import read_range, retained
from stream.servers.sentinels import follow_sentinels
from stream.servers.topics import describe_topic
from stream.settings import ServerSettings
from stream.store.progress import RECOVERY
from stream.store.reader import Store
from stream.store.recovery.checks.findings import Finding

_LAST_UPDATES = 16


class _Update(msgspec.Struct, frozen=True):
    name: str
    epoch: int
    version: int


def lost_updates(store: Store, admin: Admin, servers: ServerSettings) -> Iterator[Finding]:
    versions: dict[str, int] = {}
    with suppress(TopicAuthorizationFailedError):
        for update in _last_updates(admin, servers):
            if update.epoch == store.deployment.epoch:
                versions[update.name] = max(update.version, versions.get(update.name, 0))
    # A primary that has been replaced still answers, with what it had then.
    follow_sentinels(store.client)
    for name, version in versions.items():
        head = store.head(name)
        if (head.epoch, head.version) < (store.deployment.epoch, version):
            detail = f"Redis has lost writes: it lacks the published version {version} of a name."
            yield Finding("redis_behind", name, f"{detail} {RECOVERY}")


def _last_updates(admin: Admin, servers: ServerSettings) -> Iterator[_Update]:
    topic = describe_topic(admin, servers.topic("clusters"))
    if not (used := [each for each in (retained(admin, topic) if topic else ()) if each.end]):
        return
    with closing(connect_consumer(servers, fetch_max_wait_ms=10)) as consumer:
        for offsets in used:
            for record in read_range(consumer, offsets.last(_LAST_UPDATES)):
                # What some other program wrote here is no update.
                with suppress(msgspec.DecodeError):
                    yield msgspec.json.decode(record.value or b"", type=_Update)

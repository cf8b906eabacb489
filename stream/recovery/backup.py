"""Copy the state while workers run, holding none of them up.

The partitions' progress is read first and the names afterwards, each at a moment of its own and
with the work offset that it had then. Replaying the work topic brings them all to one point.
"""

import time
from collections.abc import Iterator
from typing import Any

from stream.errors import Failure
from stream.recovery.archive import Header, Name, Partition, Record, Trailer
from stream.recovery.damage import DAMAGE
from stream.recovery.model import operator_choices, without_pins_of_forgotten
from stream.store.deployment import read_deployment
from stream.store.model import ModelStore
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store

_PARTITION = """#!lua flags=no-writes
return {redis.call('HGETALL', KEYS[1]), redis.call('HGETALL', KEYS[2]),
        redis.call('LRANGE', KEYS[3], 0, -1)}
"""


class Backup:
    """Iterating gives the records of the file."""

    def __init__(self, store: Store) -> None:
        self.names = self.documents = 0
        self._store = store

    def __iter__(self) -> Iterator[Record]:
        store = self._store
        self._check_undisturbed()
        yield Header(store.deployment, time.time())
        yield from map(self._partition, range(store.keys.partitions))
        for name in store.directory.names():
            yield from self._name(name)
        models = ModelStore(store.client, store.keys.prefix)
        model = models.load()
        self._check_undisturbed()
        census = without_pins_of_forgotten(model.census, store.client, store.keys)
        choices = operator_choices(census).pack()
        yield Trailer(self.names, self.documents, model.version, choices)

    def _partition(self, number: int) -> Partition:
        store = self._store
        keys = [store.keys.of_partition(number, p) for p in ("progress", "counters", "outbox")]
        reply: Any = store.client.register_script(_PARTITION)(keys)
        progress, counters = (dict(zip(flat[::2], flat[1::2], strict=True)) for flat in reply[:2])
        if b"epoch" not in progress:
            raise Failure(f"Redis has no record of work partition {number}. Run `namedis check`.")
        return Partition(
            number,
            offset=int(progress.get(b"offset", 0)),
            marks={int(source): mark for source, mark in _under(b"source:", progress)},
            rejections=dict(_under(b"rejected:", counters)),
            undelivered=[
                each.value for each in map(OutboxMessage.unpack, reply[2]) if not each.key
            ],
        )

    def _name(self, name: str) -> Iterator[Name]:
        try:
            snapshot = self._store.loader.whole(name)
            record = Name.of(name, snapshot.stored, snapshot.applied)
        except DAMAGE:
            raise Failure(f"The name {name!r} is damaged. Run `namedis check`.") from None
        # One that was forgotten a moment ago is left out. The replay forgets it again.
        if record.head.born:
            self.names += 1
            self.documents += len(record.documents)
            yield record

    def _check_undisturbed(self) -> None:
        store = self._store
        now = read_deployment(store.client, store.keys.prefix)
        if now != store.deployment or now.recovering:
            raise Failure("A restore or rebuild is under way, or was interrupted. Finish it first.")


def _under(start: bytes, fields: dict[bytes, bytes]) -> Iterator[tuple[str, int]]:
    for field, value in fields.items():
        if field.startswith(start):
            yield field.removeprefix(start).decode(), int(value)

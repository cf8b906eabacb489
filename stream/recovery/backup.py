"""Copy the state while workers run, holding none of them up.

The partitions' progress is read first and the names afterwards, each at a moment of its own and
with the work offset that it had then. Replaying the work topic brings them all to one point.
"""

import time
from collections.abc import Iterator

from stream.errors import Failure
from stream.recovery.archive import BackupHeader, Record, Trailer
from stream.store.damage import DAMAGE
from stream.store.deployment import read_deployment
from stream.store.reader import Store
from stream.store.recovery.model import operator_choices, without_pins_of_forgotten
from stream.store.recovery.reading import (
    all_names,
    read_inboxes,
    read_name,
    read_partition,
    read_refusals,
    read_routing,
)
from stream.store.recovery.records import NameRecord


class Backup:
    """Iterating gives the records of the file."""

    def __init__(self, store: Store) -> None:
        self.names = self.documents = 0
        self._store = store

    def __iter__(self) -> Iterator[Record]:
        store = self._store
        self._check_undisturbed()
        yield BackupHeader(store.deployment, time.time())
        yield from (
            read_partition(store.client, store.keys, p) for p in range(store.keys.partitions)
        )
        yield from read_routing(store)
        yield from self._inboxes()
        for name in all_names(store):
            yield from self._name(name)
        # After the names, as the replay skips a change of refusals that its name already has.
        yield from read_refusals(store)
        model = store.models.load()
        self._check_undisturbed()
        census = without_pins_of_forgotten(model.census, store.client, store.keys)
        yield Trailer(self.names, self.documents, model.version, operator_choices(census).pack())

    def _inboxes(self) -> Iterator[Record]:
        try:
            yield from read_inboxes(self._store)
        except DAMAGE:
            raise Failure("The alerts of a watch are damaged. Run `namedis check`.") from None

    def _name(self, name: str) -> Iterator[NameRecord]:
        try:
            record = read_name(self._store, name)
        except DAMAGE:
            raise Failure(f"The name {name!r} is damaged. Run `namedis check`.") from None
        self.names += bool(record.documents)
        self.documents += len(record.documents)
        # A name that was forgotten a moment ago is left out. The replay forgets it again.
        if record.head.born or record.watches:
            yield record

    def _check_undisturbed(self) -> None:
        began = self._store.deployment
        now = read_deployment(self._store.client, self._store.keys.prefix)
        if not now or now.recovering or (now.epoch, now.format) != (began.epoch, began.format):
            raise Failure(
                "A restore, rebuild or upgrade is under way, or was interrupted. Finish it first."
            )

"""Fetch from Redis what the next work records need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from namedis.methods.interface import Method
from stream.messages.work import Work
from stream.monitoring import metrics
from stream.servers.redis import ERRORS
from stream.store.loading import Loader, Snapshot
from stream.store.reader import Store
from stream.worker.cache import CachedName

SMALL_NAME = 400
"""Up to so many documents, no step and no load takes long."""


@dataclass(slots=True)
class Materials:
    """What a batch works on. It ends before the first record whose name is not here."""

    store: Store
    feature_loader: Loader
    method: Method
    names: dict[str, CachedName]
    unreadable: dict[str, Exception] = field(default_factory=dict)
    proposals: dict[str, bytes | None] = field(default_factory=dict)

    def covers(self, work: Work) -> bool:
        return self._knows(work.name) and (work.kind != "proposal" or work.name in self.proposals)

    def is_large(self, name: str) -> bool:
        return name in self.names and len(self.names[name].state.documents) > SMALL_NAME

    def gather_small(self, works: Sequence[Work]) -> None:
        """Load as many small names as one call carries. The first is left out only if large."""
        missing = list(dict.fromkeys(work.name for work in works if not self._knows(work.name)))
        try:
            found = self.store.loader.small(missing, SMALL_NAME) if missing else {}
            self.names.update({name: self._held(name, each) for name, each in found.items()})
        except ERRORS:
            raise
        except Exception:
            return  # Loading them one by one shows which is damaged.
        metrics.LOADS.inc(len(found))
        self._gather_proposals([work for work in works if not self.is_large(work.name)])

    def gather_one(self, works: Sequence[Work]) -> None:
        """Load the one name of these records, whatever its size."""
        name, loader = works[0].name, self.store.loader
        if not self._knows(name):
            metrics.LOADS.inc()
            try:
                snapshot = loader.whole(name) if self.method.keeps_features else loader.light(name)
                self.names[name] = self._held(name, snapshot)
            except (*ERRORS, MemoryError):
                raise
            except Exception as fault:
                self.unreadable[name] = fault
        self._gather_proposals(works)

    def _knows(self, name: str) -> bool:
        return not name or name in self.names or name in self.unreadable

    def _held(self, name: str, snapshot: Snapshot) -> CachedName:
        load_features = partial(self.feature_loader.features, name)
        return CachedName.of(name, snapshot, None if self.method.keeps_features else load_features)

    def _gather_proposals(self, works: Sequence[Work]) -> None:
        for work in works:
            if self._knows(work.name) and not self.covers(work):
                packed: Any = self.store.client.get(self.store.keys.proposal(work.name))
                self.proposals[work.name] = packed

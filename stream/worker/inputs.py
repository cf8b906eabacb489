"""Load from Redis what the next work records need."""

from collections.abc import Sequence
from dataclasses import dataclass

from namedis.background.model import Model
from namedis.evidence.features import Features
from namedis.methods.interface import Method
from namedis.persons.index import person_searches
from namedis.routing import Router
from stream.errors import Failure
from stream.messages.work import Work
from stream.monitoring import metrics
from stream.servers.redis import ERRORS
from stream.store.ages import sent_times
from stream.store.batch import Batch
from stream.store.loading import Snapshot
from stream.store.reader import Store
from stream.worker.alerting import BatchInboxes
from stream.worker.cache import CachedName
from stream.worker.outages import Outage
from stream.worker.relaying import load_router

SMALL_NAME = 400
"""Up to so many documents, no step and no load takes long."""
FATAL = (*ERRORS, Failure, MemoryError)
"""Errors that are not the fault of one name or one record."""


@dataclass(frozen=True, slots=True)
class Rules:
    """What documents are assigned by. A refit brings a new model, `configure` a new method."""

    method: Method
    model: Model


class BatchInputs:
    """The names that one batch works on. The batch ends at a record whose name is not here."""

    def __init__(
        self, store: Store, redis: Outage, rules: Rules, names: dict[str, CachedName]
    ) -> None:
        self.rules = rules
        self.names = names
        self.unreadable: dict[str, Exception] = {}
        self.router = Router()
        self.inboxes: BatchInboxes
        self._store = store
        self._redis = redis

    @property
    def nbytes(self) -> int:
        return sum(cached.nbytes for cached in self.names.values())

    def covers(self, work: Work) -> bool:
        return not work.name or work.name in self.names or work.name in self.unreadable

    def is_large(self, name: str) -> bool:
        return name in self.names and len(self.names[name].state.documents) > SMALL_NAME

    def is_quick(self, work: Work) -> bool:
        """Whether the name is here and, if it is large, has only to take in one document."""
        if not self.is_large(work.name):
            return self.covers(work)
        live = self.names[work.name].live
        current = live.state.head.epoch == self._store.deployment.epoch
        return work.kind == "features" and current and live.is_indexed(self.rules.model)

    def names_of(self, person: str) -> list[str]:
        """The names that have, or have just had, a cluster of this person."""
        return sorted(self._redis.retry(self._store.persons.find, person_searches(person)))

    def load_routes(self, batch: Batch, works: Sequence[Work]) -> None:
        self.inboxes = BatchInboxes(self._store, self._redis, batch)
        self.inboxes.load(works)
        self.router = self._redis.retry(load_router, self._store, batch, works, self.inboxes)

    def load_small(self, works: Sequence[Work]) -> None:
        """Load as many small names as one call carries. The first is left out only if large."""
        if missing := list(dict.fromkeys(work.name for work in works if not self.covers(work))):
            try:
                found = self._redis.retry(self._store.loader.small, missing, SMALL_NAME)
                for name, snapshot in found.items():
                    self._keep(name, snapshot)
            except FATAL:
                raise
            except Exception:
                return  # Loading them one by one shows which is damaged.

    def load_large(self, name: str) -> None:
        """Load one name, whatever its size."""
        loader = self._store.loader
        load = loader.whole if self.rules.method.keeps_features else loader.light
        try:
            if name not in self.names:
                self._keep(name, self._redis.retry(load, name))
        except FATAL:
            raise
        except Exception as fault:
            self.unreadable[name] = fault

    def proposal(self, name: str) -> bytes | None:
        return self._redis.retry(self._store.refits.proposal, name)

    def sent(self, name: str, number: int) -> int:
        """When a stored document was last sent."""
        return self._redis.retry(sent_times, self._store, name, [number]).get(number, 0)

    def routed(self, name: str, ids: Sequence[str]) -> list[str]:
        """Those of the documents that came to the name with no name of their own."""
        routes = self._redis.retry(self._store.routes.get, ids)
        return [id for id, route in zip(ids, routes, strict=True) if name in route.copies]

    def _keep(self, name: str, snapshot: Snapshot) -> None:
        loader, redis = self._store.loader, self._redis

        def load_features(numbers: Sequence[int]) -> list[tuple[int, Features]]:
            return redis.retry(lambda: list(loader.features(name, numbers)))

        lazy = None if self.rules.method.keeps_features else load_features
        self.names[name] = CachedName.of(name, snapshot, lazy)
        metrics.LOADS.inc()

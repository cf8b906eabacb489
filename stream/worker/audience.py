"""The read stage's view of who gets the documents that have no name."""

import math
import threading

from namedis.clusters.inputs import Watch
from namedis.names.watchlist import Watchlist
from namedis.pages.layout import Layout
from namedis.routing import Route, spelt_also, with_spellings
from stream.store.deployment import read_deployment
from stream.store.reader import Store
from stream.store.watches import NAMES_A_CALL
from stream.worker.outages import Outage

_QUICK_CHANGES = 1000


class FollowedAudience:
    """Catches up with Redis between the arrival of a document with no name and its routing.

    So a watch, or discovery, routes every document that is sent once Redis has it. Catching up
    costs two round trips a poll, and nothing where all documents have names. Threads may share it.
    """

    def __init__(self, store: Store, redis: Outage) -> None:
        self._watchlist = Watchlist()
        self._deployment, self._may_have_new_settings = store.deployment, True
        self._store, self._watches = store, store.watches
        self._was_used = self._use_is_noted = False
        self._redis = redis
        self._names: list[set[str]] = [set() for _ in range(store.keys.partitions)]
        self._offsets = [-1] * store.keys.partitions
        self._is_stale = True
        self._lock = threading.Lock()

    @property
    def discover(self) -> bool:
        return self._deployment.discover

    def __len__(self) -> int:
        return len(self._watchlist)

    def note_arrival(self) -> None:
        self._is_stale = self._may_have_new_settings = True

    def note_use(self) -> None:
        """A watch or a nameless document is about to be forwarded."""
        if not self._use_is_noted:
            self._redis.retry(self._store.routes.note_use)
            self._was_used = self._use_is_noted = True

    def has_been_used(self) -> bool:
        self._was_used = self._was_used or self._redis.retry(self._store.routes.have_been_used)
        return self._was_used

    def route(self, id: str) -> Route:
        return self._redis.retry(self._store.routes.get, [id])[0]

    def with_spellings(self, watch: Watch) -> Watch:
        self._follow_settings()
        if self.discover:
            return self._redis.retry(with_spellings, watch, self._store.persons)
        # What discovery has found for a watch stays with it, for as long as its names do.
        old = (
            self._deployment.has_discovered and self._redis.retry(self._watches.get, [watch.id])[0]
        )
        return spelt_also(watch, old.spellings) if old and old.sent_names == watch.names else watch

    def catch_up(self, quickly: bool) -> bool:
        """False if that cannot be done `quickly`: 100,000 new names take seconds."""
        if not self._lock.acquire(blocking=not quickly):
            return False
        try:
            return self._catch_up(_QUICK_CHANGES if quickly else math.inf)
        finally:
            self._lock.release()

    def mentioned(self, layout: Layout) -> list[str]:
        with self._lock:
            return self._watchlist.mentioned(layout)

    def _follow_settings(self) -> None:
        if self._may_have_new_settings:
            self._may_have_new_settings = False
            record = self._redis.retry(read_deployment, self._store.client, self._store.keys.prefix)
            self._deployment = record or self._deployment

    def _catch_up(self, most_changes: float) -> bool:
        if not self._is_stale:
            return True
        self._is_stale = False
        self._follow_settings()
        found = self._redis.retry(self._watches.names_after, self._offsets)
        if abs(sum(count for count, _ in found) - len(self)) > most_changes:
            self._is_stale = True
            return False
        self._redis.retry(self._follow, found)
        return True

    def _follow(self, found: list[tuple[int, list[tuple[str, int]]]]) -> None:
        """Additions are listed in order. A removal leaves no trace, and shows in the count."""
        for partition, (count, latest) in enumerate(found):
            held = self._names[partition]
            added, removed = {name for name, _ in latest} - held, set[str]()
            if len(held) + len(added) != count or len(latest) == NAMES_A_CALL:
                stored = set(self._watches.names(partition, looked_for=True))
                added, removed = stored - held, held - stored
            for name in removed:
                self._watchlist.remove(name)
            for name in added:
                self._watchlist.add(name)
            held ^= added | removed
            if latest:
                self._offsets[partition] = latest[-1][1]

"""The read stage's copy of the set of watched names."""

import threading

from namedis.documents import Document
from namedis.features.record import Features
from namedis.names.watchlist import Watchlist
from namedis.pages.page import Page
from namedis.routing import Nameless
from stream.store.reader import Store
from stream.store.watches import NAMES_A_CALL
from stream.worker.outages import Outage


class FollowedWatchlist(Watchlist):
    """Catches up with Redis between the arrival of a document with no name and its routing.

    So a watch routes every document that is sent once Redis has the watch. Catching up costs one
    round trip for each poll, and nothing where all documents have names. Threads may share it.
    """

    def __init__(self, store: Store, redis: Outage) -> None:
        super().__init__()
        self._watches = store.watches
        self._redis = redis
        self._names: list[set[str]] = [set() for _ in range(store.keys.partitions)]
        self._offsets = [-1] * store.keys.partitions
        self._is_stale = True
        self._lock = threading.Lock()

    def note_arrival(self) -> None:
        self._is_stale = True

    def exist(self) -> bool:
        with self._lock:
            if self._is_stale:
                self._is_stale = False
                self._redis.retry(self._catch_up)
            return len(self) > 0

    def describe(self, document: Document) -> dict[str, Features]:
        return Nameless.of(document).described(self)

    def mentioned(self, page: Page) -> list[str]:
        with self._lock:
            return super().mentioned(page)

    def _catch_up(self) -> None:
        """Additions are listed in order. A removal leaves no trace, and shows in the count."""
        for partition, (count, latest) in enumerate(self._watches.names_after(self._offsets)):
            held = self._names[partition]
            added, removed = {name for name, _ in latest} - held, set[str]()
            if len(held) + len(added) != count or len(latest) == NAMES_A_CALL:
                stored = set(self._watches.names(partition))
                added, removed = stored - held, held - stored
            for name in removed:
                self.remove(name)
            for name in added:
                self.add(name)
            held ^= added | removed
            if latest:
                self._offsets[partition] = latest[-1][1]

"""The read stage's copy of the set of watched names."""

import math
import threading

from namedis.names.watchlist import Watchlist
from namedis.pages.layout import Layout
from stream.store.reader import Store
from stream.store.watches import NAMES_A_CALL
from stream.worker.outages import Outage

_QUICK_CHANGES = 1000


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

    def is_at_hand(self) -> bool:
        """Catch up, unless that takes long: 100,000 names take seconds."""
        if not self._lock.acquire(blocking=False):
            return False
        try:
            return self._catch_up(_QUICK_CHANGES)
        finally:
            self._lock.release()

    def exist(self) -> bool:
        with self._lock:
            self._catch_up(math.inf)
            return len(self) > 0

    def mentioned(self, layout: Layout) -> list[str]:
        with self._lock:
            return super().mentioned(layout)

    def _catch_up(self, most_changes: float) -> bool:
        if not self._is_stale:
            return True
        self._is_stale = False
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
                stored = set(self._watches.names(partition))
                added, removed = stored - held, held - stored
            for name in removed:
                self.remove(name)
            for name in added:
                self.add(name)
            held ^= added | removed
            if latest:
                self._offsets[partition] = latest[-1][1]

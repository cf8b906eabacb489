"""The names that a worker keeps in memory, bounded in bytes."""

import logging
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Self

from namedis.background.model import Model
from namedis.clustering.caches import LiveName
from namedis.clustering.documents import FeatureLoader
from namedis.clustering.state import NameState
from stream.store.loading import Snapshot
from stream.store.segments import Segments
from stream.worker.interpreter import release_memory

_SEGMENT_BYTES = 200
_LEAST_BYTES = 2_500
"""For each document, so that there is room for an index before it is built."""
_RELEASE_BYTES = 12 << 20
_GIANT_IDLE_SECONDS = 300
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class CachedName:
    """A name in memory."""

    live: LiveName
    segments: Segments
    applied: int
    """As it was loaded. This can be ahead of the partition."""

    @classmethod
    def of(cls, name: str, snapshot: Snapshot, load_features: FeatureLoader | None) -> Self:
        state = NameState(name, snapshot.stored, load_features, snapshot.ids)
        return cls(LiveName(state), Segments(state, snapshot.segments), snapshot.applied)

    @property
    def state(self) -> NameState:
        return self.live.state

    @property
    def nbytes(self) -> int:
        size = len(self.state.documents)
        spare = self.live.evictable_bytes
        return spare + max(self.live.nbytes - spare + _SEGMENT_BYTES * size, _LEAST_BYTES * size)


class _Entry(NamedTuple):
    held: CachedName
    partition: int
    nbytes: int


class Cache:
    """Holds only what Redis holds too: a batch takes its names out, and returns them once written.

    The least recently used names shed their features, which are cheap to read again, and are the
    first to go. One giant, a name that takes over half of the cache, stays while it is in use,
    even past the limit: loading it for every batch would stop its partition.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._entry_bytes = 0
        self._spare: OrderedDict[str, int] = OrderedDict()
        self._spare_bytes = 0
        self._evicted_bytes = 0
        self._loans: dict[int, int] = {}
        self._giant: _Entry | None = None
        self._giant_used = 0.0
        self._warned = False

    @property
    def nbytes(self) -> int:
        return self._entry_bytes + sum(self._outside())

    @contextmanager
    def lending(self, names: Iterable[str]) -> Iterator[dict[str, CachedName]]:
        """Take out those of the names that are here. They count against the limit meanwhile."""
        entries = {name: entry for name in names if (entry := self._take(name))}
        lent = {name: entry.held for name, entry in entries.items()}
        self._loans[id(lent)] = sum(entry.nbytes for entry in entries.values())
        try:
            yield lent
        finally:
            del self._loans[id(lent)]

    def recount(self, lent: dict[str, CachedName]) -> None:
        """Make room for the names that a batch has loaded beside those that it was lent."""
        self._loans[id(lent)] = sum(held.nbytes for held in lent.values())
        self._make_room()

    def put(self, partition: int, names: Iterable[CachedName]) -> None:
        for held in names:
            if held.nbytes > self._limit // 2:
                held.live.evict_features()
            entry, name = _Entry(held, partition, held.nbytes), held.state.name
            if entry.nbytes > self._limit // 2:
                self._keep_giant(entry)
                continue
            self._entries[name] = entry
            self._entry_bytes += entry.nbytes
            if spare := held.live.evictable_bytes:
                self._spare[name] = spare
                self._spare_bytes += spare
        self._make_room()

    def drop(self, partition: int) -> None:
        """Let go of a partition's names."""
        for name in [name for name, entry in self._entries.items() if entry.partition == partition]:
            self._take(name)
        if self._giant and self._giant.partition == partition:
            self._giant = None

    def drop_idle_giant(self) -> None:
        if time.monotonic() - self._giant_used > _GIANT_IDLE_SECONDS:
            self._giant = None

    def names(self) -> list[str]:
        return list(self._entries)

    def adopt(self, name: str, model: Model) -> None:
        """Have a name let go of an older model."""
        if name in self._entries:
            self._entries[name].held.live.adopt(model)

    def _take(self, name: str) -> _Entry | None:
        if self._giant and self._giant.held.state.name == name:
            giant, self._giant = self._giant, None
            return giant
        if entry := self._entries.pop(name, None):
            self._entry_bytes -= entry.nbytes
            self._spare_bytes -= self._spare.pop(name, 0)
        return entry

    def _outside(self) -> list[int]:
        return [*self._loans.values(), self._giant.nbytes if self._giant else 0]

    def _make_room(self) -> None:
        # Even while there is room: once freed, many features leave holes that no index can use.
        while self._spare_bytes > self._limit // 16:
            name, spare = self._spare.popitem(last=False)
            entry = self._entries[name]
            entry.held.live.evict_features()
            self._entries[name] = entry._replace(nbytes=entry.nbytes - spare)
            self._entry_bytes -= spare
            self._spare_bytes -= spare
        room = self._limit - sum(min(size, self._limit * 3 // 4) for size in self._outside())
        while self._entry_bytes > room and self._entries:
            name = next(iter(self._entries))
            self._evicted_bytes += self._entries[name].nbytes
            self._take(name)
        if self._evicted_bytes > _RELEASE_BYTES:
            self._evicted_bytes = 0
            release_memory()

    def _keep_giant(self, entry: _Entry) -> None:
        if self._giant and not self._warned:
            self._warned = True
            log.warning(
                f"Two busy names each take over half of the cache ({entry.nbytes >> 20} MB for "
                "one), so they are loaded again and again. Raise --cache-mb, or add workers."
            )
        self._giant, self._giant_used = entry, time.monotonic()

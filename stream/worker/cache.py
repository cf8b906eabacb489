"""The names that a worker keeps in memory, bounded in bytes."""

import logging
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.documents import FeatureLoader
from namedis.clusters.state import NameState
from stream.monitoring import metrics
from stream.store.loading import Snapshot
from stream.store.segments import Segments
from stream.worker.interpreter import release_memory
from stream.worker.ports import Clock

_SEGMENT_BYTES = 200
_LEAST_BYTES = 3_600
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
    """The work offset that the name had reached when it was loaded. Overtaking can put it past
    the partition's."""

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
    cached: CachedName
    partition: int
    nbytes: int


class Cache:
    """Holds only what Redis holds too: a batch takes its names out, and returns them once written.

    The least recently used names lose their features, which are cheap to read again, and are the
    first to go. One giant, a name that takes over half of the cache, stays while it is in use,
    even past the limit: loading it for every batch would stop its partition.
    """

    def __init__(self, limit: int, clock: Clock) -> None:
        self._limit = limit
        self._clock = clock
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._entry_bytes = 0
        self._evictable: OrderedDict[str, int] = OrderedDict()
        """The bytes of each name's features."""
        self._evictable_bytes = 0
        self._evicted_bytes = 0
        self._giant: _Entry | None = None
        self._giant_used = 0.0
        self._warned = False

    def names(self) -> list[str]:
        """All but the giant, the least recently used first."""
        return list(self._entries)

    def take(self, names: Iterable[str]) -> dict[str, CachedName]:
        """Take out those of the names that are here."""
        return {name: entry.cached for name in names if (entry := self._take(name))}

    def put(self, partition: int, names: Iterable[CachedName]) -> None:
        # A name with no documents is quick to load, and a long list of watches has very many.
        for cached in (each for each in names if each.state.documents):
            if (nbytes := cached.nbytes) > self._limit // 2:
                cached.live.evict_features()
                nbytes = cached.nbytes
            entry, name = _Entry(cached, partition, nbytes), cached.state.name
            if nbytes > self._limit // 2:
                self._keep_giant(entry)
                continue
            self._entries[name] = entry
            self._entry_bytes += nbytes
            if evictable := cached.live.evictable_bytes:
                self._evictable[name] = evictable
                self._evictable_bytes += evictable

    def make_room(self, in_use: Iterable[int] = ()) -> None:
        """Evict down to the limit, counting the sizes of the names that are still taken out."""
        if self._clock.monotonic() - self._giant_used > _GIANT_IDLE_SECONDS:
            self._giant = None
        self._evict_features()
        outside = [*in_use, self._giant.nbytes if self._giant else 0]
        room = self._limit - sum(min(size, self._limit * 3 // 4) for size in outside)
        while self._entry_bytes > room and self._entries:
            name = next(iter(self._entries))
            self._evicted_bytes += self._entries[name].nbytes
            self._take(name)
        if self._evicted_bytes > _RELEASE_BYTES:
            self._evicted_bytes = 0
            release_memory()
        metrics.CACHE_BYTES.set(self._entry_bytes + sum(outside))

    def drop(self, partition: int) -> None:
        """Let go of a partition's names."""
        self.take([name for name, entry in self._entries.items() if entry.partition == partition])
        if self._giant and self._giant.partition == partition:
            self._giant = None

    def adopt(self, model: Model) -> None:
        """Have every name let go of an older model."""
        for entry in self._entries.values():
            entry.cached.live.adopt(model)

    def _take(self, name: str) -> _Entry | None:
        if self._giant and self._giant.cached.state.name == name:
            giant, self._giant = self._giant, None
            return giant
        if entry := self._entries.pop(name, None):
            self._entry_bytes -= entry.nbytes
            self._evictable_bytes -= self._evictable.pop(name, 0)
        return entry

    def _evict_features(self) -> None:
        # Even while there is room: once freed, many features leave holes that no index can use.
        while self._evictable_bytes > self._limit // 16:
            name, freed = self._evictable.popitem(last=False)
            entry = self._entries[name]
            entry.cached.live.evict_features()
            self._entries[name] = entry._replace(nbytes=entry.nbytes - freed)
            self._entry_bytes -= freed
            self._evictable_bytes -= freed

    def _keep_giant(self, entry: _Entry) -> None:
        if self._giant and not self._warned:
            self._warned = True
            log.warning(
                f"Two busy names each take over half of the cache ({entry.nbytes >> 20} MB for "
                "one), so they are loaded again and again. Raise --cache-mb, or add workers."
            )
        self._giant, self._giant_used = entry, self._clock.monotonic()

"""Outlines of a live deployment's names, each kept until its name is written to."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from namedis.clusters.records import Head
from namedis.evidence.bags import Bag
from stream.inspection.outline import Changed, Outline, lazy_name
from stream.store.loading import Snapshot
from stream.store.model import ModelStore
from stream.store.reader import Store

_MOST_NAMES, _MOST_DOCUMENTS = 256, 200_000
# A large name that keeps changing is read again only after this many times the last read took,
# so that watching it costs Redis and the console a small, fixed share of their time.
_REST = 10
_LARGE = 1_000
_RETRIES = 3

Answer = TypeVar("Answer")


@dataclass
class _Entry:
    outline: Outline | None = None
    stamp: object = None
    loaded: float = 0
    cost: float = 0
    """The seconds that loading took, if the name is large."""
    lock: threading.Lock = field(default_factory=threading.Lock)


class Outlines:
    """Threads may share it: those that read one name take turns."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._method = store.method()
        self._models = ModelStore(store.client, store.keys.prefix)
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, name: str, view: Callable[[Outline], Answer], exact: bool = False) -> Answer:
        """Make a view of a normalised name. Unless `exact`, a large one may be some seconds old."""
        entry = self._entry(name)
        with entry.lock:
            for _ in range(_RETRIES):
                with suppress(Changed):
                    return view(self._outline(name, entry, exact))
                entry.outline = None
            return view(self._outline(name, entry, exact))

    def _entry(self, name: str) -> _Entry:
        with self._lock:
            entry = self._entries.setdefault(name, _Entry())
            self._entries.move_to_end(name)
            while len(self._entries) > 1 and self._overfull():
                self._entries.popitem(last=False)
            return entry

    def _overfull(self) -> bool:
        outlines = filter(None, [entry.outline for entry in self._entries.values()])
        held = sum(len(outline.state.clusters) for outline in outlines)
        return len(self._entries) > _MOST_NAMES or held > _MOST_DOCUMENTS

    def _outline(self, name: str, entry: _Entry, exact: bool) -> Outline:
        stamp, model, old = self._store.loader.stamp(name), self._models.load(), entry.outline
        if old and (entry.stamp == stamp or (not exact and self._rests(name, entry, old))):
            old.model = model
            return old
        entry.outline, entry.stamp, entry.loaded = None, stamp, time.monotonic()
        light = self._store.load_light(name)
        live = lazy_name(name, light.stored, light.ids, partial(self._store.loader.features, name))
        if old and _same_life(old.state.head, live.state.head):
            live.state.documents.reuse_summaries(old.state.documents)
        entry.outline = Outline(live, self._method, model, partial(self._sum_model, name, light))
        entry.cost = time.monotonic() - entry.loaded if len(light.ids) > _LARGE else 0
        return entry.outline

    def _rests(self, name: str, entry: _Entry, old: Outline) -> bool:
        recent = time.monotonic() < entry.loaded + _REST * entry.cost
        return recent and _same_life(old.state.head, self._store.head(name))

    def _sum_model(self, name: str, light: Snapshot, cluster: str, numbers: Collection[int]) -> Bag:
        clusters = dict.fromkeys(numbers, cluster)
        segments = tuple(each for each in light.segments if all(n in clusters for n in each))
        part = Snapshot(replace(light.stored, clusters=clusters), segments)
        return self._store.language_model(name, cluster, part)


def _same_life(one: Head, other: Head) -> bool:
    """Whether the name has been neither forgotten nor rebuilt between two heads."""
    return (one.epoch, one.born) == (other.epoch, other.born)

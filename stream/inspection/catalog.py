"""A live deployment's names, read from Redis as views and cached. It writes nothing."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, TypeVar

from namedis.clusters.judgements import Contradiction
from namedis.clusters.records import Head
from namedis.errors import Rejected
from namedis.evidence.features import Bag
from namedis.names.normal import MAX_NAME_CHARACTERS, checked_name, normalise_name
from namedis.text.folding import well_formed
from stream.errors import Failure, WrongUsage
from stream.inspection import links, people, views
from stream.inspection.outline import Changed, Outline, lazy_name
from stream.inspection.search import search
from stream.store.directory import Holder, Listing
from stream.store.loading import Snapshot
from stream.store.reader import Store

_MOST_NAMES, _MOST_DOCUMENTS = 256, 200_000
# A large name that keeps changing is read again only after this many times the last read took,
# so that watching it costs Redis and the console a small, fixed share of their time.
_REST = 10
_LARGE = 1_000
_RETRIES = 3

Answer = TypeVar("Answer")


@dataclass
class _Cached:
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
        self._entries: OrderedDict[str, _Cached] = OrderedDict()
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

    def _entry(self, name: str) -> _Cached:
        with self._lock:
            entry = self._entries.setdefault(name, _Cached())
            self._entries.move_to_end(name)
            while len(self._entries) > 1 and self._overfull():
                self._entries.popitem(last=False)
            return entry

    def _overfull(self) -> bool:
        outlines = filter(None, [entry.outline for entry in self._entries.values()])
        held = sum(len(outline.state.clusters) for outline in outlines)
        return len(self._entries) > _MOST_NAMES or held > _MOST_DOCUMENTS

    def _outline(self, name: str, entry: _Cached, exact: bool) -> Outline:
        stamp, model, old = self._store.loader.stamp(name), self._store.models.load(), entry.outline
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

    def _rests(self, name: str, entry: _Cached, old: Outline) -> bool:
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


class NotFound(Failure):
    """There is no such name, cluster or document."""

    def __init__(self, message: str, suggestions: Collection[str] = ()) -> None:
        near = " or ".join(map(repr, suggestions))
        super().__init__(f"{message} Did you mean {near}?" if near else message)
        self.message, self.suggestions = message, tuple(suggestions)


class DocumentGone(NotFound):
    """The name has no such document."""


class InTheWay(Failure):
    """What was asked goes against these judgements."""

    def __init__(
        self,
        message: str,
        judgements: Iterable[views.AnyJudged] = (),
        forestalled: bool = False,
    ) -> None:
        super().__init__(message)
        self.judgements, self.forestalled = tuple(judgements), forestalled


class Catalog:
    """Takes names as people type them. Threads may share it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._outlines = Outlines(store)

    def names(
        self, order: Literal["largest", "latest"], limit: int, text: str, offset: int = 0
    ) -> list[Listing]:
        """The names that match a text, best first, or without one the first in that order."""
        if text.strip():
            wanted = normalise_name(text)[:MAX_NAME_CHARACTERS]
            return search(self.store, wanted, limit, offset) if wanted else []
        directory = self.store.directory
        return directory.largest(limit) if order == "largest" else directory.latest(limit)

    def names_after(self, after: str, limit: int) -> list[Listing]:
        """The names that follow this one in alphabetical order."""
        near = self.store.directory.around(after, limit + 1)
        return self.store.directory.listings([name for name in near if name > after][:limit])

    def holders(self, url: str, limit: int, offset: int) -> list[Holder]:
        """The documents that have this URL, however it is spelt."""
        return self.store.directory.holders(well_formed(url), limit + offset)[offset:]

    def name(self, name: str, limit: int, offset: int, documents: int, terms: int) -> views.Name:
        return self.read(name, lambda it: people.name_view(it, limit, offset, documents, terms))

    def cluster(
        self,
        name: str,
        id: str,
        limit: int,
        offset: int,
        terms: int,
        document: str = "",
        doubts_offset: int = 0,
    ) -> views.ClusterView:
        """Given one of the cluster's documents, the offset is that of the page which lists it."""

        def view(outline: Outline) -> views.ClusterView:
            heir = self.heir(outline, id)
            members, number = outline.state.members[heir], outline.state.numbers.get(document, 0)
            start = offset
            if limit and number in members:
                start = sum(other < number for other in members) // limit * limit
            person = people.person(outline, heir, limit, start, terms)
            history = self._history(outline.name, heir)
            return people.cluster_view(outline, id, person, start, history, doubts_offset)

        return self.read(name, view)

    def graph(self, name: str, cluster: str) -> views.GraphView:
        return self.read(name, lambda it: links.graph(it, cluster and self.heir(it, cluster)))

    def why(self, name: str, id: str, other: str | None) -> views.Why:
        def view(outline: Outline) -> views.Why:
            require(outline, [id, other or id])
            return links.why(outline, id, other or None)

        return self.read(name, view)

    def read(
        self,
        name: str,
        view: Callable[[Outline], Answer],
        exact: bool = False,
        suggest: bool = True,
    ) -> Answer:
        """Make a view of a name. Unless `exact`, a large name may be some seconds old.

        `NotFound`, for a name with no documents, lists names like it if asked to `suggest`.
        """

        def of_known(outline: Outline) -> Answer:
            if not outline.state.clusters:
                found = search(self.store, outline.name, 3) if suggest else []
                near = [each.name for each in found if each.documents]
                raise NotFound(f"There are no documents for the name {outline.name!r}.", near)
            try:
                return view(outline)
            except Contradiction as error:
                rows = (people.in_the_way(outline, each) for each in error.judgements)
                raise InTheWay(error.detail, rows) from None

        return self._outlines.read(normal_name(name), of_known, exact)

    def heir(self, outline: Outline, cluster: str) -> str:
        """A cluster's id, or that of the cluster that it was merged into."""
        heir, members = cluster, outline.state.members
        if heir not in members:
            heir = self.store.became(outline.name, well_formed(cluster))
        if heir not in members:
            raise NotFound(f"{outline.name!r} has no cluster {cluster!r}, nor one that it became.")
        return heir

    def _history(self, name: str, cluster: str) -> list[dict[str, Any]]:
        """The name's latest updates, then the one in which the cluster began."""
        latest, origin = self.store.history(name), self.store.origin(name, cluster)
        if origin and all(entry["version"] != origin["version"] for entry in latest):
            return [*latest, origin]
        return latest


def normal_name(name: str) -> str:
    """The stored form of a name that somebody has typed."""
    try:
        return checked_name(name)
    except Rejected as error:
        raise WrongUsage(error.detail) from None


def require(outline: Outline, ids: Iterable[str]) -> None:
    """Raise `NotFound` unless the name has all these documents."""
    for id in ids:
        if id not in outline.state.numbers:
            raise DocumentGone(f"{outline.name!r} has no document with the id {id!r}.")

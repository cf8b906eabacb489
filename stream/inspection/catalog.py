"""A live deployment's names, read from Redis as views. It writes nothing."""

from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from typing import Any, Literal

from namedis.errors import Rejected
from namedis.names.normal import MAX_NAME_CHARACTERS, checked_name, normalise_name
from namedis.text.surrogates import well_formed
from stream.errors import Failure, WrongUsage
from stream.inspection import links, people, views
from stream.inspection.cache import Answer, Outlines
from stream.inspection.outline import Outline
from stream.inspection.search import search
from stream.inspection.urls import spellings
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.directory import Holder, Listing
from stream.store.reader import Store

_MOST_HOLDERS = 100


class NotFound(Failure):
    """There is no such name, cluster or document."""

    def __init__(self, message: str, suggestions: Collection[str] = ()) -> None:
        near = " or ".join(map(repr, suggestions))
        super().__init__(f"{message} Did you mean {near}?" if near else message)
        self.message, self.suggestions = message, tuple(suggestions)


class Catalog:
    """Takes names as people type them. Threads may share it."""

    def __init__(self, settings: ServerSettings, store: Store | None = None) -> None:
        self.store = store or Store.open(settings)
        self._settings = settings
        self._outlines = Outlines(self.store)

    def reading(self) -> AbstractContextManager[None]:
        """Within it, an error of Redis becomes a `Failure`."""
        return redis_failures(self._settings)

    def names(
        self, order: Literal["largest", "latest"], limit: int, text: str, offset: int = 0
    ) -> list[Listing]:
        """The names that match a text, best first, or without one the first in that order."""
        with self.reading():
            if text.strip():
                wanted = normalise_name(text)[:MAX_NAME_CHARACTERS]
                return search(self.store, wanted, limit, offset) if wanted else []
            directory = self.store.directory
            return directory.largest(limit) if order == "largest" else directory.latest(limit)

    def names_after(self, after: str, limit: int) -> list[Listing]:
        """The names that follow this one in alphabetical order."""
        with self.reading():
            near = self.store.directory.around(after, limit + 1)
            return self.store.directory.listings([name for name in near if name > after][:limit])

    def holders(self, url: str) -> list[Holder]:
        """The documents that have this URL, however it is spelt."""
        with self.reading():
            found = [each for one in spellings(url) for each in self.store.directory.holders(one)]
        return found[:_MOST_HOLDERS]

    def name(self, name: str, limit: int, offset: int, documents: int, terms: int) -> views.Name:
        return self.read(name, lambda it: people.name_view(it, limit, offset, documents, terms))

    def cluster(
        self, name: str, id: str, limit: int, offset: int, terms: int, document: str = ""
    ) -> views.Cluster:
        """Given one of the cluster's documents, the offset is that of the page which lists it."""

        def view(outline: Outline) -> views.Cluster:
            heir = self.heir(outline, id)
            members, number = outline.state.members[heir], outline.state.numbers.get(document, 0)
            start = offset
            if limit and number in members:
                start = sum(other < number for other in members) // limit * limit
            person = people.person(outline, heir, limit, start, terms)
            history = self._history(outline.name, heir)
            return people.cluster_view(outline, id, person, start, history)

        return self.read(name, view)

    def graph(self, name: str, cluster: str) -> views.Graph:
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
            return view(outline)

        with self.reading():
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
            raise NotFound(f"{outline.name!r} has no document with the id {id!r}.")

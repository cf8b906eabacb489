"""A live deployment's names, read from Redis as views. It writes nothing."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import Literal

from namedis.background.model import Model
from namedis.clustering.inputs import Judgement
from namedis.errors import Rejected
from namedis.names.normal import MAX_NAME_CHARACTERS, checked_name, normalise_name
from namedis.text.surrogates import well_formed
from stream.errors import Failure, WrongUsage
from stream.inspection import links, people, views
from stream.inspection.cache import Answer, Outlines
from stream.inspection.outline import Outline
from stream.inspection.search import search
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.directory import Holder, Listing
from stream.store.model import ModelStore
from stream.store.reader import Store

_REVIEWED_NAMES, _REVIEWED_DOCUMENTS = 20, 20_000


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
        self._method = self.store.method()
        self._models = ModelStore(self.store.client, settings.prefix)
        self._outlines = Outlines(self.store)

    def names(self, order: Literal["largest", "latest"], limit: int, text: str) -> list[Listing]:
        """The names that match a text, best first, or without one the first in that order."""
        with redis_failures(self._settings):
            if text.strip():
                wanted = normalise_name(text)[:MAX_NAME_CHARACTERS]
                return search(self.store, wanted, limit) if wanted else []
            directory = self.store.directory
            return directory.largest(limit) if order == "largest" else directory.latest(limit)

    def holders(self, url: str) -> list[Holder]:
        with redis_failures(self._settings):
            return self.store.directory.holders(url)

    def name(self, name: str, limit: int, offset: int, documents: int, terms: int) -> views.Name:
        page = partial(people.name_view, limit=limit, offset=offset, documents=documents)
        return self._read(name, lambda outline, model: page(outline, model, terms=terms))

    def cluster(self, name: str, id: str, limit: int, offset: int, terms: int) -> views.Cluster:
        def view(outline: Outline, _: Model) -> views.Cluster:
            heir = self._heir(outline, id)
            history = tuple(people.events(self.store.history(outline.name), heir))
            person = people.person(outline, heir, limit, offset, terms)
            return views.Cluster(outline.name, id, offset, person, history)

        return self._read(name, view)

    def graph(self, name: str, cluster: str) -> views.Graph:
        return self._read(name, lambda it, _: links.graph(it, cluster and self._heir(it, cluster)))

    def why(self, name: str, id: str, other: str | None) -> views.Why:
        def view(outline: Outline, model: Model) -> views.Why:
            _require(outline, [id, other or id])
            return links.why(outline, self._method, model, id, other or None)

        return self._read(name, view)

    def review(self, name: str, limit: int) -> list[views.Call]:
        """The closest calls of one name or, given none, of those that changed last."""

        def calls(outline: Outline, model: Model) -> list[views.Call]:
            return list(links.calls(outline, self._method, model, limit))

        if name:
            return self._read(name, calls)
        found, room = [], _REVIEWED_DOCUMENTS
        for listing in self.names("latest", _REVIEWED_NAMES, ""):
            if room > 0:
                room -= listing.documents
                with suppress(NotFound):
                    found += self._read(listing.name, calls)
        return sorted(found, key=links.margin)[:limit]

    def check(self, name: str, judgement: Judgement) -> None:
        """Raise what a worker would reject the judgement for, as things stand."""

        def check(outline: Outline, _: Model) -> None:
            _require(outline, judgement.ids)
            outline.judgements.check(judgement)

        self._read(name, check, exact=True)

    def _read(
        self, name: str, view: Callable[[Outline, Model], Answer], exact: bool = False
    ) -> Answer:
        def of_known(outline: Outline) -> Answer:
            if not outline.clusters:
                found = search(self.store, outline.name, 3)
                near = [each.name for each in found if each.documents]
                raise NotFound(f"There are no documents for the name {outline.name!r}.", near)
            return view(outline, self._models.load())

        with redis_failures(self._settings):
            return self._outlines.read(normal_name(name), of_known, exact)

    def _heir(self, outline: Outline, cluster: str) -> str:
        heir = cluster
        if heir not in outline.members:
            heir = self.store.became(outline.name, well_formed(cluster))
        if heir not in outline.members:
            raise NotFound(f"{outline.name!r} has no cluster {cluster!r}, nor one that it became.")
        return heir


def normal_name(name: str) -> str:
    """The stored form of a name that somebody has typed."""
    try:
        return checked_name(name)
    except Rejected as error:
        raise WrongUsage(error.detail) from None


def _require(outline: Outline, ids: Iterable[str]) -> None:
    for id in ids:
        if id not in outline.numbers:
            raise NotFound(f"{outline.name!r} has no document with the id {id!r}.")

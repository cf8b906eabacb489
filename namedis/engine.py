"""The library's front door: feed documents, get the updates, read the clusters."""

import time
from dataclasses import dataclass
from typing import Literal

from namedis.clustering.caches import LiveName
from namedis.clustering.explain import Explanation, explain
from namedis.clustering.in_memory import InMemoryClusterer
from namedis.clustering.inputs import Delete, Forget, Input, Judgement
from namedis.clustering.state import NameState
from namedis.clustering.updates import Profile, Update
from namedis.documents import Document
from namedis.features.extract import extract
from namedis.names.normal import checked_name
from namedis.registry import DEFAULT_METHOD, make_method
from namedis.settings import Settings


@dataclass(frozen=True, slots=True)
class Cluster:
    """One person: a stable id, the ids of their documents in order of arrival, and a profile."""

    id: str
    documents: tuple[str, ...]
    profile: Profile


class Disambiguator:
    """Tells namesakes apart in one process, with the step and the refit of the service.

    Each call that changes something returns the updates that the service would publish. An input
    that cannot be used raises `Rejected`, and changes nothing. It is not thread-safe.

    >>> people = Disambiguator()
    >>> for id, text in {
    ...     "a": "Maria Novak measures the Triglav glacier and its moraines.",
    ...     "b": "Maria Novak plays the cello in the Aurora string quartet.",
    ...     "c": "The Triglav glacier has left its moraines, says Maria Novak.",
    ... }.items():
    ...     updates = people.add(Document("Maria Novak", id=id, text=text))
    >>> [cluster.documents for cluster in people.clusters("Novak, Maria")]
    [('a', 'c'), ('b',)]
    """

    def __init__(self, method: str = DEFAULT_METHOD, settings: Settings | None = None) -> None:
        self._memory = InMemoryClusterer(make_method(method, settings))

    def add(self, document: Document) -> list[Update]:
        """Assign a document. The same id with new content replaces the old."""
        return self._apply(document.name, extract(document))

    def delete(self, name: str, id: str) -> list[Update]:
        """Remove a document, if it is there."""
        return self._apply(name, Delete(id)) if id else []

    def forget(self, name: str) -> list[Update]:
        """Remove a name."""
        return self._apply(name, Forget())

    def same(self, name: str, first: str, second: str, *, by: str = "") -> list[Update]:
        """Say that two documents are about one person."""
        return self._judge("same", name, (first, second), by)

    def different(self, name: str, first: str, second: str, *, by: str = "") -> list[Update]:
        """Say that two documents are about different people."""
        return self._judge("different", name, (first, second), by)

    def unsure(self, name: str, first: str, second: str, *, by: str = "") -> list[Update]:
        """Withdraw the judgement on two documents."""
        return self._judge("unsure", name, (first, second), by)

    def refit(self) -> list[Update]:
        """Recount the statistics across names, and decide afresh each name that is due."""
        return list(self._memory.refit())

    def names(self) -> list[str]:
        """The normalised names that have documents, in order."""
        return sorted(name for name, state in self._memory.states.items() if state.documents)

    def clusters(self, name: str) -> list[Cluster]:
        """A name's people, the one with most documents first."""
        live = self._live(name)
        state = live.state
        return [
            Cluster(
                id, tuple(state.ids[n] for n in sorted(state.members[id])), live.profiles.of(id)
            )
            for id in state.largest_first()
        ]

    def why(self, name: str, id: str, other: str | None = None) -> Explanation:
        """Explain one document's place, or why two are together or apart."""
        live = self._live(name)
        return explain(live.state, live.index(self._memory.method, self._memory.model), id, other)

    def _live(self, name: str) -> LiveName:
        name = checked_name(name)
        return self._memory.names.get(name) or LiveName(NameState(name))

    def _apply(self, name: str, given: Input) -> list[Update]:
        return list(self._memory.apply(checked_name(name), given))

    def _judge(
        self,
        verdict: Literal["same", "different", "unsure"],
        name: str,
        ids: tuple[str, str],
        by: str,
    ) -> list[Update]:
        return self._apply(name, Judgement(verdict, ids, by, time.time_ns() // 1_000_000))

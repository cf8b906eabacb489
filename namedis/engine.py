"""The library's front door: feed documents, get the updates, read the clusters."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from namedis import results, saving
from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import confidence
from namedis.clusters.explain import Explanation, explain
from namedis.clusters.inputs import (
    CrossJudgement,
    Decide,
    Delete,
    Input,
    Judgement,
    Unwatch,
    Verdict,
    WatchJudgement,
)
from namedis.clusters.updates import Update
from namedis.commands import (
    checked_across,
    checked_command,
    checked_decision,
    checked_description,
    checked_watch,
)
from namedis.documents import Document
from namedis.evidence.analysis import Analysis, extract
from namedis.fields import identifier, invalid
from namedis.in_memory import InMemoryClusterer
from namedis.names.normal import checked_name
from namedis.persons.reading import Person, explain_across, read_person, with_joins
from namedis.registry import DEFAULT_METHOD, make_method
from namedis.routing import Nameless
from namedis.settings import Settings
from namedis.watches.alerts import Alert
from namedis.watches.explanation import Match

Names = str | list[str] | tuple[str, str]
"""A name, or the two names of two documents."""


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

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        settings: Settings | None = None,
        discover: bool = False,
        on_alert: Callable[[Alert], object] | None = None,
    ) -> None:
        """With `discover`, a document that has no name goes to everybody whom it names.

        `on_alert` is given each alert that is raised, changed or withdrawn, before a call returns.
        """
        self._on_alert = on_alert
        self._method, self._settings = method, settings or Settings()
        self._memory = InMemoryClusterer(make_method(method, settings), discover=discover)

    @classmethod
    def load(cls, path: str | Path, on_alert: Callable[[Alert], object] | None = None) -> Self:
        """Go on from a file that `save` wrote. Raises `OSError` or `ValueError`."""
        loaded = cls(on_alert=on_alert)
        loaded._memory, loaded._method, loaded._settings = saving.load(Path(path))
        return loaded

    def save(self, path: str | Path) -> None:
        """Write all state, with the method and its settings, to a file. Raises `OSError`."""
        saving.save(Path(path), self._memory, self._method, self._settings)

    def add(self, document: Document) -> list[Update]:
        """Assign a document. The same id with new content replaces the old.

        A document with no name goes to its own `names`, and to the watched ones that it mentions.
        """
        if _is_blank(document.name):
            return self._apply("", Nameless(Analysis(document), self._memory.discover))
        return self._apply(checked_name(document.name), extract(document))

    def delete(self, name: str, id: str) -> list[Update]:
        """Remove a document, if it is there. With no name, from all the names that it reached."""
        if not (id := identifier("id", id)):
            return []
        if _is_blank(name):
            return self._apply("", Delete(id))
        return self._apply(checked_name(name), Delete(id))

    def forget(
        self, name: str, *, cluster: str | None = None, refuse: bool = False
    ) -> list[Update]:
        """Remove a name, or one person under all their names. `refuse` rejects them from now on."""
        return self._command("forget", name, cluster=cluster, refuse=refuse)

    def allow(self, name: str) -> list[Update]:
        """End all that a name refuses."""
        return self._command("allow", name)

    def same(
        self, name: Names, first: str, second: str = "", *, by: str = "", watch: str = ""
    ) -> list[Update]:
        """Say that two documents are about one person, or that one is about a watched person."""
        return self._judge("same", name, first, second, by, watch)

    def different(
        self, name: Names, first: str, second: str = "", *, by: str = "", watch: str = ""
    ) -> list[Update]:
        """Say that two documents are about different people, or one about a watch's namesake."""
        return self._judge("different", name, first, second, by, watch)

    def unsure(
        self, name: Names, first: str, second: str = "", *, by: str = "", watch: str = ""
    ) -> list[Update]:
        """Withdraw a judgement."""
        return self._judge("unsure", name, first, second, by, watch)

    def watch(
        self,
        id: str,
        names: str | Sequence[str],
        description: str = "",
        *,
        born: str = "",
        identifiers: Sequence[str] = (),
        facts: Mapping[str, object] | None = None,
    ) -> list[Update]:
        """Look for a person under these names from now on. The same id replaces the watch."""
        described = {"description": description, "born": born, "identifiers": identifiers}
        return self._apply(
            "", checked_watch({"id": id, "names": names, "facts": facts, **described})
        )

    def unwatch(self, id: str) -> list[Update]:
        """Remove a watch, if it is there."""
        return self._apply("", Unwatch(identifier("id", id)))

    def alerts(
        self, watch: str | None = None, *, decision: str | None = None, least: float = 0.0
    ) -> list[Alert]:
        """The alerts in force, newest first. From a confidence of 0.5 an alert is a match."""
        found = self._memory.inboxes.alerts(None if watch is None else identifier("watch", watch))
        return [a for a in found if a.confidence >= least and decision in (None, a.decision)]

    def decide(
        self,
        watch: str,
        document: str,
        decision: str,
        *,
        by: str = "",
        note: str = "",
        version: int = 0,
    ) -> list[Alert]:
        """Set an alert and its copies to `confirmed`, `dismissed` or `open`, and return them.

        Given the alert's `version` as it was seen, this is rejected if another has decided since.
        """
        alert = {"watch": watch, "document": document, "version": version}
        given = {"decision": decision, "by": by, "note": note, **alert}
        self._memory.apply("", checked_decision(given, time.time_ns() // 1_000_000))
        return self._announce()

    def decisions(self, watch: str, document: str) -> list[Decide]:
        """Every decision and reversal on an alert, oldest first."""
        ids = identifier("watch", watch), identifier("document", document)
        lead = self._memory.inboxes.shelf.lead(*ids)
        return list(lead.history) if lead else []

    def refit(self) -> list[Update]:
        """Recount the statistics, decide afresh each name that is due, and form the persons."""
        self._memory.recount()
        updates: list[Update] = []
        for of_one_name in self._memory.refit_names():
            updates += of_one_name
            self._announce()
        return [*updates, *self._memory.settle_persons()]

    def names(self) -> list[str]:
        """The normalised names that have documents, in order."""
        return sorted(name for name, live in self._memory.names.items() if live.state.documents)

    def clusters(self, name: str) -> list[results.Cluster]:
        """A name's people, the one with most documents first."""
        return list(results.clusters(self._live(name), self._memory.method.calibration))

    def match(
        self,
        name: str,
        description: str = "",
        *,
        born: str = "",
        identifiers: Sequence[str] = (),
        facts: Mapping[str, object] | None = None,
    ) -> list[Match]:
        """The clusters that may be the person described, likeliest first. 0.5 is a match."""
        given = {"description": description, "born": born, "identifiers": identifiers}
        return self._live(name).screening.match(checked_description({"facts": facts, **given}))

    def person(self, id: str) -> Person:
        """One person under all their names, by the `person` of any of their clusters."""
        return read_person(self._memory.resolver(), identifier("id", id).strip())

    def why(self, name: Names, id: str, other: str | None = None) -> Explanation:
        """Explain one document's place, or why two are together or apart, also under two names."""
        if isinstance(name, list | tuple):
            across = checked_across("same", {"names": name, "ids": [id, other]})
            if across.names[0] != across.names[1]:
                return explain_across(self._memory.resolver(), across.names, across.ids)
            name = across.names[0]
        live = self._live(name)
        id, other = identifier("id", id), None if other is None else identifier("other", other)
        method, number = self._memory.method, live.state.numbers.get(id)
        sure = confidence(live, number, method.calibration) if number else None
        index = live.index(method, self._memory.model)
        found = explain(live.state, index, id, other, confidence=sure)
        return with_joins(found, live.state, self._memory.resolver)

    def _live(self, name: str) -> LiveName:
        return self._memory.live(checked_name(name))

    def _apply(self, name: str, given: Input | Nameless | CrossJudgement) -> list[Update]:
        updates = list(self._memory.apply(name, given))
        self._announce()
        return updates

    def _announce(self) -> list[Alert]:
        alerts = list(self._memory.inboxes.events)
        if self._on_alert:
            for alert in alerts:
                self._on_alert(alert)
        return alerts

    def _command(self, op: str, name: str, **given: object) -> list[Update]:
        return self._apply(checked_name(name), checked_command(op, given))

    def _judge(
        self, verdict: Verdict, name: Names, first: str, second: str, by: str, watch: str
    ) -> list[Update]:
        now, first = time.time_ns() // 1_000_000, identifier("first", first)
        if isinstance(name, list | tuple):
            given = {"names": name, "ids": [first, second], "by": by, "watch": watch}
            across = checked_across(verdict, given, now)
            if across.names[0] != across.names[1]:
                return self._apply("", across)
            name = across.names[0]
        if watch := identifier("watch", watch):
            if second:
                raise invalid("second", "must be left out, if watch is given")
            return self._apply(checked_name(name), WatchJudgement(verdict, watch, first, by, now))
        ids = first, identifier("second", second)
        return self._apply(checked_name(name), Judgement(verdict, ids, by, now))


def _is_blank(name: str) -> bool:
    return not (name or "").strip()

"""The whole service in one process: every name in memory, and the refit on demand."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import (
    CrossJudgement,
    Decide,
    Delete,
    ForgetPerson,
    Input,
    Unwatch,
    Watch,
)
from namedis.clusters.records import Stored
from namedis.clusters.refit import is_due, propose
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.clusters.updates import Update
from namedis.errors import Rejected
from namedis.evidence.features import Features
from namedis.local_inboxes import LocalInboxes, Requests
from namedis.methods.interface import Method
from namedis.names.normal import name_hash
from namedis.names.watchlist import Watchlist
from namedis.persons.index import ALL_OF_A_PERSON, MemoryIndex, Search, broken_ties, entries
from namedis.persons.reading import check_across
from namedis.persons.resolver import Resolver
from namedis.routing import (
    Nameless,
    Routable,
    Routed,
    Router,
    departure,
    is_looked_for,
    no_name,
    with_spellings,
)
from namedis.watches.alerts import Alert


class InMemoryClusterer:
    """Runs the same step and the same refit as the workers, with no servers."""

    def __init__(self, method: Method, model: Model | None = None, discover: bool = False) -> None:
        self.method = method
        self.discover = discover
        self.model = model or Model()
        self.names: dict[str, LiveName] = {}
        self.emptied: dict[str, Stored] = {}
        """The version and refusals of each name with no document or watch, by its hash."""
        self.router = Router()
        self.watchlist = Watchlist()
        self.inboxes = LocalInboxes()
        self.unmatched = 0
        """How many nameless documents have gone to no name."""
        self.counted: dict[str, tuple[int, int]] = {}
        """The `born` and `revision` of each name, by its hash, that the model was counted from."""
        self._index = MemoryIndex()
        self._touched: set[str] | None = None
        """The names that have changed since they were put in the index. None stands for all."""
        self._unsettled: set[str] = set()

    def apply(self, name: str, given: Input | Nameless | CrossJudgement) -> tuple[Update, ...]:
        """Apply an input to a normalised name or, given none, to each name that it concerns.

        `inboxes.events` then has the alerts that the input has raised, changed or withdrawn.
        """
        self.inboxes.events.clear()
        updates: tuple[Update, ...] = ()
        if not name and isinstance(given, Watch) and self.discover:
            self.resolver()
            given = with_spellings(given, self._index)
        if not name and isinstance(given, Watch | Unwatch | Decide):
            updates = self._answer(self.inboxes.take(given))
        if not isinstance(given, Decide):
            updates += self._send(name, given)
        return updates + self._deliver()

    def final_alerts(self) -> list[Alert]:
        """Screen everything again, for a reader who has seen none of the alerts so far."""
        self._answer(self.inboxes.start_afresh())
        self._deliver()
        return self.inboxes.alerts()

    def _answer(self, requests: Requests) -> tuple[Update, ...]:
        return tuple(update for name, each in requests for update in self._step(name, each))

    def _deliver(self) -> tuple[Update, ...]:
        updates: tuple[Update, ...] = ()
        while self.inboxes.reports:
            updates += self._answer(self.inboxes.deliver())
        return updates

    def _send(self, name: str, given: Input | Nameless | CrossJudgement) -> tuple[Update, ...]:
        if isinstance(given, CrossJudgement):
            return self._judge_across(given)
        if isinstance(given, Nameless):
            return self._route(self._routed(given))
        if isinstance(given, ForgetPerson) and given.cluster in self.live(name).state.members:
            return self._forget_person(name, given)
        if name or not isinstance(given, Delete | Watch | Unwatch):
            return self._step(name, given)
        if isinstance(given, Delete) and not (
            self.discover or self.watchlist or self.router.routes
        ):
            raise no_name()
        return self._route(given)

    def _forget_person(self, name: str, given: ForgetPerson) -> tuple[Update, ...]:
        if not (kept := self.resolver().remaining(name, given.cluster)):
            return self._step(name, given)
        listed = [(name, given.ids), *((each.name, tuple(each.mentions)) for each in kept)]
        removals = ((own, ForgetPerson("", ids, given.refuse)) for own, ids in listed if ids)
        return tuple(update for each in removals for update in self._step(*each))

    def _judge_across(self, judgement: CrossJudgement) -> tuple[Update, ...]:
        """Apply a judgement on documents of two names, and form their persons again at once."""
        check_across(self.resolver(), judgement)
        updates = tuple(each for half in judgement.halves() for each in self._step(*half))
        return updates + self._settle(judgement.names)

    def resolver(self) -> Resolver:
        """What reads and forms persons, until the next change."""
        for name in list(self.names) if self._touched is None else self._touched:
            lost = self._index.put(name, entries(self.live(name).state))
            tied = [Search(term, reach=ALL_OF_A_PERSON) for term in broken_ties(lost)]
            self._unsettled |= {name} | self._index.find(tied)
        self._touched = set()
        return Resolver(self._index, lambda name: self.live(name).state)

    def live(self, name: str) -> LiveName:
        """A name as it is now, even if it holds nothing."""
        return self.names.get(name) or LiveName(NameState(name, self.emptied.get(name_hash(name))))

    def _step(self, name: str, given: Input) -> tuple[Update, ...]:
        live = self.live(name)
        former = live.state.numbers
        try:
            change = step(live, given, self.method, self.model)
        except Rejected:
            if isinstance(given, Features) and given.id not in former:
                self._route(departure(name, given, [given.id]))
            raise
        self._keep(name, live)
        self.inboxes.reports += change.reports
        if self._touched is not None and change.concerns_persons:
            self._touched.add(name)
        if change.watches:
            (self.watchlist.add if is_looked_for(live.state) else self.watchlist.remove)(name)
        if not change.departed:
            return change.updates
        gone = (id for id in change.removed_ids(former) if id not in live.state.numbers)
        updates = change.updates + self._route(departure(name, given, gone))
        if removal := change.removal_elsewhere:
            for other in self.resolver().names_of(removal.person):
                updates += self._step(other, removal)
        return updates

    def _keep(self, name: str, live: LiveName) -> None:
        state = live.state
        if name not in self.names:
            self.emptied.pop(name_hash(name), None)
        if state.documents or state.watches:
            self.names[name] = live
            return
        self.names.pop(name, None)
        if state.head.version or state.refusals:
            self.emptied[name_hash(name)] = state.stored()

    def _routed(self, nameless: Nameless) -> Routed:
        document = nameless.analysis.document
        former = self.router.of(document.id)
        if not (self.discover or self.watchlist or former.copies) and document.names is None:
            raise no_name()
        nameless.add_watched(self.watchlist, former)
        routed = nameless.routed()
        self.unmatched += not routed.features
        return routed

    def _route(self, given: Routable) -> tuple[Update, ...]:
        updates: list[Update] = []
        for name, each in self.router.route(given):
            # That one name refuses a document is no reason to keep it from the others.
            with suppress(Rejected):
                updates += self._step(name, each)
        return tuple(updates)

    def recount(self) -> None:
        """Make a new model, if documents have come or gone."""
        states = {name: live.state for name, live in self.names.items() if live.state.head.born}
        revisions = {name_hash(name): (s.head.born, s.head.revision) for name, s in states.items()}
        if revisions != self.counted:
            names = {name: state.documents.values() for name, state in states.items()}
            self.model = Model.counted(names, self.model.version + 1)
            self.counted = revisions

    def refit_names(self) -> Iterator[tuple[Update, ...]]:
        """Refit each name that is due under the present model, and yield its updates."""
        for name, live in list(self.names.items()):
            if is_due(name, live.state.head, self.model):
                yield self.apply(name, propose(name, live.state.stored(), self.method, self.model))

    def refit(self) -> tuple[Update, ...]:
        """One cycle of the periodic worker."""
        self.recount()
        updates = tuple(update for updates in self.refit_names() for update in updates)
        return updates + self.settle_persons()

    def settle_persons(self) -> tuple[Update, ...]:
        """Form again the persons of the names that have changed."""
        self.resolver()
        due, self._unsettled = sorted(self._unsettled), set()
        return self._settle(due)

    def _settle(self, names: Iterable[str]) -> tuple[Update, ...]:
        assignments = list(self.resolver().settle(names))
        updates = tuple(update for each in assignments for update in self._step(*each))
        self.resolver()
        self._unsettled.difference_update(name for name, _ in assignments)
        return updates

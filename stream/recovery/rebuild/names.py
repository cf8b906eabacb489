"""Make one name from its messages, with the step that the workers run. No I/O."""

import logging
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.edit import Edit
from namedis.clusters.identity import inherit
from namedis.clusters.inputs import Delete, ForgetPerson, Input, Unwatch, Watch
from namedis.clusters.judgements import pair_of
from namedis.clusters.placement import regroup
from namedis.clusters.records import PersonTies
from namedis.clusters.refit import propose
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.errors import Rejected
from namedis.evidence.features import Features
from namedis.methods.interface import Method
from namedis.names.normal import name_hash
from namedis.routing import departure
from stream.messages.expiry import Expire
from stream.messages.rejections import rejection
from stream.messages.work import internal_error
from stream.recovery.rebuild.ordering import Event, in_effect_order
from stream.recovery.rebuild.previous import PreviousName
from stream.recovery.rebuild.spool import History
from stream.store.recovery.records import NameRecord

log = logging.getLogger(__name__)


class Built(NamedTuple):
    record: NameRecord
    """Not yet published in the epoch."""
    ids: set[str]
    removed: dict[str, bool]
    """The ids that waiting commands have removed, and whether they refuse them."""
    rejections: list[bytes]


@dataclass(frozen=True, slots=True)
class NameBuilder:
    method: Method
    model: Model
    epoch: int
    topic: str
    refusals: Mapping[str, list[str]]
    """Those of the old state, by the hash of their name."""
    emptied: Container[str] = ()
    """The hashes of the names that the old state has emptied."""

    def build(self, history: History) -> Built:
        live, previous = LiveName(NameState(history.name)), history.previous
        events = history.events()
        applied = [each for each in events if each.applied]
        waiting = [each for each in events if not each.applied]
        rejections = self._replay(live, applied, {})
        if history.may_lack_relays:
            previous = _with_relays(previous, live.state, applied)
        if not previous.damaged:
            self._reconcile(live, applied, previous)
        if previous.fitted and live.state.head.born:
            self._refit(live)
        if not previous.damaged:
            _reinstate_judgements(live, previous)
        _keep_ids(live, history.previous.clusters)
        persons = {c: p for c, p in previous.ties.persons.items() if c in live.state.members}
        _amend(live, ties=replace(live.state.ties, persons=persons))
        if not _stays_watched(live.state, waiting):
            waiting = [each for each in waiting if not (each.by_watch and _documents([each]))]
        removed: dict[str, bool] = {}
        rejections += self._replay(live, waiting, removed)
        old = previous.sent.keys() - _documents(waiting).keys()
        sent = {number: previous.sent[id] for number, id in live.state.ids.items() if id in old}
        return Built(self._record(live, sent), set(live.state.numbers), removed, rejections)

    def without(self, record: NameRecord, removals: Sequence[ForgetPerson]) -> NameRecord:
        """A name that has been built, after the removals that its twins have passed on."""
        if not removals:
            return record
        live = LiveName(NameState(record.name, record.stored()))
        for removal in removals:
            self._apply(live, removal)
        return self._record(live, record.sent)

    def _record(self, live: LiveName, sent: dict[int, int]) -> NameRecord:
        stored = live.state.stored()
        stored = replace(stored, head=stored.head.replace(epoch=self.epoch - 1, version=0))
        return NameRecord.of(stored, name=live.state.name, sent=sent)

    def _replay(self, live: LiveName, events: list[Event], removed: dict[str, bool]) -> list[bytes]:
        """Apply the events. One on which the code fails is left out of a fresh attempt."""
        start, ordered = live.state.stored(), list(_unless_sent_again(in_effect_order(events)))
        faults: dict[int, Rejected] = {}
        while True:
            errors = dict(faults)
            try:
                for at, event in enumerate(ordered):
                    if (
                        at not in faults
                        and event.given
                        and (error := self._apply(live, event.given, removed))
                    ):
                        errors[at] = error
            except Exception as fault:
                log.exception(f"Failed on {self.topic}/{event.partition}/{event.offset}.")
                faults[at] = internal_error(fault)
                live.reset(NameState(live.state.name, start))
            else:
                return [self._rejection(ordered[at], error) for at, error in errors.items()]

    def _reconcile(self, live: LiveName, applied: list[Event], previous: PreviousName) -> None:
        """Where the messages leave the outcome open, the old state knows what it was."""
        documents, lacked = (
            _documents(applied),
            live.state.numbers.keys() - previous.clusters.keys(),
        )
        by_cluster = any(isinstance(each.given, ForgetPerson) for each in applied)
        # If the old state took in all that the replay did, what it lacks was removed: perhaps by
        # the `forget` of a person under another name, which no message of this name shows.
        by_cluster |= previous.arrivals >= live.state.head.arrivals
        by_cluster |= name_hash(live.state.name) in self.emptied
        by_watch = _documents(each for each in applied if each.relayed)
        for id in sorted(lacked if by_cluster else lacked & by_watch.keys()):
            self._apply(live, Delete(id))
        refusals = frozenset(self.refusals.get(name_hash(live.state.name), ()))
        # Which page inherits a judgement depends on the refits, so the replay's are not the old.
        watches = {
            id: replace(held, judgements=tuple(each for each in held.judgements if not each.origin))
            for id, held in live.state.watches.items()
        }
        _amend(live, refusals=frozenset(), judgements={}, watches=watches)
        for id in documents:
            if id in previous.clusters and id not in live.state.numbers:
                self._apply(live, documents[id])
        for watching in previous.watches:
            self._apply(live, watching.watch)
            for verdict in watching.judgements:
                self._apply(live, verdict)
        _amend(live, refusals=refusals)

    def _refit(self, live: LiveName) -> None:
        """The old ids belong to refitted clusters, which only refitted ones resemble."""
        try:
            proposal = propose(live.state.name, live.state.stored(), self.method, self.model)
        except Exception:
            log.exception(f"The refit of {live.state.name!r} failed.")
        else:
            self._apply(live, proposal)

    def _apply(
        self, live: LiveName, given: Input, removed: dict[str, bool] | None = None
    ) -> Rejected | None:
        """`removed` gains the ids that a removal takes, with whether it refuses them."""
        former = live.state.numbers
        try:
            change = step(live, given, self.method, self.model, self.epoch)
        except Rejected as rejected:
            return rejected
        if removed is not None and change.departed:
            gone = (id for id in change.removed_ids(former) if id not in live.state.numbers)
            report = departure(live.state.name, given, gone)
            removed |= dict.fromkeys(report.ids, report.refuse)
        return None

    def _rejection(self, event: Event, error: Rejected) -> bytes:
        return rejection(
            error, self.topic, event.partition, event.offset, event.work.payload.encode()
        )


def _with_relays(previous: PreviousName, replayed: NameState, events: list[Event]) -> PreviousName:
    """The old name as the messages say that it would be, had all that was relayed reached it."""
    relayed = [each.given for each in events if each.relayed]
    deleted = {each.id for each in relayed if isinstance(each, Delete)} - replayed.numbers.keys()
    clusters = {id: cluster for id, cluster in previous.clusters.items() if id not in deleted}
    # Only the old state knows all that the removal of a cluster took.
    if replayed.watches and not any(isinstance(each.given, ForgetPerson) for each in events):
        sent = {each.id for each in relayed if isinstance(each, Features)}
        clusters = dict.fromkeys(sent & replayed.numbers.keys(), "") | clusters
    changed = {each.id for each in relayed if isinstance(each, Watch | Unwatch)}
    watches = [each for each in previous.watches if each.watch.id not in changed]
    return msgspec.structs.replace(previous, clusters=clusters, watches=watches)


def _unless_sent_again(events: Iterable[Event]) -> Iterator[Event]:
    """Leave out each expiry that a later copy of its document came before."""
    last: dict[str, Event] = {}
    for event in events:
        match event.given:
            case Features(id=id):
                last[id] = event
            case Expire(id=id) as expire if id in last:
                if not expire.covers(last[id].partition, last[id].offset):
                    continue
        yield event


def _documents(events: Iterable[Event]) -> dict[str, Features]:
    """The last content of each id that could be read, if any could."""
    latest = sorted(events, key=lambda event: (event.position, event.partition, event.offset))
    documents = [each.given for each in latest if isinstance(each.given, Features)]
    return {each.id: each for each in sorted(documents, key=lambda each: not each.unread)}


def _reinstate_judgements(live: LiveName, previous: PreviousName) -> None:
    """Where a judged page is lost, the first page of its old cluster stands in."""
    state, edit, old = live.state, Edit(live), previous.clusters
    heirs = {old[id]: id for id in reversed(state.numbers) if id in old}

    def held(id: str) -> str:
        return id if id in state.numbers else heirs.get(old.get(id, ""), "")

    halves = (replace(half, document=held(half.document)) for half in previous.ties.halves)
    edit.tie(PersonTies(halves=tuple(half for half in halves if half.document)))
    for judgement in previous.judgements:
        first, second = map(held, judgement.ids)
        if first and second and first != second:
            with suppress(Rejected):
                state.judgements.check(kept := replace(judgement, ids=(first, second)))
                edit.judge(pair_of(first, second), kept)
    if state.numbers:
        regroup(edit, state.numbers)


def _keep_ids(live: LiveName, old: Mapping[str, str]) -> None:
    """Give each old id to the cluster that has most of its documents, as a refit does."""
    state = live.state
    heirs = inherit(
        Counter((old[id], state.clusters[n]) for id, n in state.numbers.items() if id in old)
    )
    clusters = {number: heirs.get(cluster, cluster) for number, cluster in state.clusters.items()}
    _amend(live, clusters=clusters)


def _stays_watched(state: NameState, events: list[Event]) -> bool:
    """Whether the name has a watch before or after these events."""
    kinds = ("watch", "unwatch")
    last = {getattr(e.given, "id", ""): e.work.kind for e in events if e.work.kind in kinds}
    return bool(state.watches) or "watch" in last.values()


def _amend(live: LiveName, **parts: Any) -> None:
    live.reset(NameState(live.state.name, replace(live.state.stored(), **parts)))

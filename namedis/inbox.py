"""A watch's inbox: where the reports of its names meet, and become alerts that people decide.

Like the step, this writes to no server. The library and the worker each give it a `Shelf`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import Protocol

import msgspec
import orjson
from msgspec.structs import replace

from namedis.clusters.inputs import Decide, Rescreen, Watch, WatchJudgement
from namedis.clusters.records import Report
from namedis.clusters.watching import is_another_person
from namedis.errors import Rejected
from namedis.watches.alerts import Alert, Event, Sighting, Status, grade, timestamp


class Lead(msgspec.Struct, frozen=True, array_like=True):
    """All that an inbox keeps of one document. The order of the fields is stored."""

    sightings: tuple[Sighting, ...] = ()
    """One for each name that has reported the document. The alert shows the first."""
    event: Event = "withdrawn"
    epoch: int = 0
    version: int = 0
    raised: int = 0
    history: tuple[Decide, ...] = ()
    """Every decision and reversal, oldest first."""
    decided_version: int = 0
    judgement: WatchJudgement | None = None
    """The last word on this very document, under any of the watch's names."""

    @property
    def in_force(self) -> bool:
        return self.event != "withdrawn"

    @property
    def decision(self) -> Status:
        return self.history[-1].decision if self.history else "open"

    @property
    def verdict(self) -> str:
        return self.judgement.verdict if self.judgement else "unsure"

    @property
    def copy_of(self) -> str:
        return self.sightings[0].copy_of if self.sightings else ""

    def alert(self, watch: str, document: str) -> Alert:
        """The alert as it was last published."""
        if not self.in_force:
            return Alert(watch, document, self.epoch, self.version, "withdrawn")
        shown = msgspec.structs.asdict(self.sightings[0])
        del shown["dormant"]
        shown["meta"] = orjson.loads(shown["meta"] or "{}")
        for last in self.history[-1:]:
            shown |= {"decision": last.decision, "by": last.by, "note": last.note}
            shown["decided"] = timestamp(last.at)
        shown |= {"epoch": self.epoch, "version": self.version, "event": self.event}
        return Alert(watch, raised=timestamp(self.raised), **shown)


class Tally(msgspec.Struct, frozen=True, omit_defaults=True):
    """A watch's counters. They outlast the watch, under a hash of its id, so that versions rise."""

    epoch: int = 0
    version: int = 0
    open: int = 0
    """In the service, how many alerts await a decision."""
    heard: dict[str, int] = {}
    """In the service, the last record that was applied from each sender."""


class Shelf(Protocol):
    """Where inboxes are kept."""

    def watch(self, id: str) -> Watch | None: ...
    def tally(self, watch: str) -> Tally: ...
    def lead(self, watch: str, document: str) -> Lead | None: ...
    def leads(self, watch: str) -> dict[str, Lead]: ...
    def copies(self, watch: str, original: str) -> Iterable[str]: ...
    def put_tally(self, watch: str, tally: Tally) -> None: ...
    def put_lead(self, watch: str, document: str, lead: Lead | None) -> None: ...


class Inbox:
    """Makes changes to one watch's inbox, and collects what must follow from them."""

    def __init__(self, shelf: Shelf, watch: str, now: int, epoch: int = 1) -> None:
        """`now` is in milliseconds since 1970."""
        self.alerts: list[Alert] = []
        """To publish, in this order."""
        self.requests: list[tuple[str, Rescreen]] = []
        """To send, each to a name, ahead of anything else that the same message causes."""
        self._shelf, self._id, self._now, self._epoch = shelf, watch, now, epoch

    def receive(self, reports: Iterable[Report]) -> None:
        """Take in what names have found. Reports that are given together raise an alert once."""
        if not (watch := self._shelf.watch(self._id)):
            return
        leads: dict[str, Lead] = {}
        forwarded: dict[str, dict[str, WatchJudgement]] = defaultdict(dict)

        def held(document: str) -> Lead:
            return leads.get(document) or self._shelf.lead(self._id, document) or Lead()

        for report in reports:
            name = report.name
            for document in report.gone:
                leads[document] = _with_sighting(held(document), name, None)
            if name not in watch.names:
                continue
            for sighting in report.sightings:
                lead = held(sighting.document)
                known = any(each.name == name and not each.dormant for each in lead.sightings)
                if lead.judgement and lead.verdict != "unsure" and not known:
                    forwarded[name][sighting.document] = lead.judgement
                leads[sighting.document] = _with_sighting(lead, name, sighting)
            for judgement in report.judgements:
                document, lead = judgement.document, held(judgement.document)
                forwarded[name].pop(document, None)
                if lead.judgement != judgement:
                    leads[document] = replace(lead, judgement=judgement)
                    for other in set(watch.names) - {name}:
                        forwarded[other][document] = judgement
        for document, lead in _sharing_rebuilt_decisions(leads).items():
            self._settle(document, lead)
        for name, judged in sorted(forwarded.items()):
            if judged:
                request = Rescreen(self._id, "judge", tuple(judged), tuple(judged.values()))
                self.requests.append((name, request))

    def decide(self, given: Decide) -> None:
        """Decide an alert and its copies. Raises `Rejected`, and then changes nothing."""
        lead = self._shelf.lead(self._id, given.document)
        if not lead or not lead.in_force:
            detail = f"The watch {self._id!r} has no alert for the document {given.document!r}."
            raise Rejected("unknown_alert", detail)
        check_not_overtaken(lead, given)
        original = lead.copy_of or given.document
        for document in sorted({original, *self._shelf.copies(self._id, original)}):
            each = self._shelf.lead(self._id, document)
            if each and each.in_force and not _repeats(each, given):
                self._settle(document, replace(each, history=(*each.history, given)))

    def change_watch(self, old: Watch | None, new: Watch | None) -> None:
        """Follow an edit or a removal of the watch."""
        if old is None or (new and old.names == new.names and not is_another_person(old, new)):
            return
        leads = self._shelf.leads(self._id)
        if new is None or is_another_person(old, new):
            for document, lead in leads.items():
                self._settle(document, replace(lead, sightings=()))
            names = sorted({*old.names, *_names_in(leads)})
            self.requests += [(name, Rescreen(self._id, "leave")) for name in names]
            return
        for document, lead in leads.items():
            kept = (each if each.name in new.names else _dormant(each) for each in lead.sightings)
            self._settle(document, replace(lead, sightings=tuple(kept)))
        self._ask(new, set(old.names) ^ set(new.names))

    def renew(self, published: Set[str] = frozenset()) -> None:
        """Publish what this epoch has not yet seen, and have every name report afresh.

        Consumers may hold alerts for the `published` documents, which the inbox may have lost.
        """
        leads = self._shelf.leads(self._id)
        for document in sorted({*leads, *published}):
            lead = leads.get(document) or Lead()
            if lead.epoch < self._epoch and (lead.in_force or document in published):
                self._publish(document, lead, replace(lead, decided_version=0), lead.event)
        if watch := self._shelf.watch(self._id):
            self._ask(watch, {*watch.names, *_names_in(leads)})

    def _ask(self, watch: Watch, names: Iterable[str]) -> None:
        leads = sorted(self._shelf.leads(self._id).items())
        judgements = tuple(lead.judgement for _, lead in leads if lead.judgement)
        for name in sorted(names):
            own = tuple(id for id, lead in leads if any(s.name == name for s in lead.sightings))
            if name in watch.names:
                self.requests.append((name, Rescreen(watch.id, "screen", own, judgements, watch)))
            else:
                self.requests.append((name, Rescreen(watch.id, "leave", own)))

    def _settle(self, document: str, lead: Lead) -> None:
        """Store a changed lead, and publish its alert if a reader would see a difference."""
        old = self._shelf.lead(self._id, document) or Lead()
        lead = _ranked(lead)
        is_known = bool(lead.sightings and lead.sightings[0].cluster)
        wanted = is_known and (lead.decision != "open" or _standing(lead) > 0)
        if wanted and not lead.history and lead.copy_of:
            original = self._shelf.lead(self._id, lead.copy_of)
            lead = replace(lead, history=original.history) if original else lead
        if wanted and not old.in_force:
            self._publish(document, old, replace(lead, raised=self._now), "raised")
        elif wanted and _looks(lead) != _looks(old):
            self._publish(document, old, lead, "changed")
        elif wanted:
            shown = replace(old.sightings[0], dormant=lead.sightings[0].dormant)
            self._put(document, old, replace(lead, sightings=(shown, *lead.sightings[1:])))
        elif old.in_force:
            self._publish(document, old, lead, "withdrawn")
        else:
            self._put(document, old, lead)

    def _publish(self, document: str, old: Lead, lead: Lead, event: Event) -> None:
        tally = self._shelf.tally(self._id)
        version = tally.version + 1 if tally.epoch == self._epoch else 1
        self._shelf.put_tally(self._id, replace(tally, epoch=self._epoch, version=version))
        lead = replace(lead, event=event, epoch=self._epoch, version=version)
        if lead.history != old.history:
            lead = replace(lead, decided_version=version)
        self._put(document, old, lead)
        self.alerts.append(lead.alert(self._id, document))

    def _put(self, document: str, old: Lead, lead: Lead) -> None:
        kept = lead.sightings and (lead.in_force or lead.history or lead.verdict != "unsure")
        if lead != old and (kept or old.sightings):
            self._shelf.put_lead(self._id, document, lead if kept else None)


def _with_sighting(lead: Lead, name: str, sighting: Sighting | None) -> Lead:
    by_name = {each.name: each for each in lead.sightings} | {name: sighting}
    return replace(lead, sightings=tuple(filter(None, by_name.values())))


def _sharing_rebuilt_decisions(leads: dict[str, Lead]) -> dict[str, Lead]:
    """A rebuild leaves a decision on one document, as it cannot know which others are copies."""
    rebuilt = [(id, lead) for id, lead in leads.items() if lead.history and not lead.raised]
    if not rebuilt:
        return leads
    originals = {id: _ranked(lead).copy_of or id for id, lead in leads.items()}
    shared: dict[str, list[Decide]] = defaultdict(list)
    for id, lead in rebuilt:
        shared[originals[id]] += lead.history
    for id, lead in leads.items():
        if decisions := shared.get(originals[id]):
            history = sorted(dict.fromkeys((*lead.history, *decisions)), key=lambda each: each.at)
            leads[id] = replace(lead, history=tuple(history))
    return leads


def _names_in(leads: Mapping[str, Lead]) -> set[str]:
    return {each.name for lead in leads.values() for each in lead.sightings}


def _dormant(sighting: Sighting) -> Sighting:
    """A name that has lost the watch cannot revise its quotations of other documents."""
    own = ("", sighting.document)
    agreeing = tuple(each for each in sighting.agreeing if each.source in own)
    conflicting = tuple(each for each in sighting.conflicting if each.source in own)
    return replace(sighting, agreeing=agreeing, conflicting=conflicting, dormant=True)


def _ranked(lead: Lead) -> Lead:
    """Put the sighting to show first. One that is shown gives way only to a higher grade."""
    sightings = list(lead.sightings)
    if lead.verdict != "unsure":
        sightings = [replace(each, confidence=float(lead.verdict == "same")) for each in sightings]
    if not lead.in_force:
        sightings.sort(key=lambda each: -each.confidence)
    sightings.sort(key=lambda each: (each.dormant, -grade(each.confidence)))
    return replace(lead, sightings=tuple(sightings))


def _standing(lead: Lead) -> int:
    shown = lead.sightings[0]
    return 0 if shown.dormant and lead.verdict != "same" else grade(shown.confidence)


def _looks(lead: Lead) -> object:
    shown = lead.sightings[0]
    graded = replace(shown, confidence=grade(shown.confidence), cluster="", dormant=False)
    return lead.history, graded


def _repeats(lead: Lead, given: Decide) -> bool:
    if not lead.history:
        return given.decision == "open" and not given.note
    last = lead.history[-1]
    return (last.decision, last.by, last.note) == (given.decision, given.by, given.note)


def check_not_overtaken(lead: Lead, given: Decide) -> None:
    """Raises `Rejected` if somebody else has decided otherwise since the sender looked."""
    if given.version and lead.decided_version > given.version and lead.decision != given.decision:
        last = lead.history[-1]
        if not last.by or last.by != given.by:
            did = "reopened" if last.decision == "open" else last.decision
            detail = f"{last.by or 'Somebody'} {did} this alert meanwhile, at {timestamp(last.at)}."
            raise Rejected("conflict", detail)

"""Carry the watches' inboxes through a rebuild, with the decisions that the old state lacked.

Only what people have said is made again here. The names report their sightings afresh once the
workers run, and each inbox then drops what they no longer hold.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from namedis.clusters.inputs import Decide, Unwatch, Watch, WatchJudgement
from namedis.errors import Rejected
from namedis.inbox import Inbox, Lead
from namedis.local_inboxes import MemoryShelf
from namedis.watches.alerts import Sighting
from stream.messages.rejections import read_rejections
from stream.recovery.epoch_change import EpochChange
from stream.recovery.rebuild.ordering import Event, in_effect_order
from stream.recovery.rebuild.spool import Spool
from stream.store.damage import DAMAGE
from stream.store.reader import Store
from stream.store.recovery.notes import Notes
from stream.store.recovery.records import InboxRecord, RoutingRecord

_KNOWN_BY = 200
"""The characters that tell a message from one at its offset in an earlier documents topic."""
log = logging.getLogger(__name__)


class _Noted(msgspec.Struct):
    watch: Watch | None = None
    leads: dict[str, Lead] = {}
    is_unknown: bool = False
    """The old state does not tell, so every message counts."""


def note_inboxes(change: EpochChange) -> None:
    """Leave the old inboxes where they outlast the old state, even if the rebuild is cut short."""
    if change.old and not change.old.recovering:
        found = _old_inboxes(Store(change.client, change.servers.prefix, change.old))
        _notes(change).write((id, msgspec.msgpack.encode(noted)) for id, noted in found)


def rebuilt_inboxes(change: EpochChange, spool: Spool) -> Iterator[RoutingRecord]:
    others, rejected = spool.watch_ids(), _rejected_decisions(change)

    def events(id: str) -> list[Event]:
        return [
            each
            for each in spool.of_watch(id)
            if (each.partition, each.offset, each.work.payload[:_KNOWN_BY]) not in rejected
        ]

    for id, packed in _notes(change).read():
        others.discard(id)
        yield _rebuilt(id, msgspec.msgpack.decode(packed, type=_Noted), events(id))
    for id in sorted(others):
        yield _rebuilt(id, _Noted(is_unknown=True), events(id))


def _rejected_decisions(change: EpochChange) -> set[tuple[int, int, str]]:
    """Only the rejected topic still tells whether a decision found its alert as it expected."""
    return {
        (each.partition, each.offset, each.payload[:_KNOWN_BY])
        for _, each in read_rejections(change.servers)
        if each.reason in ("unknown_alert", "conflict")
    }


def _old_inboxes(store: Store) -> Iterator[tuple[str, _Noted]]:
    with suppress(*DAMAGE):
        for watch in store.watches:
            try:
                yield watch.id, _Noted(watch, store.alerts.whole(watch.id).leads)
            except DAMAGE:
                log.warning(f"The inbox of {watch.id!r} is damaged, so it is made from Kafka.")
                yield watch.id, _Noted(is_unknown=True)


def _rebuilt(id: str, old: _Noted, events: list[Event]) -> RoutingRecord:
    watches = {id: old.watch} if old.watch else {}
    shelf = MemoryShelf(watches, inboxes={id: dict(old.leads)})
    judged: dict[str, list[WatchJudgement]] = {}
    for event in (each for each in in_effect_order(events) if old.is_unknown or not each.applied):
        # In epoch 0, so that the new epoch publishes the outcome.
        inbox, watch = Inbox(shelf, id, now=0, epoch=0), shelf.watch(id)
        for work in event.work.parts() if event.work.kind == "relay" else [event.work]:
            match work.input():
                case WatchJudgement() as judgement:
                    judged.setdefault(work.name, []).append(judgement)
                case Decide() as decision if watch:
                    _decide(inbox, shelf, watch, decision)
                case Watch() as new:
                    # A name that loses the watch loses its judgements, and the inbox keeps them.
                    for name in judged.keys() - new.names if watch else ():
                        _keep(shelf, new, judged.pop(name))
                    shelf.watches[id] = new
                    inbox.change_watch(watch, new)
                case Unwatch():
                    shelf, judged = MemoryShelf(), {}
    leads = shelf.leads(id)
    return RoutingRecord(inboxes={id: InboxRecord(leads)} if leads else {})


def _decide(inbox: Inbox, shelf: MemoryShelf, watch: Watch, decision: Decide) -> None:
    lead = shelf.lead(watch.id, decision.document) or _awaited(watch, decision.document)
    if lead.in_force:
        with suppress(Rejected):
            inbox.decide(decision)
        return
    # Of two people who decided on seeing the same version, the second was rejected.
    for last in lead.history[-1:]:
        if last.version == decision.version != 0 and last.by != decision.by:
            return
    shelf.put_lead(watch.id, decision.document, replace(lead, history=(*lead.history, decision)))


def _keep(shelf: MemoryShelf, watch: Watch, judgements: Iterable[WatchJudgement]) -> None:
    for each in judgements:
        lead = shelf.lead(watch.id, each.document) or _awaited(watch, each.document)
        shelf.put_lead(watch.id, each.document, replace(lead, judgement=each))


def _awaited(watch: Watch, document: str) -> Lead:
    return Lead(tuple(Sighting(name, document, dormant=True) for name in watch.names))


def _notes(change: EpochChange) -> Notes:
    return Notes(change.client, change.servers.prefix, "inboxes")

"""Carry reports from names to the partitions of their watches, and keep the inboxes there.

Reports and requests go through the outbox, which makes them as sure as any update. A document may
overtake other names' records, so a partition's reports are not in the order of its offsets. Each
name's are, and so an inbox tells a repeat by the last report that it has had from that name.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import msgspec
import orjson
from more_itertools import chunked, constrained_batches, map_reduce

from namedis.clusters.inputs import Decide, Rescreen, Watch
from namedis.clusters.records import Report
from namedis.inbox import Inbox, Lead, Tally
from namedis.names.normal import name_hash
from stream.messages.work import Work
from stream.store.alerts import OWN, is_open, lead_commands, tally_commands
from stream.store.batch import Batch
from stream.store.outbox import OutboxMessage
from stream.store.reader import Store
from stream.worker.outages import Outage

Requests = list[tuple[str, Rescreen]]

_RECORD_BYTES = 500_000
_SIGHTINGS_A_REPORT = 20
_IDS_A_REPORT = 200
_IDS_A_REQUEST = 2000


class _Reports(msgspec.Struct, array_like=True):
    """The body of a `report`."""

    sequence: int
    reports: list[Report]


def send_reports(reports: Sequence[Report], offset: int, batch: Batch) -> None:
    """Add to the batch what the step of the record at `offset` has to tell its watches."""
    sequence = offset << 20
    for own in map_reduce(reports, lambda each: batch.keys.partition(each.watch)).values():
        pieces = (piece for report in own for piece in _pieces(report))
        for some in constrained_batches(pieces, _RECORD_BYTES, get_len=_size, strict=False):
            body, id = msgspec.msgpack.encode(_Reports(sequence, list(some))), some[0].watch
            record = Work("report", "", body, id=id)
            batch.outbox.append(OutboxMessage("work", id.encode(), record.pack()))
            sequence += 1


class BatchInboxes:
    """The inboxes as one batch sees them: what Redis holds, under the batch's own changes."""

    def __init__(self, store: Store, redis: Outage, batch: Batch) -> None:
        self._store, self._redis, self._batch = store, redis, batch
        self._watches: dict[str, Watch | None] = {}
        self._tallies: dict[str, Tally] = {}
        self._leads: dict[str, dict[str, Lead | None]] = {}

    def load(self, works: Sequence[Work]) -> None:
        """Read ahead, in a few round trips, what these records will ask for."""
        reports = [each for w in works if w.kind == "report" for each in _unpack(w).reports]
        ids = {w.id for w in works if w.kind in ("watch", "unwatch", "decide", "renew") and w.id}
        self._load_watches(sorted({*ids, *(each.watch for each in reports)}))
        wanted = {(r.watch, each.document) for r in reports for each in r.sightings}
        self._load_leads(sorted(wanted.union((r.watch, id) for r in reports for id in r.gone)))

    def apply(self, work: Work, offset: int) -> Requests:
        """Apply a `report`, a `decide` or a `renew`. Raises `Rejected`."""
        if work.kind == "decide":
            decision = msgspec.json.decode(work.body, type=Decide)
            return self._change(work, work.id, OWN, offset, Inbox.decide, decision)
        if work.kind == "renew":
            held = msgspec.json.decode(work.body, type=frozenset[str])
            return self._change(work, work.id, OWN, offset, Inbox.renew, held)
        body, requests = _unpack(work), []
        for watch, own in map_reduce(body.reports, lambda each: each.watch).items():
            sender = name_hash(own[0].name)[:16]
            requests += self._change(work, watch, sender, body.sequence, Inbox.receive, own)
        return requests

    def change_watch(self, work: Work, offset: int, new: Watch | None) -> Requests:
        """Follow a watch as it is set or removed. The requests must reach its names first."""
        old, self._watches[work.id] = self.watch(work.id), new
        if old in (None, new):
            return []
        return self._change(work, work.id, OWN, offset, Inbox.change_watch, old, new)

    def watch(self, id: str) -> Watch | None:
        self._load_watches([id])
        return self._watches[id]

    def tally(self, watch: str) -> Tally:
        self._load_watches([watch])
        return self._tallies[watch]

    def lead(self, watch: str, document: str) -> Lead | None:
        self._load_leads([(watch, document)])
        return self._leads[watch][document]

    def leads(self, watch: str) -> dict[str, Lead]:
        stored = self._redis.retry(self._store.alerts.whole, watch).leads
        self._leads[watch] = {**stored, **self._leads.get(watch, {})}
        return {id: lead for id, lead in sorted(self._leads[watch].items()) if lead}

    def copies(self, watch: str, original: str) -> list[str]:
        stored = self._redis.retry(self._store.alerts.copies, watch, original)
        self._load_leads([(watch, id) for id in stored])
        known = self._leads.get(watch, {}).items()
        return [id for id, lead in known if lead and lead.copy_of == original]

    def put_tally(self, watch: str, tally: Tally) -> None:
        self._tallies[watch] = tally

    def put_lead(self, watch: str, document: str, lead: Lead | None) -> None:
        old, self._leads[watch][document] = self.lead(watch, document), lead
        self._batch.commands += lead_commands(self._batch.keys, watch, document, old, lead)
        tally = self.tally(watch)
        opened = tally.open + is_open(lead) - is_open(old)
        self._tallies[watch] = msgspec.structs.replace(tally, open=opened)

    def _change(
        self,
        work: Work,
        watch: str,
        sender: str,
        sequence: int,
        change: Callable[..., None],
        *arguments: object,
    ) -> Requests:
        """An inbox may hold a record already: it came twice, or a backup read the inbox late."""
        if sequence <= self.tally(watch).heard.get(sender, -1):
            return []
        batch = self._batch
        inbox = Inbox(self, watch, work.forwarded, batch.start.epoch)
        try:
            change(inbox, *arguments)
        finally:
            tally = self._tallies[watch]
            tally = msgspec.structs.replace(tally, heard=tally.heard | {sender: sequence})
            self._tallies[watch] = tally
            batch.commands += tally_commands(batch.keys, watch, tally)
            for alert in inbox.alerts:
                message = orjson.dumps(alert.message())
                batch.outbox.append(OutboxMessage("alerts", watch.encode(), message))
        return [(name, piece) for name, request in inbox.requests for piece in _parts(request)]

    def _load_watches(self, ids: Sequence[str]) -> None:
        if missing := [id for id in ids if id not in self._tallies]:
            watches = self._redis.retry(self._store.watches.get, missing)
            tallies = self._redis.retry(self._store.alerts.tallies, missing)
            self._watches.update(zip(missing, watches, strict=True))
            self._tallies.update(zip(missing, tallies, strict=True))

    def _load_leads(self, wanted: Sequence[tuple[str, str]]) -> None:
        if missing := [(w, id) for w, id in wanted if id not in self._leads.setdefault(w, {})]:
            found = self._redis.retry(self._store.alerts.leads, missing)
            for (watch, id), lead in zip(missing, found, strict=True):
                self._leads[watch][id] = lead


def _pieces(report: Report) -> Iterator[Report]:
    """Small enough for a record. A judgement goes with the sighting of its document."""
    for ids in chunked(report.gone, _IDS_A_REPORT):
        yield Report(report.watch, report.name, gone=tuple(ids))
    judged = {each.document: each for each in report.judgements}
    for some in chunked(report.sightings, _SIGHTINGS_A_REPORT):
        judgements = tuple(judged[each.document] for each in some if each.document in judged)
        yield Report(report.watch, report.name, tuple(some), judgements=judgements)


def _parts(request: Rescreen) -> Iterator[Rescreen]:
    """A `screen` may list more documents than a record holds."""
    if request.action != "screen":
        yield request
        return
    yield replace(request, documents=request.documents[:_IDS_A_REQUEST])
    for ids in chunked(request.documents[_IDS_A_REQUEST:], _IDS_A_REQUEST):
        yield Rescreen(request.watch, "judge", tuple(ids))


def _size(report: Report) -> int:
    return len(msgspec.msgpack.encode(report))


def _unpack(work: Work) -> _Reports:
    return msgspec.msgpack.decode(work.body, type=_Reports)

"""The inboxes of the library, which keeps every watch in one process."""

import time
from collections.abc import Callable

import msgspec
from more_itertools import map_reduce

from namedis.clusters.inputs import Decide, Rescreen, Unwatch, Watch
from namedis.clusters.records import Report
from namedis.inbox import Inbox, Lead, Tally
from namedis.names.normal import name_hash
from namedis.watches.alerts import Alert

Requests = list[tuple[str, Rescreen]]


class MemoryShelf(msgspec.Struct):
    """A `Shelf` in dictionaries. It is part of a saved state."""

    watches: dict[str, Watch] = {}
    tallies: dict[str, Tally] = {}
    inboxes: dict[str, dict[str, Lead]] = {}

    def watch(self, id: str) -> Watch | None:
        return self.watches.get(id)

    def tally(self, watch: str) -> Tally:
        return self.tallies.get(name_hash(watch)) or Tally()

    def lead(self, watch: str, document: str) -> Lead | None:
        return self.inboxes.get(watch, {}).get(document)

    def leads(self, watch: str) -> dict[str, Lead]:
        return dict(self.inboxes.get(watch, {}))

    def copies(self, watch: str, original: str) -> list[str]:
        return [id for id, lead in self.leads(watch).items() if lead.copy_of == original]

    def put_tally(self, watch: str, tally: Tally) -> None:
        self.tallies[name_hash(watch)] = tally

    def put_lead(self, watch: str, document: str, lead: Lead | None) -> None:
        leads = self.inboxes.setdefault(watch, {})
        if lead:
            leads[document] = lead
        else:
            del leads[document]
        if not leads:
            del self.inboxes[watch]


class LocalInboxes:
    """Each method that changes an inbox returns the requests that names must now answer."""

    def __init__(self) -> None:
        self.shelf = MemoryShelf()
        self.reports: list[Report] = []
        """What names have reported since the last `deliver`."""
        self.events: list[Alert] = []
        """What has been raised, changed or withdrawn since this was last emptied."""

    def take(self, given: Watch | Unwatch | Decide) -> Requests:
        """Apply a message that is addressed to a watch. Raises `Rejected`."""
        if isinstance(given, Decide):
            return self._change(given.watch, lambda inbox: inbox.decide(given))
        old, new = self.shelf.watches.pop(given.id, None), None
        if isinstance(given, Watch):
            new = self.shelf.watches[given.id] = given
        return self._change(given.id, lambda inbox: inbox.change_watch(old, new))

    def deliver(self) -> Requests:
        """Give each inbox its reports."""
        reports, self.reports = map_reduce(self.reports, lambda report: report.watch), []
        return [
            request
            for watch, own in reports.items()
            for request in self._change(watch, lambda inbox: inbox.receive(own))  # noqa: B023
        ]

    def start_afresh(self) -> Requests:
        """Drop, without a word, the alerts that nobody has decided, and screen everything again."""
        for watch in list(self.shelf.inboxes):
            for document, lead in self.shelf.leads(watch).items():
                if not lead.history and not lead.judgement:
                    self.shelf.put_lead(watch, document, None)
            versions = (lead.version for lead in self.shelf.leads(watch).values())
            self.shelf.put_tally(watch, Tally(1, max(versions, default=0)))
        return [each for id in self.shelf.watches for each in self._change(id, Inbox.renew)]

    def alerts(self, watch: str | None = None) -> list[Alert]:
        """The alerts in force, newest first."""
        found = [
            lead.alert(id, document)
            for id in (self.shelf.inboxes if watch is None else [watch])
            for document, lead in self.shelf.leads(id).items()
            if lead.in_force
        ]
        return sorted(found, key=lambda each: (each.raised, each.watch, each.version))[::-1]

    def _change(self, watch: str, change: Callable[[Inbox], None]) -> Requests:
        inbox = Inbox(self.shelf, watch, time.time_ns() // 1_000_000)
        change(inbox)
        self.events += inbox.alerts
        return inbox.requests

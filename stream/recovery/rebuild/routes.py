"""Run the `Router` over a rebuild's watches and nameless documents, as the workers would have."""

from dataclasses import dataclass
from functools import cached_property

from namedis.clusters.inputs import ForgetPerson, Watch
from namedis.errors import Rejected
from namedis.names.watchlist import Watchlist
from namedis.pages.layout import Layout
from namedis.routing import Departure, Route, Router
from stream.messages.rejections import rejection
from stream.messages.work import Work
from stream.recovery.rebuild.ordering import in_effect_order
from stream.recovery.rebuild.previous import PreviousState
from stream.recovery.rebuild.spool import Spool


@dataclass
class EverWatched:
    """A rebuild's audience: every name that has had a watch. Each decides what it keeps."""

    names: frozenset[str]
    discover: bool

    def __len__(self) -> int:
        return len(self.names)

    def mentioned(self, layout: Layout) -> list[str]:
        return self._watchlist.mentioned(layout)

    def catch_up(self, quickly: bool) -> bool:
        return True

    def route(self, id: str) -> Route:
        return Route()

    def with_spellings(self, watch: Watch) -> Watch:
        """Only the old state knows which spellings were stored when the watch came."""
        return watch

    def has_been_used(self) -> bool:
        return True

    @cached_property
    def _watchlist(self) -> Watchlist:
        return Watchlist(self.names)


def relay_all(spool: Spool, old: PreviousState, topic: str) -> None:
    """Give each name the messages that come to it by way of an id."""
    spool.spread_url_deletes(old)
    for id, events in spool.routed():
        router = Router(watches={id: old.watches.get(id, ())})
        for event in in_effect_order(events):
            try:
                works = _relayed(router, event.work)
            except Rejected as error:
                place, payload = (topic, event.partition, event.offset), event.work.payload
                spool.add_rejection(rejection(error, *place, payload.encode()))
                continue
            for work in works:
                pending = (work.name, event.partition, event.offset) in old.pending_relays
                copy = router.of(id).copies.get(work.name)
                # A twin may have been removed with its sibling, which only the old state knows.
                doubtful = not copy or copy.reason == "watched" or bool(copy.twins)
                by_watch = not copy or copy.reason == "watched"
                applied = event.applied and not pending
                spool.add_work(work, applied, event.barrier, doubtful, by_watch)
        if route := router.routes.get(id):
            spool.add_route(id, route)


def settle_routes(spool: Spool, old: PreviousState) -> None:
    """Take each route out of the names that have not kept its document, and remove their twins."""
    for work in map(Work.unpack, old.pending_removals):
        if isinstance(given := work.routable() if work.is_routed else work.input(), Departure):
            spool.add_departures(given, first=True)
        elif isinstance(given, ForgetPerson):
            spool.add_removal(work.name, given)
    for id, route, departures in spool.departures():
        router = Router({id: route})
        for name, removal in (each for report in departures for each in router.route(report)):
            assert isinstance(removal, ForgetPerson)
            spool.add_removal(name, removal)
        spool.replace_route(id, router.of(id))


def _relayed(router: Router, work: Work) -> list[Work]:
    if work.kind == "relay":
        return work.parts()
    deliveries = router.route(work.routable()) if work.is_routed else []
    return [Work.of(name, given, work.source, work.payload) for name, given in deliveries]

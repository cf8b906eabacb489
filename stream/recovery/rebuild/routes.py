"""Pass watches, and documents with no name, on to their names, as the partition of an id does."""

from dataclasses import dataclass
from functools import cached_property

from namedis.names.watchlist import Watchlist
from namedis.pages.layout import Layout
from stream.recovery.rebuild.ordering import in_effect_order
from stream.recovery.rebuild.previous import PreviousState
from stream.recovery.rebuild.spool import Spool
from stream.worker.relaying import fan_out


@dataclass
class EverWatched:
    """Every name that has had a watch. Which of them keep a document is decided by name."""

    names: frozenset[str]

    def exist(self) -> bool:
        return bool(self.names)

    def mentioned(self, layout: Layout) -> list[str]:
        return self._watchlist.mentioned(layout)

    @cached_property
    def _watchlist(self) -> Watchlist:
        return Watchlist(self.names)


def relay_all(spool: Spool, old: PreviousState) -> None:
    for id, is_watch, events in spool.routed():
        names = list(old.watches.get(id, ())) if is_watch else []
        for event in in_effect_order(events):
            parts = fan_out(event.work, () if event.work.kind == "relay" else names)
            if event.work.kind != "relay":
                names = [part.name for part in parts if part.kind in ("features", "watch")]
            for part in parts:
                pending = (part.name, event.partition, event.offset) in old.pending_relays
                spool.add_work(part, event.applied and not pending, event.barrier, relayed=True)
        if names and not is_watch:
            spool.add_route(id, names)

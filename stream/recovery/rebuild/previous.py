"""What a rebuild takes over from the old state, wherever that can still be read."""

import logging
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from namedis.clusters.inputs import Judgement
from namedis.clusters.records import PersonTies, Watching
from namedis.migrations import current_name, current_watch, current_watches
from stream.messages.work import Work
from stream.store.ages import sent_times
from stream.store.damage import DAMAGE
from stream.store.keys import Keys
from stream.store.progress import read_progress
from stream.store.reader import Store
from stream.store.recovery.reading import all_names, read_refusals
from stream.store.recovery.records import RoutingRecord

log = logging.getLogger(__name__)


class PreviousName(msgspec.Struct):
    """A name in the old state, without its features. The default is a name that it lacked."""

    clusters: dict[str, str] = {}
    """By document id, as is `sent`."""
    sent: dict[str, int] = {}
    fitted: bool = False
    judgements: list[Judgement] = []
    watches: list[Watching] = []
    damaged: bool = False
    ties: PersonTies = msgspec.field(default_factory=PersonTies)
    arrivals: int = 0


class PreviousState(msgspec.Struct):
    """What the old state has besides its names."""

    source_offsets: list[dict[int, int]] = []
    """For each work partition, the last offset that it had applied of each source partition."""
    watches: dict[str, tuple[str, ...]] = {}
    """The names of each watch."""
    refusals: list[RoutingRecord] = []
    pending_relays: set[tuple[str, int, int]] = set()
    """The name, source partition and offset of what had been relayed, but not yet applied."""
    lost_work: set[int] = set()
    """The work partitions that have lost records which were not yet applied."""
    pending_removals: list[bytes] = []
    """The work records of removals that were on their way to a copy's twins."""
    discovered: set[str] = set()
    """The names that hold a discovered document, if discovery has been turned off since."""
    emptied: set[str] = set()
    """The hashes of the names whose documents have all been removed."""

    def may_lack_relays(self, name: str) -> bool:
        partitions = len(self.source_offsets)
        return partitions > 0 and Keys("", partitions).partition(name) in self.lost_work

    def had_applied(self, work: Work) -> bool:
        if not self.source_offsets or not work.source:
            return False
        partition = Keys("", len(self.source_offsets)).partition(work.name or work.id)
        return work.source.offset <= self.source_offsets[partition].get(work.source.partition, -1)


def read_previous_state(store: Store) -> PreviousState:
    state = PreviousState([{} for _ in range(store.keys.partitions)])
    for number, offsets in enumerate(state.source_offsets):
        with suppress(*DAMAGE):
            if progress := read_progress(store.client, store.keys, number):
                offsets.update(progress.source_offsets)
    with suppress(*DAMAGE):
        state.refusals += read_refusals(store)
    with suppress(*DAMAGE):
        for key in store.keys.of_all("versions"):
            state.emptied.update(hashed.decode() for hashed, _ in store.client.hscan_iter(key))
    with suppress(*DAMAGE):
        state.watches |= {watch.id: current_watch(watch).names for watch in store.watches}
    with suppress(*DAMAGE):
        for _, route in () if store.deployment.discover else store.routes:
            state.discovered |= {n for n, c in route.copies.items() if c.reason == "discovered"}
    return state


def read_previous(store: Store) -> Iterator[tuple[str, PreviousName]]:
    """Each name under its present normal form, which several old ones may share."""
    names: list[str] = []
    with suppress(*DAMAGE):
        names += all_names(store)
    for name in names:
        try:
            previous = _read(store, name)
        except DAMAGE:
            log.warning(f"The name {name!r} is damaged, so its clusters get new ids.")
            previous = PreviousName(damaged=True)
        yield current_name(name, store.deployment.format), previous


def merged(first: PreviousName, second: PreviousName) -> PreviousName:
    return PreviousName(
        second.clusters | first.clusters,
        second.sent | first.sent,
        first.fitted or second.fitted,
        first.judgements + second.judgements,
        first.watches + second.watches,
        first.damaged or second.damaged,
        PersonTies(
            first.ties.persons | second.ties.persons, first.ties.halves + second.ties.halves
        ),
        first.arrivals + second.arrivals,
    )


def _read(store: Store, name: str) -> PreviousName:
    light = store.load_light(name)
    stored, sent = light.stored, sent_times(store, name, light.ids)
    return PreviousName(
        {light.ids[number]: cluster for number, cluster in stored.clusters.items()},
        {light.ids[number]: at for number, at in sent.items()},
        stored.head.fitted_revision > 0,
        list(stored.judgements.values()),
        list(current_watches(stored.watches).values()),
        ties=stored.ties,
        arrivals=stored.head.arrivals,
    )

"""What screening keeps with a name: each cluster's dossier, and the roster of its watches.

Nothing is worked out until it is asked for, so a name that nobody watches costs nothing.
"""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from namedis.clusters.inputs import Watch
from namedis.clusters.state import NameState
from namedis.evidence.features import Features
from namedis.watches.comparison import Crowd, compare
from namedis.watches.descriptions import Description
from namedis.watches.dossier import Dossier, Trace, trace
from namedis.watches.odds import Odds, log_odds
from namedis.watches.roster import Roster, Sought

_LARGEST = 20
"""So many of a name's clusters are asked for their callings."""


@dataclass(slots=True)
class _File:
    """A cluster's dossier, the traces in it, and the members that have come or gone since."""

    unsettled: set[int]
    dossier: Dossier = field(default_factory=Dossier)
    traces: dict[int, Trace] = field(default_factory=dict)
    """In rising order of document number."""
    compared: tuple[Roster, Crowd, Odds] | None = None
    """The latest comparison, since each member's confidence needs its cluster's."""


class Dossiers:
    """Follows a name's clusters and watches."""

    def __init__(self, state: NameState) -> None:
        self._state = state
        self._files: dict[str, _File] = {}
        self._sought: dict[str, tuple[Watch, Sought]] = {}
        self._roster: Roster | None = None
        self._single: Roster | None = None
        self._watched: int | None = None
        self._seen: tuple[int, int] | None = None
        self._bytes = 0

    @property
    def nbytes(self) -> int:
        return self._bytes + (self._roster.nbytes if self._roster else 0)

    def of(self, cluster: str) -> Dossier:
        """What a cluster's pages say. A copy of a page adds nothing."""
        return self._file(cluster).dossier

    def draw(self, clusters: Iterable[str]) -> None:
        """Bring many dossiers up to date, with few calls of the feature loader."""
        state = self._state
        files = {cluster: self._opened(cluster) for cluster in clusters}
        added: dict[str, dict[int, Trace]] = {c: {} for c, file in files.items() if file.unsettled}
        counted = (
            number
            for cluster in added
            for number in sorted(files[cluster].unsettled & state.members[cluster])
            if not self._is_copy(number)
        )
        for number, page in state.documents.read(counted):
            added[state.clusters[number]][number] = trace(page)
        for cluster, traces in added.items():
            self._settle(files[cluster], traces)

    def trace(self, number: int) -> Trace:
        """What one document says."""
        held = self._file(self._state.clusters[number]).traces.get(number)
        return held or trace(self._state.documents[number])

    def first_page(self, cluster: str, passes: Callable[[Trace], object]) -> Features | None:
        """The earliest of a cluster's pages whose trace passes a test."""
        traces = self._file(cluster).traces
        number = next((number for number, each in traces.items() if passes(each)), None)
        return None if number is None else self._state.documents[number]

    def odds(self, cluster: str, roster: Roster) -> Odds:
        """A cluster's odds for each person on a roster."""
        file, crowd = self._file(cluster), self.crowd
        if not file.compared or file.compared[:2] != (roster, crowd):
            self._bytes += 16 * (len(roster.people) - _compared(file))
            file.compared = roster, crowd, log_odds(compare(roster, file.dossier, crowd))
        return file.compared[2]

    @property
    def roster(self) -> Roster:
        """All the name's watches, in the order of `NameState.watches`."""
        if self._roster is None:
            self._roster = Roster([self._person(w.watch) for w in self._state.watches.values()])
        return self._roster

    def roster_of(self, watch: Watch) -> Roster:
        """One watch alone. The name need not hold it."""
        person = self._person(watch)
        if len(self._state.watches) == 1 and self.roster.people[0] is person:
            return self.roster
        if self._single is None or self._single.people[0] is not person:
            self._single = Roster([person])
        return self._single

    @property
    def crowd(self) -> Crowd:
        """How many people the name is known to have. Every confidence of the name rests on it."""
        if self._watched is None:
            watches = [each.watch for each in self._state.watches.values()]
            self._watched = len(set(map(_details, watches)))
        if self._seen is None:
            sizes = [(-len(members), cluster) for cluster, members in self._state.members.items()]
            even = len(self._state.clusters) ** 2 // max(sum(size**2 for size, _ in sizes), 1)
            largest = [cluster for _, cluster in heapq.nsmallest(_LARGEST, sizes)]
            self.draw(largest)
            self._seen = even, len({self._files[each].dossier.calling for each in largest} - {""})
        return Crowd.of(self._watched, *self._seen)

    def moved(self, cluster: str, number: int) -> None:
        """Note that a document joins or leaves a cluster, or becomes or ceases to be a copy."""
        self._seen = None
        if file := self._files.get(cluster):
            file.unsettled.add(number)
            if self._state.members.get(cluster) is None:
                self._bytes -= _size(self._files.pop(cluster))

    def rewatched(self, id: str) -> None:
        """Note that a watch has come, changed or gone."""
        self._roster = self._single = self._watched = None
        if id not in self._state.watches and (held := self._sought.pop(id, None)):
            self._bytes -= held[1].nbytes

    def _file(self, cluster: str) -> _File:
        if (file := self._opened(cluster)).unsettled:
            self.draw([cluster])
        return file

    def _opened(self, cluster: str) -> _File:
        if cluster not in self._files:
            self._files[cluster] = _File(set(self._state.members[cluster]))
            self._bytes += _size(self._files[cluster])
        return self._files[cluster]

    def _settle(self, file: _File, added: dict[int, Trace]) -> None:
        removed = [file.traces.pop(number) for number in file.unsettled if number in file.traces]
        self._bytes -= file.dossier.nbytes + sum(each.nbytes for each in removed)
        file.dossier.change(list(added.values()), removed)
        self._bytes += file.dossier.nbytes + sum(each.nbytes for each in added.values())
        self._bytes -= 16 * _compared(file)
        in_order = not added or min(added) > next(reversed(file.traces), 0)
        file.traces |= added
        if not in_order:
            file.traces = dict(sorted(file.traces.items()))
        file.unsettled, file.compared = set(), None

    def _person(self, watch: Watch) -> Sought:
        held = self._sought.get(watch.id)
        if held and held[0] == watch:
            return held[1]
        about = watch.description, watch.born, watch.identifiers, watch.facts, watch.sent_names
        person = Sought(Description(*about), self._state.name)
        watching = self._state.watches.get(watch.id)
        if watching and watching.watch == watch:
            self._sought[watch.id] = watch, person
            self._bytes += person.nbytes - (held[1].nbytes if held else 0)
        return person

    def _is_copy(self, number: int) -> bool:
        state = self._state
        return number in state.decisions and state.decisions.is_copy(number)


def _details(watch: Watch) -> tuple[object, ...]:
    return watch.description, watch.born, watch.identifiers, *watch.facts.values()


def _compared(file: _File) -> int:
    return len(file.compared[0].people) if file.compared else 0


def _size(file: _File) -> int:
    traces = sum(each.nbytes for each in file.traces.values())
    return file.dossier.nbytes + traces + 16 * _compared(file)

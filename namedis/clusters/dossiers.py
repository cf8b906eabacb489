"""The dossier of each of a name's clusters, kept up to date as documents move.

Nothing is worked out until it is asked for, so a name that nobody watches costs nothing.
"""

import heapq
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from namedis.clusters.state import NameState
from namedis.evidence.features import Features
from namedis.watches.clues import Trace, trace
from namedis.watches.dossier import Dossier

_MOST_STALE = 1 / 16
"""The index is built again once this share of the clusters have changed."""


@dataclass(slots=True)
class _File:
    """A cluster's dossier, the traces in it, and the members that have come or gone since."""

    unsettled: set[int]
    dossier: Dossier = field(default_factory=Dossier)
    traces: dict[int, Trace] = field(default_factory=dict)
    """In rising order of document number."""


class _KeyIndex:
    """The clusters that have each key. What it holds of the `stale` ones is out of date."""

    def __init__(self, dossiers: Mapping[str, Dossier]) -> None:
        self.clusters, self.stale = list(dossiers), set[str]()
        keys = np.concatenate([each.keys for each in dossiers.values()])
        strengths = np.concatenate([each.strength(each.keys) for each in dossiers.values()])
        owners = np.arange(len(dossiers), dtype=np.int32)
        owners, order = (
            owners.repeat([len(each.keys) for each in dossiers.values()]),
            keys.argsort(),
        )
        self._keys, self._owners, self._strengths = keys[order], owners[order], strengths[order]
        self.nbytes = 16 * len(keys)

    def best(self, worths: Mapping[int, float], count: int) -> list[str]:
        """Of clusters that score alike, those that were given first come first."""
        scores = np.zeros(len(self.clusters))
        for key, worth in worths.items():
            rows = slice(*self._keys.searchsorted((key, key + 1)))
            scores[self._owners[rows]] += worth * self._strengths[rows].astype(float)
        return [self.clusters[n] for n in (-scores).argsort(kind="stable")[:count]]


class Dossiers:
    """Follows a name's clusters."""

    def __init__(self, state: NameState) -> None:
        self._state = state
        self._files: dict[str, _File] = {}
        self._index: _KeyIndex | None = None
        self._bytes = 0

    @property
    def nbytes(self) -> int:
        return self._bytes + (self._index.nbytes if self._index else 0)

    def of(self, cluster: str) -> Dossier:
        """What a cluster's pages say. A copy of a page adds nothing."""
        return self._file(cluster).dossier

    def trace(self, number: int) -> Trace:
        """What one document says."""
        held = self._file(self._state.clusters[number]).traces.get(number)
        return held or trace(self._state.documents[number])

    def first_page(self, cluster: str, passes: Callable[[Trace], object]) -> Features | None:
        """The earliest of a cluster's pages whose trace passes a test."""
        traces = self._file(cluster).traces
        number = next((number for number, each in traces.items() if passes(each)), None)
        return None if number is None else self._state.documents[number]

    def shortlist(self, worths: Mapping[int, float], count: int) -> list[str]:
        """The clusters that have most of some keys, by the keys' worths, and then the largest."""
        members = self._state.members
        if len(members) <= count:
            self.draw(members)
            return list(members)
        if not self._index or len(self._index.stale) > _MOST_STALE * len(members):
            self.draw(members)
            largest_first = sorted(members, key=lambda cluster: (-len(members[cluster]), cluster))
            self._index = _KeyIndex({cluster: self.of(cluster) for cluster in largest_first})
        stale = self._index.stale
        self.draw(
            clusters := {*self._index.best(worths, count + len(stale)), *stale} & members.keys()
        )
        keys, vector = np.array(list(worths), np.int64), np.array(list(worths.values()))
        scores = {cluster: self.of(cluster).strength(keys) @ vector for cluster in clusters}
        return heapq.nsmallest(count, scores, key=lambda c: (-scores[c], -len(members[c]), c))

    def draw(self, clusters: Iterable[str]) -> None:
        """Bring many dossiers up to date, with few calls of the feature loader."""
        state = self._state
        files = {cluster: self._opened(cluster) for cluster in clusters}
        added: dict[str, dict[int, Trace]] = {c: {} for c, file in files.items() if file.unsettled}
        counted = (
            number
            for cluster in added
            for number in sorted(files[cluster].unsettled & state.members[cluster])
            if not (number in state.decisions and state.decisions.is_copy(number))
        )
        for number, page in state.documents.read(counted):
            added[state.clusters[number]][number] = trace(page)
        for cluster, traces in added.items():
            self._settle(files[cluster], traces)

    def moved(self, cluster: str, number: int) -> None:
        """Note that a document joins or leaves a cluster, or becomes or ceases to be a copy."""
        if self._index:
            self._index.stale.add(cluster)
        if file := self._files.get(cluster):
            file.unsettled.add(number)
            if cluster not in self._state.members:
                self._bytes -= _size(self._files.pop(cluster), file.traces.values())

    def _file(self, cluster: str) -> _File:
        if (file := self._opened(cluster)).unsettled:
            self.draw([cluster])
        return file

    def _opened(self, cluster: str) -> _File:
        if cluster not in self._files:
            self._files[cluster] = _File(set(self._state.members[cluster]))
            self._bytes += _size(self._files[cluster], ())
        return self._files[cluster]

    def _settle(self, file: _File, added: dict[int, Trace]) -> None:
        removed = [file.traces.pop(number) for number in file.unsettled if number in file.traces]
        self._bytes -= _size(file, removed)
        file.dossier.change(list(added.values()), removed)
        self._bytes += _size(file, added.values())
        in_order = not added or min(added) > next(reversed(file.traces), 0)
        file.traces |= added
        if not in_order:
            file.traces = dict(sorted(file.traces.items()))
        file.unsettled = set()


def _size(file: _File, traces: Iterable[Trace]) -> int:
    return file.dossier.nbytes + sum(each.nbytes for each in traces)

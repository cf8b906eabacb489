"""Describe moves of documents as changes to clusters."""

from collections import Counter, defaultdict
from typing import NamedTuple

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import confidence
from namedis.clusters.updates import ClusterChange, Profile, WatchMatch
from namedis.clusters.watching import watch_matches


class DocumentMove(NamedTuple):
    """A document's cluster before and after a step, and its `also` advice if that is to be sent."""

    id: str
    old: str | None
    new: str | None
    also: tuple[str, ...] | None


class UpdateBuilder:
    """Takes the moves part by part, and gives each cluster's size as a consumer then has it."""

    def __init__(
        self, live: LiveName, calibration: Calibration, moves: list[DocumentMove], cause: str
    ) -> None:
        self._live, self._calibration = live, calibration
        self._sizes: dict[str, int] = {}
        self._sources: dict[str, str | None] = {}
        self._heirs: dict[str, str | None] = {}
        members = live.state.members
        for (old, new), count in Counter((move.old, move.new) for move in moves).most_common():
            for cluster, gain in ((new, count), (old, -count)):
                if cluster:
                    size = self._sizes.get(cluster, len(members.get(cluster, ())))
                    self._sizes[cluster] = size - gain
            if old and new:
                self._sources.setdefault(new, old)
                self._heirs.setdefault(old, new)
        alive = [cluster for cluster in self._sizes if cluster in members]
        live.profiles.draw(alive)
        if watched := bool(live.state.watches) or cause == "watch":
            live.profiles.draw_wordings(alive)
        self.descriptions: dict[str | None, tuple[Profile, tuple[WatchMatch, ...] | None]] = {
            cluster: (live.profiles.of(cluster), watch_matches(live, cluster) if watched else None)
            for cluster in alive
        }
        """The profile and the watches of each cluster concerned that still exists."""

    def changes(self, moves: list[DocumentMove]) -> tuple[ClusterChange, ...]:
        """The entries of the next message."""
        added: dict[str, list[str]] = defaultdict(list)
        removed: dict[str, list[str]] = defaultdict(list)
        also: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for move in moves:
            if move.new:
                added[move.new] += [move.id] if move.old != move.new else []
            if move.old and move.old != move.new:
                removed[move.old].append(move.id)
            if move.new and move.also is not None:
                also[move.new][move.id] = move.also
        return tuple(
            self._entry(cluster, tuple(added[cluster]), tuple(removed[cluster]), also[cluster])
            for cluster in dict.fromkeys([*added, *removed])
        )

    def _entry(
        self,
        cluster: str,
        added: tuple[str, ...],
        removed: tuple[str, ...],
        also: dict[str, tuple[str, ...]],
    ) -> ClusterChange:
        before = self._sizes[cluster]
        size = self._sizes[cluster] = before + len(added) - len(removed)
        if not size and cluster not in self.descriptions:
            into = self._heirs.get(cluster)
            event = "merged" if into else "retired"
            return ClusterChange(cluster, event, added, removed, 0, into=into)
        source = None if before else self._sources.get(cluster)
        event = "updated" if before else "split" if source else "created"
        profile, watches = self.descriptions.get(cluster, (None, None))
        numbers = self._live.state.numbers
        confidences = {id: confidence(self._live, numbers[id], self._calibration) for id in added}
        return ClusterChange(
            cluster, event, added, removed, size, profile, None, source, also, confidences, watches
        )

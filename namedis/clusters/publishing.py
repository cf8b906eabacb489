"""Turn moves of documents into updates to clusters, each update small enough for Kafka."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import orjson

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import confidence
from namedis.clusters.updates import ClusterChange, Update, WatchMatch
from namedis.clusters.watching import watch_matches
from namedis.profiles.profile import Profile

# Kafka's default limit is 1 MB; the rest is room for the name and the record's envelope.
_MESSAGE_BYTES = 900_000
_ENTRY_BYTES = 300
_CLUSTER_ID_BYTES = 26
_CONFIDENCE_BYTES = 6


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
            live.screening.dossiers.draw(alive)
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
        told = (source, also, confidences, watches, self._live.state.person_of(cluster))
        return ClusterChange(cluster, event, added, removed, size, profile, None, *told)


def announce(
    live: LiveName,
    calibration: Calibration,
    origins: Mapping[str, str | None],
    readvised: Collection[int],
    cause: str,
) -> tuple[Update, ...]:
    """The updates that bring a consumer to the name's state, at the next versions.

    `origins` gives the cluster in which the consumer has each document that is concerned.
    """
    state, moves = live.state, []
    for id, old in origins.items():
        number = state.numbers.get(id, 0)
        new = state.clusters.get(number)
        # New content under an old id changes a profile, and a watch a match, with no move.
        if old != new or number in readvised or cause in ("documents", "watch", "person"):
            also = state.also(number) if new else ()
            moves.append(DocumentMove(id, old, new, also if also or number in readvised else None))
    if not moves:
        return ()
    builder = UpdateBuilder(live, calibration, moves, cause)
    parts = list(_cut(builder, moves)) if len(moves) > 1 else [moves]
    name, head, last = state.name, state.head, len(parts)
    return tuple(
        Update(name, head.epoch, head.version + n, cause, builder.changes(part), more=n < last)
        for n, part in enumerate(parts, start=1)
    )


def snapshot(
    live: LiveName, calibration: Calibration, first_version: int | None = None
) -> tuple[Update, ...]:
    """The name whole, beginning with a reset.

    Unless `first_version` is given, the last part has the name's present version, so that a
    late consumer drops what the snapshot already covers.
    """
    state = live.state
    origins = dict.fromkeys(state.ids[number] for number in sorted(state.ids))
    empty = Update(state.name, state.head.epoch, 0, "snapshot", ())
    parts = announce(live, calibration, origins, (), "snapshot") or (empty,)
    first = first_version or state.head.version - len(parts) + 1
    return tuple(replace(part, version=first + n, reset=n == 0) for n, part in enumerate(parts))


def _cut(builder: UpdateBuilder, moves: list[DocumentMove]) -> Iterator[list[DocumentMove]]:
    """A document leaves and arrives in one message, so a consumer never holds it twice."""
    part: list[DocumentMove] = []
    seen: set[str | None] = set()
    size = 0
    for move in sorted(moves, key=lambda move: (move.new or "", move.old or "")):
        added = _added_bytes(builder, move, seen)
        if part and size + added > _MESSAGE_BYTES:
            yield part
            part, seen, size = [], set(), 0
            added = _added_bytes(builder, move, seen)
        part.append(move)
        seen.update((move.old, move.new))
        size += added
    yield part


def _added_bytes(builder: UpdateBuilder, move: DocumentMove, seen: set[str | None]) -> int:
    """At least what a move adds to a message that already has entries for the `seen` clusters."""
    mentions = bool(move.old) + 2 * bool(move.new) + (move.also is not None)
    size = mentions * (len(orjson.dumps(move.id)) + 4) + _CONFIDENCE_BYTES
    size += _CLUSTER_ID_BYTES * len(move.also or ())
    for cluster in {move.old, move.new} - seen:
        size += _ENTRY_BYTES + len(orjson.dumps(builder.descriptions.get(cluster)))
    return size

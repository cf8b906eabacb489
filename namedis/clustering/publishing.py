"""Turn moves of documents into updates, each small enough for Kafka."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import orjson

from namedis.clustering.caches import LiveName
from namedis.clustering.updates import ClusterChange, Update

# Kafka's default limit is 1 MB; the rest is room for the name and the record's envelope.
_MESSAGE_BYTES = 900_000
_ENTRY_BYTES = 220
_CLUSTER_ID_BYTES = 26


class _Move(NamedTuple):
    id: str
    old: str | None
    new: str | None
    also: tuple[str, ...] | None


def announce(
    live: LiveName, origins: Mapping[str, str | None], readvised: Collection[int], cause: str
) -> tuple[Update, ...]:
    """The updates that bring a consumer from `origins` to the state, at the next versions."""
    state, moves = live.state, []
    for id, old in origins.items():
        number = state.numbers.get(id, 0)
        new = state.clusters.get(number)
        # New content under an old id can change the profile, even where nothing moves.
        if old != new or number in readvised or cause == "documents":
            also = state.also(number) if new else ()
            moves.append(_Move(id, old, new, also if also or number in readvised else None))
    if not moves:
        return ()
    touched = (cluster for move in moves for cluster in (move.old, move.new) if cluster)
    live.profiles.draw(state.members.keys() & touched)
    story = _UpdateBuilder(live, moves)
    parts = list(_cut(live, moves)) if len(moves) > 1 else [moves]
    head, last = state.head, len(parts)
    return tuple(
        Update(state.name, head.epoch, head.version + n, cause, story.tell(part), more=n < last)
        for n, part in enumerate(parts, start=1)
    )


def snapshot(live: LiveName, first_version: int | None = None) -> tuple[Update, ...]:
    """The name whole, beginning with a reset.

    Unless `first_version` is given, the last part has the name's present version, so that a
    late consumer drops what the snapshot already covers.
    """
    state = live.state
    origins = dict.fromkeys(state.ids[number] for number in sorted(state.ids))
    empty = Update(state.name, state.head.epoch, 0, "snapshot", ())
    parts = announce(live, origins, (), "snapshot") or (empty,)
    first = first_version or state.head.version - len(parts) + 1
    return tuple(replace(part, version=first + n, reset=n == 0) for n, part in enumerate(parts))


def _cut(live: LiveName, moves: list[_Move]) -> Iterator[list[_Move]]:
    """A document leaves and arrives in one message, so a consumer never holds it twice."""
    part: list[_Move] = []
    seen: set[str | None] = {None}
    size = 0
    for move in sorted(moves, key=lambda move: (move.new or "", move.old or "")):
        weight = _weight(live, move, seen)
        if part and size + weight > _MESSAGE_BYTES:
            yield part
            part, seen, size = [], {None}, 0
            weight = _weight(live, move, seen)
        part.append(move)
        seen.update((move.old, move.new))
        size += weight
    yield part


def _weight(live: LiveName, move: _Move, seen: set[str | None]) -> int:
    mentions = bool(move.old) + bool(move.new) + (move.also is not None)
    weight = mentions * (len(orjson.dumps(move.id)) + 4) + _CLUSTER_ID_BYTES * len(move.also or ())
    for cluster in {move.old, move.new} - seen:
        alive = cluster is not None and cluster in live.state.members
        weight += _ENTRY_BYTES + len(orjson.dumps(cluster and alive and live.profiles.of(cluster)))
    return weight


class _UpdateBuilder:
    """Tells the moves part by part, with each cluster's size as a consumer then has it."""

    def __init__(self, live: LiveName, moves: list[_Move]) -> None:
        state = self._state = live.state
        self._profiles = live.profiles
        self._sizes: dict[str, int] = {}
        self._sources: dict[str, str | None] = {}
        self._heirs: dict[str, str | None] = {}
        for (old, new), count in Counter((move.old, move.new) for move in moves).most_common():
            for cluster, gain in ((new, count), (old, -count)):
                if cluster:
                    size = self._sizes.get(cluster, len(state.members.get(cluster, ())))
                    self._sizes[cluster] = size - gain
            if old and new:
                self._sources.setdefault(new, old)
                self._heirs.setdefault(old, new)

    def tell(self, moves: list[_Move]) -> tuple[ClusterChange, ...]:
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
        alive = cluster in self._state.members
        if not size and not alive:
            into = self._heirs.get(cluster)
            event = "merged" if into else "retired"
            return ClusterChange(cluster, event, added, removed, 0, into=into)
        source = None if before else self._sources.get(cluster)
        event = "updated" if before else "split" if source else "created"
        profile = self._profiles.of(cluster) if alive else None
        return ClusterChange(cluster, event, added, removed, size, profile, None, source, also)

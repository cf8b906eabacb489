"""Turn moves of documents into updates, each small enough for Kafka."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import orjson

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.clusters.update_builder import DocumentMove, UpdateBuilder
from namedis.clusters.updates import Update

# Kafka's default limit is 1 MB; the rest is room for the name and the record's envelope.
_MESSAGE_BYTES = 900_000
_ENTRY_BYTES = 260
_CLUSTER_ID_BYTES = 26
_CONFIDENCE_BYTES = 6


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
        if old != new or number in readvised or cause in ("documents", "watch"):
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

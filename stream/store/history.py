"""A name's history: counts and arrival numbers, which say nothing once a document has gone."""

from collections.abc import Iterable, Mapping

import orjson

from namedis.clusters.updates import ClusterChange, Update

UPDATES = 50
CLUSTERS = 40
_NAMED = 3

Gained = Mapping[str, list[int]]
"""For each cluster, the arrival numbers of the first few documents that a step gave it."""


def gained(moves: Mapping[int, str | None]) -> Gained:
    found: dict[str, list[int]] = {}
    for number, cluster in moves.items():
        if cluster and len(numbers := found.setdefault(cluster, [])) < _NAMED:
            numbers.append(number)
    return found


def pack_entry(update: Update, clusters: Iterable[ClusterChange], now: int, new: Gained) -> bytes:
    place = {"epoch": update.epoch, "version": update.version, "at": now}
    entries = [_counts(each) | {"numbers": new.get(each.id, [])} for each in clusters]
    return orjson.dumps({**place, "cause": update.cause, "clusters": entries})


def origins(updates: Iterable[Update], now: int, new: Gained) -> dict[str, bytes | None]:
    """The first entry of each cluster that begins in these updates, and None for one that ends."""
    entries: dict[str, bytes | None] = {}
    for update in updates:
        for cluster in update.clusters:
            if not cluster.size:
                entries[cluster.id] = None
            elif cluster.event in ("created", "split") and update.cause != "snapshot":
                entries[cluster.id] = pack_entry(update, [cluster], now, new)
    return entries


def _counts(entry: ClusterChange) -> dict[str, str | int]:
    kin = {word: other for word, other in (("into", entry.into), ("from", entry.source)) if other}
    sizes = {"added": len(entry.added), "removed": len(entry.removed), "size": entry.size}
    return {"id": entry.id, "event": entry.event, **sizes, **kin}

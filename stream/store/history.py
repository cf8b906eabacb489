"""A name's history: counts only, so that nothing has to be found again when a document goes."""

from collections.abc import Iterable

import orjson

from namedis.clusters.updates import ClusterChange, Update

UPDATES = 50
CLUSTERS = 40


def pack_entry(update: Update, clusters: Iterable[ClusterChange], now: int) -> bytes:
    place = {"epoch": update.epoch, "version": update.version, "at": now}
    return orjson.dumps({**place, "cause": update.cause, "clusters": list(map(_counts, clusters))})


def origins(updates: Iterable[Update], now: int) -> dict[str, bytes | None]:
    """The first entry of each cluster that begins in these updates, and None for one that ends."""
    entries: dict[str, bytes | None] = {}
    for update in updates:
        for cluster in update.clusters:
            if not cluster.size:
                entries[cluster.id] = None
            elif cluster.event in ("created", "split") and update.cause != "snapshot":
                entries[cluster.id] = pack_entry(update, [cluster], now)
    return entries


def _counts(entry: ClusterChange) -> dict[str, str | int]:
    kin = {word: other for word, other in (("into", entry.into), ("from", entry.source)) if other}
    sizes = {"added": len(entry.added), "removed": len(entry.removed), "size": entry.size}
    return {"id": entry.id, "event": entry.event, **sizes, **kin}

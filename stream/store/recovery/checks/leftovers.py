"""Nothing is left of what was removed, and the totals and the shared model add up."""

from collections.abc import Iterator
from typing import Any

from more_itertools import chunked

from namedis.background.model import Model
from namedis.names.normal import name_hash
from stream.servers.redis import ask
from stream.store.damage import Finding
from stream.store.keys import NAME_PARTS, model_key
from stream.store.progress import read_progress
from stream.store.reader import Store
from stream.store.recovery.model import operator_choices
from stream.store.recovery.reading import count_totals

_ORPHANED = """#!lua flags=no-writes
return redis.call('EXISTS', KEYS[1]) == 1 and not redis.call('ZSCORE', KEYS[2], ARGV[1])
"""
_STALE = """#!lua flags=no-writes
return redis.call('ZSCORE', KEYS[1], ARGV[1]) and redis.call('HEXISTS', KEYS[2], ARGV[2]) == 0
"""


def check_keys(store: Store, names: set[str]) -> Iterator[Finding]:
    """Every key of a name belongs to one that is listed. `names` saves asking for most."""
    orphaned = store.client.register_script(_ORPHANED)
    for found in store.client.scan_iter(f"{store.keys.prefix}:{{*}}:*:*", count=1000):
        key = found.decode(errors="replace")
        prefix, tag, part, name = key.split(":", 3)
        if part not in NAME_PARTS or (name in names and key == store.keys.of_name(name, part)):
            continue
        if orphaned([found, f"{prefix}:{tag}:names"], [name]):
            yield Finding("leftover", key, "It belongs to no listed name.")


def check_entries(store: Store, partition: int) -> Iterator[Finding]:
    """Every entry of a partition's indexes stands for something that is stored."""
    stale, tag = store.client.register_script(_STALE), store.keys.of_partition(partition, "")
    for part in ("largest", "latest", "due", "judged", "urls", "sent", "terms", "persons"):
        entries = (entry.decode() for entry, _ in store.client.zscan_iter(tag + part, count=1000))
        for piece in chunked(entries, 1000):
            targets = [_target(tag, part, entry) for entry in piece]
            found = ask(store.client, (("HEXISTS", *target) for target in targets))
            for entry, (key, field), there in zip(piece, targets, found, strict=True):
                if not there and stale([tag + part, key], [entry, field]):
                    yield Finding("leftover", tag + part, f"Its entry {entry!r} leads nowhere.")


def check_totals(store: Store, partition: int) -> list[Finding] | None:
    """The partition's counters are the sums over its names. None if it was written meanwhile."""
    keys, client = store.keys, store.client
    before = read_progress(client, keys, partition)
    sums = count_totals(store, partition)
    fields = ["documents", "clusters"]
    counters: Any = client.hmget(keys.of_partition(partition, "counters"), fields)
    if read_progress(client, keys, partition) != before:
        return None
    return [
        Finding(
            "counts", f"work partition {partition}", f"It has {sums[what]} {what}, not {count}."
        )
        for what, count in zip(fields, (int(value or 0) for value in counters), strict=True)
        if count != sums[what]
    ]


def _target(tag: str, part: str, entry: str) -> tuple[str, str]:
    if part in ("terms", "persons"):
        return f"{tag}head:{entry.partition(' ')[2]}", "born"
    if part not in ("urls", "sent"):
        return f"{tag}head:{entry}", "born"
    *_, number, name = entry.split(" ", 2 if part == "urls" else 1)
    return f"{tag}ids:{name}", number


def check_sum(store: Store) -> list[Finding] | None:
    """None if a new version was published meanwhile."""
    models = store.models
    model = models.load()
    summed = Model(census=operator_choices(model.census))
    for piece in chunked(_counted(store), 5000):
        summed = summed.updated([], [share for share in models.shares(piece) if share])
    if models.version() != model.version:
        return None
    if (summed.terms, summed.census) == (model.terms, model.census):
        return []
    return [Finding("model", "the model", "Its counts are not the sum of the names' shares.")]


def check_shares(store: Store) -> Iterator[Finding]:
    """The share of a forgotten name is gone, or is marked to go at the next refit."""
    counted = _counted(store)
    ownerless = counted.keys() - map(name_hash, store.directory.names())
    ownerless -= store.refits.members("forgotten").keys()
    now = _counted(store) if ownerless else {}
    for hashed in sorted(ownerless):
        if now.get(hashed) == counted[hashed]:
            yield Finding("leftover", "the model", f"The share {hashed} belongs to no name.")


def _counted(store: Store) -> dict[str, bytes]:
    found = store.client.hscan_iter(model_key(store.keys.prefix, "counted"), count=1000)
    return {hashed.decode(): mark for hashed, mark in found}

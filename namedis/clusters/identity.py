"""The ids of clusters and persons: how they are made, and who inherits one."""

from collections import Counter
from collections.abc import Mapping
from itertools import compress
from typing import TypeVar

from xxhash import xxh3_128_hexdigest, xxh32_hexdigest

Group = TypeVar("Group", int, str)


def cluster_id(name: str, born: int, serial: int) -> str:
    """An opaque id. With 80 bits, a billion clusters collide once in two million deployments."""
    return "c-" + xxh3_128_hexdigest(f"{born}:{serial}:{name}".encode())[:20]


def own_person_id(name: str, cluster: str) -> str:
    """The id of the person that a cluster founds. It begins with `person_prefix`."""
    return person_prefix(name) + cluster[-14:]


def person_prefix(name: str) -> str:
    """What leads from a person's id to the name of its founding cluster, with no entry for each."""
    return f"p-{xxh32_hexdigest(name.encode())}"


def inherit(
    overlaps: Mapping[tuple[str, Group], int], anchored: Mapping[str, Group] | None = None
) -> dict[Group, str]:
    """Give each old id to the group that has most of its documents, unless it is `anchored`.

    Where two ids want one group, the larger overlap wins and the other id ends. It never falls
    to a remnant, which would be another person under the old id.

    >>> inherit({("a", 1): 3, ("b", 1): 2, ("b", 2): 1})
    {1: 'a'}
    """
    anchored = anchored or {}
    claims = [
        (pair, n) for pair, n in overlaps.items() if anchored.get(pair[0], pair[1]) == pair[1]
    ]
    best: dict[str, int] = {}
    heirs: dict[Group, str] = {}
    given: set[str] = set()
    for (old, group), overlap in sorted(claims, key=lambda claim: (-claim[1], claim[0])):
        if best.setdefault(old, overlap) == overlap and old not in given and group not in heirs:
            heirs[group] = old
            given.add(old)
    return heirs


def succession(
    clusters: Mapping[int, str], groups: Mapping[int, int], anchors: Mapping[str, int]
) -> tuple[dict[int, str], list[int]]:
    """The id that each group inherits, and the documents that thereby change cluster.

    A cluster's id goes with its anchor, which is one of its documents, or else with most.
    """
    olds = list(map(clusters.__getitem__, groups))
    overlaps = Counter(zip(olds, groups.values(), strict=True))
    heirs = inherit(overlaps, {old: groups[n] for old, n in anchors.items() if n in groups})
    moving = {(old, group) for old, group in overlaps if heirs.get(group) != old}
    moves = zip(olds, groups.values(), strict=True)
    return heirs, sorted(compress(groups, map(moving.__contains__, moves))) if moving else []

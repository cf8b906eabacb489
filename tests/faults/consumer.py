"""A consumer written from the contract alone, which notes every promise that it sees broken."""

from collections import Counter
from dataclasses import dataclass, field

import orjson

from tests.faults.ledger import Ledger, Pair


@dataclass
class CachedName:
    """What a consumer knows of one name."""

    position: tuple[int, int] = (0, 0)
    clusters: dict[str, str] = field(default_factory=dict)
    """By document id."""
    effects: list[tuple[str, frozenset[str], frozenset[str]]] = field(default_factory=list)


class Consumer:
    """Applies the clusters topic. Given the ledgers, it checks the judgements as it goes."""

    def __init__(self, ledgers: dict[str, Ledger] | None = None) -> None:
        self.names: dict[str, CachedName] = {}
        self.problems: list[str] = []
        self.repeats = 0
        self.causes: Counter[str] = Counter()
        self._ledgers = ledgers or {}
        self._seen: dict[tuple[str, int, int], int] = {}

    def clusters(self) -> dict[str, dict[str, str]]:
        return {name: held.clusters for name, held in self.names.items() if held.clusters}

    def take(self, raw: bytes) -> None:
        update = orjson.loads(raw)
        name, position = update["name"], (update["epoch"], update["version"])
        held = self.names.setdefault(name, CachedName())
        where = f"{name} at {position}"
        if position <= held.position:
            self.repeats += 1
            if self._seen.get((name, *position)) != hash(raw):
                self.problems.append(f"repeat differs: {where}")
            return
        self._seen[(name, *position)] = hash(raw)
        epoch, version = held.position
        if position != (update["epoch"], version + 1 if update["epoch"] == epoch else 1):
            self.problems.append(f"version gap: {where} follows {held.position}")
        if update["epoch"] > max(epoch, 1) and not update.get("reset"):
            self.problems.append(f"no reset: {where} opens an epoch")
        held.position = position
        self.causes[update["cause"]] += 1
        self._apply(held, update, where)

    def _apply(self, held: CachedName, update: dict, where: str) -> None:
        removed, added = set(), set()
        if update.get("reset"):
            removed, held.clusters = set(held.clusters), {}
        for cluster in update["clusters"]:
            for id in cluster["removed"]:
                removed.add(id)
                if held.clusters.pop(id, None) != cluster["id"]:
                    self.problems.append(f"bad removal: {where}, {id} is not in {cluster['id']}")
        for cluster in update["clusters"]:
            for id in cluster["added"]:
                added.add(id)
                if id in held.clusters:
                    self.problems.append(f"bad addition: {where}, {id} is held twice")
                held.clusters[id] = cluster["id"]
        if update["cause"] in ("documents", "delete", "forget") or added != removed:
            effect = update["cause"], frozenset(added - removed), frozenset(removed - added)
            held.effects.append(effect)
            ledger = self._ledgers.get(update["name"], Ledger())
            for due in ledger.effects[len(held.effects) - 1 : len(held.effects)]:
                self.problems += broken(dict(due.judgements), held.clusters, where)


def broken(judgements: dict[Pair, str], clusters: dict[str, str], where: str) -> list[str]:
    """The judgements that these clusters go against."""
    return [
        f"judgement broken: {where}, {first} and {second} are {verdict}"
        for (first, second), verdict in judgements.items()
        if (clusters.get(first) == clusters.get(second)) != (verdict == "same")
    ]

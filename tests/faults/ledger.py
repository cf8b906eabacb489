"""What the contract says that a name's messages come to. It shares no code with the product."""

from dataclasses import dataclass, field
from typing import NamedTuple

Pair = tuple[str, str]


class Effect(NamedTuple):
    """One message that must show on the clusters topic, once."""

    cause: str
    added: frozenset[str]
    removed: frozenset[str]
    judgements: tuple[tuple[Pair, str], ...]
    """Those in force just after it."""


@dataclass
class Ledger:
    """One name. Each method takes a message, and returns the reason if it must be rejected."""

    ordered: bool = True
    """False where the messages are spread over partitions, and so arrive in any order."""
    titles: dict[str, str] = field(default_factory=dict)
    judgements: dict[Pair, str] = field(default_factory=dict)
    """Those that are certainly still on the pages that they were made on."""
    passed: set[Pair] = field(default_factory=set)
    """Those of which a page has gone or changed. Which page inherits is the product's choice."""
    bonds: dict[Pair, str] = field(default_factory=dict)
    """What judgements on other pages of the same people imply for these pairs."""
    effects: list[Effect] = field(default_factory=list)
    arrivals: int = 0
    """Documents that were new or changed, since the name was last empty."""
    watches: set[str] = field(default_factory=set)

    def document(self, id: str, title: str) -> None:
        if self.titles.get(id) != title:
            added = {id} - self.titles.keys()
            self._pass_on(id)
            self.titles[id] = title
            self.arrivals += 1
            self._note("documents", added, set())

    def delete(self, id: str) -> None:
        if self.titles.pop(id, None):
            self._pass_on(id)
            self.arrivals *= bool(self.titles)
            self._note("delete", set(), {id})

    def forget(self) -> None:
        if self.arrivals:
            removed = set(self.titles)
            self.titles, self.judgements, self.bonds, self.arrivals = {}, {}, {}, 0
            self._note("forget", set(), removed)

    def judge(self, verdict: str, first: str, second: str) -> str | None:
        if not self.titles.keys() >= {first, second}:
            return "unknown_document"
        pair = min(first, second), max(first, second)
        after = {key: held for key, held in self.judgements.items() if key != pair}
        if verdict != "unsure":
            after[pair] = verdict
        if not _satisfiable(after):
            return "contradiction"
        self.judgements = after
        return None

    def _pass_on(self, id: str) -> None:
        self.passed.update(pair for pair in self.judgements if id in pair)
        self.judgements = {pair: v for pair, v in self.judgements.items() if id not in pair}

    def _note(self, cause: str, added: set[str], removed: set[str]) -> None:
        in_force = tuple((self.judgements | self.bonds).items())
        self.effects.append(Effect(cause, frozenset(added), frozenset(removed), in_force))


def _satisfiable(judgements: dict[Pair, str]) -> bool:
    person = {id: id for pair in judgements for id in pair}
    for (first, second), verdict in judgements.items():
        if verdict == "same":
            old, new = person[first], person[second]
            person = {id: new if held == old else held for id, held in person.items()}
    return all(person[a] != person[b] for (a, b), v in judgements.items() if v == "different")

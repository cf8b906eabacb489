"""A name's decisions, kept as the JSON in which they are stored.

That takes a quarter of the memory of the tuples, and most decisions are never read again.
"""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Self

import orjson

from namedis.methods.interface import ACCEPTED, ALSO, COPY, Decision, Link

_COPY = orjson.dumps(COPY)


class Decisions(Mapping[int, Decision]):
    """Decisions by arrival number."""

    def __init__(self, packed: dict[int, bytes]) -> None:
        self.packed = packed

    @classmethod
    def of(cls, decisions: Mapping[int, Decision]) -> Self:
        """A copy."""
        if isinstance(decisions, Decisions):
            return cls(dict(decisions.packed))
        return cls({number: pack_decision(decision) for number, decision in decisions.items()})

    def __getitem__(self, number: int) -> Decision:
        threshold, refit, links, *standing = orjson.loads(self.packed[number])
        unpacked = tuple(Link(other, float(score), verdict) for other, score, verdict in links)
        return Decision(float(threshold), unpacked, refit, *standing)

    def __contains__(self, number: object) -> bool:
        return number in self.packed

    def __iter__(self) -> Iterator[int]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)

    def accepted(self, number: int) -> list[tuple[int, float]]:
        """The other document and the score of each accepted link, best first."""
        links = orjson.loads(self.packed[number])[2]
        return [(other, float(score)) for other, score, verdict in links if verdict in ACCEPTED]

    def targets(self, number: int, verdict: str) -> list[int]:
        """The other document of each link with a verdict that few decisions have."""
        packed = self.packed[number]
        if verdict.encode() not in packed:
            return []
        return [other for other, _, said in orjson.loads(packed)[2] if said == verdict]

    def is_copy(self, number: int) -> bool:
        """Whether a document was found to repeat another."""
        return marks_a_copy(self.packed[number])

    def linking_to(self, number: int) -> list[int]:
        """The documents that have a link of any verdict to this one."""
        opening = b"[%d," % number
        return [other for other, packed in self.packed.items() if opening in packed]

    def advice(self, number: int) -> set[int]:
        """The documents about other namesakes that a page speaks of too."""
        return set(self.targets(number, ALSO))


def pack_decision(decision: Decision) -> bytes:
    """`[threshold, refit, [[other, score, verdict], ...]]`, then the later fields that are set."""
    links = [(int(other), _number(score), verdict) for other, score, verdict in decision.links]
    standing = takewhile(lambda value: value is not None, decision[3:])
    values = (_number(decision.threshold), decision.refit, links, *standing)
    # What orjson returns keeps its whole buffer, of a kilobyte or more.
    return bytes(memoryview(orjson.dumps(values)))


def marks_a_copy(packed: bytes) -> bool:
    return _COPY in packed


def _number(value: float) -> float | str:
    """JSON has no infinity, so that is written as text."""
    return float(value) if -1e308 < value < 1e308 else str(float(value))

"""The person names that a deployment has seen, and what its operator has said about names."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isfinite

import numpy as np
import orjson
from numpy.typing import NDArray

from namedis.evidence.features import Features
from namedis.perplexity.classes import LABELS, Cuts
from namedis.perplexity.estimate import RULES, Completions, Estimate, Estimator, People
from namedis.perplexity.tokens import name_tokens, token_hashes

_FORMAT = 1
_HEADER = struct.Struct("<BIII")
_PEOPLE_PER_DOCUMENT = 16
"""Keeps a directory page from outweighing all the others, and bounds the model's size."""
_BEARERS = (3, 100, 1_400, 10_000, 75_000)
"""About the middle of each class at the cold start."""


def _nobody() -> People:
    return np.empty(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Census:
    """Immutable. `Census()` is the cold start."""

    people: People = field(default_factory=_nobody)
    """The distinct full names found in pages, sorted."""
    sightings: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    """How many shares hold each."""
    imported: People = field(default_factory=_nobody)
    pins: Mapping[str, int] = field(default_factory=dict)
    boundaries: Cuts = ()
    """Fitted cuts of `log_bearers`. Without them the classes have the paper's shares."""
    rule: str = "product"

    def estimate(self, name: str) -> Estimate:
        """Classify a normalised name."""
        estimate = self.estimator.estimate(name)
        if name in self.pins:
            return self.estimator.moved(estimate, self.pins[name], "pinned by an operator")
        return estimate

    def pinned_bearers(self, name: str) -> int:
        """The bearers that a name's pin stands for, or 0 if it has none."""
        return _BEARERS[self.pins[name]] if name in self.pins else 0

    @cached_property
    def estimator(self) -> Estimator:
        everyone = _distinct(self.people, self.imported) if len(self.imported) else self.people
        return Estimator(Completions.among(everyone), self.boundaries, self.rule)

    @staticmethod
    def share(documents: Sequence[Features]) -> bytes:
        """What one name's documents add to the census."""
        return _distinct(*(_some(one.people) for one in documents)).astype("<u8").tobytes()

    def updated(self, removed: Iterable[bytes], added: Iterable[bytes]) -> "Census":
        """Take shares out and put shares in. A share that is taken out leaves no trace."""
        gone, new = (np.sort(np.frombuffer(b"".join(part), "<u8")) for part in (removed, added))
        if np.array_equal(gone, new):
            return self
        people = _distinct(self.people, gone, new)
        sightings = np.bincount(people.searchsorted(new), minlength=len(people))
        sightings -= np.bincount(people.searchsorted(gone), minlength=len(people))
        sightings[people.searchsorted(self.people)] += self.sightings
        kept = sightings > 0
        return replace(self, people=people[kept], sightings=sightings[kept].astype(np.uint32))

    def with_names(self, names: Iterable[str]) -> "Census":
        """Count a list of normalised full names too. Importing a name twice changes nothing."""
        return replace(self, imported=_distinct(self.imported, _hashed(names)))

    def without_imports(self) -> "Census":
        return replace(self, imported=_nobody())

    def with_pin(self, name: str, rank: int | None) -> "Census":
        """Fix a name's class, or with None let it follow the counts again."""
        if rank is None:
            return replace(self, pins={key: pin for key, pin in self.pins.items() if key != name})
        if rank not in range(len(LABELS)):
            raise ValueError(f"a class is a number from 0 to {len(LABELS) - 1}")
        return replace(self, pins={**self.pins, name: rank})

    def with_boundaries(self, cuts: Cuts) -> "Census":
        """Use fitted cuts, or with none the paper's shares again."""
        if len(cuts) not in (0, 4) or list(cuts) != sorted(filter(isfinite, cuts)):
            raise ValueError("the boundaries must be four numbers in rising order")
        return replace(self, boundaries=tuple(cuts))

    def with_rule(self, rule: str) -> "Census":
        if rule not in RULES:
            raise ValueError(f"the rule must be one of {', '.join(RULES)}")
        return self if rule == self.rule else replace(self, rule=rule)

    def without(self, name: str) -> "Census":
        """Drop a name's pin and import. Its pages' names leave with its share."""
        listed = np.isin(self.imported, _hashed([name]))
        if name not in self.pins and not listed.any():
            return self
        return replace(self.with_pin(name, None), imported=self.imported[~listed])

    def pack(self) -> bytes:
        """A format byte, three lengths, the arrays, and the operator's choices as JSON."""
        choices = orjson.dumps([sorted(self.pins.items()), self.boundaries, self.rule])
        header = _HEADER.pack(_FORMAT, len(self.people), len(self.imported), len(choices))
        arrays = (
            self.people.astype("<u8"),
            self.imported.astype("<u8"),
            self.sightings.astype("<u4"),
        )
        return b"".join([header, *(array.tobytes() for array in arrays), choices])

    @staticmethod
    def unpack(packed: bytes) -> "Census":
        version, people, imported, length = _HEADER.unpack_from(packed)
        if version != _FORMAT:
            raise ValueError(f"the census has format {version}; this version reads {_FORMAT}")
        names = np.frombuffer(packed, "<u8", people + imported, _HEADER.size).copy()
        sightings = np.frombuffer(packed, "<u4", people, _HEADER.size + names.nbytes).copy()
        pins, boundaries, rule = orjson.loads(packed[-length:])
        return Census(
            names[:people], sightings, names[people:], dict(pins), tuple(boundaries), rule
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Census) and self.pack() == other.pack()

    def __hash__(self) -> int:
        return hash((len(self.people), len(self.imported), self.rule))


def _distinct(*parts: People) -> People:
    people = np.sort(np.concatenate([_nobody(), *parts]))
    # Several times quicker than np.unique, which hashes.
    return np.delete(people, np.flatnonzero(people[1:] == people[:-1]))


def _some(people: People) -> People:
    """A sample by a hash of the whole name, so that it favours no first or last name."""
    if len(people) <= _PEOPLE_PER_DOCUMENT:
        return people
    mixed = (people ^ (people >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
    return people[np.argsort(mixed)[:_PEOPLE_PER_DOCUMENT]]


def _hashed(names: Iterable[str]) -> People:
    full = [(tokens[0], tokens[-1]) for tokens in map(name_tokens, names) if len(tokens) > 1]
    hashes = token_hashes({token for pair in full for token in pair})
    return np.fromiter((hashes[first] << 32 | hashes[last] for first, last in full), np.uint64)

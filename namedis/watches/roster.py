"""Described people as arrays, so that a page is compared with a thousand as quickly as with one."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.claims import BORN, DIED, IDENTIFIER, register
from namedis.dates import years
from namedis.watches.odds import SIGNALS
from namedis.watches.sought import Part, Sought
from namedis.watches.subjects import SUBJECTS, fields, subject_of

_PRESENT = 0.3
"""The strength from which a word of a phrase counts as wholly present."""


class Lives(NamedTuple):
    """A row for each date of birth, or of death, that somebody on a roster may have."""

    owners: NDArray[np.intp]
    values: list[str]
    first_years: NDArray[np.intp]
    last_years: NDArray[np.intp]


class Roster:
    """The people who are sought under one name."""

    def __init__(self, people: Sequence[Sought]) -> None:
        self.people = people
        parts = [(n, part) for n, person in enumerate(people) for part in person.parts]
        words = [word for _, part in parts for word in part.words]
        keys = np.array([each for word in words for each in word.keys], np.int64)
        self.keys, self._key_places = np.unique(keys, return_inverse=True)
        self._sureness = np.array([s for word in words for s in word.keys.values()], np.float32)
        self._word_starts = _starts([len(word.keys) for word in words])
        self._part_starts = _starts([len(part.words) for _, part in parts])
        self._shares = np.array([s for _, part in parts for s in _shares(part)], np.float32)
        self._is_pair = np.array([len(part.words) == 2 for _, part in parts])
        self._worths = np.array([part.worth for _, part in parts], np.float32)
        slots = [n * len(SIGNALS) + SIGNALS.index(part.signal) for n, part in parts]
        self._slots = np.array(slots, np.intp)
        self.fields = _table([person.fields for person in people], fields())
        self.other_fields = 1 - _table([person.allied_fields for person in people], fields())
        self.other_fields *= self.fields.any(axis=1, keepdims=True)
        self.subjects = _table([person.subjects for person in people], SUBJECTS)
        self.has_work = self.subjects.any(axis=1) | self.fields.any(axis=1)
        self.employers = np.array([person.expected_employer for person in people])
        self.everyday = np.array([person.is_everyday for person in people])
        wanted = dict(zip(SIGNALS, self.signals(np.ones(len(parts))).T, strict=True))
        self.jobs = np.minimum(wanted["job"] + wanted["topic"], 1)
        """How much there is to find of each person's job."""
        self.has_town = wanted["place"] > 0
        self.log_bearers = np.log1p([person.bearers for person in people]).reshape(-1, 2).T
        self.closeness = np.array([person.closeness for person in people])
        self.lives = {kind: _lives(people, kind) for kind in (BORN, DIED)}
        self.full_names = _owners(people, lambda person: [person.full_name])
        self.countries = _owners(people, lambda person: person.countries)
        self.spheres = _owners(people, _spheres)
        self.registers = _owners(people, lambda person: map(register, person.values(IDENTIFIER)))

    def agreement(self, strengths: NDArray[np.float32]) -> NDArray[np.floating]:
        """How far each part is borne out, from 0 to 1, given the strength of each of `keys`.

        A phrase that lacks some of its words loses twice, so that one word of it is worth little.
        One of two words loses three times: "Northgate Theatre" is not "Northgate Bank".
        """
        if not len(self._slots):
            return np.zeros(0)
        words = np.maximum.reduceat(strengths[self._key_places] * self._sureness, self._word_starts)
        present = np.add.reduceat(np.minimum(words / _PRESENT, 1) * self._shares, self._part_starts)
        strong = np.add.reduceat(words * self._shares, self._part_starts)
        found: NDArray[np.floating] = strong * present * np.where(self._is_pair, present, 1)
        return found

    def signals(self, agreement: NDArray[np.floating]) -> NDArray[np.float64]:
        """A row for each person, with the summed worth of the parts that add to each signal."""
        size = len(self.people) * len(SIGNALS)
        sums = np.bincount(self._slots, agreement * self._worths, size).astype(float, copy=False)
        return sums.reshape(len(self.people), len(SIGNALS))


def _shares(part: Part) -> list[float]:
    """A rare word is more of its phrase than a common one, but "Bank" is not "Theatre"."""
    total = sum(word.telling for word in part.words)
    return [(2 * word.telling / total + 1 / len(part.words)) / 3 for word in part.words]


def _spheres(person: Sought) -> set[str]:
    """The subjects and the callings that a person may be known for."""
    return person.subjects | {subject_of(field) or field for field in person.allied_fields}


def _owners(
    people: Sequence[Sought], values: Callable[[Sought], Iterable[str]]
) -> dict[str, NDArray[np.intp]]:
    """The people who have each value."""
    found: dict[str, list[int]] = {}
    for n, person in enumerate(people):
        for value in filter(None, values(person)):
            found.setdefault(value, []).append(n)
    return {value: np.array(owners) for value, owners in found.items()}


def _starts(sizes: list[int]) -> NDArray[np.intp]:
    return np.array([0, *accumulate(sizes)][:-1], np.intp)


def _table(rows: list[set[str]], columns: Sequence[str]) -> NDArray[np.float64]:
    cells = [column in row for row in rows for column in columns]
    return np.array(cells, float).reshape(len(rows), len(columns))


def _lives(people: Sequence[Sought], kind: str) -> Lives:
    rows = [(n, value) for n, person in enumerate(people) for value in person.values(kind)]
    spans = np.array([years(value) for _, value in rows], np.intp).reshape(-1, 2)
    owners = np.array([n for n, _ in rows], np.intp)
    return Lives(owners, [value for _, value in rows], spans[:, 0], spans[:, 1])

"""A dossier: what any number of pages say of their person, as the sum of their traces.

The sums are whole numbers, so a dossier is the same in whatever order its pages came and went.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from namedis.claims import OCCUPATION
from namedis.watches import clues
from namedis.watches.clues import DISOWNED, FULL, KINDS_OF_CLAIMS, PAGE, SUBJECT, WORD, Trace
from namedis.watches.subjects import SUBJECTS, fields, subject_of

_CHANCE = 0.35
"""Among n pages a word stands near the name by chance about n to this power times as often."""
_RIVALS = 6
"""A claim counts in full if it has one part in so many of the claims of its kind."""


class Dossier:
    """The summed traces of a cluster, or the trace of one page."""

    def __init__(self, traces: Iterable[Trace] = ()) -> None:
        self.keys = np.zeros(1, np.int64)
        """In rising order. The key 0 is always there, so that no array is empty."""
        self._sums = np.ones(1, np.int32)
        self._notes: dict[str, dict[str, int]] = {}
        self.change(list(traces), [])

    @property
    def nbytes(self) -> int:
        notes = sum(200 + 50 * len(each) for each in self._notes.values() if each)
        return 900 + 12 * len(self.keys) + notes

    def change(self, added: list[Trace], removed: list[Trace]) -> None:
        """Count some pages, and stop counting others."""
        signed = [*((each, 1) for each in added), *((each, -1) for each in removed)]
        keys = np.concatenate([self.keys, *(each.keys for each, _ in signed)])
        sums = np.concatenate([self._sums, *(np.int32(s) * each.strengths for each, s in signed)])
        order = keys.argsort(kind="stable")
        keys = keys[order]
        firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
        sums = np.add.reduceat(sums[order], firsts, dtype=np.int32)
        self.keys, self._sums = keys[firsts[sums > 0]], sums[sums > 0]
        for each, sign in signed:
            for kind, value, weight in each.notes:
                noted = self._notes.setdefault(kind, {})
                if total := noted.pop(value, 0) + sign * weight:
                    noted[value] = total
        self.pages = self.total(PAGE)
        self.chance = float(max(self.pages, 1) ** _CHANCE)
        """On how many pages a word must stand to count in full."""
        self.subjects = self._vector(SUBJECT, SUBJECTS)
        self.fields = self._vector(OCCUPATION, fields())
        field = fields()[self.fields.argmax()] if self.fields.any() else ""
        self.calling = subject_of(field) or field
        """The broad field of the jobs that the pages state most, if they state any."""
        self._units = np.full(DISOWNED + 1, 1 / FULL, np.float32)
        self._units[WORD] /= self.chance
        for kind, code in KINDS_OF_CLAIMS.items():
            self._units[code] /= max(self.total(kind) / _RIVALS, 1)

    def strength(self, keys: NDArray[np.int64]) -> NDArray[np.float32]:
        """How surely the pages give each key, from 0 to 1."""
        places = self.keys.searchsorted(keys)
        sums = self._sums.take(places, mode="clip") * (self.keys.take(places, mode="clip") == keys)
        found: NDArray[np.float32] = np.minimum(
            sums * self._units[clues.kind_of(keys)], 1, dtype="f4"
        )
        return found

    def noted(self, kind: str) -> Mapping[str, int]:
        """The values of a kind of note with their summed weights, in no order."""
        return self._notes.get(kind, {})

    def total(self, kind: str) -> float:
        """How many notes of `FULL` weight those of a kind amount to."""
        return sum(self.noted(kind).values()) / FULL

    def _vector(self, kind: str, values: Sequence[str]) -> NDArray[np.float64]:
        noted = self.noted(kind)
        return np.array([noted.get(value, 0) / FULL for value in values])

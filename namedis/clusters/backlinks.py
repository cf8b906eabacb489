"""A name's accepted links in the direction that its decisions do not store."""

from collections.abc import Iterable

from namedis.clusters.state import NameState

_BYTES_PER_DOCUMENT = 150


class Backlinks:
    """For each document, those whose decisions accept it. Built when first asked for."""

    def __init__(self, state: NameState) -> None:
        self._state = state
        self._sources: dict[int, list[int]] | None = None

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_DOCUMENT * len(self._sources or ())

    def to(self, number: int) -> Iterable[int]:
        """The documents with an accepted link to this one."""
        if self._sources is None:
            self._sources = {}
            for each in self._state.decisions:
                self.add(each)
        return self._sources.get(number, ())

    def add(self, number: int) -> None:
        """Note the links of a document's decision."""
        if self._sources is not None:
            for other in self._state.linked(number):
                self._sources.setdefault(other, []).append(number)

    def remove(self, number: int) -> None:
        """Drop the links of a document's decision, before that decision changes."""
        if self._sources is not None and number in self._state.decisions:
            for other in self._state.linked(number):
                self._sources[other].remove(number)
                if not self._sources[other]:
                    del self._sources[other]

"""Keep cluster language models so that the bytes written never follow a cluster's size.

A model is the sum of its sealed segments and of the members that are in none. A segment sums
sixteen members and names only them, not their cluster, so a merge rewrites nothing.
"""

from collections.abc import Iterable

from namedis.clusters.state import NameState

MEMBERS = 16

Segment = tuple[int, ...]


class Segments:
    """Which of a name's documents are sealed together."""

    def __init__(self, state: NameState, sealed: Iterable[Segment] = ()) -> None:
        self.reset(state, sealed)

    def reset(self, state: NameState, sealed: Iterable[Segment] = ()) -> None:
        """Follow this state from now on."""
        self._state = state
        self._sealed = {number: segment for segment in sealed for number in segment}
        self._loose: dict[str, set[int]] = {}
        self._loose_in: dict[int, str] = {}
        for number in state.clusters.keys() - self._sealed.keys():
            self._place(number)

    def follow(self, touched: Iterable[int]) -> tuple[list[Segment], list[Segment]]:
        """Catch up with documents that came, moved or left. Returns (dissolved, newly sealed)."""
        clusters = self._state.clusters
        numbers = set(touched)
        dissolved = [
            segment
            for segment in {self._sealed[n] for n in numbers if n in self._sealed}
            if segment[0] not in clusters or len({clusters.get(n) for n in segment}) > 1
        ]
        for segment in dissolved:
            numbers.update(segment)
            for number in segment:
                del self._sealed[number]
        grown = {self._place(number) for number in numbers if number not in self._sealed}
        return dissolved, [each for cluster in grown if cluster for each in self._seal(cluster)]

    def _place(self, number: int) -> str | None:
        if old := self._loose_in.pop(number, None):
            self._loose[old].remove(number)
            if not self._loose[old]:
                del self._loose[old]
        if cluster := self._state.clusters.get(number):
            self._loose_in[number] = cluster
            self._loose.setdefault(cluster, set()).add(number)
        return cluster

    def _seal(self, cluster: str) -> list[Segment]:
        loose = self._loose[cluster]
        if len(loose) < MEMBERS:
            return []
        ordered = sorted(loose)
        starts = range(0, len(ordered) - MEMBERS + 1, MEMBERS)
        segments = [tuple(ordered[start : start + MEMBERS]) for start in starts]
        for segment in segments:
            loose.difference_update(segment)
            for number in segment:
                self._sealed[number] = segment
                del self._loose_in[number]
        if not loose:
            del self._loose[cluster]
        return segments

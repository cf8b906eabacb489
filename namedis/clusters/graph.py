"""The graph of a name: its documents, tied by accepted links and by judgements.

Clusters are the components of that graph. `same` joins first. Links then join from the strongest
down, except where that would put two documents that are judged different in one group. So a
`different` cuts a cluster at its weakest place, whatever the order in which the judgements came.
"""

from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from namedis.clusters.decisions import Decisions
from namedis.clusters.inputs import Judgement

_BYTES_PER_DOCUMENT = 150
_TIE_BITS = 19
_BYTES_PER_ROW, _BYTES_PER_LINK = 200, 12
_Pairs = list[tuple[int, int]]


class Backlinks:
    """For each document, those whose decisions accept it. Built when first asked for."""

    def __init__(self, decisions: Decisions) -> None:
        self._decisions = decisions
        self._sources: dict[int, list[int]] | None = None

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_DOCUMENT * len(self._sources or ())

    def to(self, number: int) -> Iterable[int]:
        """The documents with an accepted link to this one."""
        if self._sources is None:
            self._sources = {}
            for each in self._decisions:
                self.add(each)
        return self._sources.get(number, ())

    def add(self, number: int) -> None:
        """Note the links of a document's decision."""
        if self._sources is not None:
            for other, _ in self._decisions.accepted(number):
                self._sources.setdefault(other, []).append(number)

    def remove(self, number: int) -> None:
        """Drop the links of a document's decision, before that decision changes."""
        if self._sources is not None and number in self._decisions:
            for other, _ in self._decisions.accepted(number):
                self._sources[other].remove(number)
                if not self._sources[other]:
                    del self._sources[other]


class LinkTable:
    """The accepted links as arrays, so that regrouping takes no Python step for each link.

    Documents are rows. A link that is removed stays in the arrays, as a loop on row 0.
    """

    def __init__(self, decisions: Decisions, ids: Mapping[int, str]) -> None:
        self._decisions, self._ids = decisions, ids
        self.rows: dict[int, int] = {}
        self._numbers, self._hashes = array("q"), array("I")
        self._sources, self._targets, self._scores = array("i"), array("i"), array("f")
        self._spans: dict[int, range] = {}
        self._removed = 0
        for number in decisions:
            self._new_row(number)
        for number in decisions:
            self.add(number)

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_ROW * len(self._numbers) + _BYTES_PER_LINK * len(self._scores)

    @property
    def numbers(self) -> NDArray[np.int64]:
        """Each row's arrival number, or 0 if its document has gone."""
        return np.array(self._numbers)

    def add(self, number: int) -> None:
        """Take in the links of a document's decision."""
        row = self.rows[number] if number in self.rows else self._new_row(number)
        start = len(self._scores)
        for other, score in dict(self._decisions.accepted(number)).items():
            if other in self.rows:
                self._sources.append(row)
                self._targets.append(self.rows[other])
                self._scores.append(score)
        self._spans[number] = range(start, len(self._scores))

    def remove(self, number: int) -> bool:
        """Take out a document's own links. Returns False once the table is mostly waste."""
        for place in self._spans.pop(number, ()):
            self._sources[place] = self._targets[place] = 0
            self._removed += 1
        return 2 * self._removed <= len(self._scores)

    @contextmanager
    def without(self, numbers: Collection[int]) -> Iterator[Self]:
        """The table, for a while, without these documents' own links."""
        for number in numbers:
            self.remove(number)
        yield self
        for number in numbers:
            self.add(number)

    def drop(self, number: int) -> None:
        """Take out a document, and with it the links that lead to it."""
        self._numbers[self.rows.pop(number)] = 0

    def edges(
        self, near: Collection[int]
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Each link's two rows and its cost, which is above 1 and lowest for the strongest link.

        Equal scores are ordered by a hash of the two ids, so the order of arrival plays no part.
        If no link leads into or out of the documents that are `near`, only theirs are given.
        """
        sources, targets = np.array(self._sources), np.array(self._targets)
        kept = (sources != targets) & (self.numbers > 0).take(targets)
        inside = np.zeros(len(self._numbers), bool)
        inside[[self.rows[number] for number in near]] = True
        if near and np.array_equal(own := inside.take(sources) & kept, inside.take(targets) & kept):
            kept = own
        kept = kept.nonzero()[0]
        sources, targets, hashes = sources[kept], targets[kept], np.array(self._hashes)
        bits = np.array(self._scores)[kept].view(np.int32).astype(np.int64)
        # Read as integers, positive floats keep their order and negative ones reverse it.
        strengths = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
        ties = (hashes[sources] ^ hashes[targets]) >> np.uint32(32 - _TIE_BITS)
        return sources, targets, ((2**31 - strengths) << _TIE_BITS | ties).astype(np.float64)

    def _new_row(self, number: int) -> int:
        row = self.rows[number] = len(self._numbers)
        self._numbers.append(number)
        self._hashes.append(xxh32_intdigest(self._ids.get(number, "").encode()))
        return row


def components(
    links: LinkTable,
    judgements: Iterable[Judgement],
    numbers: Mapping[str, int],
    around: Collection[str] = (),
    near: Collection[int] = (),
) -> dict[int, int]:
    """A group's label for each document, by arrival number. `numbers` gives those of the ids.

    With `around`, only the documents that some chain of links and judgements ties to these ids.
    `near` then saves time, if it is the clusters of these ids and of all that are judged.

    Only the judged documents can refuse a link. So each other document is first given to the
    judged one that it is most strongly tied to, its *basin*, by one spanning forest. Only the
    links between basins are then weighed one by one.
    """
    judged: dict[str, _Pairs] = {"same": [], "different": []}
    for judgement in judgements:
        first, second = (links.rows.get(numbers[id]) for id in judgement.ids)
        if first is not None and second is not None:
            judged[judgement.verdict].append((first, second))
    starts = [links.rows[numbers[id]] for id in around]
    ends = {row for pairs in judged.values() for pair in pairs for row in pair}
    # With no `different`, no link is refused, and the connected components serve as basins.
    seeds = sorted(ends) if judged["different"] else []
    arrivals = links.numbers
    basins, crossings = _basins(links, len(arrivals), seeds, near)
    same, different = (
        [(int(basins[one]), int(basins[other])) for one, other in pairs]
        for pairs in judged.values()
    )
    labels = _joined(len(arrivals), same + crossings, different)[basins]
    wanted = arrivals > 0
    if around:
        reach = _joined(len(arrivals), same + crossings, [])[basins]
        wanted &= np.isin(reach, reach[starts], kind="table")
    return dict(zip(arrivals[wanted].tolist(), labels[wanted].tolist(), strict=True))


def _basins(
    links: LinkTable, size: int, seeds: list[int], near: Collection[int]
) -> tuple[NDArray[np.intp], _Pairs]:
    """Each row's basin, and the pairs of basins that a link joins, the strongest first.

    As in Borůvka's algorithm, each group follows its strongest link, but one with a seed stays.
    SciPy's spanning tree would cost every worker over 30 MB.
    """
    sources, targets, costs = links.edges(near)
    ends = np.array([sources, targets], np.intp)
    if seeds:
        ends = ends.take(costs.argsort(), axis=1)
    basins = rows = np.arange(size)
    while True:
        ends = ends.compress(ends[0] != ends[1], axis=1)
        strongest = np.full(size, count := ends.shape[1])
        for end in ends:
            np.minimum.at(strongest, end, np.arange(count))
        strongest[seeds] = count
        if not len(moving := np.flatnonzero(strongest < count)):
            return basins, list(dict.fromkeys(zip(*ends.tolist(), strict=True)))
        into = rows.copy()
        into[moving] = ends[:, strongest[moving]].sum(axis=0) - moving
        # Two groups that follow one link meet in the lower.
        into = np.where(into[into] == rows, np.minimum(into, rows), into)
        while ((further := into[into]) != into).any():
            into = further
        basins, ends = into[basins], into.take(ends)


def _joined(size: int, pairs: _Pairs, apart: _Pairs) -> NDArray[np.intp]:
    """A label for each basin, after joining the pairs in order wherever `apart` allows it."""
    groups = {basin: [basin] for pair in (*pairs, *apart) for basin in pair}
    enemies: dict[int, list[int]] = {basin: [] for basin in groups}
    for first, second in apart:
        enemies[first].append(second)
        enemies[second].append(first)
    for pair in pairs:
        small, large = sorted(map(groups.__getitem__, pair), key=len)
        if small is not large and not any(groups[enemy] is large for enemy in enemies[small[0]]):
            enemies[large[0]] += enemies[small[0]]
            large += small
            groups.update(dict.fromkeys(small, large))
    labels = np.arange(size + 1)
    labels[list(groups)] = [group[0] for group in groups.values()]
    return labels


@dataclass(slots=True, eq=False)
class _Search:
    found: list[int]
    frontier: deque[int]


def disconnected(neighbours: Callable[[int], Iterable[int]], seeds: Iterable[int]) -> list[int]:
    """The members that no longer hang together with the rest of their cluster.

    `seeds` are the lost document's neighbours. A search spreads from each in turn, and two that
    meet become one. A search that runs dry has found a loose part; the last one left is the
    cluster itself, and need not be finished.
    """
    owners = {seed: _Search([seed], deque([seed])) for seed in sorted(seeds)}
    turns, running = deque(owners.values()), len(owners)
    loose: list[int] = []
    while running > 1:
        search = turns.popleft()
        if not search.found:
            continue
        if not search.frontier:
            loose += search.found
            running -= 1
            continue
        turns.append(search)
        for number in sorted(neighbours(search.frontier.popleft())):
            other = owners.get(number)
            if other is None:
                owners[number] = search
                search.found.append(number)
                search.frontier.append(number)
            elif other is not search:
                search = _unite(search, other, owners)
                running -= 1
    return sorted(loose)


def _unite(first: _Search, second: _Search, owners: dict[int, _Search]) -> _Search:
    small, large = sorted((first, second), key=lambda search: len(search.found))
    owners.update(dict.fromkeys(small.found, large))
    large.found += small.found
    large.frontier += small.frontier
    small.found = []
    return large


def reach(start: str, neighbours: Callable[[str], Iterable[str]]) -> dict[str, str]:
    """Every document that can be reached, each with the one before it. `start` has itself."""
    previous = {start: start}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        for other in neighbours(here):
            if other not in previous:
                previous[other] = here
                queue.append(other)
    return previous


def path_to(end: str, previous: dict[str, str]) -> list[str]:
    """The chain from the start to `end`.

    >>> path_to("c", reach("a", {"a": "b", "b": "ac", "c": "b"}.get))
    ['a', 'b', 'c']
    """
    path = [end]
    while previous[path[-1]] != path[-1]:
        path.append(previous[path[-1]])
    return path[::-1]

"""Find what has come loose from a cluster that lost a document, without walking all of it."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from namedis.clusters.caches import LiveName


@dataclass(slots=True, eq=False)
class _Search:
    found: list[int]
    frontier: deque[int]


def disconnected(live: LiveName, seeds: Iterable[int]) -> list[int]:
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
        for number in sorted(live.neighbours(search.frontier.popleft())):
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

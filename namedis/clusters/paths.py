"""Shortest chains between documents, through judgements or links."""

from collections import deque
from collections.abc import Callable, Iterable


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

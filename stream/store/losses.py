"""Remember which messages retention removed from the documents topic before they were read."""

from collections.abc import Iterable, Mapping
from typing import Any

from redis import Redis

from stream.store.keys import losses_key

Gap = tuple[int, int, int]
"""A partition, and the offsets from which and up to which it was not read."""

_ACCEPTED = "accepted"


class Losses:
    """One hash: `PARTITION:START` gives a gap's end, `PARTITION:accepted` the end of old ones."""

    def __init__(self, client: Redis, prefix: str) -> None:
        self._client = client
        self._key = losses_key(prefix)

    def record(self, gaps: Iterable[Gap]) -> None:
        for partition, start, end in gaps:
            self._client.hset(self._key, f"{partition}:{start}", str(end))

    def accept(self, ends: Mapping[int, int]) -> None:
        """Stop counting what was lost before these offsets."""
        for partition, end in ends.items():
            if end:
                self._client.hset(self._key, f"{partition}:{_ACCEPTED}", str(end))

    def count(self, also: Iterable[Gap] = ()) -> dict[int, int]:
        """The messages lost, by partition, in the gaps on record and in `also`."""
        found: Any = self._client.hgetall(self._key)
        gaps, counted = list(also), {}
        for field, end in found.items():
            partition, start = field.decode().split(":")
            if start == _ACCEPTED:
                counted[int(partition)] = int(end)
            else:
                gaps.append((int(partition), int(start), int(end)))
        lost: dict[int, int] = {}
        for partition, start, end in sorted(gaps):
            if (new := end - max(start, counted.get(partition, 0))) > 0:
                lost[partition] = lost.get(partition, 0) + new
                counted[partition] = end
        return lost

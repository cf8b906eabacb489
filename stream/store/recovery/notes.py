"""What a recovery notes in Redis before it removes the old state, for a second attempt to find."""

from collections.abc import Iterable, Iterator
from typing import Any

from more_itertools import chunked
from redis import Redis

_PAGE = 500


class Notes:
    """A set of the names that consumers must be told of, and a hash for the command's own use."""

    def __init__(self, client: Redis, prefix: str) -> None:
        self._client = client
        self.keys = self._names, self._values = f"{prefix}:recovery", f"{prefix}:recovery:notes"

    def add_names(self, names: Iterable[str]) -> None:
        for piece in chunked(names, _PAGE):
            self._client.sadd(self._names, *piece)

    def names(self) -> Iterator[str]:
        return (name.decode() for name in self._client.sscan_iter(self._names, count=_PAGE))

    def write(self, values: Iterable[tuple[str, bytes]]) -> None:
        """Replace all values."""
        self._client.unlink(self._values)
        for piece in chunked(values, _PAGE):
            self._client.hset(self._values, mapping=dict(piece))

    def set(self, field: str, value: bytes) -> None:
        self._client.hset(self._values, mapping={field: value})

    def remove(self, field: str) -> None:
        self._client.hdel(self._values, field)

    def read(self) -> Iterator[tuple[str, bytes]]:
        found: Any = self._client.hscan_iter(self._values, count=_PAGE)
        return ((field.decode(), value) for field, value in found)

    def clear(self) -> None:
        for key in self.keys:
            self._client.unlink(key)

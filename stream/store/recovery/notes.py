"""What a recovery notes in Redis before it removes the old state, for a second attempt to find."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from more_itertools import chunked
from redis import Redis

from stream.store.deployment import read_deployment
from stream.store.keys import RECOVERY_PARTS, recovery_key

_PAGE = 500


class NotedNames:
    """The names that consumers must be told of."""

    def __init__(self, client: Redis, prefix: str) -> None:
        self._client, self._key = client, recovery_key(prefix, "names")

    def add(self, names: Iterable[str]) -> None:
        for piece in chunked(names, _PAGE):
            self._client.sadd(self._key, *piece)

    def __iter__(self) -> Iterator[str]:
        return (name.decode() for name in self._client.sscan_iter(self._key, count=_PAGE))


class Notes:
    """A hash for one command's own use."""

    def __init__(
        self, client: Redis, prefix: str, part: Literal["rebuild", "inboxes", "upgrade"]
    ) -> None:
        self._client, self._key = client, recovery_key(prefix, part)

    def write(self, values: Iterable[tuple[str, bytes]]) -> None:
        """Replace all values."""
        self._client.unlink(self._key)
        for piece in chunked(values, _PAGE):
            self._client.hset(self._key, mapping=dict(piece))

    def set(self, field: str, value: bytes) -> None:
        self._client.hset(self._key, mapping={field: value})

    def remove(self, field: str) -> None:
        self._client.hdel(self._key, field)

    def read(self) -> Iterator[tuple[str, bytes]]:
        found: Any = self._client.hscan_iter(self._key, count=_PAGE)
        return ((field.decode(), value) for field, value in found)


def note_keys(prefix: str) -> list[str]:
    return [recovery_key(prefix, part) for part in RECOVERY_PARTS]


def clear_spent_notes(client: Redis, prefix: str) -> None:
    """Notes hold names and ids that no removal reaches, so they stay only while they are needed."""
    deployment = read_deployment(client, prefix)
    if not (deployment and deployment.recovering):
        for key in note_keys(prefix):
            client.unlink(key)

"""Which names a watch, or a document with no name, has reached. The partition of its id knows."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from redis import Redis

from stream.store.changes import Command
from stream.store.keys import Keys, name_hash


class Routes:
    """The names that each document with no name is in.

    A `forget` or a `delete` of one name does not come by here. So that neither leaves anything in
    clear, the id is stored as a hash, and the names are enciphered with the id as the key.
    """

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys

    def names(self, ids: Sequence[str]) -> list[tuple[str, ...]]:
        """For documents whose ids have one partition."""
        key = self._keys.of_partition(self._keys.partition(ids[0]), "routes")
        found: Any = self._client.hmget(key, list(map(name_hash, ids)))
        return [
            tuple(orjson.loads(_enciphered(id, stored))) if stored else ()
            for id, stored in zip(ids, found, strict=True)
        ]

    def exist(self) -> bool:
        return any(map(self._client.exists, self._keys.of_all("routes")))

    def stored(self, partition: int) -> Iterator[tuple[bytes, bytes]]:
        """The fields and values of a partition's `routes`, for a backup."""
        return self._client.hscan_iter(self._keys.of_partition(partition, "routes"), count=1000)


def route_commands(keys: Keys, id: str, names: Sequence[str]) -> list[Command]:
    """Note that a document is now in just these names."""
    key = keys.of_partition(keys.partition(id), "routes")
    if names:
        return [("HSET", key, (name_hash(id), _enciphered(id, orjson.dumps(names))))]
    return [("HDEL", key, [name_hash(id)])]


def _enciphered(id: str, text: bytes) -> bytes:
    """Its own inverse."""
    stream = hashlib.shake_256(id.encode()).digest(len(text))
    return (int.from_bytes(text) ^ int.from_bytes(stream)).to_bytes(len(text))

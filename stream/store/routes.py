"""Which names a document with no name is in. The partition of its id knows."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from more_itertools import chunked, map_reduce
from redis import Redis

from namedis.names.normal import name_hash
from stream.store.changes import Command
from stream.store.keys import Keys

Route = dict[str, int]
"""The names, each with the `Relay.sequence` that last took the document there."""


class Routes:
    """The id is stored as a hash, and the names are enciphered with the id as the key.

    So nothing stays in clear between a name's removal of a document and its report of that.
    """

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys

    def get(self, ids: Sequence[str]) -> list[Route]:
        stored: dict[str, bytes | None] = {}
        for partition, own in map_reduce(ids, self._keys.partition).items():
            key = self._keys.of_partition(partition, "routes")
            for piece in chunked(own, 1000):
                found: Any = self._client.hmget(key, list(map(name_hash, piece)))
                stored.update(zip(piece, found, strict=True))
        return [orjson.loads(_enciphered(id, text)) if (text := stored[id]) else {} for id in ids]

    def stored(self, partition: int) -> Iterator[tuple[bytes, bytes]]:
        """The fields and values of a partition's `routes`, for a backup."""
        return self._client.hscan_iter(self._keys.of_partition(partition, "routes"), count=1000)


def route_commands(keys: Keys, id: str, route: Route) -> list[Command]:
    """Note that a document is now in just these names."""
    key = keys.of_partition(keys.partition(id), "routes")
    if route:
        return [("HSET", key, (name_hash(id), _enciphered(id, orjson.dumps(route))))]
    return [("HDEL", key, [name_hash(id)])]


def _enciphered(id: str, text: bytes) -> bytes:
    """Its own inverse."""
    stream = hashlib.shake_256(id.encode()).digest(len(text))
    return (int.from_bytes(text) ^ int.from_bytes(stream)).to_bytes(len(text))

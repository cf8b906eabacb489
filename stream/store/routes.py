"""The routes of documents that came with no name, each in the partition of its id."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from more_itertools import chunked, map_reduce
from redis import Redis
from xxhash import xxh3_128_hexdigest

from namedis.routing import URL_CHARACTERS, Route
from stream.store.changes import Command
from stream.store.keys import Keys, routing_key

_PAGE = 1000
_DECODER = msgspec.json.Decoder(Route)


class Routes:
    """Reads routes. A document that is under no name has an empty one."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys

    def get(self, ids: Sequence[str]) -> list[Route]:
        stored: dict[str, bytes | None] = {}
        for partition, own in map_reduce(ids, self._keys.partition).items():
            for piece in chunked(own, _PAGE):
                found: Any = self._client.hmget(
                    self._keys.of_partition(partition, "reached"), piece
                )
                stored.update(zip(piece, found, strict=True))
        return [_DECODER.decode(text) if (text := stored[id]) else Route() for id in ids]

    def with_url(self, partition: int, url: str) -> list[str]:
        """The ids in one partition of the documents that have this URL and an id of their own."""
        key, start = self._keys.of_partition(partition, "reached_urls"), _url_entry(url, "")
        found: Any = self._client.zrangebylex(key, f"[{start}", f"({start[:-1]}!")
        return [entry.decode().removeprefix(start) for entry in found]

    def __iter__(self) -> Iterator[tuple[str, Route]]:
        for key in self._keys.of_all("reached"):
            for id, text in self._client.hscan_iter(key, count=_PAGE):
                yield id.decode(), _DECODER.decode(text)

    def note_use(self) -> None:
        """Call before the first watch or nameless document is forwarded."""
        self._client.set(routing_key(self._keys.prefix), 1)

    def have_been_used(self) -> bool:
        """Whether there has been a watch or a nameless document, which may still be on its way."""
        keys = self._keys
        signs = [routing_key(keys.prefix), *keys.of_all("watch_ids"), *keys.of_all("reached")]
        return bool(self._client.exists(*signs))


def route_commands(keys: Keys, id: str, old: Route, new: Route) -> Iterator[Command]:
    """Replace a document's route."""
    partition = keys.partition(id)
    routes, urls = (keys.of_partition(partition, part) for part in ("reached", "reached_urls"))
    yield ("HSET", routes, (id, msgspec.json.encode(new))) if new.copies else ("HDEL", routes, [id])
    if old.url and old.url != new.url:
        yield "ZREM", urls, [_url_entry(old.url, id)]
    if new.url and new.url != old.url:
        yield "ZADD", urls, (0, _url_entry(new.url, id))


def _url_entry(url: str, id: str) -> str:
    return f"{xxh3_128_hexdigest(url[:URL_CHARACTERS].encode(errors='replace'))[:20]} {id}"

"""Watches. The partition of a watch's id has the watch, and each of its names a copy."""

from collections.abc import Iterator, Sequence

import msgspec
from more_itertools import chunked
from redis import Redis

from namedis.clusters.inputs import Watch
from namedis.clusters.records import Watching
from stream.servers.redis import ask, ask_each
from stream.store.changes import Command
from stream.store.encoding import unpack_watching
from stream.store.keys import Keys

NAMES_A_CALL = 5000
_PAGE = 1000


class Watches:
    """Reads watches, and the names that are watched."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys

    def __iter__(self) -> Iterator[Watch]:
        """Every watch, a partition at a time."""
        for key in self._keys.of_all("watch_ids"):
            ids = (id.decode() for id, _ in self._client.zscan_iter(key, count=_PAGE))
            for page in chunked(dict.fromkeys(ids), _PAGE):
                yield from filter(None, self.get(page))

    def count(self) -> int:
        return sum(ask(self._client, [("ZCARD", key) for key in self._keys.of_all("watch_ids")]))

    def ids(self, after: str, limit: int) -> list[str]:
        """The next ids in byte order. `after` is empty for the first."""
        keys = self._keys.of_all("watch_ids")
        pages = ask_each(self._client, keys, "zrangebylex", f"({after}", "+", 0, limit)
        return [id.decode() for id in sorted(id for page in pages for id in page)[:limit]]

    def ids_under(self, names: Sequence[str]) -> list[str]:
        """The ids of the watches that these names hold."""
        found = ask_each(self._client, (self._keys.of_name(n, "watches") for n in names), "hkeys")
        return [id.decode() for ids in found for id in sorted(ids)]

    def get(self, ids: Sequence[str]) -> list[Watch | None]:
        found = ask(self._client, [("HGET", self._keys.beside(id, "watch_list"), id) for id in ids])
        return [msgspec.json.decode(each, type=Watch) if each else None for each in found]

    def copies(self, pairs: Sequence[tuple[str, str]]) -> list[Watching | None]:
        """For each name and watch id, what the name holds of the watch."""
        found = ask(
            self._client, [("HGET", self._keys.of_name(name, "watches"), id) for name, id in pairs]
        )
        return [unpack_watching(each) if each else None for each in found]

    def pending(self, watches: Sequence[Watch]) -> list[Watch]:
        """Those that some name does not yet hold. The rest route every document sent from now."""
        pairs = [
            (name, watch)
            for watch, stored in zip(watches, self.get([each.id for each in watches]), strict=True)
            for name in (stored if stored and stored.as_sent() == watch else watch).names
        ]
        copies = self.copies([(name, watch.id) for name, watch in pairs])
        late = (w for (_, w), copy in zip(pairs, copies, strict=True) if not _holds(copy, w))
        return list(dict.fromkeys(late))

    def names(self, partition: int, looked_for: bool = False) -> Iterator[str]:
        """The names of one partition that hold a watch, or just those that one was sent with."""
        key = self._keys.of_partition(partition, "watched")
        scored = self._client.zscan_iter(key, count=_PAGE)
        return (name.decode() for name, offset in scored if offset >= 0 or not looked_for)

    def names_after(self, offsets: Sequence[int]) -> list[tuple[int, list[tuple[str, int]]]]:
        """For each partition, how many names are looked for, and the first that got a watch after
        its work offset, each with the offset at which it did."""
        pipeline = self._client.pipeline(transaction=False)
        for key, offset in zip(self._keys.of_all("watched"), offsets, strict=True):
            pipeline.zcount(key, 0, "+inf")
            pipeline.zrangebyscore(key, f"({offset}", "+inf", 0, NAMES_A_CALL, withscores=True)
        return [
            (count, [(name.decode(), int(at)) for name, at in page])
            for count, page in chunked(pipeline.execute(), 2)
        ]


def _holds(copy: Watching | None, watch: Watch) -> bool:
    return copy is not None and copy.watch.as_sent() == watch.as_sent()


def watch_commands(keys: Keys, id: str, watch: Watch | None) -> list[Command]:
    """Set or remove a watch in the partition of its id."""
    listed, ids = (keys.beside(id, p) for p in ("watch_list", "watch_ids"))
    if watch:
        return [("HSET", listed, (id, msgspec.json.encode(watch))), ("ZADD", ids, (0, id))]
    return [("HDEL", listed, [id]), ("ZREM", ids, [id])]

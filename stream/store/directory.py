"""Find names and totals. Each lookup asks every partition once, whatever the store's size."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from redis import Redis

from stream.servers.redis import ask, ask_each
from stream.store.keys import Keys, url_hash


@dataclass(frozen=True, slots=True)
class Listing:
    """One line about a name."""

    name: str
    documents: int
    clusters: int
    changed: int
    """Milliseconds since 1970."""


@dataclass(frozen=True, slots=True)
class Holder:
    """Where a URL is."""

    name: str
    id: str
    cluster: str


@dataclass(frozen=True, slots=True)
class Totals:
    """The sums over all partitions."""

    names: int
    documents: int
    clusters: int
    due: int
    outbox: int
    rejections: dict[str, int]
    extractors: dict[int, int]
    """How many of the stored documents each version of the extractor read."""
    unusable: dict[str, int]
    """By optional field, how many documents gave a value that had to be left out."""
    unmatched: int
    """How many documents with no name mentioned no watched name."""


class Directory:
    """The indexes that the assign agent keeps beside the names."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys

    def names(self) -> Iterator[str]:
        """Every name, a partition at a time, in pages."""
        for partition in range(self._keys.partitions):
            key, after = self._keys.of_partition(partition, "names"), b"-"
            while page := cast(list[bytes], self._client.zrangebylex(key, after, b"+", 0, 1000)):
                yield from (name.decode() for name in page)
                after = b"(" + page[-1]

    def largest(self, limit: int) -> list[Listing]:
        return self._top("largest", limit)

    def latest(self, limit: int) -> list[Listing]:
        return self._top("latest", limit)

    def judged(self, limit: int) -> list[Listing]:
        """The names that were judged last."""
        return self._top("judged", limit)

    def page(self, partition: int, position: int, limit: int) -> list[str]:
        """Some of one partition's names, by their position in byte order."""
        key = self._keys.of_partition(partition, "names")
        names: Any = self._client.zrange(key, position, position + limit - 1)
        return [name.decode() for name in names]

    def around(self, name: str, limit: int) -> list[str]:
        """Up to `limit` alphabetical neighbours on each side, from each partition."""
        after = self._each("names", "zrangebylex", f"[{name}", "+", 0, limit)
        before = self._each("names", "zrevrangebylex", f"({name}", "-", 0, limit)
        return sorted(found.decode() for page in before + after for found in page)

    def listings(self, names: list[str]) -> list[Listing]:
        """A line for each of the names that exists."""
        fields = ("documents", "clusters", "changed")
        asked = (("HMGET", self._keys.of_name(name, "head"), *fields) for name in names)
        rows = zip(names, ask(self._client, asked), strict=True)
        return [Listing(name, *map(int, row)) for name, row in rows if row[0] is not None]

    def holders(self, url: str, limit: int = 100) -> list[Holder]:
        """The documents that have this URL, however it is written, under any name."""
        start = url_hash(url)
        pages = self._each("urls", "zrangebylex", f"[{start} ", f"({start}!", 0, limit)
        holders = []
        for entry in sorted(entry for page in pages for entry in page)[:limit]:
            _, number, name = entry.decode().split(" ", 2)
            found: Any = [
                self._client.hget(self._keys.of_name(name, part), number)
                for part in ("ids", "clusters")
            ]
            if None not in found:
                holders.append(Holder(name, found[0].decode(), found[1].decode()))
        return holders

    def totals(self) -> Totals:
        sums: Counter[str] = Counter()
        for counters in self._each("counters", "hgetall"):
            sums.update({name.decode(): int(count) for name, count in counters.items()})

        def under(start: str) -> dict[str, int]:
            return {n.removeprefix(start): v for n, v in sums.items() if n.startswith(start) and v}

        extractors = Counter({int(version): n for version, n in under("extractor:").items()})
        return Totals(
            names=sum(self._each("names", "zcard")),
            documents=sums["documents"],
            clusters=sums["clusters"],
            due=sum(self._each("due", "zcard")),
            outbox=sum(self._each("outbox", "llen")),
            rejections=under("rejected:"),
            extractors=dict(+extractors),
            unusable=under("unusable:"),
            unmatched=sums["unmatched"],
        )

    def _top(self, part: str, limit: int) -> list[Listing]:
        pages = self._each(part, "zrevrange", 0, max(limit - 1, 0), True)
        ranked = sorted((-score, name.decode()) for page in pages for name, score in page)
        return self.listings([name for _, name in ranked[:limit]])

    def _each(self, part: str, command: str, *arguments: Any) -> list[Any]:
        return ask_each(self._client, self._keys.of_all(part), command, *arguments)

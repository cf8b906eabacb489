"""The index of persons in Redis, and the names whose persons must be formed again."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from more_itertools import chunked
from redis import Redis

from namedis.persons.index import ALL_OF_A_PERSON, Search, name_of
from stream.store.keys import Keys

_SEARCHES_A_CALL = 200
_FIND = """#!lua flags=no-writes
local found = {}
for n = 1, #ARGV, 4 do
  local low, middle, high, reach = unpack(ARGV, n, n + 3)
  found[#found + 1] = {
    redis.call('ZREVRANGEBYLEX', KEYS[1], '(' .. middle, '[' .. low, 'LIMIT', 0, reach),
    redis.call('ZRANGEBYLEX', KEYS[1], '[' .. middle, '(' .. high, 'LIMIT', 0, reach)}
end
return found
"""
_SETTLED = """#!lua flags=allow-oom
for n = 1, #ARGV, 2 do
  if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[n])) == tonumber(ARGV[n + 1]) then
    redis.call('ZREM', KEYS[1], ARGV[n])
  end
end
"""


def tie_mark(term: str) -> str:
    """What stands in `unsettled` for all the names of a term. No name begins with a space."""
    return f" {term}"


class PersonIndex:
    """Each partition holds the entries of its own names. `namedis.persons.index` defines them."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys
        self._find = client.register_script(_FIND)
        self._settled = client.register_script(_SETTLED)

    def find(self, searches: Sequence[Search]) -> set[str]:
        """The names of the entries that the searches reach, as if there were one partition."""
        return {name_of(entry.decode()) for entry in self._entries(searches)}

    def unsettled(self, partition: int, limit: int) -> dict[str, float]:
        """The marks that have waited longest, each with the work offset that last set it."""
        key = self._keys.of_partition(partition, "unsettled")
        marks: Any = self._client.zrange(key, 0, limit - 1, withscores=True)
        return {mark.decode(): offset for mark, offset in marks}

    def marked_names(self, mark: str) -> list[str]:
        if not mark.startswith(" "):
            return [mark]
        return sorted(self.find([Search(mark[1:], reach=ALL_OF_A_PERSON)]))

    def settled(self, partition: int, marks: Mapping[str, float]) -> None:
        """Remove marks, unless they have been set again since they were read."""
        key = self._keys.of_partition(partition, "unsettled")
        self._settled([key], list(chain.from_iterable(marks.items())))

    def _entries(self, searches: Sequence[Search]) -> Iterator[bytes]:
        for piece in chunked(searches, _SEARCHES_A_CALL):
            values = [value for each in piece for value in (*each.bounds(), each.reach)]
            replies: Any = [self._find([key], values) for key in self._keys.of_all("persons")]
            for search, *parts in zip(piece, *replies, strict=True):
                before, after = (sorted(chain(*side)) for side in zip(*parts, strict=True))
                yield from before[-search.reach :] + after[: search.reach]

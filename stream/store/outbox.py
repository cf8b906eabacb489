"""Messages that are decided and stored, but perhaps not yet delivered."""

from typing import Any, NamedTuple

import orjson
from redis import Redis

from stream.store.keys import Keys

_READ = """#!lua flags=no-writes
return {redis.call('HGET', KEYS[1], 'published'), redis.call('LRANGE', KEYS[2], 0, 63)}
"""

# By sequence number, so that running twice, or late, removes nothing that is undelivered.
_TRIM = """#!lua flags=allow-oom
local delivered = tonumber(ARGV[2]) - tonumber(redis.call('HGET', KEYS[1], 'published') or 0)
if delivered > 0 and redis.call('HGET', KEYS[1], 'epoch') == ARGV[1] then
  redis.call('LTRIM', KEYS[2], delivered, -1)
  redis.call('HSET', KEYS[1], 'published', ARGV[2])
end
"""


class OutboxMessage(NamedTuple):
    """A message for the `clusters` or the `rejected` topic."""

    topic: str
    key: bytes | None
    value: bytes

    def pack(self) -> bytes:
        return b"%b %b" % (self.topic.encode(), self.value)

    @staticmethod
    def unpack(packed: bytes) -> "OutboxMessage":
        topic, _, value = packed.partition(b" ")
        key = orjson.loads(value)["name"].encode() if topic == b"clusters" else None
        return OutboxMessage(topic.decode(), key, value)


class Outbox:
    """One partition's letters. They are numbered from 1, and the list holds the untrimmed."""

    def __init__(self, client: Redis, keys: Keys, partition: int, epoch: int) -> None:
        self._keys = [keys.of_partition(partition, part) for part in ("progress", "outbox")]
        self._epoch = epoch
        self._read = client.register_script(_READ)
        self._trim = client.register_script(_TRIM)

    def read(self) -> tuple[list[OutboxMessage], int]:
        """The oldest letters, and the sequence number of the last of them."""
        reply: Any = self._read(self._keys)
        published, entries = reply
        return list(map(OutboxMessage.unpack, entries)), int(published or 0) + len(entries)

    def trim(self, delivered: int) -> None:
        """Remove the letters up to this sequence number."""
        self._trim(self._keys, [self._epoch, delivered])

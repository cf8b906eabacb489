"""Messages that are decided and stored, but perhaps not yet delivered."""

from typing import Any, NamedTuple

import orjson
from redis import Redis

from stream.store.keys import Keys

_POSITION = """#!lua flags=no-writes
local progress = redis.call('HMGET', KEYS[1], 'offset', 'published')
return {tonumber(progress[1] or 0), tonumber(progress[2] or 0), redis.call('LLEN', KEYS[2])}
"""
_READ = """#!lua flags=no-writes
local published = tonumber(redis.call('HGET', KEYS[1], 'published') or 0)
local first = math.max(tonumber(ARGV[1]) - published, 0)
return {published + first, redis.call('LRANGE', KEYS[2], first, first + 255)}
"""

# By sequence number, so that running twice, or late, removes nothing that is undelivered.
TRIM = """#!lua flags=allow-oom
local delivered = tonumber(ARGV[2]) - tonumber(redis.call('HGET', KEYS[1], 'published') or 0)
if delivered > 0 and redis.call('HGET', KEYS[1], 'epoch') == ARGV[1] then
  redis.call('LTRIM', KEYS[2], delivered, -1)
  redis.call('HSET', KEYS[1], 'published', ARGV[2])
end
"""
_KEYS = {b"clusters": "name", b"alerts": "watch"}


class OutboxMessage(NamedTuple):
    """For `clusters`, `alerts`, `rejected` or `work`. Its key is a name or an id."""

    topic: str
    key: bytes | None
    value: bytes

    def pack(self) -> bytes:
        return b"%b %b" % (self.topic.encode(), self.value)

    @staticmethod
    def unpack(packed: bytes) -> "OutboxMessage":
        topic, _, value = packed.partition(b" ")
        if topic == b"rejected":
            return OutboxMessage("rejected", None, value)
        line = orjson.loads(value.partition(b"\n")[0])
        name: str = line[_KEYS[topic]] if topic in _KEYS else line[2] or line[6]
        return OutboxMessage(topic.decode(), name.encode(), value)


class Outboxes:
    """Each partition numbers its messages from 1, and its list holds those not yet trimmed."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._keys = keys
        self._read = client.register_script(_READ)

    def keys(self, partition: int) -> list[str]:
        return [self._keys.of_partition(partition, part) for part in ("progress", "outbox")]

    def read(self, partition: int, after: int = 0) -> tuple[list[OutboxMessage], int]:
        """The oldest messages with a number above `after`, and the number of the last of them."""
        reply: Any = self._read(self.keys(partition), [after])
        skipped, entries = reply
        return list(map(OutboxMessage.unpack, entries)), skipped + len(entries)


def outbox_positions(
    client: Redis, keys: Keys, partitions: list[int]
) -> dict[int, tuple[int, int, int]]:
    """Each partition's offset, and how many outbox messages it has delivered and still holds."""
    script: Any = client.register_script(_POSITION)
    return {
        number: script([keys.of_partition(number, part) for part in ("progress", "outbox")])
        for number in partitions
    }

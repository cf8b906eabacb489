"""Read what a work partition keeps besides its names."""

from typing import Any

from redis import Redis

from stream.store.keys import Keys

_POSITION = """#!lua flags=no-writes
local progress = redis.call('HMGET', KEYS[1], 'offset', 'published')
return {tonumber(progress[1] or 0), tonumber(progress[2] or 0), redis.call('LLEN', KEYS[2])}
"""


def outbox_positions(
    client: Redis, keys: Keys, partitions: list[int]
) -> dict[int, tuple[int, int, int]]:
    """Each partition's offset, and how many outbox messages it has delivered and still holds."""
    script: Any = client.register_script(_POSITION)
    return {
        number: script([keys.of_partition(number, part) for part in ("progress", "outbox")])
        for number in partitions
    }

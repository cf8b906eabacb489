"""Read what a work partition keeps besides its names."""

from collections.abc import Iterator
from typing import Any

from redis import Redis

from stream.errors import Failure
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.recovery.records import PartitionRecord

_DERIVED = ("documents", "clusters", "extractor:", "rejected:")
_WHOLE = """#!lua flags=no-writes
return {redis.call('HGETALL', KEYS[1]), redis.call('HGETALL', KEYS[2]),
        redis.call('LRANGE', KEYS[3], 0, -1)}
"""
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


def read_partition(client: Redis, keys: Keys, number: int) -> PartitionRecord:
    """A partition's progress, counters and outbox at one moment."""
    wanted = [keys.of_partition(number, part) for part in ("progress", "counters", "outbox")]
    reply: Any = client.register_script(_WHOLE)(wanted)
    progress, counters = (dict(zip(flat[::2], flat[1::2], strict=True)) for flat in reply[:2])
    if b"epoch" not in progress:
        raise Failure(f"Redis has no record of work partition {number}. Run `namedis check`.")
    outbox = list(map(OutboxMessage.unpack, reply[2]))
    return PartitionRecord(
        number,
        offset=int(progress.get(b"offset", 0)),
        source_offsets={int(source): offset for source, offset in _under(b"source:", progress)},
        rejections=dict(_under(b"rejected:", counters)),
        undelivered=[each.value for each in outbox if each.topic == "rejected"],
        relayed={int(source): sequence for source, sequence in _under(b"relayed:", progress)},
        relays=[each.pack() for each in outbox if each.topic == "work"],
        counters={what: n for what, n in _under(b"", counters) if not what.startswith(_DERIVED)},
    )


def _under(start: bytes, fields: dict[bytes, bytes]) -> Iterator[tuple[str, int]]:
    for field, value in fields.items():
        if field.startswith(start):
            yield field.removeprefix(start).decode(), int(value)

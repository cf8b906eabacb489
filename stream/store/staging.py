"""Take the bulk out of a large batch, so that its commit holds Redis only for a moment.

A hash with many changes is written in pieces as a copy, which the commit renames into place. So
readers, and the next owner after a crash, see all of the batch or none of it.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from more_itertools import chunked, constrained_batches
from redis import Redis

from stream.store.batch import Batch
from stream.store.changes import Command

_PIECE_ARGUMENTS = 4000
_PIECE_BYTES = 1 << 20
_ABANDONED_SECONDS = 600
"""When a copy expires if its worker has died."""

_REMOVE = """#!lua flags=allow-oom
local epoch, offset = unpack(redis.call('HMGET', KEYS[1], 'epoch', 'offset'))
if epoch == ARGV[1] and offset == ARGV[2] then redis.call('ZREM', KEYS[2], unpack(ARGV, 3)) end
"""


def stage(client: Redis, batch: Batch) -> None:
    """Do ahead what is large, and leave in the batch the few commands that finish it."""
    by_key: dict[str, list[Command]] = defaultdict(list)
    for command in batch.commands:
        by_key[command[1]].append(command)
    for key, commands in by_key.items():
        verbs = {verb for verb, _, _ in commands}
        if verbs <= {"HSET", "HDEL"} and _is_large(commands):
            rest = _copy(client, batch, key, _outcome(commands))
        elif verbs == {"ZREM"} and _is_large(commands):
            rest = _remove_early(client, batch, key, commands)
        else:
            continue
        batch.commands = [*(each for each in batch.commands if each[1] != key), *rest]


def _is_large(commands: Sequence[Command]) -> bool:
    arguments = [each for _, _, some in commands for each in some]
    return len(arguments) > _PIECE_ARGUMENTS or sum(map(len, arguments)) > _PIECE_BYTES


def _outcome(commands: Sequence[Command]) -> dict[bytes, Any]:
    """The value that each field is left with, or None."""
    fields: dict[Any, Any] = {}
    for verb, _, arguments in commands:
        pairs = zip(arguments[::2], arguments[1::2], strict=False)
        fields.update(pairs if verb == "HSET" else dict.fromkeys(arguments))
    return {f.encode() if isinstance(f, str) else f: value for f, value in fields.items()}


def _copy(client: Redis, batch: Batch, key: str, changed: dict[bytes, Any]) -> list[Command]:
    copy, fields = batch.key(f"staged:{secrets.token_hex(8)}"), set[bytes]()
    stored: Iterator[tuple[bytes, Any]] = client.hscan_iter(key, count=200)
    pairs = chain(
        ((field, value) for field, value in stored if field not in changed),
        ((field, value) for field, value in changed.items() if value is not None),
    )
    for piece in constrained_batches(
        pairs, _PIECE_BYTES, _PIECE_ARGUMENTS // 2, lambda pair: len(pair[1]), strict=False
    ):
        pipeline = client.pipeline(transaction=False)
        pipeline.hset(copy, mapping=dict(piece))
        pipeline.expire(copy, _ABANDONED_SECONDS)
        pipeline.execute()
        fields.update(field for field, _ in piece)
    swap: list[Command] = [("SWAPIN", copy, (key, len(fields)))] if fields else []
    return [("UNLINK", key, ()), *swap]


def _remove_early(
    client: Redis, batch: Batch, key: str, commands: Sequence[Command]
) -> list[Command]:
    """Index entries of documents that are about to go. Any owner would remove just these next."""
    remove, start = client.register_script(_REMOVE), batch.start
    for piece in chunked((each for _, _, some in commands for each in some), _PIECE_ARGUMENTS):
        remove([batch.key("progress"), key], [start.epoch, start.offset, *piece])
    return []

"""Fill an emptied Redis. No worker runs, so nothing here has to be atomic."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

from redis import Redis

from namedis.clustering.records import Change, Head, Stored
from namedis.clustering.state import NameState
from stream.recovery.archive import Partition
from stream.store import changes
from stream.store.changes import Summary
from stream.store.encoding import pack_tombstone
from stream.store.keys import Keys, name_hash
from stream.store.outbox import OutboxMessage
from stream.store.segments import Segments

# Even, so that pairs stay together. It bounds a request to a few megabytes for a name of any size.
_ARGUMENTS_A_CALL = 2000


class Writer:
    """Sends commands in bulk. Call `flush` at the end."""

    def __init__(self, client: Redis, keys: Keys, epoch: int) -> None:
        self._keys = keys
        self._epoch = epoch
        self._pipeline: Any = client.pipeline(transaction=False)
        self._queued = 0

    def partition(self, partition: Partition) -> None:
        tag = self._keys.of_partition(partition.number, "")
        marks = {f"source:{source}": mark for source, mark in partition.marks.items()}
        progress = {"epoch": self._epoch, "offset": partition.offset, **marks}
        rejections = {f"rejected:{reason}": n for reason, n in partition.rejections.items()}
        letters = [
            OutboxMessage("rejected", None, message).pack() for message in partition.undelivered
        ]
        self._queue("HSET", f"{tag}progress", _flat(progress.items()))
        self._queue("HSET", f"{tag}counters", _flat(rejections.items()))
        self._queue("RPUSH", f"{tag}outbox", letters)

    def name(self, name: str, stored: Stored, applied: int) -> None:
        """Write a name as one step that brought all its documents would, indexes included."""
        keys, now = self._keys, int(time.time() * 1000)
        state, partition = NameState(name, stored), keys.partition(name)
        whole = Change(
            stored.head,
            documents=dict(stored.documents),
            clusters=dict(stored.clusters),
            decisions=dict(state.decisions.packed),
            judgements=dict(stored.judgements),
            topics=stored.topics,
        )
        before, after = Summary(Head(), 0, 0), Summary.of(state, applied)
        for command in changes.commands(keys, state, Segments(state), whole, before, now):
            self._queue(*command)
        for command in changes.summaries(keys, partition, {name: after}, now):
            self._queue(*command)
        counters = keys.of_partition(partition, "counters")
        self._queue("HINCRBY", counters, ("documents", after.documents))
        self._queue("HINCRBY", counters, ("clusters", after.clusters))

    def forgotten(self, name: str, applied: int) -> None:
        """Have the replay skip a name's work up to its `forget`."""
        tag, hashed = self._keys.of_partition(self._keys.partition(name), ""), name_hash(name)
        self._queue("HSET", f"{tag}versions", (hashed, pack_tombstone(Head(), applied)))
        self._queue("SADD", f"{tag}forgotten", [hashed])

    def flush(self) -> None:
        self._pipeline.execute()
        self._queued = 0

    def _queue(self, command: str, key: str, arguments: Sequence[Any]) -> None:
        for start in range(0, len(arguments), _ARGUMENTS_A_CALL):
            piece = arguments[start : start + _ARGUMENTS_A_CALL]
            self._pipeline.execute_command(command, key, *piece)
            self._queued += len(piece)
            if self._queued >= _ARGUMENTS_A_CALL:
                self.flush()


def _flat(pairs: Iterable[tuple[str, int]]) -> list[str | int]:
    return [value for pair in pairs for value in pair]

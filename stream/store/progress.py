"""How far a work partition has come."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from redis import Redis

from stream.errors import Failure
from stream.servers.sentinels import follow_sentinels
from stream.store.keys import Keys

RECOVERY = "Stop the workers and run `namedis restore` or `namedis rebuild`."


@dataclass(frozen=True, slots=True)
class Progress:
    """The `progress` hash of one partition."""

    epoch: int
    offset: int = 0
    """The next work record to apply."""
    source_offsets: dict[int, int] = field(default_factory=dict)
    """The highest offset applied from each partition of the documents topic."""
    published: int = 0
    """The sequence number of the last outbox entry that was delivered."""
    writer: str = ""
    """A token of the last batch."""
    ahead: int = 0
    """The offset after the furthest record that was applied before its turn."""
    overtakes: int = 0
    """How many batches have applied such records. They leave no trace in `offset`."""
    relayed: dict[int, int] = field(default_factory=dict)
    """The highest `Relay.sequence` applied from each work partition."""

    @property
    def reached(self) -> int:
        """The offset up to which Kafka must still hold the partition."""
        return max(self.offset, self.ahead)


def read_progress(client: Redis, keys: Keys, partition: int) -> Progress | None:
    """The partition's progress. Every partition of a sound deployment has one."""
    found: Any = client.hgetall(keys.of_partition(partition, "progress"))
    fields = {name.decode(): value.decode() for name, value in found.items()}
    if "epoch" not in fields:
        return None
    return Progress(
        epoch=int(fields["epoch"]),
        offset=int(fields.get("offset", 0)),
        source_offsets=_by_partition(fields, "source:"),
        relayed=_by_partition(fields, "relayed:"),
        published=int(fields.get("published", 0)),
        writer=fields.get("writer", ""),
        ahead=int(fields.get("ahead", 0)),
        overtakes=int(fields.get("overtakes", 0)),
    )


def _by_partition(fields: dict[str, str], start: str) -> dict[int, int]:
    return {int(n.removeprefix(start)): int(v) for n, v in fields.items() if n.startswith(start)}


def changed_fields(start: Progress, end: Progress) -> list[str | int]:
    """The fields and values that take the hash from one progress to another."""
    fields: list[str | int] = ["offset", end.offset]
    for source, offset in end.source_offsets.items() - start.source_offsets.items():
        fields += (f"source:{source}", offset)
    for source, sequence in end.relayed.items() - start.relayed.items():
        fields += (f"relayed:{source}", sequence)
    if end.overtakes != start.overtakes:
        fields += ("ahead", end.ahead, "overtakes", end.overtakes)
    return fields


def sound_progress(client: Redis, keys: Keys, partition: int, known: Progress) -> Progress:
    """The progress of a partition that has come at least as far as `known`, or a failure."""
    with suppress(Failure):
        return _checked(read_progress(client, keys, partition), partition, known)
    # A primary that has been replaced still answers, with what it had then.
    follow_sentinels(client)
    return _checked(read_progress(client, keys, partition), partition, known)


def _checked(progress: Progress | None, partition: int, known: Progress) -> Progress:
    if progress is None:
        raise Failure(
            f"Redis has been emptied: it has no record of work partition {partition}. {RECOVERY}"
        )
    if progress.epoch != known.epoch:
        raise Failure(
            f"Work partition {partition} is in epoch {progress.epoch} and this worker in "
            f"{known.epoch}. After a restore or rebuild has finished, start the worker again."
        )
    if progress.offset < known.offset:
        raise Failure(
            f"Redis has fallen behind Kafka: it has applied work partition {partition} up to "
            f"offset {progress.offset}, and Kafka is at {known.offset}. Redis has lost writes, "
            f"or retention has removed work that was not yet applied. {RECOVERY}"
        )
    if progress.overtakes < known.overtakes:
        raise Failure(f"Redis has lost writes to work partition {partition}. {RECOVERY}")
    return progress

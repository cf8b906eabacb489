"""Write whole names while no worker runs. Any command may be sent twice, after a lost reply."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from more_itertools import chunked, flatten
from redis import Redis

from namedis.clusters.records import Head, NameChange, PersonTies
from namedis.clusters.state import NameState
from namedis.inbox import Tally
from namedis.names.normal import name_hash
from namedis.routing import Route
from stream.servers.redis import ask
from stream.store import changes
from stream.store.alerts import is_open, lead_commands, tally_commands
from stream.store.changes import Command, Summary
from stream.store.encoding import pack_tombstone
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.recovery.records import NameRecord, PartitionRecord, RoutingRecord
from stream.store.routes import route_commands
from stream.store.segments import Segments
from stream.store.watches import watch_commands

# Even, so that pairs stay together. It bounds a request to a few megabytes for a name of any size.
_ARGUMENTS_A_CALL = 2000
_NOTHING = Summary(Head(), 0, 0)


def empty_prefix(client: Redis, prefix: str, keep: Iterable[str]) -> None:
    """Remove every key of a deployment but these."""
    kept = {key.encode() for key in keep}
    found = client.scan_iter(f"{prefix}:*", count=1000)
    ask(client, (("UNLINK", key) for key in found if key not in kept))


class Writer:
    """Sends commands in bulk. Call `flush` at the end."""

    def __init__(self, client: Redis, keys: Keys, epoch: int) -> None:
        self.totals: dict[int, Counter[str]] = defaultdict(Counter)
        """What the names written so far add to each partition's counters."""
        self._keys = keys
        self._epoch = epoch
        self._pipeline: Any = client.pipeline(transaction=False)
        self._queued = 0

    def partition(self, record: PartitionRecord) -> None:
        progress = {"epoch": self._epoch, "offset": record.offset}
        progress |= {f"source:{p}": offset for p, offset in record.source_offsets.items()}
        progress |= {f"relayed:{p}": sequence for p, sequence in record.relayed.items()}
        self._set(record.number, "progress", progress)
        rejections = {f"rejected:{reason}": count for reason, count in record.rejections.items()}
        self.counters(record.number, rejections | record.counters)
        self.publish(
            record.number, [OutboxMessage("rejected", None, m) for m in record.undelivered]
        )
        self._queue("RPUSH", self._keys.of_partition(record.number, "outbox"), record.relays)

    def counters(self, partition: int, counts: Mapping[str, int]) -> None:
        self._set(partition, "counters", counts)

    def publish(self, partition: int, messages: Iterable[OutboxMessage]) -> None:
        """Leave messages for the partition's next worker to deliver."""
        key = self._keys.of_partition(partition, "outbox")
        self._queue("RPUSH", key, [message.pack() for message in messages])

    def name(self, record: NameRecord) -> NameState:
        """Write a name as one step that brought all its documents would, indexes included."""
        stored, name = record.stored(), record.name
        state, partition = NameState(name, stored), self._keys.partition(name)
        whole = NameChange(
            stored.head,
            documents=dict(stored.documents),
            clusters=dict(stored.clusters),
            decisions=dict(state.decisions.packed),
            judgements=dict(stored.judgements),
            topics=stored.topics,
            ties=(PersonTies(), stored.ties) if stored.ties else None,
            watches=dict(stored.watches),
            refusals=dict.fromkeys(stored.refusals, True),
            marks=dict(stored.marks),
            levels=dict(stored.levels),
        )
        self._run([("UNLINK", self._keys.of_name(name, "models"), ())])
        self.change(state, whole, record.applied)
        now = int(time.time() * 1000)
        sent = flatten((record.sent.get(n, now), f"{n} {name}") for n in stored.documents)
        self._queue("ZADD", self._keys.of_partition(partition, "sent"), list(sent))
        self.totals[partition].update(changes.gains(whole, _NOTHING, Summary.of(state)))
        return state

    def change(self, state: NameState, change: NameChange, applied: int) -> None:
        """Write what a step has changed, but for its updates and the partition's counters."""
        keys, now = self._keys, int(time.time() * 1000)
        self._run(changes.commands(keys, state, Segments(state), change, _NOTHING, now, applied))
        after = {state.name: Summary.of(state, applied)}
        self._run(changes.summaries(keys, keys.partition(state.name), after, now))

    def forgotten(self, name: str, applied: int) -> None:
        """Have the replay skip a name's work records below this offset."""
        partition, hashed = self._keys.partition(name), name_hash(name)
        self._set(partition, "versions", {hashed: pack_tombstone(Head(), applied)})
        self._queue("SADD", self._keys.of_partition(partition, "forgotten"), [hashed])

    def routing(self, record: RoutingRecord) -> None:
        for watch in record.watches:
            self._run(watch_commands(self._keys, watch.id, watch))
        for id, route in record.reached.items():
            self._run(route_commands(self._keys, id, Route(), route))
        self._set(record.partition, "routes", record.routes)
        for id, inbox in record.inboxes.items():
            for document, lead in inbox.leads.items():
                self._run(lead_commands(self._keys, id, document, None, lead))
            tally = Tally(open=sum(map(is_open, inbox.leads.values())), heard=inbox.heard)
            self._run(tally_commands(self._keys, id, tally))
        for hashed, members in record.refusals.items():
            key = self._keys.of_partition(record.partition, f"refusals:{hashed}")
            self._queue("SADD", key, members)

    def flush(self) -> None:
        self._pipeline.execute()
        self._queued = 0

    def _set(self, partition: int, part: str, fields: Mapping[Any, object]) -> None:
        self._queue("HSET", self._keys.of_partition(partition, part), list(flatten(fields.items())))

    def _run(self, commands: Iterable[Command]) -> None:
        for command, key, arguments in commands:
            if not arguments:
                self._pipeline.execute_command(command, key)
            self._queue(command, key, arguments)

    def _queue(self, command: str, key: str, arguments: Sequence[Any]) -> None:
        for piece in chunked(arguments, _ARGUMENTS_A_CALL):
            self._pipeline.execute_command(command, key, *piece)
            self._queued += len(piece)
            if self._queued >= _ARGUMENTS_A_CALL:
                self.flush()

"""All that one partition writes at once."""

import secrets
from collections import Counter
from dataclasses import replace
from typing import Any

from more_itertools import sliced

from namedis.clusters.records import NameChange
from namedis.clusters.state import NameState
from stream.store import changes
from stream.store.changes import Command, Summary
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.progress import Progress, changed_fields
from stream.store.segments import Segments

# Lua unpacks at most 8,000 values. The number is even, so that pairs stay together.
_ARGUMENTS_A_COMMAND = 4000
_CHECKSUM_BYTES = 32


class Batch:
    """Collects the effects of work records, which take the partition from `start` to `end`."""

    def __init__(self, keys: Keys, partition: int, start: Progress, now: int) -> None:
        self.start = self.end = start
        self.keys = keys
        self.partition = partition
        self.token = secrets.token_hex(8)
        self.commands: list[Command] = []
        self.outbox: list[OutboxMessage] = []
        self.counters: Counter[str] = Counter()
        self.sent: dict[tuple[str, int], int] = {}
        self._now = now
        self._summaries: dict[str, Summary] = {}

    @property
    def written(self) -> Progress:
        """The partition's progress once this is committed."""
        return replace(self.end, writer=self.token)

    def note_overtaking(self, ahead: int) -> None:
        """Records before the offset `ahead` have been applied out of turn."""
        end = self.end
        self.end = replace(end, ahead=max(end.ahead, ahead), overtakes=end.overtakes + 1)

    def rebase(self, start: Progress) -> None:
        """Follow the batches that have overtaken this one."""
        self.start = start
        self.end = replace(self.end, ahead=start.ahead, overtakes=start.overtakes)

    def record(
        self, state: NameState, segments: Segments, change: NameChange, before: Summary, offset: int
    ) -> None:
        """Add the step that the record at `offset` made. If this raises, the batch is as it was."""
        if change == NameChange(before.head):
            return
        messages, after = changes.messages(change), Summary.of(state, offset + 1)
        self.commands += list(
            changes.commands(self.keys, state, segments, change, before, self._now, after.applied)
        )
        self._summaries[state.name] = after
        self.outbox += messages
        self.counters.update(changes.gains(change, before, after))

    def note_sent(self, name: str, number: int, at: int) -> None:
        """A stored document has been sent, which puts off its expiry."""
        self.sent[name, number] = at
        self.commands.append(("ZADD", self.key("sent"), (at, f"{number} {name}")))

    def reject(self, reason: str, message: bytes) -> None:
        self.outbox.append(OutboxMessage("rejected", None, message))
        self.counters[f"rejected:{reason}"] += 1

    def consume_proposal(self, name: str, packed: bytes) -> None:
        """Remove a proposal that has been read, unless a newer one has taken its place."""
        self.commands.append(("UNLINKSAME", self.keys.proposal(name), [packed[-_CHECKSUM_BYTES:]]))

    def script_input(self) -> tuple[list[str], list[Any]]:
        """KEYS and ARGV of `commit.lua`."""
        places = {self.key("progress"): 1, self.key("outbox"): 2}
        flat: list[Any] = [self.start.epoch, self.start.offset, self.start.writer, self.token]
        for command, key, arguments in (*self.commands, *self._closing()):
            place = places.setdefault(key, len(places) + 1)
            for piece in sliced(arguments, _ARGUMENTS_A_COMMAND) if arguments else [()]:
                flat += (command, place, len(piece), *piece)
        return list(places), flat

    def key(self, part: str) -> str:
        return self.keys.of_partition(self.partition, part)

    def _closing(self) -> list[Command]:
        commands = list(changes.summaries(self.keys, self.partition, self._summaries, self._now))
        for name, gain in self.counters.items():
            if gain:
                commands.append(("HINCRBY", self.key("counters"), (name, gain)))
        if self.outbox:
            commands.append(("RPUSH", self.key("outbox"), [each.pack() for each in self.outbox]))
        return [*commands, ("HSET", self.key("progress"), changed_fields(self.start, self.end))]

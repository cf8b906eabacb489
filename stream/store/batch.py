"""All that one partition writes at once, and the script that writes it."""

import hashlib
import secrets
from collections import Counter
from dataclasses import replace
from importlib.resources import files
from typing import Any

from redis import Redis

from namedis.clustering.records import Change
from namedis.clustering.state import NameState
from stream.store import changes
from stream.store.changes import Command, Summary
from stream.store.keys import Keys
from stream.store.outbox import OutboxMessage
from stream.store.progress import Progress
from stream.store.segments import Segments

# Lua unpacks at most 8,000 values. The number is even, so that pairs stay together.
_ARGUMENTS_A_COMMAND = 4000


class Batch:
    """Collects the effects of consecutive work records."""

    def __init__(self, keys: Keys, partition: int, start: Progress, now: int) -> None:
        self.start = start
        self.offset = start.offset
        self.marks = dict(start.marks)
        self.letters: list[OutboxMessage] = []
        self.counters: Counter[str] = Counter()
        self.keys = keys
        self.partition = partition
        self._now = now
        self._ahead = 0
        self._token = secrets.token_hex(8)
        self._commands: list[Command] = []
        self._summaries: dict[str, Summary] = {}

    @property
    def end(self) -> Progress:
        """The partition's progress once this is written."""
        end = replace(self.start, offset=self.offset, marks=self.marks, writer=self._token)
        if self._ahead:
            return replace(end, ahead=max(end.ahead, self._ahead), overtakes=end.overtakes + 1)
        return end

    def rewind(self, ahead: int) -> None:
        """Leave the offset where it was, though records before `ahead` have been applied."""
        self.offset, self.marks, self._ahead = self.start.offset, dict(self.start.marks), ahead

    def record(self, state: NameState, segments: Segments, change: Change, before: Summary) -> None:
        """Add the step that the record at `offset` made. If this raises, the batch is as it was."""
        if change.head == before.head and not (change.judgements or change.decisions):
            return
        letters = changes.letters(change)
        commands = list(changes.commands(self.keys, state, segments, change, before, self._now))
        after = self._summaries[state.name] = Summary.of(state, self.offset + 1)
        self._commands += commands
        self.letters += letters
        self.counters["documents"] += after.documents - before.documents
        self.counters["clusters"] += after.clusters - before.clusters

    def reject(self, reason: str, message: bytes) -> None:
        self.letters.append(OutboxMessage("rejected", None, message))
        self.counters[f"rejected:{reason}"] += 1

    def consume_proposal(self, name: str, packed: bytes) -> None:
        """Remove a proposal that has been read, unless a newer one has taken its place."""
        digest = hashlib.sha1(packed, usedforsecurity=False).hexdigest()
        self._commands.append(("UNLINKSAME", self.keys.proposal(name), [digest]))

    def script_input(self) -> tuple[list[str], list[Any]]:
        """KEYS and ARGV of `commit.lua`."""
        places = {self._key("progress"): 1, self._key("outbox"): 2}
        flat: list[Any] = [self.start.epoch, self.start.offset, self.start.writer, self._token]
        for command, key, arguments in (*self._commands, *self._closing()):
            place = places.setdefault(key, len(places) + 1)
            for start in range(0, len(arguments) or 1, _ARGUMENTS_A_COMMAND):
                piece = arguments[start : start + _ARGUMENTS_A_COMMAND]
                flat += (command, place, len(piece), *piece)
        return list(places), flat

    def _closing(self) -> list[Command]:
        commands = list(changes.summaries(self.keys, self.partition, self._summaries, self._now))
        for name, gain in self.counters.items():
            if gain:
                commands.append(("HINCRBY", self._key("counters"), (name, gain)))
        if self.letters:
            commands.append(("RPUSH", self._key("outbox"), [each.pack() for each in self.letters]))
        progress: list[str | int] = ["offset", self.offset]
        for source, offset in self.marks.items() - self.start.marks.items():
            progress += (f"source:{source}", offset)
        if self._ahead:
            progress += ("ahead", self.end.ahead, "overtakes", self.end.overtakes)
        return [*commands, ("HSET", self._key("progress"), progress)]

    def _key(self, part: str) -> str:
        return self.keys.of_partition(self.partition, part)


class Committer:
    """Writes batches, each in one call."""

    def __init__(self, client: Redis) -> None:
        self._script = client.register_script((files(__package__) / "commit.lua").read_text())

    def commit(self, batch: Batch) -> int | None:
        """The sequence number of the batch's last letter, or None if its start is out of date.

        It is safe to call again when the outcome is unknown.
        """
        keys, arguments = batch.script_input()
        reply: Any = self._script(keys, arguments)
        return None if reply < 0 else int(reply)

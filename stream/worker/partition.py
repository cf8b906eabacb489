"""What a worker knows of one work partition, which is true until another worker writes to it."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice

from stream.errors import Failure
from stream.messages.work import Work, unpack_or_reject
from stream.migrations.work import current_work
from stream.servers.clients import KafkaRecord
from stream.store.keys import Keys
from stream.store.progress import RECOVERY, Progress
from stream.worker.applying import Applier
from stream.worker.position import Position

_WINDOW = 128
"""So many records' names are loaded for a batch, which has time for about as many."""


@dataclass(slots=True)
class SlowJob:
    """The partition's next records, while another thread applies them to a large name."""

    overtaking: Position
    """How far other names' documents have been let past."""
    held_back: set[str]
    """The names with a record before `overtaking` that waits for its turn."""
    nbytes: int = 0
    result: Future[Applier] = field(default_factory=Future)


class WorkPartition:
    """The partition's progress in Redis, and the fetched records that lie past it."""

    def __init__(self, keys: Keys, number: int, progress: Progress) -> None:
        self._keys = keys
        self.number = number
        self.progress = progress
        self.ahead: set[int] = set()
        """The offsets past the partition's own whose records are applied."""
        self.last_turn = 0.0
        self.restart()

    def restart(self) -> None:
        """Drop the records, which Kafka gives again after a rebalance."""
        self.is_open = False
        self.job: SlowJob | None = None
        self._works: deque[Work] = deque()
        self._end: int | None = None

    @property
    def first_offset(self) -> int:
        """The offset of the first record at hand, or 0 if none has been fetched."""
        return 0 if self._end is None else self._end - len(self._works)

    def accept(self, records: Iterable[KafkaRecord]) -> None:
        for record in records:
            if self._end not in (None, record.offset):
                raise Failure(
                    f"Partition {self.number} of {record.topic} jumps from offset {self._end} to "
                    f"{record.offset}: Kafka has lost or removed work. {RECOVERY}"
                )
            self._works.append(current_work(unpack_or_reject(record), self._keys, self.number))
            self._end = record.offset + 1
        if self.first_offset > self.progress.offset:
            self.is_open = False
        elif self.is_open:
            self.move_to(self.progress)

    def move_to(self, progress: Progress) -> None:
        """Note what Redis now holds."""
        self.progress = progress
        while self._works and self.first_offset < progress.offset:
            self._works.popleft()
        self.ahead = {offset for offset in self.ahead if offset >= progress.offset}

    def next_records(self) -> list[Work]:
        """The records whose turn it is or, during a slow job, those that may overtake it."""
        skipped = self.job.overtaking.offset - self.progress.offset if self.job else 0
        return list(islice(self._works, skipped, skipped + _WINDOW))

    def is_ready(self) -> bool:
        return bool(self.next_records() or (self.job and self.job.result.done()))

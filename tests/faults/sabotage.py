"""Ways to break the protocol on purpose. Each runs in a worker's process before it starts."""

from dataclasses import replace

from stream.store.committing import Committer
from stream.store.outbox import Outboxes
from stream.store.progress import read_progress
from stream.worker.loop import Loop
from stream.worker.position import Position


def apply_replays() -> None:
    """The assign stage does not look at a record's source offset."""
    Position.is_replay = lambda *_: False


def ignore_a_former_owners_outbox() -> None:
    Outboxes.read = lambda *_: ([], 0)


def ack_before_forwarding() -> None:
    """As Faust's own `group_by` does."""
    publish = Loop.publish

    def hasty(self, messages):
        self._broker.ack(self._generation, self._reader.offsets())
        self._broker.commit(self._generation)
        publish(self, messages)

    Loop.publish = hasty


def commit_without_comparing() -> None:
    """Whoever writes last wins, be it a former owner."""
    commit = Committer.commit

    def unfenced(self, batches, delivered):
        for batch in batches:
            now = read_progress(self._client, batch.keys, batch.partition)
            batch.start = replace(batch.start, offset=now.offset, writer=now.writer)
        return commit(self, batches, delivered)

    Committer.commit = unfenced

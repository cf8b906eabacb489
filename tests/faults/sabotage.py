"""Ways to break the protocol on purpose. `patch` is a `setattr` that is undone later."""

from dataclasses import replace

from stream.servers.topics import Commit
from stream.store.committing import Committer
from stream.store.outbox import Outboxes
from stream.store.progress import read_progress
from stream.worker.loop import Loop
from stream.worker.position import Position


def apply_replays(patch) -> None:
    """The assign stage does not look at a record's source offset."""
    patch(Position, "is_replay", lambda *_: False)


def ignore_a_former_owners_outbox(patch) -> None:
    patch(Outboxes, "read", lambda *_: ([], 0))


def ack_before_forwarding(patch) -> None:
    """As Faust's own `group_by` does."""
    poll = Loop.poll

    def hasty(self):
        poll(self)
        waiting = (each.waiting for each in self._reader._partitions.values() if each.waiting)
        ends = {(w[-1].topic, w[-1].partition): Commit(w[-1].offset + 1) for w in waiting}
        self._broker.ack(self._generation, ends)
        self._broker.commit(self._generation)
        return True

    patch(Loop, "poll", hasty)


def commit_without_comparing(patch) -> None:
    """Whoever writes last wins, be it a former owner."""
    commit = Committer.commit

    def unfenced(self, batches, delivered):
        for batch in batches:
            now = read_progress(self._client, batch.keys, batch.partition)
            batch.start = replace(batch.start, offset=now.offset, writer=now.writer)
        return commit(self, batches, delivered)

    patch(Committer, "commit", unfenced)

"""Ways to break the protocol on purpose. Each runs in a worker's process before it starts."""

import asyncio
from dataclasses import replace

from stream.store.outbox import Outbox
from stream.worker.applying import Applier
from stream.worker.partition import Partition
from stream.worker.read import Reader


def apply_replays() -> None:
    """The assign agent does not look at a record's source offset."""
    Applier.is_replay = lambda *_: False


def ignore_a_former_owners_outbox() -> None:
    Outbox.read = lambda _: ([], 0)


def ack_before_forwarding() -> None:
    """As Faust's own `group_by` does."""
    handle = Reader.handle

    async def hasty(self, run):
        consumer = self._app.consumer
        consumer.finish(run)
        await consumer._thread.call_thread(consumer._thread.commit_acked)
        await handle(self, run)

    Reader.handle, Reader.ack = hasty, lambda *_: None


def commit_without_comparing() -> None:
    """Whoever writes last wins, be it a former owner."""
    commit = Partition.commit

    async def unfenced(self, applier):
        batch, now = applier.batch, await asyncio.to_thread(self.read_progress)
        batch.start = replace(batch.start, offset=now.offset, writer=now.writer)
        return await commit(self, applier)

    Partition.commit = unfenced

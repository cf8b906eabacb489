"""The assign agent: the only writer of a name. It decides which records go into each batch."""

import asyncio
import logging
from collections.abc import Sequence
from itertools import takewhile

from stream.messages.work import Work, unpack_run
from stream.monitoring import metrics
from stream.servers.redis import ERRORS, is_outage
from stream.worker.applying import Applier
from stream.worker.cache import CachedName
from stream.worker.gathering import Materials
from stream.worker.partition import Overwritten, Partition, Way
from stream.worker.shared import Shared
from stream.worker.transport.inbox import Run

_WINDOW = 128
"""So many records' names are fetched for a batch, which has time for about as many."""
_PATIENCE_SECONDS = 0.03
"""How long other names wait behind a slow record before they overtake it."""
log = logging.getLogger(__name__)


class Assigner:
    """Works on one partition of the work topic."""

    def __init__(self, shared: Shared, number: int) -> None:
        self.partition = Partition(shared, number)
        self._shared = shared
        self._generation = 0
        # A run of the last assignment may still be under way when the next one's first arrives.
        self._handling = asyncio.Lock()

    async def handle(self, run: Run) -> None:
        """Ack a run only when Redis has its effects and Kafka its updates."""
        start = run.records[0].offset if run.records else 0
        works = unpack_run(run.records)
        async with self._handling:
            if run.generation != self._generation or self._offset < start:
                await self.partition.open(start)
                self._generation = run.generation
            while remaining := works[self._offset - start :]:
                if not self._wanted(run):
                    return
                await self._advance(run, remaining)
            self.ack(run)

    def ack(self, run: Run) -> None:
        self._shared.app.consumer.finish(run)

    @property
    def _offset(self) -> int:
        return self.partition.progress.offset

    def _wanted(self, run: Run) -> bool:
        return self._shared.app.consumer.inbox.wanted(run)

    async def _advance(self, run: Run, works: Sequence[Work]) -> None:
        """Write one batch. Names that were taken out of the cache and not written are dropped."""
        next_up = works[:_WINDOW]
        try:
            if not await self._write(Applier.apply_quick, next_up, self._waiting(next_up)):
                await self._write_slowly(run, works)
        except Overwritten:
            metrics.CONFLICTS.inc()
            log.info(f"Work partition {run.partition} was written by another worker; reloading.")
            await self.partition.open()
        except ERRORS as error:
            # A step could not read a feature. It cannot go on half way, so it is done afresh.
            if not is_outage(error):
                raise
            await asyncio.sleep(_PATIENCE_SECONDS)
            await self.partition.open()

    async def _write(self, way: Way, works: Sequence[Work], wanted: Sequence[Work]) -> bool:
        """Apply and write what is quick, given the names of `wanted`. Returns whether any was."""
        partition = self.partition
        with self._shared.cache.lending(work.name for work in wanted) as names:
            materials = self._materials(names)
            await partition.load(materials, False, wanted)
            applier = await partition.apply(materials, way, works)
            moved = bool(applier.applied) or applier.batch.offset > self._offset
            last = await partition.commit(applier) if moved else 0
        await partition.conclude(applier, last)
        return moved

    async def _write_slowly(self, run: Run, works: Sequence[Work]) -> None:
        """Give the first record a thread, and let other names overtake it meanwhile."""
        partition, name = self.partition, works[0].name
        own = list(takewhile(lambda work: work.name == name, works))

        async def prepare(materials: Materials) -> Applier | None:
            async with self._shared.slow_lanes:
                if not self._wanted(run):
                    return None
                await partition.load(materials, True, own)
                return await partition.apply(materials, Applier.apply_slow, own)

        with self._shared.cache.lending([name]) as names:
            slow = asyncio.create_task(prepare(self._materials(names)))
            try:
                await self._overtake(run, list(works), slow)
                applier = await slow
            finally:
                slow.cancel()
            if applier is None:
                return
            applier.batch.start = partition.progress
            last = await partition.commit(applier)
        await partition.conclude(applier, last)

    async def _overtake(
        self, run: Run, works: list[Work], slow: asyncio.Task[Applier | None]
    ) -> None:
        inbox, stuck = self._shared.app.consumer.inbox, {works[0].name}
        await asyncio.wait([slow], timeout=_PATIENCE_SECONDS)
        while not slow.done() and self._wanted(run):
            works += unpack_run(inbox.peek(run, self._offset + len(works)))
            wanted = [work for work in self._waiting(works) if work.name not in stuck][:_WINDOW]
            if not wanted:
                await asyncio.wait([slow], timeout=_PATIENCE_SECONDS)
            elif not await self._write(Applier.apply_ahead, works, wanted):
                stuck.update(work.name for work in wanted)

    def _waiting(self, works: Sequence[Work]) -> list[Work]:
        numbered = enumerate(works, self._offset)
        return [work for offset, work in numbered if offset not in self.partition.ahead]

    def _materials(self, names: dict[str, CachedName]) -> Materials:
        shared = self._shared
        return Materials(shared.store, shared.feature_loader, shared.method, names)

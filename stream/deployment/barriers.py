"""Keep a command from overtaking documents that wait in other partitions of the documents topic.

Its sender notes the end offset of every partition in a header, and the read stage holds the
command back until all before those offsets has been forwarded. No clock is involved. Commands
cannot wait for each other in a circle, because each waits only for what was there before it.
A document with no name is held in the same way, until the watches before it are applied.

With or without a header, a command waits for the nameless documents before it in its own partition,
and a decision for the alerts of all that is before it there.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping

from stream.deployment.workers import Hops
from stream.servers.barrier_header import Barrier
from stream.servers.clients import Admin, KafkaRecord
from stream.servers.topics import KafkaTopic, committed_offsets, first_offsets
from stream.settings import ServerSettings
from stream.store.heartbeats import live_workers
from stream.store.reader import Store

_ASK_SECONDS = 0.1
_OUTAGE_SECONDS = 30
_STANDSTILL_SECONDS = 960
"""Longer than Kafka lets a transaction stay open. Only a false header is waited for so long."""
log = logging.getLogger(__name__)


class Barriers:
    """Tells the read stage when a message may be forwarded."""

    def __init__(
        self,
        admin: Admin,
        servers: ServerSettings,
        topics: Mapping[str, KafkaTopic],
        store: Store,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._admin, self._servers, self._store, self._clock = admin, servers, store, clock
        self._topic, self._work = topics["documents"], topics["work"]
        self._hops: dict[int, Hops] = {}
        self._behind: dict[bool, Counter[int]] = {False: Counter(), True: Counter()}
        """By `Barrier.applied`, the highest offsets that have been waited for."""
        self._forwarded: dict[int, int] = {}
        self._asked = -_ASK_SECONDS
        self._waits: dict[int, tuple[object, float, float]] = {}

    def passed(self, record: KafkaRecord, forwarded: Mapping[int, int], was_held: bool) -> bool:
        """Whether all is done that the record's header names. Raises `Rejected` for a bad one.

        `forwarded` has the next offset of each partition that the caller itself reads.
        """
        if not was_held:
            # After a rebalance, the records before this one may be on their way a second time.
            self._hops.pop(record.partition, None)
        if (barrier := Barrier.of(record, self._topic)) is None:
            return True
        others = barrier.outside(record.partition)
        if self._missing(others, forwarded) and self._clock() >= self._asked + _ASK_SECONDS:
            self._ask()
        if missing := self._missing(others, forwarded):
            return self._stands_still(record, missing)
        ends = Counter(dict(enumerate(barrier.ends)))
        ends[record.partition] = min(ends[record.partition], record.offset)
        if ends <= self._behind[barrier.applied]:
            return True
        return self._hops_are_made(record.partition, ends, barrier.applied)

    def relayed(self, record: KafkaRecord, end: int, applied: bool, was_held: bool) -> bool:
        """Whether the messages before `end` in the record's partition are in their names' own.

        With `applied`, the names must have applied them too, and reported to their watches.
        """
        if not was_held:
            self._hops.pop(record.partition, None)
        if end <= self._behind[applied][record.partition]:
            return True
        ends = Counter({record.partition: record.offset})
        return self._hops_are_made(record.partition, ends, applied)

    def _hops_are_made(self, partition: int, ends: Counter[int], applied: bool = False) -> bool:
        """Watches and nameless documents go through the work topic twice."""
        if partition not in self._hops and (applied or self._store.routes.have_been_used()):
            # Held once, so that the records before it are in the work topic at the next call.
            self._hops[partition] = Hops(self._admin, self._work, self._store, 1 + applied)
            return False
        if partition in self._hops and not self._hops[partition].are_made():
            return False
        self._behind[False] |= ends
        self._behind[applied] |= ends
        return True

    def _missing(self, barrier: Mapping[int, int], own: Mapping[int, int]) -> dict[int, int]:
        reached = {p: max(own.get(p, 0), self._forwarded.get(p, 0)) for p in barrier}
        return {p: reached[p] for p, end in barrier.items() if reached[p] < end}

    def _ask(self) -> None:
        first = first_offsets(self._admin, self._topic)
        committed = committed_offsets(self._admin, self._servers, "documents")
        self._forwarded = first | {p: max(at, first.get(p, 0)) for p, at in committed.items()}
        self._asked = self._clock()

    def _stands_still(self, record: KafkaRecord, missing: Mapping[int, int]) -> bool:
        is_outage = self._is_outage()
        wait, now = (record.offset, missing), self._clock()
        known, since, last = self._waits.get(record.partition, (None, now, now))
        # A long silence means that an outage held this worker up, and the others as well.
        if known != wait or is_outage or now > last + _OUTAGE_SECONDS:
            since = now
        self._waits[record.partition] = (wait, since, now)
        if now < since + _STANDSTILL_SECONDS:
            return False
        log.warning(f"The message {record.partition}:{record.offset} has waited in vain.")
        return True

    def _is_outage(self) -> bool:
        """Whether some worker waits for a server. A full Redis takes no heartbeats."""
        alive = live_workers(self._store.client, self._store.keys.prefix)
        problems = [each.problem for each in alive if each.role == "worker"]
        return not problems or any(problems)

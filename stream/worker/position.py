"""A place in a work partition, with what is needed to tell a repeated record from a new one."""

from dataclasses import replace

from stream.messages.work import Work
from stream.store.progress import Progress


class Position:
    """Each sender writes its records in order, so the highest offset from each is enough."""

    def __init__(self, start: Progress) -> None:
        self.offset = start.offset
        self._source_offsets = dict(start.source_offsets)
        self._relayed = dict(start.relayed)

    def is_replay(self, work: Work) -> bool:
        """Whether an earlier record of the partition was a copy of this one."""
        if work.relay:
            return work.relay.sequence <= self._relayed.get(work.relay.partition, -1)
        if work.source:
            return work.source.offset <= self._source_offsets.get(work.source.partition, -1)
        return False

    def last_relay(self, partition: int, work: Work) -> int:
        """The highest `Relay.sequence` from a partition, up to and including the present record."""
        own = work.relay.sequence if work.relay and work.relay.partition == partition else -1
        return max(own, self._relayed.get(partition, -1))

    def advance(self, work: Work) -> None:
        self.offset += 1
        if self.is_replay(work):
            return
        if work.relay:
            self._relayed[work.relay.partition] = work.relay.sequence
        elif work.source:
            self._source_offsets[work.source.partition] = work.source.offset

    def reached(self, start: Progress) -> Progress:
        """The progress of a partition that has moved on to here."""
        offsets, relayed = dict(self._source_offsets), dict(self._relayed)
        return replace(start, offset=self.offset, source_offsets=offsets, relayed=relayed)

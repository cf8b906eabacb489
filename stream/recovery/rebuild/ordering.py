"""Put one name's messages from several partitions in the order in which they take effect.

Timestamps are their producers' to choose, so none is used. A command follows what its header
names. Without a header it follows what preceded it in the old work topic. Where that is gone too,
it follows every document that it concerns, so that in doubt a removal holds.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from namedis.clusters.inputs import (
    Delete,
    Forget,
    ForgetPerson,
    Input,
    Judgement,
    WatchJudgement,
)
from namedis.evidence.features import Features
from stream.messages.work import Work

_EVERY_DOCUMENT = ""


class Event(NamedTuple):
    """A message, as it concerns one name or one routed id."""

    partition: int
    offset: int
    position: float
    """Its offset in the old work topic: -1 if that has expired, infinity if it never got there."""
    barrier: dict[int, int] | None
    applied: bool
    """Whether the old state had applied it."""
    relayed: bool
    """Whether it came by way of an id, and the old state must say if the name has kept it."""
    by_watch: bool
    """Whether it came by way of an id, and counts only if the name is watched."""
    work: Work
    given: Input | None
    """None for a record that is yet to be relayed."""


def in_effect_order(events: Iterable[Event]) -> list[Event]:
    merge = _Merge(events)
    commands = [each for queue in merge.all.values() for each in queue if not _is_document(each)]
    for command in sorted(commands, key=_urgency):
        merge.advance(command.partition, command.offset + 1)
    for partition, queue in merge.all.items():
        merge.advance(partition, queue[-1].offset + 1)
    return [
        event
        for documents, run in groupby(merge.ordered, _is_document)
        for event in (sorted(run, key=attrgetter("position")) if documents else run)
    ]


class _Merge:
    def __init__(self, events: Iterable[Event]) -> None:
        self.ordered: list[Event] = []
        self.all: dict[int, list[Event]] = defaultdict(list)
        self._last: dict[tuple[int, float, str], int] = {}
        for event in sorted(events, key=attrgetter("partition", "offset")):
            if queue := self.all[event.partition]:
                event = event._replace(position=max(event.position, queue[-1].position))
            queue.append(event)
            for subject in _subjects(event) if _is_document(event) else ():
                self._last[event.partition, event.position, subject] = event.offset
        self._left = {partition: deque(queue) for partition, queue in self.all.items()}

    def advance(self, partition: int, end: int, waiting: frozenset[int] = frozenset()) -> None:
        """Take a partition's events before `end`, and before each command what that follows."""
        queue, waiting = self._left[partition], waiting | {partition}
        while queue and queue[0].offset < end:
            for other in () if _is_document(queue[0]) else sorted(self.all.keys() - waiting):
                self.advance(other, self._barrier(queue[0], other), waiting)
            self.ordered.append(queue.popleft())

    def _barrier(self, command: Event, partition: int) -> int:
        if command.barrier is not None:
            return command.barrier.get(partition, 0)
        queue = self.all[partition]
        earlier = bisect_left(queue, command.position, key=attrgetter("position"))
        lasts = [self._last.get((partition, command.position, s), -1) for s in _subjects(command)]
        return max([queue[earlier - 1].offset if earlier else -1, *lasts]) + 1


def _is_document(event: Event) -> bool:
    return event.work.kind in ("features", "routed")


def _urgency(command: Event) -> tuple[float, int, bool, bool]:
    accepted = sum(command.barrier.values()) + command.offset if command.barrier else 0
    kind = command.work.kind
    ends_watch = kind == "unwatch"
    return command.position, accepted, ends_watch, kind != "forget"


def _subjects(event: Event) -> Iterable[str]:
    """What a document is known by, or what a command knows its documents by."""
    match event.given:
        case None:
            return [event.work.id]
        case Features(id=id, url=url):
            return [_EVERY_DOCUMENT, id, url]
        case Forget():
            return [_EVERY_DOCUMENT]
        case Delete(id, url):
            return [id or url]
        case Judgement(ids=ids) | ForgetPerson(ids=ids):
            return ids
        case WatchJudgement(document=document):
            return [document]
    return []

"""Form the persons of the names that have changed, and tell each name's writer the ids."""

import logging
import time
from collections.abc import Callable

from more_itertools import chunked

from namedis.clusters.inputs import AssignPersons
from namedis.persons.resolver import Resolver
from stream.messages.work import Work, send_works
from stream.refit.names import Stopping
from stream.servers.clients import Publisher
from stream.servers.redis import ERRORS
from stream.store.reader import Store

log = logging.getLogger(__name__)

_MARKS_A_ROUND = 500
_CLUSTERS_A_RECORD = 5000


def settle_persons(
    store: Store, producer: Publisher, deadline: float, go_on: Callable[[], None]
) -> int:
    """Work through the unsettled names until the deadline, and return how many were told of ids.

    A name that takes new ids becomes unsettled again. So if ids were formed from a state that has
    changed meanwhile, or arrive out of date, a later call mends them.
    """
    told, index = 0, store.persons
    while True:
        partitions = range(store.keys.partitions)
        marks = [index.unsettled(partition, _MARKS_A_ROUND) for partition in partitions]
        resolver, works = store.resolver(), list[Work]()
        for name in (name for own in marks for mark in own for name in index.marked_names(mark)):
            go_on()
            works += _assignments(resolver, name)
        send_works(producer, store.keys, works)
        for partition, own in enumerate(marks):
            index.settled(partition, own)
        told += len(works)
        if max(map(len, marks)) < _MARKS_A_ROUND or time.monotonic() > deadline:
            return told


def _assignments(resolver: Resolver, start: str) -> list[Work]:
    try:
        return [
            Work.of(name, AssignPersons(dict(piece)))
            for name, assigned in resolver.settle([start])
            for piece in chunked(assigned.persons.items(), _CLUSTERS_A_RECORD)
        ]
    except (*ERRORS, Stopping):
        raise
    except Exception:
        log.exception(f"The persons of {start!r} could not be formed.")
        return []

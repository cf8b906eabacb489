"""Keep a name that was forgotten from being stored and published again on the way to its `forget`.

It would end up forgotten anyway, but consumers would see it, and the topics would hold it for
another period of retention.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from namedis.clustering.inputs import Forget
from namedis.errors import Rejected
from stream.errors import Failure
from stream.messages.incoming import parse
from stream.messages.mapping import FieldMapping
from stream.messages.work import Work, unpack_or_reject
from stream.recovery.reading import OffsetRange, in_time_order, read_stretch
from stream.recovery.replay import Forward

Forgets = dict[bytes, tuple[int, int]]
"""By name: the partition and offset of its last `forget` in the documents topic."""


def forgets_in_work(
    consumer: Any, stretch: OffsetRange, marks: Mapping[int, int]
) -> dict[str, int]:
    """For each name that this work forgets, the offset after its last `forget`."""
    seen, forgets = dict(marks), {}
    for record in read_stretch(consumer, stretch):
        work = unpack_or_reject(record)
        if work.source and work.source.offset > seen.get(work.source.partition, -1):
            seen[work.source.partition] = work.source.offset
            if work.kind == "forget":
                forgets[work.name] = record.offset + 1
    return forgets


def forgets_in_documents(
    consumer: Any, stretches: Sequence[OffsetRange], mapping: FieldMapping | None
) -> Forgets:
    forgets: Forgets = {}
    for record in in_time_order(consumer, stretches):
        # Spares nearly every page from being parsed twice.
        if b"forget" in (record.value or b"").lower():
            with suppress(Rejected):
                name, item = parse(record.value, record.timestamp, mapping)
                if isinstance(item, Forget):
                    forgets[name.encode()] = (record.partition, record.offset)
    return forgets


def without_forgotten(forwards: Iterable[Forward], forgets: Forgets) -> Iterator[Forward]:
    """Until a name's last `forget`, its records become forgets too: they still move the marks."""
    ahead = dict(forgets)
    for partition, (key, value) in forwards:
        if key in ahead and key and (source := (work := Work.unpack(value)).source):
            value = Work.of(work.name, Forget(), source, "").pack()
            if (source.partition, source.offset) == ahead[key]:
                del ahead[key]
        yield partition, (key, value)
    if ahead:
        raise Failure("Retention removed messages while they were being read. Rebuild again.")

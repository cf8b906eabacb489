"""Follow the clusters topic, for somebody who watches."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from typing import Any

import orjson

from stream.servers.kafka import kafka_failures
from stream.servers.reading import Tail, ranges_of
from stream.settings import ServerSettings

# A repeat follows its original closely, so a watcher need not remember every name.
_REMEMBERED_NAMES = 100_000


def follow(
    settings: ServerSettings, from_start: bool, ready: Callable[[], None]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each update once, with its time. Nothing is missed that is published after `ready()`."""
    ranges = ranges_of(settings, "clusters")
    starts = {each.partition: each.start if from_start else each.end for each in ranges}
    seen: OrderedDict[str, tuple[int, int]] = OrderedDict()
    with closing(Tail(settings, "clusters", starts)) as tail, kafka_failures(settings):
        ready()
        for record in chain.from_iterable(iter(tail.poll, None)):
            try:
                update = orjson.loads(record.value or b"")
                key, place = update["name"], (update["epoch"], update["version"])
            except (orjson.JSONDecodeError, KeyError, TypeError):
                continue  # Somebody else has written to the topic.
            if place > seen.get(key, (0, 0)):
                seen[key] = place
                seen.move_to_end(key)
                if len(seen) > _REMEMBERED_NAMES:
                    seen.popitem(last=False)
                yield record.timestamp, update

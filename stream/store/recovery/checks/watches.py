"""Each watch and the copies that its names hold agree."""

from collections.abc import Iterator

from more_itertools import chunked

from stream.store.damage import Finding
from stream.store.reader import Store


def check_watches(store: Store) -> Iterator[Finding]:
    listed = set()
    for piece in chunked(store.watches, 1000):
        listed |= {(name, watch.id) for watch in piece for name in watch.names}
        for watch in store.watches.pending(piece):
            yield Finding("watch", watch.id, "One of its names lacks it, or has an older one.")
    watched = [name for p in range(store.keys.partitions) for name in store.watches.names(p)]
    for name in sorted({name for name, _ in listed}.difference(watched)):
        yield Finding("watch", name, "It has a watch, but no document is routed to it.")
    for names in chunked(watched, 1000):
        pipeline = store.client.pipeline(transaction=False)
        for name in names:
            pipeline.hkeys(store.keys.of_name(name, "watches"))
        for name, ids in zip(names, pipeline.execute(), strict=True):
            for id in (id.decode() for id in ids if (name, id.decode()) not in listed):
                yield Finding("watch", name, f"It holds {id!r}, and there is no such watch of it.")

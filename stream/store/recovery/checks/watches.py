"""Each watch agrees with its names' copies, and its inbox with its indexes and documents."""

from collections.abc import Iterator
from typing import Any

from more_itertools import chunked

from stream.servers.redis import ask
from stream.store.alerts import identity_of, index_entries, is_listed_for_all, is_open
from stream.store.damage import Finding
from stream.store.encoding import unpack_marks
from stream.store.keys import WATCH_PARTS
from stream.store.reader import Store

_STALE = """#!lua flags=no-writes
return redis.call('ZSCORE', KEYS[1], ARGV[1]) and not redis.call('ZSCORE', KEYS[2], ARGV[1])
"""


def check_watches(store: Store) -> Iterator[Finding]:
    listed = set()
    for piece in chunked(store.watches, 1000):
        listed |= {(name, watch.id) for watch in piece for name in watch.names}
        for watch in store.watches.pending(piece):
            yield Finding("watch", watch.id, "One of its names lacks it, or has an older one.")
    watched = [name for p in range(store.keys.partitions) for name in store.watches.names(p)]
    for name in sorted({name for name, _ in listed}.difference(watched)):
        yield Finding("watch", name, "It has a watch, but no document is routed to it.")
    held = ask(store.client, (("HKEYS", store.keys.of_name(name, "watches")) for name in watched))
    for name, ids in zip(watched, held, strict=True):
        for id in (id.decode() for id in ids if (name, id.decode()) not in listed):
            yield Finding("watch", name, f"It holds {id!r}, and there is no such watch of it.")


def with_an_inbox(store: Store, watches: list[str]) -> list[str]:
    keys = (store.keys.of_watch(id, part) for id in watches for part in WATCH_PARTS)
    found = chunked(ask(store.client, (("EXISTS", key) for key in keys)), len(WATCH_PARTS))
    return [id for id, exist in zip(watches, found, strict=True) if any(exist)]


def check_inbox(store: Store, watch: str) -> Iterator[Finding]:
    """A watch's own index and counts are those of its alerts."""
    inbox = store.alerts.whole(watch)
    wanted = {each for id, lead in inbox.leads.items() for each in index_entries(watch, id, lead)}
    if wanted != inbox.entries:
        yield Finding("alert", watch, "Its index does not list just its alerts.")
    count = sum(map(is_open, inbox.leads.values()))
    if (inbox.tally.open, inbox.is_listed_open) != (count, count > 0):
        yield Finding("alert", watch, f"It has {count} open alerts, and is not counted so.")
    key = store.keys.beside(watch, "alerts")
    listed = [each for each in inbox.entries if is_listed_for_all(each)]
    if None in ask(store.client, (("ZSCORE", key, each) for each in listed)):
        yield Finding("alert", watch, "One of its alerts is missing from the list of all.")


def check_sightings(store: Store, watch: str) -> Iterator[Finding]:
    """Each name that an inbox has heard from will tell it when the document goes."""
    leads = store.alerts.whole(watch).leads.values()
    seen = [each for lead in leads for each in lead.sightings]
    asked = (("HGET", store.keys.of_name(each.name, "marks"), each.document) for each in seen)
    for each, marks in zip(seen, ask(store.client, asked), strict=True):
        if not marks or watch not in unpack_marks(marks):
            detail = f"It holds {each.document!r}, and the name {each.name!r} does not know that."
            yield Finding("alert", watch, detail)


def check_leftovers(store: Store, watches: set[str]) -> Iterator[Finding]:
    """No inbox outlasts its watch, and no entry of the list of all its alert."""
    keys, client = store.keys, store.client
    for key in client.scan_iter(f"{keys.prefix}:{{*}}:inbox*", count=1000):
        _, _, part, id = key.decode(errors="replace").split(":", 3)
        if part in WATCH_PARTS and id not in watches and not store.watches.get([id])[0]:
            yield Finding("leftover", key.decode(errors="replace"), "It belongs to no watch.")
    stale: Any = client.register_script(_STALE)
    for key in keys.of_all("alerts"):
        for entries in chunked((entry for entry, _ in client.zscan_iter(key, count=1000)), 1000):
            own = [(keys.of_watch(identity_of(each)[0], "inbox_index"), each) for each in entries]
            scores = ask(client, (("ZSCORE", *pair) for pair in own))
            for (index, entry), score in zip(own, scores, strict=True):
                if score is None and stale([key, index], [entry]):
                    yield Finding("leftover", key, f"Its entry {entry.decode()!r} leads nowhere.")

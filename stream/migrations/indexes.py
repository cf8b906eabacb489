"""Build the indexes of words and URLs again, from the names that they point to."""

from collections.abc import Iterable

from more_itertools import chunked

from namedis.persons.index import fact_entries, name_entries, tie_entries
from stream.store.changes import url_entries
from stream.store.lookup import term_entries
from stream.store.reader import Store

_PIECE = 1000


def reindex(store: Store) -> None:
    """Call while no worker writes. After a crash, a second call does the same again."""
    keys = store.keys

    def add(part: str, name: str, entries: Iterable[str]) -> None:
        if scored := dict.fromkeys(entries, 0):
            store.client.zadd(keys.beside(name, part), scored)

    for part in ("terms", "watched_terms", "urls", "persons"):
        for key in keys.of_all(part):
            store.client.unlink(key)
    for name in store.directory.names():
        add("terms", name, term_entries(name))
        light = store.load_light(name)
        add("persons", name, name_entries(name) | tie_entries(name, light.stored.ties))
        add("unsettled", name, [name])
        on_watches = [each.at for held in light.stored.watches.values() for each in held.judgements]
        if times := [each.at for each in light.stored.judgements.values()] + on_watches:
            store.client.zadd(keys.beside(name, "judged"), {name: max(times)})
        for numbers in chunked(light.ids, _PIECE):
            documents = dict(store.loader.features(name, numbers))
            add("urls", name, url_entries(name, documents))
            add("persons", name, fact_entries(name, (d.packed_facts for d in documents.values())))
    for partition in range(keys.partitions):
        for name in store.watches.names(partition):
            add("watched_terms", name, term_entries(name))

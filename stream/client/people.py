"""Name a person by their documents, for a `forget` that must outlast the cluster's id."""

from contextlib import closing

from namedis.errors import Rejected
from stream.messages.decoding import Record
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.reader import Store


def person_fields(servers: ServerSettings, name: str, cluster: str) -> Record:
    """The `cluster` and `ids` of a `forget`. An id that has merged stands for what it became."""
    store = Store.open(servers)
    with closing(store.client), redis_failures(servers):
        light, current = store.load_light(name), store.became(name, cluster.strip())
    ids = [light.ids[number] for number, of in light.stored.clusters.items() if of == current]
    if not ids:
        raise Rejected("unknown_cluster", f"The name {name!r} has no cluster {cluster!r}.")
    return {"cluster": current, "ids": ids}

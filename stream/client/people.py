"""Name a person by their documents, for a `forget` that must outlast the clusters' ids."""

from contextlib import closing

from namedis.clusters.state import NameState
from namedis.errors import Rejected
from namedis.persons.index import person_searches
from stream.messages.decoding import Record
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.reader import Store


def person_fields(servers: ServerSettings, name: str, cluster: str) -> list[Record]:
    """The `name`, `cluster` and `ids` of a `forget` for each cluster of the person.

    A cluster id that has merged stands for what it became.
    """
    store = Store.open(servers)

    def read(name: str) -> NameState:
        light = store.load_light(name)
        return NameState(name, light.stored, None, light.ids)

    with closing(store.client), redis_failures(servers):
        state, current = read(name), store.became(name, cluster.strip())
        if current not in state.members:
            raise Rejected("unknown_cluster", f"The name {name!r} has no cluster {cluster!r}.")
        person = state.person_of(current)
        others = sorted(store.persons.find(person_searches(person)) - {name})
        fields: list[Record] = [
            {
                "name": each.name,
                "cluster": id,
                "ids": [each.ids[n] for n in sorted(each.members[id])],
            }
            for each in (state, *map(read, others))
            for id in each.clusters_of(person)
        ]
        # Given a cluster, a worker would go by the person ids, which a correction has outdated.
        if fields[1:] and (kept := store.resolver().remaining(name, current)):
            return [{"name": each.name, "ids": list(each.mentions)} for each in kept]
        return fields

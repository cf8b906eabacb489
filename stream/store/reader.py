"""The read side of the store, for commands, the console and the refit worker."""

from collections.abc import Iterator
from typing import Any, Self, cast

import orjson
from redis import Redis

from namedis.clusters.records import Head, Stored
from namedis.clusters.state import NameState
from namedis.evidence.features import Bag, total
from namedis.methods.interface import Method
from namedis.persons.resolver import Resolver
from namedis.registry import make_method
from namedis.settings import Settings
from stream.errors import Failure
from stream.servers.redis import connect_redis, redis_failures
from stream.settings import ServerSettings
from stream.store import encoding
from stream.store.alerts import Alerts
from stream.store.deployment import Deployment, read_deployment
from stream.store.directory import Directory
from stream.store.keys import Keys
from stream.store.loading import Loader, Snapshot
from stream.store.lookup import TermIndex
from stream.store.model import ModelStore
from stream.store.persons import PersonIndex
from stream.store.refits import RefitStore
from stream.store.routes import Routes
from stream.store.watches import Watches


class Store:
    """A deployment's state. Names are normalised ones; an unknown name reads as empty."""

    def __init__(self, client: Redis, prefix: str, deployment: Deployment) -> None:
        self.client = client
        self.deployment = deployment
        self.keys = Keys(prefix, deployment.partitions)
        self.loader = Loader(client, self.keys)
        self.directory = Directory(client, self.keys)
        self.terms = TermIndex(client, self.keys, "terms")
        self.watched_terms = TermIndex(client, self.keys, "watched_terms")
        self.alerts = Alerts(client, self.keys)
        self.persons = PersonIndex(client, self.keys)
        self.watches = Watches(client, self.keys)
        self.routes = Routes(client, self.keys)
        self.refits = RefitStore(client, self.keys)
        self.models = ModelStore(client, prefix)

    @classmethod
    def open(cls, settings: ServerSettings) -> Self:
        """Connect to a deployment that exists, or fail in one line."""
        client = connect_redis(settings)
        with redis_failures(settings):
            deployment = read_deployment(client, settings.prefix)
        if deployment is None:
            raise Failure(
                f"Redis at {settings.redis_address} holds no deployment with the prefix "
                f"{settings.prefix}. The first `namedis worker` creates it."
            )
        return cls(client, settings.prefix, deployment)

    def method(self) -> Method:
        """The deployment's method, with its settings."""
        return make_method(self.deployment.method, Settings.from_toml(self.deployment.settings))

    def resolver(self) -> Resolver:
        """What reads and forms persons. It keeps the names that it reads, so use it briefly."""
        return Resolver(self.persons, lambda name: NameState(name, self.load(name)))

    def mark_outdated(self) -> int:
        """Make the names due whose refit had other settings. This reads every name's head."""
        return self.refits.mark_outdated(self.directory.names(), self.deployment.refit_from)

    def head(self, name: str) -> Head:
        return self.loader.head(name)

    def load(self, name: str) -> Stored:
        """The whole name, as it was at one moment."""
        return self.loader.whole(name).stored

    def load_light(self, name: str) -> Snapshot:
        """The name at one moment, with document ids in place of features."""
        return self.loader.light(name)

    def language_model(self, name: str, cluster: str, light: Snapshot | None = None) -> Bag:
        """A cluster's term counts: its sealed segments plus the members that came since."""
        return dict(self.language_models(name, cluster, light)).get(cluster, total([]))

    def language_models(
        self, name: str, only: str | None = None, light: Snapshot | None = None
    ) -> Iterator[tuple[str, Bag]]:
        """Each cluster's term counts. One that loses a member while it is read may lack it."""
        snapshot = light or self.loader.light(name)
        loose: dict[str, set[int]] = {}
        for number, cluster in snapshot.stored.clusters.items():
            loose.setdefault(cluster, set()).add(number)
        sealed: dict[str | None, list[tuple[int, ...]]] = {}
        for members in snapshot.segments:
            sealed.setdefault(snapshot.stored.clusters.get(members[0]), []).append(members)
        for cluster, numbers in loose.items():
            if only in (None, cluster):
                yield cluster, total(self._bags(name, numbers, sealed.get(cluster, [])))

    def history(self, name: str) -> list[dict[str, Any]]:
        """The latest updates, newest first, with counts in place of document ids."""
        entries: Any = self.client.lrange(self.keys.of_name(name, "history"), 0, -1)
        return [orjson.loads(entry) for entry in entries]

    def origin(self, name: str, cluster: str) -> dict[str, Any] | None:
        """The entry of the history in which a living cluster began, however long ago."""
        entry: Any = self.client.hget(self.keys.of_name(name, "origins"), cluster)
        return orjson.loads(entry) if entry else None

    def became(self, name: str, cluster: str) -> str:
        """Follow a cluster id through its merges. One that never merged is itself."""
        key = self.keys.of_name(name, "merged")
        while into := cast(bytes | None, self.client.hget(key, cluster)):
            cluster = into.decode()
        return cluster

    def _bags(self, name: str, loose: set[int], sealed: list[tuple[int, ...]]) -> Iterator[Bag]:
        key = self.keys.of_name(name, "models")
        for members in sealed:
            packed: Any = self.client.hget(key, encoding.pack_members(members))
            if packed is not None:
                loose.difference_update(members)
                yield encoding.unpack_bag(packed)
        for _, features in self.loader.features(name, sorted(loose)):
            yield features.bag

"""Write to the store as the assign stage does, with no Kafka."""

from dataclasses import replace

from namedis import Document
from namedis.background.model import Model
from namedis.clusters.step import step
from namedis.evidence.analysis import extract
from namedis.settings import Settings
from stream.store.batch import Batch
from stream.store.changes import Summary
from stream.store.committing import Committer
from stream.store.deployment import Deployment, create_deployment
from stream.store.progress import read_progress
from stream.store.reader import Store
from stream.worker.cache import CachedName


class Writer:
    """The owner of a deployment's only partition."""

    def __init__(self, client, prefix, method="spc-cos"):
        record = create_deployment(client, prefix, Deployment(method, Settings().to_toml(), 1, 1))
        self.store = Store(client, prefix, record)
        self.committer = Committer(client, self.store.keys, record.epoch)
        self.names = {}
        self._method, self._model = self.store.method(), Model()

    def batch(self, name, *inputs):
        store = self.store
        batch = Batch(store.keys, 0, read_progress(store.client, store.keys, 0), now=1)
        if name not in self.names:
            self.names[name] = CachedName.of(name, store.loader.whole(name), None)
        held = self.names[name]
        for given in inputs:
            features = extract(given) if isinstance(given, Document) else given
            before = Summary.of(held.state)
            change = step(held.live, features, self._method, self._model)
            batch.record(held.state, held.segments, change, before, batch.end.offset)
            batch.end = replace(batch.end, offset=batch.end.offset + 1)
        return batch

    def commit(self, batch):
        """The number of the outbox's last message, or None."""
        return self.committer.commit([batch], {}).get(0)

    def trim(self, delivered):
        self.committer.commit([], {0: delivered})

    def write(self, name, *inputs):
        self.trim(self.commit(self.batch(name, *inputs)))

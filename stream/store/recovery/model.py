"""Carry the shared model into a new epoch. Its counts are derived, so they are made again."""

from dataclasses import replace

from more_itertools import chunked
from redis import Redis

from namedis.background.model import DOCUMENTS_IN_ALL, Model, Share
from namedis.clusters.state import NameState
from namedis.names.normal import name_hash
from namedis.perplexity.census import Census
from stream.store.keys import Keys
from stream.store.model import CountedShare, ModelStore
from stream.store.refits import RefitStore

_SHARES_A_CALL = 200


def operator_choices(census: Census) -> Census:
    """The imported names, pins, boundaries and rule, without anything counted in pages."""
    cold = Census()
    return replace(census, people=cold.people, sightings=cold.sightings)


def without_pins_of_forgotten(census: Census, client: Redis, keys: Keys) -> Census:
    """A pin holds its name, and goes only at the refit after a `forget`."""
    forgotten = RefitStore(client, keys).members("forgotten")
    for name in [name for name in census.pins if name_hash(name) in forgotten]:
        census = census.without(name)
    return census


class Recount:
    """Takes the names as they are restored, and publishes their model."""

    def __init__(self) -> None:
        self._shares: list[tuple[str, CountedShare]] = []
        self._documents = 0

    def add(self, state: NameState) -> None:
        if self._documents < DOCUMENTS_IN_ALL:
            share = Share.of(state.documents.values())
            counted = CountedShare(state.head.born, state.head.revision, share)
            self._shares.append((name_hash(state.name), counted))
            self._documents += share.documents

    def publish(self, models: ModelStore, version: int, choices: Census) -> None:
        """Go on from `version`: a name takes no proposal from a model older than its last."""
        present = Model(models.version())
        for piece in chunked(self._shares, _SHARES_A_CALL):
            models.publish(present, present, 0, dict(piece))
        shares = [counted.share for _, counted in self._shares]
        model = Model(version, census=choices).updated([], shares)
        models.publish(present, model, self._documents, {})

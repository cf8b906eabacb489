"""The shared model is the sum of the shares of names that exist."""

from collections.abc import Iterator

from more_itertools import chunked

from namedis.background.model import Model
from namedis.names.normal import name_hash
from stream.store.damage import Finding
from stream.store.model import ModelStore, model_key
from stream.store.reader import Store
from stream.store.recovery.model import operator_choices
from stream.store.refits import RefitStore


def check_sum(store: Store) -> list[Finding] | None:
    """None if a new version was published meanwhile."""
    models = ModelStore(store.client, store.keys.prefix)
    model = models.load()
    summed = Model(census=operator_choices(model.census))
    for piece in chunked(_counted(store), 5000):
        summed = summed.updated([], [share for share in models.shares(piece) if share])
    if models.version() != model.version:
        return None
    if (summed.terms, summed.census) == (model.terms, model.census):
        return []
    return [Finding("model", "the model", "Its counts are not the sum of the names' shares.")]


def check_shares(store: Store) -> Iterator[Finding]:
    """The share of a forgotten name is gone, or is marked to go at the next refit."""
    counted = _counted(store)
    ownerless = counted.keys() - map(name_hash, store.directory.names())
    ownerless -= RefitStore(store.client, store.keys).members("forgotten").keys()
    now = _counted(store) if ownerless else {}
    for hashed in sorted(ownerless):
        if now.get(hashed) == counted[hashed]:
            yield Finding("leftover", "the model", f"The share {hashed} belongs to no name.")


def _counted(store: Store) -> dict[str, bytes]:
    found = store.client.hscan_iter(model_key(store.keys.prefix, "counted"), count=1000)
    return {hashed.decode(): mark for hashed, mark in found}

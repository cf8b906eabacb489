"""Find the names whose last refit used settings that have since been changed."""

from more_itertools import chunked

from stream.store.reader import Store
from stream.store.refits import RefitStore


def mark_outdated(store: Store) -> int:
    """Make them due, and return how many there are. This reads every name's head."""
    refits, count = RefitStore(store.client, store.keys), 0
    for names in chunked(store.directory.names(), 1000):
        for name, (model,) in zip(names, refits.heads(names, "fitted_model"), strict=True):
            if model < store.deployment.refit_from:
                refits.mark_due(name)
                count += 1
    return count

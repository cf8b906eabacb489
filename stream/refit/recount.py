"""Bring the shared model up to date, from the changed names alone, and find changed classes."""

from collections.abc import Callable
from dataclasses import replace

from namedis.background.model import DOCUMENTS_IN_ALL, DOCUMENTS_PER_NAME, Model, Share, sample
from namedis.names.normal import name_hash
from stream.store.model import CountedShare, ModelStore
from stream.store.reader import Store
from stream.store.refits import RefitStore

_DOCUMENTS_A_CYCLE = 50_000
"""Bounds the script that publishes. What a backlog leaves over is counted in later cycles."""
_NAMES_A_CYCLE = 20_000
_PAGE = 1000


def recount(store: Store, models: ModelStore, check_time: Callable[[], None]) -> Model:
    """Swap the shares of changed names, drop those of forgotten ones, and publish the result."""
    refits = store.refits
    while True:
        old, documents = models.load(), models.status().documents
        forgotten, uncounted = refits.members("forgotten"), refits.members("uncounted")
        names = list(dict.fromkeys([*uncounted, *refits.due(postponed=True)]))
        stale = _stale(refits, models, names, DOCUMENTS_IN_ALL - documents)
        changes: dict[str, CountedShare | None] = dict.fromkeys(forgotten)
        effort = 0
        for name, stays in stale.items():
            # A name that is back after a `forget` waits a cycle: it may be forgotten again
            # before its mark is cleared below, and its share would then stay for good.
            if name_hash(name) not in forgotten and effort < _DOCUMENTS_A_CYCLE:
                check_time()
                counted = changes[name_hash(name)] = _count(store, name) if stays else None
                effort += counted.share.documents if counted else 0
        new, documents = _next_model(old, documents, models, changes, set(forgotten))
        if not changes or models.publish(old, new, documents, changes):
            pending = {name for name in stale if name_hash(name) not in forgotten}
            refits.discard("uncounted", {n: p for n, p in uncounted.items() if n not in pending})
            refits.discard("forgotten", forgotten)
            return new


def _stale(refits: RefitStore, models: ModelStore, names: list[str], room: int) -> dict[str, bool]:
    """The names whose share must change, each with whether the model has room for it.

    Names that are in the model can outgrow its bound. Then changed ones leave until it holds.
    """
    stale, excess = {}, -room
    marks = models.counted([name_hash(name) for name in names])
    heads = refits.heads(names, "born", "revision", "documents")
    for name, mark, (born, revision, size) in zip(names, marks, heads, strict=True):
        if mark is None and size and room > 0:
            stale[name] = True
            room -= min(size, DOCUMENTS_PER_NAME)
        elif mark is not None and mark != (born, revision):
            stale[name] = excess <= 0
            excess -= min(size, DOCUMENTS_PER_NAME)
    return stale


def _count(store: Store, name: str) -> CountedShare | None:
    light = store.load_light(name)
    chosen = sample(light.ids, light.ids.__getitem__)
    share = Share.of(features for _, features in store.loader.features(name, chosen))
    head = light.stored.head
    return CountedShare(head.born, head.revision, share) if share.documents else None


def _next_model(
    model: Model,
    documents: int,
    models: ModelStore,
    changes: dict[str, CountedShare | None],
    forgotten: set[str],
) -> tuple[Model, int]:
    removed: list[Share] = []
    added: list[Share] = []
    for before, counted in zip(models.shares(list(changes)), changes.values(), strict=True):
        after = counted.share if counted else None
        if before != after:
            removed += [before] if before else []
            added += [after] if after else []
    # A `forget` always makes a version, so that a count that began before it cannot be published.
    if not (removed or added or forgotten):
        return model, documents
    model = model.updated(removed, added)
    for name in [name for name in model.census.pins if name_hash(name) in forgotten]:
        model = replace(model, census=model.census.without(name))
    gain = sum(share.documents for share in added) - sum(share.documents for share in removed)
    return model, documents + gain


def sweep(store: Store, model: Model) -> None:
    """Mark as due the next names whose class or settings are not those of their refit.

    Any new page can move a class boundary, so there is no list of the names affected. A cursor goes
    round all names, a bounded number each cycle, and rests once a whole round has seen one model.
    """
    refits, models = store.refits, store.models
    begun, partition, position = models.sweep_cursor()
    seen = 0
    while seen < _NAMES_A_CYCLE:
        if partition >= store.keys.partitions:
            if begun == model.version:
                break
            partition = position = 0
        if partition == position == 0:
            begun = model.version
        names = store.directory.page(partition, position, _PAGE)
        heads = refits.heads(names, "fitted_perplexity", "fitted_model", "pinned_bearers")
        for name, (perplexity, fitted, pinned) in zip(names, heads, strict=True):
            if (
                fitted < store.deployment.refit_from
                or perplexity != model.census.estimate(name).rank
                or pinned != model.census.pinned_bearers(name)
            ):
                refits.mark_due(name)
        seen += len(names)
        partition, position = (partition, position + _PAGE) if names else (partition + 1, 0)
    models.move_sweep_cursor(begun, partition, position)

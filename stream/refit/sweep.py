"""Find the names whose perplexity class has changed although their documents have not.

Any new page can move a class boundary, so there is no list of the names affected. A cursor goes
round all names, a bounded number each cycle, and rests once a whole round has seen one model.
"""

from namedis.background.model import Model
from stream.store.model import ModelStore
from stream.store.reader import Store
from stream.store.refits import RefitStore

_NAMES_A_CYCLE = 20_000
_PAGE = 1000


def sweep(store: Store, model: Model) -> None:
    """Mark as due the next names whose class or settings are not those of their refit."""
    refits = RefitStore(store.client, store.keys)
    models = ModelStore(store.client, store.keys.prefix)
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
        heads = refits.heads(names, "fitted_perplexity", "fitted_model")
        for name, (perplexity, fitted) in zip(names, heads, strict=True):
            if (
                fitted < store.deployment.refit_from
                or perplexity != model.census.estimate(name).rank
            ):
                refits.mark_due(name)
        seen += len(names)
        partition, position = (partition, position + _PAGE) if names else (partition + 1, 0)
    models.move_sweep_cursor(begun, partition, position)

"""B³ F through the product's own step, each name under settings that were fitted without it."""

from collections.abc import Iterator, Mapping, Sequence

from benchmarks.accuracy.corpora import Bed
from benchmarks.accuracy.intervals import over_names, over_sources
from namedis.background.model import Model
from namedis.clustering.in_memory import InMemoryClusterer
from namedis.evaluation.measures import score
from namedis.evaluation.trials import trials_of
from namedis.evaluation.tuning import Tuning, tune
from namedis.features.record import Features
from namedis.methods.linked import Linked, LinkedSettings
from namedis.names.normal import normalise_name

STAGES = (
    "Fitted model, online",
    "Fitted model, refitted",
    "New deployment with one name, online",
    "New deployment with one name, refitted",
)
Clusters = list[set[str]]


def cross_validate(beds: Mapping[str, Bed]) -> Tuning:
    """One set of settings for pages and snippets alike. The pooled name has no say."""
    start, fitted = LinkedSettings(), (beds["Pages"], beds["Snippets"])
    trials = [t for bed in fitted for t in trials_of(bed.corpus, bed.features, bed.model, start)]
    return tune(trials, start, reach=6)


def column(bed: Bed, tuning: Tuning) -> list[str]:
    """A bed's figure at each of the stages."""
    held_out = {each.name: each.settings for each in tuning.held_out}
    runs = []
    for labelled in bed.corpus.names:
        name = normalise_name(labelled.name)
        method = Linked(held_out.get(name, tuning.settings))
        runs.append((list(_stages(name, bed.features[name], method, bed.model)), labelled.people))
    if len(runs) == 1:
        return [over_sources(clusters, runs[0][1]) for clusters in runs[0][0]]
    return [
        over_names([score(stages[stage], people).bcubed_f for stages, people in runs])
        for stage in range(len(STAGES))
    ]


def _stages(
    name: str, documents: Sequence[Features], method: Linked, model: Model
) -> Iterator[Clusters]:
    for fitted in (model, None):
        memory = InMemoryClusterer(method, fitted)
        for document in documents:
            memory.apply(name, document)
        yield _clusters(memory, name)
        if fitted is None:
            memory.recount()
        list(memory.refit_names())
        yield _clusters(memory, name)


def _clusters(memory: InMemoryClusterer, name: str) -> Clusters:
    state = memory.states[name]
    return [{state.ids[number] for number in each} for each in state.members.values()]

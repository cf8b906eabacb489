"""Cluster a labelled corpus with the service's own step, and score the result."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import probability
from namedis.clusters.signals import signals
from namedis.errors import Rejected
from namedis.evaluation.corpus import Corpus, LabelledName
from namedis.evaluation.measures import Scores, mean, score
from namedis.evaluation.reliability import Reliability, outcomes, reliability
from namedis.evidence.analysis import extract
from namedis.evidence.features import Features
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Method
from namedis.names.normal import normalise_name

Extracted = Mapping[str, Sequence[Features]]
"""Each normalised name's readable documents, in order of arrival."""

Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Shows progress: given items, what is being done and how many there are, it yields the items."""

_UNMEASURED = Reliability(0, None, None)


@dataclass(frozen=True, slots=True)
class NameResult:
    """How one name went. `people` and `clusters` count those that hold a labelled document."""

    name: str
    documents: int
    labelled: int
    unreadable: int
    """Documents with no text. One that is labelled is scored as a cluster of its own."""
    people: int
    clusters: int
    scores: Scores


@dataclass(frozen=True, slots=True)
class CorpusScores:
    """The names that have labels, and the mean of their scores."""

    names: tuple[NameResult, ...]
    mean: Scores
    confidence: Reliability = _UNMEASURED
    """Over the documents of all the names together."""


def _untracked(items: Iterable[Any], _description: str, _total: int) -> Iterable[Any]:
    return items


def extract_corpus(corpus: Corpus, track: Track = _untracked) -> dict[str, list[Features]]:
    """Read every page once, for any number of runs."""
    extracted: dict[str, list[Features]] = {}
    for labelled in track(corpus.names, "Reading", len(corpus.names)):
        features = extracted.setdefault(normalise_name(labelled.name), [])
        for document in labelled.documents:
            with suppress(Rejected):
                features.append(extract(document))
    return extracted


def assigned_online(
    features: Extracted, method: Method, model: Model | None = None, track: Track = _untracked
) -> InMemoryClusterer:
    """Assign the documents one by one, from a cold start or under `model`."""
    memory = InMemoryClusterer(method, model)
    for name, documents in track(features.items(), "Clustering", len(features)):
        for document in documents:
            memory.apply(name, document)
    return memory


def score_corpus(
    corpus: Corpus,
    method: Method,
    refit: bool = True,
    features: Extracted | None = None,
    model: Model | None = None,
    track: Track = _untracked,
) -> CorpusScores:
    """Assign the documents online, from a cold start or under `model`; refit once; and score."""
    features = extract_corpus(corpus, track) if features is None else features
    memory = assigned_online(features, method, model, track)
    if refit:
        memory.recount()
        for _ in track(memory.refit_names(), "Refitting", len(memory.names)):
            pass
    results = tuple(_result(labelled, memory) for labelled in corpus.names if labelled.people)
    return CorpusScores(
        results, mean(each.scores for each in results), _reliability(corpus, memory)
    )


def labelled_outcomes(
    corpus: Corpus, memory: InMemoryClusterer
) -> Iterator[tuple[LiveName, int, bool]]:
    """The `outcomes` of every name in a corpus."""
    for labelled in corpus.names:
        if live := memory.names.get(normalise_name(labelled.name)):
            for number, right in outcomes(live.state, labelled.people):
                yield live, number, right


def _reliability(corpus: Corpus, memory: InMemoryClusterer) -> Reliability:
    found, calibration = list(labelled_outcomes(corpus, memory)), memory.method.calibration
    confidences = [probability(signals(live, number), calibration) for live, number, _ in found]
    return reliability(confidences, [right for _, _, right in found])


def _result(labelled: LabelledName, memory: InMemoryClusterer) -> NameResult:
    name, scored = normalise_name(labelled.name), labelled.labelled
    clusters = []
    if live := memory.names.get(name):
        state = live.state
        clusters = [{state.ids[n] for n in members} for members in state.members.values()]
    read = set[str]().union(*clusters)
    return NameResult(
        name,
        documents=len(labelled.documents),
        labelled=len(scored),
        unreadable=len(labelled.documents) - len(read),
        people=len(labelled.people),
        clusters=sum(not scored.isdisjoint(cluster) for cluster in clusters) + len(scored - read),
        scores=score(clusters, labelled.people),
    )

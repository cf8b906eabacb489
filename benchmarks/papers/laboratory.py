"""A labelled corpus held in memory, ready to be refitted by one method after another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from namedis.background.model import Model
from namedis.clusters.refit import propose
from namedis.evaluation.corpus import LabelledName
from namedis.evaluation.measures import Scores, mean, score
from namedis.evaluation.scoring import extract_corpus
from namedis.evaluation.weps import read_weps
from namedis.evidence.features import Features
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Context, Method
from namedis.methods.spc import SpcCosine
from namedis.names.normal import normalise_name
from namedis.topics.model import Topics


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one name went."""

    name: str
    part: str
    rank: int
    people: int
    found: int
    scores: Scores


def average(outcomes: list[Outcome], part: str = "all") -> Scores:
    return mean(outcome.scores for outcome in outcomes if part in ("all", outcome.part))


class WithTopics:
    """A method whose topics are fitted once for a whole sweep, or never if it does not use them."""

    decides_by_topics = True

    def __init__(self, method: Method, fitted: dict[str, Topics] | None = None) -> None:
        self.index, self.refit = method.index, method.refit
        self.calibration, self.keeps_features = method.calibration, method.keeps_features
        self._fit, self._fitted = method.fit_topics, fitted

    def fit_topics(self, context: Context, documents: Mapping[int, Features]) -> Topics:
        if self._fitted is None:
            return Topics()
        if context.name not in self._fitted:
            self._fitted[context.name] = self._fit(context, documents)
        return self._fitted[context.name]


class Laboratory:
    """Both parts of WePS-1. Each has the model of its own pages, as under `namedis eval`."""

    def __init__(self, corpora: Path) -> None:
        self.names: dict[str, LabelledName] = {}
        self.parts: dict[str, str] = {}
        self.models: dict[str, Model] = {}
        self._features: dict[str, list[Features]] = {}
        for part in ("train", "test"):
            corpus = read_weps(corpora / f"weps1-{part}.tar.xz")
            features = extract_corpus(corpus)
            self.names |= {normalise_name(one.name): one for one in corpus.names if one.people}
            self.parts |= dict.fromkeys(features, part)
            self.models[part] = Model.counted(features)
            self._features |= features
        self._memory = self._streamed(SpcCosine())
        self._version = 1

    def online(self, method: Method) -> list[Outcome]:
        """The result before any refit."""
        memory = self._streamed(method)
        return [self._scored(name, memory) for name in self.names]

    def refit(self, method: Method, topics: dict[str, Topics] | None = None) -> list[Outcome]:
        """A refit decides every document afresh, so it does not matter what came before it."""
        return [self.refit_name(name, WithTopics(method, topics)) for name in self.names]

    def refit_name(self, name: str, method: Method) -> Outcome:
        # The step drops a proposal that is no newer than the last.
        self._version += 1
        memory = self._memory
        memory.method = method
        memory.model = replace(self.models[self.parts[name]], version=self._version)
        memory.apply(name, propose(name, memory.names[name].state.stored(), method, memory.model))
        return self._scored(name, memory)

    def outcome(self, name: str, clusters: list[set[str]]) -> Outcome:
        labelled, part = self.names[name], self.parts[name]
        scored = labelled.labelled
        found = sum(not scored.isdisjoint(cluster) for cluster in clusters)
        found += len(scored.difference(*clusters))
        rank = self.models[part].census.estimate(name).rank
        scores = score(clusters, labelled.people)
        return Outcome(name, part, rank, len(labelled.people), found, scores)

    def _streamed(self, method: Method) -> InMemoryClusterer:
        memory = InMemoryClusterer(method)
        for name in self.names:
            for features in self._features[name]:
                memory.apply(name, features)
        return memory

    def _scored(self, name: str, memory: InMemoryClusterer) -> Outcome:
        state = memory.names[name].state
        groups = state.members.values()
        return self.outcome(name, [{state.ids[n] for n in group} for group in groups])

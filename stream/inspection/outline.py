"""A name as operators read it: all of its structure, but only the features that are shown."""

import copy
import heapq
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Self

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import confidence
from namedis.clusters.correcting import preview
from namedis.clusters.decisions import Decisions
from namedis.clusters.documents import FeatureLoader
from namedis.clusters.inputs import Judgement
from namedis.clusters.records import Stored
from namedis.clusters.state import NameState
from namedis.evidence.features import Bag, Features, total
from namedis.methods.interface import Comparison, Context, Method, Speller
from stream.errors import Failure

SAMPLE = 2_000
"""The most documents that are read to weigh evidence, or to sum a language model."""


class SampleIndex:
    """The method's index of an even sample, which takes in any other document that is compared."""

    def __init__(self, state: NameState, method: Method, model: Model) -> None:
        numbers = sorted(state.clusters)
        sample = numbers[:: -(-len(numbers) // SAMPLE)]
        clusters = {number: state.clusters[number] for number in sample}
        context = Context(state.name, model, state.topics)
        self._index = method.index(context, state.documents.read(sample), clusters)
        self._held = set(sample)
        self._state = state

    def compare(self, first: int, second: int, spell: Speller) -> Comparison:
        for number, features in self._state.documents.read(sorted({first, second} - self._held)):
            self._index.insert(number, features)
            self._index.move(number, self._state.clusters[number])
            self._held.add(number)
        return self._index.compare(first, second, spell)

    def explain_threshold(self) -> str:
        return self._index.explain_threshold()


SumModel = Callable[[str, Collection[int]], Bag]
"""Gives the term counts of some members of a cluster."""


class Changed(Failure):
    """A document has gone since the outline was read. Read it again."""


class Outline:
    """One name at one moment, with the method and model to read it by. Nothing changes it."""

    def __init__(self, live: LiveName, method: Method, model: Model, sum_model: SumModel) -> None:
        self.live, self.state, self.name = live, live.state, live.state.name
        self.method, self.model = method, model
        self._sum_model = sum_model
        self._index: tuple[int, SampleIndex] | None = None
        self._confidences: dict[str, dict[int, float]] = {}

    @classmethod
    def of(cls, live: LiveName, method: Method, model: Model) -> Self:
        """The outline of a name that is in memory."""
        held = live.state.documents
        return cls(live, method, model, lambda _, numbers: total(held[n].bag for n in numbers))

    @cached_property
    def ranked(self) -> list[str]:
        """The clusters, largest first and then oldest first."""
        return self.state.largest_first()

    @property
    def index(self) -> SampleIndex:
        """What compares documents under the present model."""
        if self._index is None or self._index[0] != self.model.version:
            self._index = (self.model.version, SampleIndex(self.state, self.method, self.model))
        return self._index[1]

    def earliest(self, cluster: str, count: int) -> list[int]:
        """A cluster's first members."""
        return heapq.nsmallest(count, self.state.members[cluster])

    def newest(self, cluster: str, count: int) -> list[int]:
        """A cluster's last members, the last first."""
        return heapq.nlargest(count, self.state.members[cluster])

    def confidence(self, number: int) -> float | None:
        return confidence(self.live, number, self.method.calibration)

    def confidences(self, cluster: str) -> dict[int, float]:
        """The confidence of each of a cluster's newest `SAMPLE` members. Empty if it has one."""
        if cluster not in self._confidences:
            found = {n: self.confidence(n) for n in self.newest(cluster, SAMPLE)}
            self._confidences[cluster] = {n: p for n, p in found.items() if p is not None}
        return self._confidences[cluster]

    def narrowed(self, numbers: Iterable[int]) -> NameState:
        """The state with only these documents' decisions, for a walk that needs no others."""
        narrow = copy.copy(self.state)
        narrow.decisions = Decisions({n: self.state.decisions.packed[n] for n in numbers})
        return narrow

    def features(self, numbers: Iterable[int]) -> dict[int, Features]:
        """Read documents, in the order given."""
        return dict(self.state.documents.read(dict.fromkeys(numbers)))

    def preview(self, judgements: Sequence[Judgement]) -> dict[int, str]:
        """The new cluster of each document that these judgements would move.

        Raises `Rejected` for one that a worker would refuse.
        """
        return {
            self.state.numbers[id]: move.target or f"new {move.group}"
            for move in preview(self.live, judgements)
            for id in move.ids
        }

    def language_model(self, cluster: str) -> Bag:
        """The term counts of a cluster, or of its first `SAMPLE` members."""
        return self._sum_model(cluster, self.earliest(cluster, SAMPLE))


def lazy_name(name: str, stored: Stored, ids: Mapping[int, str], load: FeatureLoader) -> LiveName:
    """A name that loads features as they are needed, and raises `Changed` if one has gone."""
    return LiveName(NameState(name, stored, partial(_load_checked, name, ids, load), ids))


def _load_checked(
    name: str, ids: Mapping[int, str], load: FeatureLoader, numbers: Sequence[int]
) -> Iterable[tuple[int, Features]]:
    found = dict(load(numbers))
    if any(number not in found or found[number].id != ids[number] for number in numbers):
        raise Changed(
            f"Documents of {name!r} went missing while it was read. "
            "Try again, and if this lasts, run `namedis check`."
        )
    return found.items()

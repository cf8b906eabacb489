"""A name as operators read it: all of its structure, but only the features that are shown."""

import copy
import heapq
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Self, cast

from namedis.background.model import Model
from namedis.clustering.decisions import Decisions
from namedis.clustering.documents import FeatureLoader
from namedis.clustering.profiles import Profiles
from namedis.clustering.records import Stored
from namedis.clustering.state import NameState
from namedis.clustering.updates import Profile
from namedis.features.bags import Bag, total
from namedis.features.record import Features
from namedis.methods.interface import Context, Index, Likeness, Method
from stream.errors import Failure

SAMPLE = 2_000
"""The most documents that are read to weigh evidence, or to sum a language model."""

SumModel = Callable[[str, Collection[int]], Bag]


class Changed(Failure):
    """A document has gone since the outline was read. Read it again."""


class Outline(NameState):
    """A read-only state that holds no features."""

    def __init__(
        self,
        name: str,
        stored: Stored,
        ids: Mapping[int, str],
        fetch: FeatureLoader,
        sum_model: SumModel,
    ) -> None:
        super().__init__(name, replace(stored, documents={}), partial(_read, name, ids, fetch), ids)
        self._sum_model = sum_model
        self._profiles = Profiles(self)
        self._scales: dict[int, _Scales] = {}

    @classmethod
    def of(cls, state: NameState) -> Self:
        """The outline of a name that is in memory."""
        held = state.documents
        return cls(
            state.name,
            state.stored(),
            state.ids,
            held.read,
            lambda _, numbers: total(held[number].bag for number in numbers),
        )

    @cached_property
    def ranked(self) -> list[str]:
        """The clusters, largest first and then oldest first."""
        return self.largest_first()

    def earliest(self, cluster: str, count: int) -> list[int]:
        """A cluster's first members."""
        return heapq.nsmallest(count, self.members[cluster])

    def narrowed(self, numbers: Iterable[int]) -> Self:
        """The same name with only these documents' decisions, for a walk that needs no others."""
        narrow = copy.copy(self)
        narrow.decisions = Decisions({number: self.decisions.packed[number] for number in numbers})
        return narrow

    def features(self, numbers: Iterable[int]) -> dict[int, Features]:
        """Read documents, in the order given."""
        return dict(self.documents.read(dict.fromkeys(numbers)))

    def profile(self, cluster: str) -> Profile:
        return self._profiles.of(cluster)

    def language_model(self, cluster: str) -> Bag:
        """The term counts of a cluster, or of its first `SAMPLE` members."""
        return self._sum_model(cluster, self.earliest(cluster, SAMPLE))

    def index(self, method: Method, model: Model) -> Index:
        """An index that can only compare."""
        if model.version not in self._scales:
            self._scales.clear()
            self._scales[model.version] = _Scales(self, method, model)
        return cast(Index, self._scales[model.version])


def _read(
    name: str, ids: Mapping[int, str], fetch: FeatureLoader, numbers: Sequence[int]
) -> Iterable[tuple[int, Features]]:
    found = dict(fetch(numbers))
    if any(number not in found or found[number].id != ids[number] for number in numbers):
        raise Changed(
            f"Documents of {name!r} went missing while it was read. "
            "Try again, and if this lasts, run `namedis check`."
        )
    return found.items()


class _Scales:
    """The method's index of a sample, which takes in any other document that is compared."""

    def __init__(self, outline: Outline, method: Method, model: Model) -> None:
        numbers = sorted(outline.clusters)
        sample = outline.features(numbers[:: -(-len(numbers) // SAMPLE)])
        clusters = {number: outline.clusters[number] for number in sample}
        context = Context(outline.name, model, outline.topics)
        self._index = method.index(context, sample.items(), clusters)
        self._held = set(sample)
        self._outline = outline

    def compare(self, first: int, second: int) -> Likeness:
        missing = sorted({first, second} - self._held)
        for number, features in self._outline.features(missing).items():
            self._index.add(number, features)
            self._index.move(number, self._outline.clusters[number])
            self._held.add(number)
        return self._index.compare(first, second)

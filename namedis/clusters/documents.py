"""A name's documents, of which only the ids have to be in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import msgspec
from more_itertools import chunked

from namedis.evidence.features import Features

FeatureLoader = Callable[[Sequence[int]], Iterable[tuple[int, Features]]]
"""Reads stored documents by arrival number."""

_READ_AT_ONCE = 500


class DocumentSummary(msgspec.Struct, frozen=True, gc=False):
    """What a step may ask of every document of a name."""

    rank: int | None
    url: str
    digest: int
    packed_facts: bytes
    extractor: int


class Documents(Mapping[int, Features]):
    """Features by arrival number. Those not in memory are loaded when asked for."""

    def __init__(
        self,
        held: Mapping[int, Features],
        load_features: FeatureLoader | None = None,
        stored_ids: Mapping[int, str] | None = None,
    ) -> None:
        """`stored_ids` gives the ids of further documents."""
        self.loader = load_features
        self.ids = dict(stored_ids or {})
        self.numbers = {id: number for number, id in self.ids.items()}
        self.held_bytes = 0
        self._held: dict[int, Features] = {}
        self._summaries: dict[int, DocumentSummary] = {}
        for number, features in held.items():
            self.add(number, features)

    def __getitem__(self, number: int) -> Features:
        return self._held.get(number) or next(self.read([number]))[1]

    def __contains__(self, number: object) -> bool:
        return number in self.ids

    def __iter__(self) -> Iterator[int]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)

    def read(self, numbers: Iterable[int]) -> Iterator[tuple[int, Features]]:
        """Documents in the order given, with one call of the loader for many."""
        for piece in chunked(numbers, _READ_AT_ONCE):
            found = self._fetch([number for number in piece if number not in self._held])
            yield from ((number, self._held.get(number) or found[number]) for number in piece)

    def summaries(self, numbers: Iterable[int]) -> Mapping[int, DocumentSummary]:
        """The summaries of at least these documents, except any that the store has lost."""
        if len(self._summaries) < len(self.ids):
            unknown = [number for number in numbers if number not in self._summaries]
            for piece in chunked(unknown, _READ_AT_ONCE):
                self._fetch(piece)
        return self._summaries

    def reuse_summaries(self, earlier: "Documents") -> None:
        """Save loading what an earlier reading of the same life of the name has summarised."""
        self._summaries |= {n: known for n, known in earlier._summaries.items() if n in self.ids}

    def add(self, number: int, features: Features) -> None:
        self.ids[number], self.numbers[features.id] = features.id, number
        self._held[number] = features
        self.held_bytes += features.nbytes
        self._note(number, features)

    def remove(self, number: int) -> DocumentSummary:
        summary = self.summaries([number])[number]
        del self.numbers[self.ids.pop(number)], self._summaries[number]
        if features := self._held.pop(number, None):
            self.held_bytes -= features.nbytes
        return summary

    def evict_features(self) -> None:
        """Let go of the features, all of which must be in the store by now."""
        self._held, self.held_bytes = {}, 0

    def _fetch(self, numbers: list[int]) -> dict[int, Features]:
        found = dict(self.loader(numbers)) if numbers and self.loader else {}
        for number, features in found.items():
            self._note(number, features)
        return found

    def _note(self, number: int, features: Features) -> None:
        id = self.ids[number]
        self._summaries[number] = DocumentSummary(
            features.rank,
            id if features.url == id else features.url,
            features.digest,
            features.packed_facts,
            features.extractor,
        )

"""A name's judgements, and the check that a new one agrees with them."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from namedis.clusters.graph import path_to, reach
from namedis.clusters.inputs import Judgement
from namedis.clusters.records import Pair
from namedis.errors import Rejected


def pair_of(first: str, second: str) -> Pair:
    """The key of a judgement on these two documents."""
    return (first, second) if first < second else (second, first)


class Judgements(Mapping[Pair, Judgement]):
    """The judgements in force, by pair and by document."""

    def __init__(self, held: Mapping[Pair, Judgement]) -> None:
        self._by_pair: dict[Pair, Judgement] = {}
        self._by_document: dict[str, dict[str, Judgement]] = {}
        for pair, judgement in held.items():
            self.put(pair, judgement)

    def __getitem__(self, pair: Pair) -> Judgement:
        return self._by_pair[pair]

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._by_pair)

    def __len__(self) -> int:
        return len(self._by_pair)

    def put(self, pair: Pair, judgement: Judgement | None) -> None:
        """Set or withdraw the judgement on a pair."""
        if judgement:
            self._by_pair[pair] = judgement
        else:
            del self._by_pair[pair]
        for one, other in (pair, pair[::-1]):
            if judgement:
                self._by_document.setdefault(one, {})[other] = judgement
            else:
                del self._by_document[one][other]

    def on(self, id: str) -> Mapping[str, Judgement]:
        """The judgements on a document, by the other document's id."""
        return self._by_document.get(id, {})

    def check(self, new: Judgement) -> None:
        """Refuse a judgement that contradicts a chain of others. It may replace its own pair's."""
        first, second = new.ids

        def partners(id: str, verdict: str = "same") -> list[str]:
            return [
                other
                for other, judgement in sorted(self.on(id).items())
                if judgement.verdict == verdict and {id, other} != {first, second}
            ]

        near = reach(first, partners)
        if new.verdict == "different" and second in near:
            raise self._contradiction(new, path_to(second, near))
        if new.verdict == "same":
            far = reach(second, partners)
            for id in near:
                for other in partners(id, "different"):
                    if other in far:
                        chain = path_to(id, near) + path_to(other, far)[::-1]
                        raise self._contradiction(new, chain)

    def _contradiction(self, new: Judgement, chain: list[str]) -> Rejected:
        words = {"same": "is the same as", "different": "is different from"}
        steps = "; ".join(
            f"{one!r} {words[self.on(one)[other].verdict]} {other!r}"
            for one, other in pairwise(chain)
        )
        return Rejected(
            "contradiction",
            f"Judging the ids {new.verdict} contradicts earlier judgements: {steps}. "
            "Withdraw one of them first, with unsure.",
        )

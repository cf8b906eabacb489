"""From links and judgements to groups of documents."""

from collections.abc import Collection, Iterable

from namedis.clustering.decisions import Decisions
from namedis.clustering.state import NameState


class _Groups:
    """Disjoint sets that refuse to join two documents judged different.

    A document's set is one lookup away, and the smaller set moves, so that a pass over n links
    costs n log n at worst and next to nothing for the usual link inside one set.
    """

    def __init__(self, numbers: Iterable[int], apart: Iterable[tuple[int, int]]) -> None:
        self.of = {number: [number] for number in numbers}
        self._enemies: dict[int, list[int]] = {}
        for first, second in apart:
            self._enemies.setdefault(first, []).append(second)
            self._enemies.setdefault(second, []).append(first)

    def join(self, first: int, second: int) -> None:
        small, large = self.of[first], self.of[second]
        if small is large:
            return
        if len(small) > len(large):
            small, large = large, small
        if enemies := self._enemies.get(small[0]):
            if any(self.of[enemy] is large for enemy in enemies):
                return
            self._enemies.setdefault(large[0], []).extend(self._enemies.pop(small[0]))
        large.extend(small)
        self.of.update(dict.fromkeys(small, large))


def components(state: NameState, scope: Collection[int], decisions: Decisions) -> list[list[int]]:
    """Group the documents in `scope` by their accepted links, with the judgements over all.

    `same` joins first. Links then join from the strongest down, so that a `different` cuts
    a cluster at its weakest place. Equal links go by id, not by order of arrival.
    """
    judged: dict[str, list[tuple[int, int]]] = {"same": [], "different": []}
    for (one, other), judgement in state.judgements.items():
        first, second = state.numbers[one], state.numbers[other]
        if first in scope and second in scope:
            judged[judgement.verdict].append((first, second))
    links = [
        (score, number, other)
        for number in scope
        for other, score in decisions.accepted(number)
        if other in scope
    ]
    if judged["different"]:
        ids = state.ids
        links.sort(key=lambda link: (-link[0], ids.get(link[1], ""), ids.get(link[2], "")))
    groups = _Groups(sorted(scope), judged["different"])
    for first, second in judged["same"]:
        groups.join(first, second)
    for _, first, second in links:
        groups.join(first, second)
    return [group for number, group in groups.of.items() if group[0] == number]

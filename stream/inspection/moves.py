"""Find the ordinary judgements that move some documents, and no others, to another person."""

from collections.abc import Collection, Iterator
from itertools import count

from namedis.clusters.inputs import Judgement
from namedis.clusters.judgements import pair_of
from namedis.errors import Rejected
from stream.inspection.outline import Outline

MOST_JUDGEMENTS = 500
_DESTINATION = ""


def plan_move(outline: Outline, ids: Collection[str], into: str) -> list[Judgement]:
    """Move documents into a cluster or, if `into` is empty, to a new one of their own."""
    numbers = {outline.state.numbers[id] for id in ids}
    return _Relocation(outline, numbers, into).judgements(vouched=numbers)


def plan_merge(outline: Outline, cluster: str, into: str) -> list[Judgement]:
    """Move a whole cluster into another."""
    return _Relocation(outline, outline.state.members[cluster], into).judgements(vouched=())


class _Relocation:
    """Each document is wanted in a group: the destination, or what remains of its cluster.

    A `different` cuts a cluster at its weakest link, which need not be where the operator
    wants it. So the judgements are tried, and more are added until every document is in place.
    """

    def __init__(self, outline: Outline, moved: set[int], into: str) -> None:
        self._outline, self._state, self._into = outline, outline.state, into
        self._moved = moved - self._state.members.get(into, set())
        self._anchors: dict[str, int] = {}
        self._added: dict[tuple[int, int], bool] = {}
        """For each pair to judge, whether it is one person."""

    def judgements(self, vouched: Collection[int]) -> list[Judgement]:
        """Each vouched document gets a judgement of its own, so that no refit moves it back."""
        sources: dict[str, int] = {}
        for number in sorted(self._moved):
            first = sources.setdefault(self._state.clusters[number], number)
            if number in vouched:
                self._judge(first, number)
        for cluster, first in sources.items():
            self._judge(self._anchor(_DESTINATION), first)
            if self._state.members[cluster] - self._moved:
                self._judge(self._anchor(cluster), first)
        for attempt in count():
            planned, before = self._ordered(), len(self._added)
            if len(planned) > MOST_JUDGEMENTS:
                raise Rejected("too_large", f"This move needs over {MOST_JUDGEMENTS} judgements.")
            self._mend(self._outline.preview(planned), {*sources, self._into} - {""}, 2**attempt)
            if len(self._added) == before:
                break
        return planned

    def _mend(self, moves: dict[int, str], clusters: set[str], most: int) -> None:
        """Part groups that would end up together, and tie up to `most` of each lot of strays."""
        state = self._state
        clusters |= {state.clusters[number] for number in moves}
        clusters |= state.members.keys() & moves.values()
        outcome: dict[str, dict[str, list[int]]] = {}
        for number in sorted(n for cluster in clusters for n in state.members[cluster]):
            groups = outcome.setdefault(moves.get(number, state.clusters[number]), {})
            groups.setdefault(self._group(number), []).append(number)
        for groups in outcome.values():
            at_home = [self._anchor(key) for key in groups if self._anchor(key) in groups[key]]
            for anchor in at_home[1:]:
                self._judge(at_home[0], anchor)
            for key, numbers in groups.items():
                for stray in numbers[:most] if self._anchor(key) not in numbers else ():
                    self._judge(self._anchor(key), stray)

    def _ordered(self) -> list[Judgement]:
        """In this order none contradicts those before it, and no two people merge on the way."""
        state, stages = self._state, [list[Judgement]() for _ in range(5)]
        for old in self._in_the_way():
            stages[1 if old.verdict == "same" else 3].append(Judgement("unsure", old.ids))
        for (first, second), same in self._added.items():
            new = Judgement("same" if same else "different", (state.ids[first], state.ids[second]))
            old_one = state.judgements.get(pair_of(*new.ids))
            if not old_one or old_one.verdict != new.verdict:
                together = state.clusters[first] == state.clusters[second]
                stages[(0 if together else 4) if same else 2].append(new)
        return [judgement for stage in stages for judgement in stage]

    def _in_the_way(self) -> Iterator[Judgement]:
        for judgement in self._state.judgements.values():
            first, second = (self._group(self._state.numbers[id]) for id in judgement.ids)
            if (first == second) != (judgement.verdict == "same"):
                yield judgement

    def _judge(self, first: int, second: int) -> None:
        if first != second:
            pair = (min(first, second), max(first, second))
            self._added[pair] = self._group(first) == self._group(second)

    def _group(self, number: int) -> str:
        cluster = self._state.clusters[number]
        return _DESTINATION if number in self._moved or cluster == self._into else cluster

    def _anchor(self, group: str) -> int:
        """The document that stands for a group in judgements: its oldest that does not move."""
        if group not in self._anchors:
            staying = self._state.members.get(group or self._into, set()) - self._moved
            self._anchors[group] = min(staying or self._moved)
        return self._anchors[group]

"""Pass judgements on to other pages, so that they go on holding for the people.

A judgement is stored on pages, but each of them stands for its *side*: the pages that links tie
to it in its cluster. When a judged page is deleted, changes, or is parted from its side by a
refit, the closest page of that side inherits the judgement. It ends when a side has no page left.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from namedis.clusters.caches import LiveName
from namedis.clusters.edit import Edit
from namedis.clusters.graph import components
from namedis.clusters.inputs import HalfJudgement, Judgement, WatchJudgement
from namedis.clusters.judgements import origin_of, pair_of
from namedis.clusters.placement import regroup
from namedis.clusters.state import NameState

Heritable = Judgement | WatchJudgement | HalfJudgement
_MOST_HEIRS = 20
"""One step passes one judgement to no more pages than this."""


@dataclass(frozen=True, slots=True)
class Stake:
    """One end of a judgement, with the other pages that it is meant for."""

    judgement: Heritable
    id: str
    side: Collection[int]


def stakes_on(live: LiveName, ids: Collection[str]) -> list[Stake]:
    """The judgements on these documents, each with the side that the document has now."""
    state = live.state
    ends = [(each, id) for each in _stored(state) for id in _ids(each) if id in ids]
    if not ends:
        return []
    # Parting every judged pair leaves what links alone tie to each judged page.
    parted = [replace(each, verdict="different") for each in state.judgements.in_force()]
    sides: dict[tuple[int, str], set[int]] = {}
    groups = components(live.links, parted, state.numbers)
    for number, group in groups.items():
        sides.setdefault((group, state.clusters[number]), set()).add(number)
    return [
        Stake(each, id, sides[groups[state.numbers[id]], state.clusters[state.numbers[id]]])
        for each, id in ends
    ]


def heirs_of(live: LiveName, stakes: Iterable[Stake], leaving: Collection[int]) -> dict[str, str]:
    """For each judged document that is leaving, the remaining page that is closest to it.

    That is a page of its side or, if the side has none left, another of its cluster.
    """
    state, heirs = live.state, {}
    for id, side in {stake.id: stake.side for stake in stakes}.items():
        number = state.numbers[id]
        for within in (side, state.members[state.clusters[number]]):
            if found := _closest(live, number, within, leaving):
                heirs[id] = state.ids[found]
                break
    return heirs


def pass_on(edit: Edit, stakes: Iterable[Stake], heirs: Mapping[str, str]) -> list[Stake]:
    """Give the heirs a copy of each judgement, and return the stakes that they now have."""
    stakes, passed = list(stakes), []
    without_heir = {stake.id for stake in stakes} - heirs.keys()
    for stake in stakes:
        if without_heir.isdisjoint(_ids(stake.judgement)):
            inherited = _inherited(stake.judgement, heirs)
            if len(set(_ids(inherited))) == len(_ids(inherited)):
                _add(edit, inherited)
                passed.append(Stake(inherited, heirs[stake.id], stake.side))
    return passed


def end(edit: Edit, stakes: Iterable[Stake]) -> None:
    """Take these judgements off their documents."""
    for judgement in dict.fromkeys(stake.judgement for stake in stakes):
        if isinstance(judgement, Judgement):
            edit.judge(pair_of(*judgement.ids), None)
        elif isinstance(judgement, HalfJudgement):
            ties = edit.state.ties
            edit.tie(replace(ties, halves=tuple(each for each in ties.halves if each != judgement)))
        else:
            held = edit.state.watches[judgement.watch]
            kept = tuple(each for each in held.judgements if each != judgement)
            edit.watch(judgement.watch, replace(held, judgements=kept))


def uphold(edit: Edit, stakes: Iterable[Stake], only_for_most: bool = False) -> None:
    """Where pages of a side now go against its judgement, let the best linked of them inherit it.

    With `only_for_most`, a minority or a single page may go its own way.
    """
    live, state = edit.live, edit.state
    for stake in stakes:
        side = [n for n in stake.side if n in state.clusters and state.ids[n] != stake.id]
        spared, tried = max(len(side) // 2, 1) if only_for_most else 0, set[int]()
        while len(tried) < _MOST_HEIRS:
            strays = set(filter(_goes_against(state, stake), side)) - tried
            if len(strays) <= spared:
                break
            heir = max(strays, key=lambda n: (len(live.neighbours(n) & strays), state.ids[n]))
            tried.add(heir)
            inherited = _inherited(stake.judgement, {stake.id: state.ids[heir]})
            if _is_allowed(state, inherited):
                _add(edit, inherited)
                regroup(edit, _ids(inherited))


def judged_ids(stakes: Iterable[Stake]) -> set[str]:
    """Every document that the stakes' judgements name."""
    return {id for stake in stakes for id in _ids(stake.judgement)}


def _stored(state: NameState) -> Iterator[Heritable]:
    yield from (judgement for _, judgement in sorted(state.judgements.items()))
    for _, watching in sorted(item for item in state.watches.items() if item[1].judgements):
        yield from watching.judgements
    yield from state.ties.halves


def _ids(judgement: Heritable) -> tuple[str, ...]:
    return judgement.ids if isinstance(judgement, Judgement) else (judgement.document,)


def _closest(live: LiveName, start: int, within: Collection[int], leaving: Collection[int]) -> int:
    """The first remaining page that ties lead to, strongest tie first, or 0 if there is none."""
    queue, seen = deque([start]), {start}
    while queue:
        here = queue.popleft()
        tied = (n for n in live.neighbours(here) - seen if n in within)
        for _, _, number in sorted(
            (-_tie(live.state, here, n), live.state.ids[n], n) for n in tied
        ):
            if number not in leaving:
                return number
            seen.add(number)
            queue.append(number)
    return 0


def _tie(state: NameState, first: int, second: int) -> float:
    if state.ids[second] in state.judgements.on(state.ids[first]):
        return float("inf")
    ways = ((first, second), (second, first))
    return max(score for a, b in ways for other, score in state.decisions.accepted(a) if other == b)


def _inherited(judgement: Heritable, heirs: Mapping[str, str]) -> Heritable:
    origin = judgement.origin or origin_of(*_ids(judgement))
    ids = [heirs.get(id, id) for id in _ids(judgement)]
    if isinstance(judgement, Judgement):
        return replace(judgement, ids=(ids[0], ids[1]), origin=origin)
    return replace(judgement, document=ids[0], origin=origin)


def _add(edit: Edit, judgement: Heritable) -> None:
    """Store a judgement, unless its documents have one of their own."""
    if isinstance(judgement, Judgement):
        if (pair := pair_of(*judgement.ids)) not in edit.state.judgements:
            edit.judge(pair, judgement)
        return
    if isinstance(judgement, HalfJudgement):
        if judgement not in (ties := edit.state.ties).halves:
            edit.tie(replace(ties, halves=(*ties.halves, judgement)))
        return
    held = edit.state.watches[judgement.watch]
    if all(each.document != judgement.document for each in held.judgements):
        edit.watch(judgement.watch, replace(held, judgements=(*held.judgements, judgement)))


def _goes_against(state: NameState, stake: Stake) -> Callable[[int], bool]:
    judgement, clusters = stake.judgement, state.clusters
    if isinstance(judgement, HalfJudgement):
        held = {state.cluster_of(j.document) for j in state.ties.halves if j.key == judgement.key}
        return lambda number: clusters[number] not in held
    if isinstance(judgement, WatchJudgement):
        judged = state.watches[judgement.watch].judgements
        opposite = {state.cluster_of(j.document) for j in judged if j.verdict != judgement.verdict}
        return lambda number: clusters[number] in opposite
    (other,) = (state.cluster_of(id) for id in judgement.ids if id != stake.id)
    return lambda number: (clusters[number] == other) != (judgement.verdict == "same")


def _is_allowed(state: NameState, judgement: Heritable) -> bool:
    if isinstance(judgement, HalfJudgement):
        return True
    if isinstance(judgement, Judgement) and len(set(judgement.ids)) < 2:
        return False
    return state.judgements.allows(judgement)

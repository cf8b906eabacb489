"""What a list of judgements would do to a name, shown before they are sent."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from more_itertools import map_reduce

from namedis.clusters.inputs import Judgement, Verdict
from namedis.clusters.judgements import Contradiction, pair_of
from namedis.clusters.records import Pair
from stream.inspection import views
from stream.inspection.outline import Outline
from stream.inspection.people import pages, person

_LISTED = 8
_REMEMBERED = 100
"""An undo knows each person by this many documents, besides those that are judged."""


@dataclass(frozen=True)
class Step(views.View):
    """One judgement of a correction."""

    verdict: Verdict
    ids: tuple[str, str]
    replaces: Verdict | None = None
    """If given, the step is refused unless this is the pair's verdict: `unsure` for none."""
    by: str = ""
    """Whose judgement it is, if not the sender's: an undo restores a colleague's."""


@dataclass(frozen=True)
class Undo(views.View):
    """What it takes to reverse a correction, even after pages have come and gone."""

    steps: tuple[Step, ...]
    people: tuple[tuple[str, ...], ...]
    """Documents of each cluster that the correction touched, as they were before it."""


@dataclass(frozen=True)
class Portion(views.View):
    """The part of a present cluster that goes into a resulting one."""

    source: views.PersonCard
    count: int
    documents: tuple[views.PageView, ...]
    """The first few."""


@dataclass(frozen=True)
class Plan(views.View):
    """A correction that has not been sent."""

    name: str
    steps: tuple[Step, ...]
    overridden: tuple[Judgement, ...]
    """The judgements in force that it withdraws or reverses."""
    results: tuple[tuple[Portion, ...], ...]
    """Each cluster that would differ, as its parts. Empty if nothing would move."""
    undo: Undo
    """Preview this to get the steps that undo the correction."""


def plan(outline: Outline, steps: Sequence[Step]) -> Plan:
    """Raises `Rejected` for a step that a worker would refuse, or that a colleague forestalled."""
    checked, reverse = [], []
    now: dict[Pair, Step] = {}
    for step in steps:
        pair = pair_of(*step.ids)
        held = judgement_on(outline, pair)
        old = now.get(pair) or Step(verdict_on(outline, pair), pair, by=held.by if held else "")
        if step.replaces not in (None, old.verdict):
            raise _forestalled(held)
        now[pair] = step
        checked.append(replace(step, replaces=old.verdict))
        reverse.append(Step(old.verdict, step.ids, step.verdict, old.by))
    moves = outline.preview([Judgement(step.verdict, step.ids) for step in steps])
    last = (Judgement(step.verdict, pair) for pair, step in now.items())
    overridden = (old for new in last for old in outline.state.judgements.ended_by(new).values())
    undo = Undo(tuple(reversed(reverse)), _people(outline, steps, moves))
    results = tuple(_results(outline, moves))
    return Plan(outline.name, tuple(checked), tuple(dict.fromkeys(overridden)), results, undo)


def undoing(outline: Outline, undo: Undo) -> list[Step]:
    """The reversed steps, and whatever else it takes to have the former people again.

    Withdrawing is not always enough: since the correction, new pages or a refit may have linked
    the people to each other.
    """
    state = outline.state
    steps = [
        step if all(id in state.numbers for id in step.ids) else replace(step, verdict="unsure")
        for step in undo.steps
        if judgement_on(outline, pair_of(*step.ids)) or all(id in state.numbers for id in step.ids)
    ]
    listed = {id: n for n, ids in enumerate(undo.people) for id in ids if id in state.numbers}
    people = list(map_reduce(listed, listed.get).values())
    judged = {id for step in steps for id in step.ids}
    while extra := _next_step(outline, steps, people, judged):
        apart = state.cluster_of(extra.ids[0]) != state.cluster_of(extra.ids[1])
        # What is true already goes first, so that no person moves on the way and loses an id.
        first = apart == (extra.verdict == "different")
        first &= pair_of(*extra.ids) not in final_verdicts(steps)
        steps.insert(0 if first else len(steps), extra)
    return steps


def final_verdicts(steps: Iterable[Step]) -> dict[Pair, Verdict]:
    """The verdict that each pair has after the steps."""
    return {pair_of(*step.ids): step.verdict for step in steps}


def judgement_on(outline: Outline, pair: Pair) -> Judgement | None:
    """The judgement on a pair or, if that has passed on to other pages, one that they hold."""
    judgements = outline.state.judgements
    return judgements.get(pair) or next(iter(judgements.made_on(pair).values()), None)


def verdict_on(outline: Outline, pair: Pair) -> Verdict:
    judgement = judgement_on(outline, pair)
    return judgement.verdict if judgement else "unsure"


def _forestalled(now: Judgement | None) -> Contradiction:
    if now is None:
        return Contradiction("That judgement has been withdrawn meanwhile.")
    return Contradiction(f"Meanwhile {now.by or 'somebody'} has judged these {now.verdict}.", [now])


def _people(
    outline: Outline, steps: Iterable[Step], moves: dict[int, str]
) -> tuple[tuple[str, ...], ...]:
    """The clusters that would change, each beginning with documents that stay where they are."""
    state = outline.state
    judged = {state.numbers.get(id, 0) for step in steps for id in step.ids}
    people = []
    for cluster in _touched(outline, moves):
        members = sorted(state.members[cluster], key=lambda number: (number in moves, number))
        listed = dict.fromkeys([*members[:_REMEMBERED], *(n for n in members if n in judged)])
        people.append(tuple(state.ids[number] for number in listed))
    return tuple(people)


def _next_step(
    outline: Outline, steps: list[Step], people: list[list[str]], judged: set[str]
) -> Step | None:
    """A judgement that mends one way in which the steps fall short of the former people."""
    state, moves = outline.state, outline.preview([Judgement(s.verdict, s.ids) for s in steps])

    def outcome(id: str) -> str:
        return moves.get(state.numbers[id], state.clusters[state.numbers[id]])

    firsts: dict[str, str] = {}
    for first, *_ in people:
        if (other := firsts.setdefault(outcome(first), first)) != first:
            return Step("different", (other, first))
    for first, *others in people:
        for id in others:
            if outcome(id) != outcome(first) and (id in judged or outcome(id) in firsts):
                return Step("same", (first, id))
    return None


def _touched(outline: Outline, moves: dict[int, str]) -> list[str]:
    state = outline.state
    touched = {state.clusters[number] for number in moves} | (state.members.keys() & moves.values())
    return [cluster for cluster in outline.ranked if cluster in touched]


def _results(outline: Outline, moves: dict[int, str]) -> Iterator[tuple[Portion, ...]]:
    state = outline.state
    results: dict[str, dict[str, list[int]]] = {}
    for cluster in _touched(outline, moves):
        for number in sorted(state.members[cluster]):
            parts = results.setdefault(moves.get(number, cluster), {})
            parts.setdefault(cluster, []).append(number)
    for parts in results.values():
        yield tuple(
            Portion(person(outline, cluster), len(numbers), pages(outline, numbers[:_LISTED]))
            for cluster, numbers in parts.items()
        )

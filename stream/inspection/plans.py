"""What a list of judgements would do to a name, shown before they are sent."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from namedis.clusters.inputs import Judgement, Verdict
from namedis.clusters.judgements import pair_of
from namedis.clusters.records import Pair
from namedis.errors import Rejected
from stream.inspection import views
from stream.inspection.outline import Outline
from stream.inspection.people import pages, person

_LISTED = 8


@dataclass(frozen=True)
class Step(views.View):
    """One judgement of a correction."""

    verdict: Verdict
    ids: tuple[str, str]
    replaces: Verdict | None = None
    """If given, the step is refused unless this is the pair's verdict: `unsure` for none."""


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
    """To undo them, send them in reverse with `verdict` and `replaces` exchanged."""
    overridden: tuple[Judgement, ...]
    """The judgements in force that it withdraws or reverses."""
    results: tuple[tuple[Portion, ...], ...]
    """Each cluster that would differ, as its parts. Empty if nothing would move."""


def plan(outline: Outline, steps: Sequence[Step]) -> Plan:
    """Raises `Rejected` for a step that a worker would refuse, or that a colleague forestalled."""
    held = outline.state.judgements
    checked = tuple(_with_replaced(outline, steps))
    moves = outline.preview([Judgement(step.verdict, step.ids) for step in steps])
    last = final_verdicts(steps)
    overridden = (held[pair] for pair in last if pair in held and held[pair].verdict != last[pair])
    return Plan(outline.name, checked, tuple(overridden), tuple(_results(outline, moves)))


def final_verdicts(steps: Iterable[Step]) -> dict[Pair, Verdict]:
    """The verdict that each pair has after the steps."""
    return {pair_of(*step.ids): step.verdict for step in steps}


def verdict_on(outline: Outline, pair: Pair) -> Verdict:
    judgement = outline.state.judgements.get(pair)
    return judgement.verdict if judgement else "unsure"


def _with_replaced(outline: Outline, steps: Iterable[Step]) -> Iterator[Step]:
    verdicts: dict[Pair, Verdict] = {}
    for step in steps:
        pair = pair_of(*step.ids)
        replaced = verdicts.get(pair) or verdict_on(outline, pair)
        if step.replaces not in (None, replaced):
            raise Rejected("contradiction", _forestalled(outline.state.judgements.get(pair), pair))
        verdicts[pair] = step.verdict
        yield Step(step.verdict, step.ids, replaced)


def _forestalled(now: Judgement | None, pair: Pair) -> str:
    documents = f"{pair[0]!r} and {pair[1]!r}"
    if now is None:
        return f"The judgement on {documents} has been withdrawn meanwhile."
    return f"Meanwhile {now.by or 'somebody'} has judged {documents} {now.verdict}."


def _results(outline: Outline, moves: dict[int, str]) -> Iterator[tuple[Portion, ...]]:
    state = outline.state
    touched = {state.clusters[number] for number in moves} | (state.members.keys() & moves.values())
    results: dict[str, dict[str, list[int]]] = {}
    for cluster in (each for each in outline.ranked if each in touched):
        for number in sorted(state.members[cluster]):
            parts = results.setdefault(moves.get(number, cluster), {})
            parts.setdefault(cluster, []).append(number)
    for parts in results.values():
        yield tuple(
            Portion(person(outline, cluster), len(numbers), pages(outline, numbers[:_LISTED]))
            for cluster, numbers in parts.items()
        )

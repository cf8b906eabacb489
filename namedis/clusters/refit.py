"""Refit a name: decide its documents afresh, away from its live state, and apply the result.

The periodic worker calls `propose`. The name's one writer calls `accept`, by which time the name
may have changed.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from namedis.background.model import Model
from namedis.clusters import inheritance, placement
from namedis.clusters.decisions import Decisions, pack_decision
from namedis.clusters.edit import Edit
from namedis.clusters.graph import LinkTable, components
from namedis.clusters.inputs import Judgement, Proposal
from namedis.clusters.records import Head, Stored
from namedis.clusters.removal import mend, promote_copies
from namedis.clusters.state import NameState
from namedis.methods.interface import WEAK, Context, Decision, Method

_GROWTH_FOR_TOPICS = 1.2
"""PLSA is fitted again when a name has grown by this factor, or has lost a document."""
_LARGE = 100
"""From this many documents on, a proposal holds only the decisions that have changed."""
_DRIFT = 0.1


def is_due(name: str, head: Head, model: Model) -> bool:
    """Whether documents have come or gone, or the name's class has changed, since its refit."""
    return bool(head.born) and (
        head.revision > head.fitted_revision
        or model.census.estimate(name).rank != head.fitted_perplexity
        or model.census.pinned_bearers(name) != head.pinned_bearers
    )


def propose(
    name: str,
    stored: Stored,
    method: Method,
    model: Model,
    check_time: Callable[[], None] = lambda: None,
) -> Proposal:
    """Fit PLSA unless the name has barely changed, and let the method decide every document."""
    documents = dict(sorted(stored.documents.items()))
    context = Context(name, model, None, check_time)
    grown = len(documents) >= _GROWTH_FOR_TOPICS * stored.head.topics_size
    stale = grown or stored.topics is None or method.decides_by_topics
    topics = method.fit_topics(context, documents) if stale else stored.topics
    found = method.refit(replace(context, topics=topics), documents) if documents else {}
    decisions = {number: made._replace(refit=True) for number, made in found.items()}
    if is_large := len(documents) >= _LARGE:
        decisions = {n: new for n, new in decisions.items() if _differ(stored.decisions[n], new)}
    return Proposal(
        born=stored.head.born,
        revision=stored.head.revision,
        model=model.version,
        perplexity=model.census.estimate(name).rank,
        decisions=Decisions.of(decisions),
        topics=topics if stale else None,
        seen=(stored.head.arrivals, len(documents)) if is_large else None,
    )


def _differ(old: Decision, new: Decision) -> bool:
    """Whether a decision has changed by more than the drift that any new page causes."""

    def numbers(decision: Decision) -> dict[object, float]:
        ties = {(each.other, each.verdict): each.score for each in decision.links}
        kept: dict[object, float] = {key: score for key, score in ties.items() if key[1] != WEAK}
        return kept | {"threshold": decision.threshold}

    before, after = numbers(old), numbers(new)
    standing = ((a or 0, b or 0) for a, b in zip(old[3:], new[3:], strict=True))
    return (
        old.refit != new.refit
        or before.keys() != after.keys()
        or not all(math.isclose(before[key], after[key], rel_tol=_DRIFT) for key in after)
        or not all(math.isclose(a, b, abs_tol=_DRIFT) for a, b in standing)
    )


def accept(edit: Edit, proposal: Proposal, method: Method, model: Model) -> None:
    """Take the proposal's decisions, assign what came meanwhile, and enforce the judgements.

    A proposal is dropped if the name was forgotten since, or has taken a newer one.
    """
    state, head = edit.state, edit.state.head
    fitted = (head.fitted_revision, head.fitted_model)
    if proposal.born != head.born or (proposal.revision, proposal.model) <= fitted:
        return
    state.head = head.replace(
        fitted_revision=proposal.revision,
        fitted_model=proposal.model,
        fitted_perplexity=proposal.perplexity,
    )
    last, size = proposal.seen or (max(proposal.decisions, default=0), len(proposal.decisions))
    newcomers = sorted(number for number in state.ids if number > last)
    whole = len(state.ids) - len(newcomers) == size
    if proposal.topics is not None:
        state.head = state.head.replace(topics_size=size if whole else 0)
        state.topics = proposal.topics
        edit.change.topics = proposal.topics
    stakes = inheritance.stakes_on(edit.live, state.numbers)
    if 3 * len(proposal.decisions) > size:
        edit.live.drop_links()
    for number in sorted(proposal.decisions.packed.keys() & state.clusters.keys()):
        edit.decide(number, proposal.decisions.packed[number])
    if whole and proposal.seen:
        with edit.live.links.without(newcomers) as links:
            groups = components(links, state.judgements.in_force(), state.numbers)
        newcomers = [number for number in newcomers if not _follows(state, groups, number)]
    else:
        groups = components(_links(state, proposal), state.judgements.in_force(), state.numbers)
    for number in newcomers:
        edit.move(number, None)
    mend(edit, _rearrange(edit, groups), method, model)
    for number in newcomers:
        placement.place(edit, edit.live.index(method, model), number)
    placement.enforce(edit)
    inheritance.uphold(edit, filter(_is_about_its_side, stakes), only_for_most=True)
    edit.settle()


def _is_about_its_side(stake: inheritance.Stake) -> bool:
    """A `same` that joined no clusters only confirmed two pages, so a refit may move the rest."""
    judgement = stake.judgement
    if isinstance(judgement, Judgement) and judgement.verdict == "same":
        return bool(judgement.clusters)
    return True


def _follows(state: NameState, groups: dict[int, int], number: int) -> bool:
    """Put a newcomer in the group that all its links lead to, or else take it out of the groups.

    A large name has hundreds of newcomers, and waits for each that must be placed again.
    """
    own = groups.pop(number)
    homes = {groups.get(other) if other < number else None for other in state.linked(number)}
    home, *others = homes or {own}
    if home is None or others or state.judgements.on(state.ids[number]):
        return False
    groups[number] = home
    return True


def _links(state: NameState, proposal: Proposal) -> LinkTable:
    """The links as the refit saw them, through documents that have gone since."""
    proposed = proposal.decisions
    if not proposal.seen:
        return LinkTable(proposed, state.ids)
    targets = {other for number in proposed for other, _ in proposed.accepted(number)}
    gone = dict.fromkeys(sorted(targets - state.ids.keys()), pack_decision(Decision(0)))
    last, _ = proposal.seen
    kept = {n: state.decisions.packed[n] for n in sorted(state.ids) if n <= last}
    return LinkTable(Decisions(gone | kept | proposed.packed), state.ids)


def _rearrange(edit: Edit, groups: Mapping[int, int]) -> list[set[int]]:
    """Form the proposal's clusters. Returns the members of those that have lost a document."""
    state = edit.state
    present = {number: groups[number] for number in sorted(state.clusters)}
    edit.arrange(present)
    gone = sorted(groups.keys() - state.ids.keys())
    promote_copies(edit, gone)
    affected: dict[int, set[int]] = {groups[number]: set() for number in gone}
    for number, group in present.items() if affected else ():
        if group in affected:
            affected[group].add(number)
    return list(affected.values())

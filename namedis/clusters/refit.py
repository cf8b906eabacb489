"""Refit a name: decide its documents afresh, away from its live state, and apply the result.

The periodic worker calls `propose`. The name's one writer calls `accept`, by which time the name
may have changed.
"""

from collections.abc import Callable
from dataclasses import replace

from namedis.background.model import Model
from namedis.clusters import inheritance, placement
from namedis.clusters.decisions import Decisions
from namedis.clusters.edit import Edit
from namedis.clusters.graph import LinkTable, components
from namedis.clusters.inputs import Judgement, Proposal
from namedis.clusters.records import Head, Stored
from namedis.clusters.removal import mend, promote_copies
from namedis.methods.interface import Context, Method


def is_due(name: str, head: Head, model: Model) -> bool:
    """Whether documents have come or gone, or the name's class has changed, since its refit."""
    return bool(head.born) and (
        head.revision > head.fitted_revision
        or model.census.estimate(name).rank != head.fitted_perplexity
    )


def propose(
    name: str,
    stored: Stored,
    method: Method,
    model: Model,
    check_time: Callable[[], None] = lambda: None,
) -> Proposal:
    """Fit PLSA, and let the method decide every document under this model."""
    documents = dict(sorted(stored.documents.items()))
    context = Context(name, model, None, check_time)
    topics = method.fit_topics(context, documents)
    decisions = method.refit(replace(context, topics=topics), documents) if documents else {}
    return Proposal(
        born=stored.head.born,
        revision=stored.head.revision,
        model=model.version,
        perplexity=model.census.estimate(name).rank,
        decisions=Decisions.of({n: made._replace(refit=True) for n, made in decisions.items()}),
        topics=topics,
    )


def accept(edit: Edit, proposal: Proposal, method: Method, model: Model) -> None:
    """Take the proposal's decisions, assign what came meanwhile, and enforce the judgements.

    A proposal is dropped if the name was forgotten since, or has taken a newer one.
    """
    state, head = edit.state, edit.state.head
    fitted = (head.fitted_revision, head.fitted_model)
    if proposal.born != head.born or (proposal.revision, proposal.model) <= fitted:
        return
    state.head = replace(
        head,
        fitted_revision=proposal.revision,
        fitted_model=proposal.model,
        fitted_perplexity=proposal.perplexity,
    )
    state.topics = proposal.topics
    edit.change = replace(edit.change, topics=proposal.topics)
    stakes = inheritance.stakes_on(edit.live, state.numbers)
    newcomers = sorted(state.ids.keys() - proposal.decisions.packed.keys())
    for number in newcomers:
        edit.move(number, None)
    mend(edit, _rearrange(edit, proposal), method, model)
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


def _rearrange(edit: Edit, proposal: Proposal) -> list[set[int]]:
    """Form the proposal's clusters. Returns the members of those that have lost a document."""
    state, decisions = edit.state, proposal.decisions
    for number in sorted(state.clusters):
        edit.decide(number, decisions.packed[number])
    groups = components(LinkTable(decisions, state.ids), state.judgements.in_force(), state.numbers)
    present = {number: groups[number] for number in sorted(state.clusters)}
    edit.arrange(present)
    gone = sorted(groups.keys() - present)
    promote_copies(edit, gone)
    affected: dict[int, set[int]] = {groups[number]: set() for number in gone}
    for number, group in present.items() if affected else ():
        if group in affected:
            affected[group].add(number)
    return list(affected.values())

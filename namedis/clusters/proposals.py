"""Apply a refit's proposal to a name that may have changed since the refit read it."""

from dataclasses import replace

from namedis.background.model import Model
from namedis.clusters import placement
from namedis.clusters.components import components
from namedis.clusters.edit import Edit
from namedis.clusters.inputs import Proposal
from namedis.clusters.link_table import LinkTable
from namedis.clusters.removal import mend, promote_copies
from namedis.methods.interface import Method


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
    newcomers = sorted(state.ids.keys() - proposal.decisions.packed.keys())
    for number in newcomers:
        edit.move(number, None)
    mend(edit, _rearrange(edit, proposal), method, model)
    for number in newcomers:
        placement.place(edit, edit.live.index(method, model), number)
    placement.enforce(edit)
    edit.settle()


def _rearrange(edit: Edit, proposal: Proposal) -> list[set[int]]:
    """Form the proposal's clusters. Returns the members of those that have lost a document."""
    state, decisions = edit.state, proposal.decisions
    for number in sorted(state.clusters):
        edit.decide(number, decisions.packed[number])
    groups = components(LinkTable(decisions, state.ids), state.judgements.values(), state.numbers)
    present = {number: groups[number] for number in sorted(state.clusters)}
    edit.arrange(present)
    gone = sorted(groups.keys() - present)
    promote_copies(edit, gone)
    affected: dict[int, set[int]] = {groups[number]: set() for number in gone}
    for number, group in present.items() if affected else ():
        if group in affected:
            affected[group].add(number)
    return list(affected.values())

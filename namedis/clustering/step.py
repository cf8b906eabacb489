"""The one step that the commands, the library and the assign agent all run. It writes nothing."""

from dataclasses import replace

from namedis.background.model import Model
from namedis.clustering import placement
from namedis.clustering.caches import LiveName
from namedis.clustering.components import components
from namedis.clustering.disconnected import disconnected
from namedis.clustering.edit import Edit
from namedis.clustering.inputs import Delete, Forget, Input, Judgement, Proposal, Republish
from namedis.clustering.judgements import pair_of
from namedis.clustering.publishing import announce, snapshot
from namedis.clustering.records import Change, Head, Stored
from namedis.clustering.state import NameState
from namedis.clustering.updates import Update
from namedis.errors import Rejected
from namedis.features.record import Features
from namedis.methods.interface import Method


def step(live: LiveName, given: Input, method: Method, model: Model, epoch: int = 1) -> Change:
    """Apply one input to a name, and return what to store and publish.

    `Rejected` leaves the state as it was. After any other error it must be loaded again.
    """
    state = live.state
    if isinstance(given, Judgement):
        _check(state, given)
    if isinstance(given, Forget):
        return _forget(live, epoch)
    updates: tuple[Update, ...] = ()
    if state.head.epoch < epoch and (state.head.born or isinstance(given, Features | Republish)):
        state.head = replace(state.head, epoch=epoch, version=0)
        updates = _published(state, snapshot(live, first_version=1))
    edit = Edit(live)
    cause = _apply(edit, given, method, model)
    updates += _published(state, announce(live, edit.origins, edit.readvised, cause))
    return replace(edit.change, head=state.head, updates=updates)


def _apply(edit: Edit, given: Input, method: Method, model: Model) -> str:
    match given:
        case Features():
            _add(edit, given, method, model)
            return "documents"
        case Delete():
            _delete(edit, given, method, model)
            return "delete"
        case Judgement():
            _judge(edit, given)
            return "correction"
        case Proposal():
            _accept(edit, given, method, model)
            return "refit"
    return "snapshot"


def _published(state: NameState, updates: tuple[Update, ...]) -> tuple[Update, ...]:
    if updates:
        state.head = replace(state.head, version=updates[-1].version)
    return updates


def _add(edit: Edit, features: Features, method: Method, model: Model) -> None:
    state = edit.state
    old = state.numbers.get(features.id)
    if old and state.documents.summaries([old])[old].digest == features.digest:
        return
    neighbours = edit.live.neighbours(old) if old else set()
    if old:
        edit.dismiss(old)
    # Judgements name documents by id, so the new content must be in before strays are sought.
    number = edit.admit(features)
    _mend(edit, [neighbours], method, model)
    placement.place(edit, edit.live.index(method, model), number)
    if old:
        placement.enforce(edit)
        edit.settle()


def _delete(edit: Edit, delete: Delete, method: Method, model: Model) -> None:
    state = edit.state
    if delete.id:
        numbers = [state.numbers[delete.id]] if delete.id in state.numbers else []
    else:
        summaries = state.documents.summaries(state.ids)
        numbers = [n for n, id in state.ids.items() if delete.url in (summaries[n].url, id)]
    for number in sorted(numbers):
        id, neighbours = state.ids[number], edit.live.neighbours(number)
        for other in list(state.judgements.on(id)):
            edit.judge(pair_of(id, other), None)
        edit.dismiss(number)
        _mend(edit, [neighbours], method, model)
        placement.enforce(edit)
    edit.settle()


def _mend(edit: Edit, affected: list[set[int]], method: Method, model: Model) -> None:
    """Look after clusters that have lost a document, given its neighbours in each."""
    if loose := [
        number for seeds in affected if seeds for number in disconnected(edit.live, seeds)
    ]:
        placement.place_again(edit, edit.live.index(method, model), loose)


def _check(state: NameState, judgement: Judgement) -> None:
    for id in judgement.ids:
        if id not in state.numbers:
            raise Rejected("unknown_document", f"The ids name {id!r}, which is not stored.")
    if judgement.ids[0] == judgement.ids[1]:
        raise Rejected("invalid_field", "The ids must name two different documents.")
    state.judgements.check(judgement)


def _judge(edit: Edit, judgement: Judgement) -> None:
    pair = pair_of(*judgement.ids)
    replaced = pair in edit.state.judgements
    if judgement.verdict != "unsure":
        edit.judge(pair, judgement)
    elif replaced:
        edit.judge(pair, None)
    if replaced:
        placement.regroup(edit, pair)
    else:
        placement.enforce(edit)


def _accept(edit: Edit, proposal: Proposal, method: Method, model: Model) -> None:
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
    decisions = proposal.decisions
    newcomers = sorted(state.ids.keys() - decisions.packed.keys())
    for number in newcomers:
        edit.move(number, None)
    for number in sorted(state.clusters):
        edit.decide(number, decisions.packed[number])
    groups = components(state, decisions.packed, decisions)
    remains = [{number for number in group if number in state.ids} for group in groups]
    edit.arrange([members for members in remains if members])
    affected = [rest for rest, group in zip(remains, groups, strict=True) if len(rest) < len(group)]
    _mend(edit, affected, method, model)
    for number in newcomers:
        placement.place(edit, edit.live.index(method, model), number)
    placement.enforce(edit)
    edit.settle()


def _forget(live: LiveName, epoch: int) -> Change:
    state = live.state
    head = state.head
    if not head.born:
        return Change(head)
    version = head.version + 1 if head.epoch == epoch else 1
    departed = dict(state.documents.summaries(state.ids))
    live.reset(NameState(state.name, Stored(Head(epoch, version)), state.documents.loader))
    update = Update(state.name, epoch, version, "forget", (), reset=True)
    return Change(live.state.head, (update,), forgotten=True, departed=departed)

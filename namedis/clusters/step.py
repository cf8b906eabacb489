"""The one step that the commands, the library and the assign agent all run. It writes nothing."""

from namedis.background.model import Model
from namedis.clusters import correcting, placement, removal, sightings, watching
from namedis.clusters.caches import LiveName
from namedis.clusters.edit import Edit
from namedis.clusters.inputs import (
    Allow,
    AssignPersons,
    Delete,
    Forget,
    ForgetPerson,
    HalfJudgement,
    Input,
    Judgement,
    Proposal,
    Republish,
    Rescreen,
    Unwatch,
    Watch,
    WatchJudgement,
)
from namedis.clusters.publishing import announce, snapshot
from namedis.clusters.records import Head, NameChange, PersonTies, Stored
from namedis.clusters.refit import accept
from namedis.clusters.state import NameState
from namedis.clusters.updates import Update
from namedis.evidence.features import Features
from namedis.methods.interface import Method


def step(live: LiveName, given: Input, method: Method, model: Model, epoch: int = 1) -> NameChange:
    """Apply one input to a name, and return what to store and publish.

    `Rejected` leaves the name as it was. After any other error it must be loaded again.
    """
    state, edit = live.state, Edit(live)
    _check(state, given)
    if isinstance(given, Forget):
        return _forget(edit, given, epoch)
    updates: tuple[Update, ...] = ()
    if state.head.epoch < epoch and (state.head.born or isinstance(given, Features | Republish)):
        state.head = state.head.replace(epoch=epoch, version=0)
        updates = _published(state, snapshot(live, method.calibration, first_version=1))
    crowd = live.screening.crowd if state.watches else None
    cause = _apply(edit, given, method, model)
    if any(old in state.ties.persons and old not in state.members for old in edit.origins.values()):
        edit.assign_persons({})
    watching.follow_crowd(edit, crowd, model)
    updates += _published(
        state, announce(live, method.calibration, edit.origins, edit.readvised, cause)
    )
    edit.change.reports = sightings.reports(edit, given, method.calibration)
    if state.head.born and not state.documents:
        return _emptied(edit, updates)
    edit.change.head, edit.change.updates = state.head, updates
    return edit.change


def _check(state: NameState, given: Input) -> None:
    match given:
        case Features():
            removal.check_not_refused(given, state.refusals)
            removal.check_replaces_no_better(state, given)
        case Judgement():
            correcting.check(state, state.judgements, given)
        case WatchJudgement():
            correcting.check_stored(state, [given.document])
            watching.check(state, given)
            state.judgements.check(given)
        case HalfJudgement() if given.verdict != "unsure":
            correcting.check_stored(state, [given.document])
        case ForgetPerson():
            removal.check_person(state, given)


def _apply(edit: Edit, given: Input, method: Method, model: Model) -> str:
    """Make the change, and return its cause."""
    match given:
        case Features():
            _add(edit, given, method, model)
            return "documents"
        case Delete():
            removal.remove(edit, removal.numbers_to_delete(edit.state, given), method, model)
            return "delete"
        case ForgetPerson():
            _forget_person(edit, given, method, model)
            return "delete"
        case Judgement():
            correcting.judge(edit, given)
            return "correction"
        case Watch() | Unwatch() | WatchJudgement() | Rescreen():
            for each in watching.changes(edit.state, given):
                with correcting.following_watches(edit, each):
                    watching.apply(edit, each)
            return "watch"
        case HalfJudgement():
            correcting.judge_half(edit, given)
        case AssignPersons():
            edit.assign_persons(given.persons)
            return "person"
        case Proposal():
            accept(edit, given, method, model)
            return "refit"
        case Allow():
            edit.refuse(list(edit.state.refusals), False)
    return "snapshot"


def _published(state: NameState, updates: tuple[Update, ...]) -> tuple[Update, ...]:
    if updates:
        state.head = state.head.replace(version=updates[-1].version)
    return updates


def _add(edit: Edit, features: Features, method: Method, model: Model) -> None:
    state = edit.state
    if not (old := state.numbers.get(features.id)):
        number = edit.admit(features)
        placement.place(edit, edit.live.index(method, model), number)
    elif state.documents.summaries([old])[old].digest != features.digest:
        removal.replace_content(edit, features, method, model)


def _forget_person(edit: Edit, person: ForgetPerson, method: Method, model: Model) -> None:
    numbers = removal.numbers_of_person(edit.state, person)
    if joined := edit.state.ties.persons.get(person.cluster):
        edit.change.removal_elsewhere = ForgetPerson("", (), person.refuse, joined)
    if person.refuse:
        for _, features in edit.state.documents.read(sorted(numbers)):
            edit.refuse(removal.document_hashes(features), True)
    removal.remove(edit, numbers, method, model)


def _forget(edit: Edit, forget: Forget, epoch: int) -> NameChange:
    state, head = edit.state, edit.state.head
    if forget.refuse:
        edit.refuse([removal.EVERYTHING], True)
    if not head.born:
        return edit.change
    watching.drop_judgements(edit, state.numbers)
    edit.change.reports = sightings.all_gone(edit)
    edit.change.departed.update(state.documents.summaries(state.ids))
    state.head = Head(epoch, head.version + 1 if head.epoch == epoch else 1)
    return _emptied(edit, (Update(state.name, epoch, state.head.version, "forget", (), True),))


def _emptied(edit: Edit, updates: tuple[Update, ...]) -> NameChange:
    """Of a name with no documents, keep only its place in the updates, watches and refusals."""
    edit.tie(PersonTies())
    state, change = edit.state, edit.change
    head = Head(state.head.epoch, state.head.version)
    kept = Stored(head, watches=state.watches, refusals=frozenset(state.refusals))
    edit.live.reset(NameState(state.name, kept, state.documents.loader))
    return NameChange(
        head,
        updates,
        forgotten=True,
        watches=change.watches,
        refusals=change.refusals,
        departed=change.departed,
        reports=change.reports,
        ties=change.ties,
        removal_elsewhere=change.removal_elsewhere,
    )

"""Take documents out of a name, mend the clusters that they leave, and refuse them if asked to.

A refused document is known again by hashes of its id, its URL and its text. Nothing else of the
person is kept, so a page that is new in all three ways is accepted.
"""

from collections.abc import Collection, Container, Iterable

from xxhash import xxh3_64_hexdigest

from namedis.background.model import Model
from namedis.clusters import placement, watching
from namedis.clusters.decisions import pack_decision
from namedis.clusters.edit import Edit
from namedis.clusters.graph import disconnected
from namedis.clusters.inputs import Delete, ForgetPerson
from namedis.clusters.judgements import pair_of
from namedis.clusters.state import NameState
from namedis.errors import Rejected
from namedis.evidence.features import Features
from namedis.methods.interface import COPY, Method

_STORED_URL_CHARACTERS = 2048
EVERYTHING = "*"


def numbers_to_delete(state: NameState, delete: Delete) -> list[int]:
    """The documents that a `delete` means."""
    if delete.id:
        return [state.numbers[delete.id]] if delete.id in state.numbers else []
    summaries, url = state.documents.summaries(state.ids), delete.url[:_STORED_URL_CHARACTERS]
    return [n for n, id in state.ids.items() if url == summaries[n].url or delete.url == id]


def check_person(state: NameState, person: ForgetPerson) -> None:
    """Raises `Rejected` if it is unclear whom a `forget` of one cluster means."""
    if person.cluster not in state.members and not person.ids:
        raise Rejected("unknown_cluster", f"The name has no cluster {person.cluster!r}.")


def numbers_of_person(state: NameState, person: ForgetPerson) -> set[int]:
    """The documents that a `forget` of one cluster means."""
    listed = (state.numbers[id] for id in person.ids if id in state.numbers)
    return {*state.members.get(person.cluster, ()), *listed}


def remove(edit: Edit, numbers: Collection[int], method: Method, model: Model) -> None:
    """Remove documents with the judgements on them."""
    state, leaving = edit.state, set(numbers)
    neighbours: dict[str, set[int]] = {}
    for number in leaving:
        tied = edit.live.neighbours(number) - leaving
        neighbours.setdefault(state.clusters[number], set()).update(tied)
    ids = {state.ids[number] for number in leaving}
    ended = {pair_of(id, other) for id in ids for other in state.judgements.on(id)}
    for pair in sorted(ended):
        edit.judge(pair, None)
    watching.drop_judgements(edit, ids)
    state.documents.summaries(leaving)
    for number in sorted(leaving):
        edit.dismiss(number)
    promote_copies(edit, leaving)
    mend(edit, [seeds for _, seeds in sorted(neighbours.items())], method, model)
    # What a judgement held apart may belong together now.
    if partners := {id for pair in ended for id in pair} - ids:
        placement.regroup(edit, partners)
    placement.enforce(edit)
    edit.settle()


def promote_copies(edit: Edit, gone: Iterable[int]) -> None:
    """Make the earliest copy of each lost original the new original, so the page keeps its vote."""
    decisions = edit.state.decisions
    for original in sorted(gone):
        linked = edit.live.backlinks.to(original)
        copies = sorted(number for number in linked if original in decisions.targets(number, COPY))
        for number in copies:
            decision, heir = decisions[number], copies[0]
            links = tuple(
                link._replace(other=heir) if link.verdict == COPY else link
                for link in decision.links
                if link.verdict != COPY or number != heir
            )
            edit.decide(number, pack_decision(decision._replace(links=links)))


def mend(edit: Edit, affected: Iterable[set[int]], method: Method, model: Model) -> None:
    """Assign again what has come loose, given the lost documents' neighbours in each cluster."""
    loose = [
        number
        for seeds in affected
        if seeds
        for number in disconnected(edit.live.neighbours, seeds)
    ]
    if loose:
        placement.place_again(edit, edit.live.index(method, model), loose)


def document_hashes(features: Features) -> set[str]:
    """What stands for a refused document."""
    parts = (features.id.encode(), features.url.encode(), features.fingerprint)
    return {xxh3_64_hexdigest(part) for part in parts if part}


def check_not_refused(features: Features, refusals: Container[str]) -> None:
    """Raises `Rejected`."""
    if EVERYTHING in refusals:
        raise Rejected("refused", "The name is refused, until `namedis allow` ends that.")
    if refusals and any(each in refusals for each in document_hashes(features)):
        raise Rejected("refused", "The document is about a person who was forgotten and refused.")

"""Take documents out of a name, mend the clusters that they leave, and refuse them if asked to.

A refused document is known again by hashes of its id, its URL and its text. Nothing else of the
person is kept, so a page that is new in all three ways is accepted.
"""

from collections.abc import Collection, Container, Iterable

from xxhash import xxh3_64_hexdigest

from namedis.background.model import Model
from namedis.clusters import inheritance, placement, watching
from namedis.clusters.decisions import pack_decision
from namedis.clusters.edit import Edit
from namedis.clusters.graph import disconnected
from namedis.clusters.inputs import Delete, ForgetPerson
from namedis.clusters.state import NameState
from namedis.errors import Rejected
from namedis.evidence.features import Features
from namedis.methods.interface import COPY, Method
from namedis.pages.copies import content_keys
from namedis.urls import canonical_url

_STORED_URL_CHARACTERS = 2048
_LEAST_CUES = 3
EVERYTHING = "*"


def numbers_to_delete(state: NameState, delete: Delete) -> list[int]:
    """The documents that a `delete` means."""
    if delete.id:
        return [state.numbers[delete.id]] if delete.id in state.numbers else []
    summaries, url = state.documents.summaries(state.ids), delete.url[:_STORED_URL_CHARACTERS]
    return [n for n, id in state.ids.items() if url == summaries[n].url or delete.url == id]


def check_replaces_no_better(state: NameState, features: Features) -> None:
    """Raises `Rejected` if a page that could not be read would replace one that could."""
    old = state.numbers.get(features.id) if features.unread else None
    if old and not state.documents[old].unread:
        raise Rejected("no_content", "The body cannot be read, so the stored page stays.")


def check_person(state: NameState, person: ForgetPerson) -> None:
    """Raises `Rejected` if it is unclear whom a `forget` of one cluster means."""
    if person.cluster not in state.members and not (person.ids or person.person):
        raise Rejected("unknown_cluster", f"The name has no cluster {person.cluster!r}.")


def numbers_of_person(state: NameState, person: ForgetPerson) -> set[int]:
    """The documents that a `forget` of one cluster means."""
    listed = (state.numbers[id] for id in person.ids if id in state.numbers)
    joined = person.person or state.ties.persons.get(person.cluster)
    clusters = [person.cluster, *(state.clusters_of(joined) if joined else ())]
    return {*(number for each in clusters for number in state.members.get(each, ())), *listed}


def remove(edit: Edit, numbers: Collection[int], method: Method, model: Model) -> None:
    """Remove documents. The judgements on them pass to the pages that remain."""
    state, leaving = edit.state, set(numbers)
    ids = {state.ids[number] for number in leaving}
    stakes = inheritance.stakes_on(edit.live, ids)
    passed = inheritance.pass_on(edit, stakes, inheritance.heirs_of(edit.live, stakes, leaving))
    neighbours: dict[str, set[int]] = {}
    for number in leaving:
        tied = edit.live.neighbours(number) - leaving
        neighbours.setdefault(state.clusters[number], set()).update(tied)
    partners = {other for id in ids for other in state.judgements.on(id)} - ids
    inheritance.end(edit, stakes)
    watching.drop_judgements(edit, ids)
    state.documents.summaries(leaving)
    for number in sorted(leaving):
        edit.dismiss(number)
    promote_copies(edit, leaving)
    mend(edit, [seeds for _, seeds in sorted(neighbours.items())], method, model)
    # What a judgement held apart may belong together now.
    if partners := partners | inheritance.judged_ids(passed):
        placement.regroup(edit, partners)
    placement.enforce(edit)
    inheritance.uphold(edit, passed)
    edit.settle()


def replace_content(edit: Edit, features: Features, method: Method, model: Model) -> None:
    """Give a stored id new content.

    The page keeps its judgements unless it is now plainly about somebody else. If it has lost its
    links to the pages that it stood for, they inherit the judgements too.
    """
    live, state, id = edit.live, edit.state, features.id
    old = state.numbers[id]
    stakes = inheritance.stakes_on(live, [id])
    heirs = inheritance.heirs_of(live, stakes, [old])
    judged = {state.clusters[state.numbers[each]] for each in inheritance.judged_ids(stakes)}
    concerned = {number for cluster in judged for number in state.members[cluster]}
    neighbours, partners = live.neighbours(old), set(state.judgements.on(id))
    edit.dismiss(old)
    promote_copies(edit, [old])
    # Judgements name documents by id, so the new content must be in before its cluster is mended.
    number = edit.admit(features)
    mend(edit, [neighbours], method, model)
    placement.place(edit, live.index(method, model), number)
    linked = set(state.linked(number))
    if heirs and linked.isdisjoint(stakes[0].side):
        kept, stakes = stakes, inheritance.pass_on(edit, stakes, heirs)
        if linked and linked.isdisjoint(concerned):
            inheritance.end(edit, kept)
        placement.regroup(edit, {id, *partners, *heirs.values()})
    placement.enforce(edit)
    inheritance.uphold(edit, stakes)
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
    names = (features.id, canonical_url(features.id), canonical_url(features.url))
    # A page that says next to nothing says the same of every namesake.
    telling = len(features.cues) >= _LEAST_CUES and not features.unread
    parts = (*map(str.encode, names), *(content_keys(features.fingerprint) if telling else ()))
    return {xxh3_64_hexdigest(part) for part in parts if part}


def check_not_refused(features: Features, refusals: Container[str]) -> None:
    """Raises `Rejected`."""
    if EVERYTHING in refusals:
        raise Rejected("refused", "The name is refused, until `namedis allow` ends that.")
    if not refusals:
        return
    # Earlier releases stored hashes of the URL as it was written, and of the whole fingerprint.
    former = (xxh3_64_hexdigest(part) for part in (features.url.encode(), features.fingerprint))
    if any(each in refusals for each in (*document_hashes(features), *former)):
        raise Rejected("refused", "The document is about a person who was forgotten and refused.")

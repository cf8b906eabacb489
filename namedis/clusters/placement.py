"""Put documents in clusters, and keep the clusters true to their links and judgements."""

from collections.abc import Collection, Mapping
from itertools import chain

from namedis.clusters.decisions import pack_decision
from namedis.clusters.edit import Edit
from namedis.clusters.graph import components
from namedis.clusters.state import NameState
from namedis.methods.interface import ACCEPTED, Index


def place(edit: Edit, index: Index, number: int) -> None:
    """Decide a document that is in no cluster, and merge every cluster that it links to."""
    features = edit.state.documents[number]
    edit.decide(number, pack_decision(index.match(features)))
    index.insert(number, features)
    _follow_links(edit, number)


def place_again(edit: Edit, index: Index, numbers: list[int]) -> None:
    """Let documents that have lost their way into a cluster look for another.

    A decision keeps only a few links, so a missing one is no proof of a missing likeness. The
    links among these documents still stand, as a refit may have found them.
    """
    state, loose = edit.state, set(numbers)
    for number in numbers:
        edit.move(number, None)
    for number, features in state.documents.read(numbers):
        decision = index.match(features)
        index.insert(number, features)
        fresh = {link.other for link in decision.links if link.verdict in ACCEPTED}
        kept = {
            link.other: link
            for link in state.decisions[number].links
            if link.verdict in ACCEPTED and link.other in loose and link.other not in fresh
        }
        links = [link for link in decision.links if link.other not in kept]
        edit.decide(number, pack_decision(decision._replace(links=(*links, *kept.values()))))
        _follow_links(edit, number)
    for number in numbers:
        _follow_links(edit, number)


def regroup(edit: Edit, ids: Collection[str], anchors: Mapping[str, int] | None = None) -> None:
    """Form again the clusters that links or judgements tie to these documents, cut or not."""
    state, judgements = edit.state, list(edit.state.judgements.in_force())
    clusters = set(map(state.cluster_of, chain(ids, *(each.ids for each in judgements))))
    near = [number for cluster in clusters if cluster for number in state.members[cluster]]
    groups = components(edit.live.links, judgements, state.numbers, ids, near)
    edit.arrange(groups, anchors)


def enforce(edit: Edit) -> None:
    """Mend whatever goes against a judgement. All held before the step, so few can be broken."""
    state = edit.state
    touched = {*edit.origins, *(id for pair in edit.change.judgements for id in pair)}
    broken = [
        each
        for id in touched
        for other, judgement in state.judgements.on(id).items()
        if (state.cluster_of(id) == state.cluster_of(other)) != (judgement.verdict == "same")
        for each in (id, other)
    ]
    if broken:
        regroup(edit, broken)


def _follow_links(edit: Edit, number: int) -> None:
    state = edit.state
    wanted = [state.clusters[n] for n in (number, *state.linked(number)) if n in state.clusters]
    clusters = list(dict.fromkeys(wanted))
    if len(clusters) > 1:
        clusters = _compatible(state, clusters)
    edit.move(number, edit.merge(clusters) if clusters else edit.mint())


def _compatible(state: NameState, clusters: list[str]) -> list[str]:
    """The first cluster, and each later one that no judgement holds apart from those taken."""
    apart = {
        frozenset(map(state.cluster_of, judgement.ids))
        for judgement in state.judgements.in_force()
        if judgement.verdict == "different"
    }
    taken: list[str] = []
    for cluster in clusters:
        if not any(frozenset((cluster, other)) in apart for other in taken):
            taken.append(cluster)
    return taken

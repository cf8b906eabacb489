"""Apply judgements on pairs of documents, or show what they would move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from namedis.clusters.caches import LiveName
from namedis.clusters.edit import Edit
from namedis.clusters.graph import components
from namedis.clusters.identity import succession
from namedis.clusters.inputs import Judgement
from namedis.clusters.judgements import Judgements, pair_of
from namedis.clusters.placement import regroup
from namedis.clusters.state import NameState
from namedis.errors import Rejected


@dataclass(frozen=True, slots=True)
class Move:
    """Documents that would go from one cluster to another."""

    ids: tuple[str, ...]
    source: str
    target: str | None
    """None for a new cluster."""
    group: int
    """Equal for the moves that end in one cluster, even if that is new."""


def check_stored(state: NameState, ids: Iterable[str]) -> None:
    """Raises `Rejected` unless the name holds these documents."""
    for id in ids:
        if id not in state.numbers:
            raise Rejected("unknown_document", f"The ids name {id!r}, which is not stored.")


def check(state: NameState, judgements: Judgements, judgement: Judgement) -> None:
    """Raises `Rejected` unless the judgement can join these others."""
    check_stored(state, judgement.ids)
    if judgement.ids[0] == judgement.ids[1]:
        raise Rejected("invalid_field", "The ids must name two different documents.")
    judgements.check(judgement)


def judge(edit: Edit, judgement: Judgement) -> None:
    """Set or withdraw a judgement that has passed `check`, and regroup what it can affect."""
    state, pair = edit.state, pair_of(*judgement.ids)
    old = state.judgements.get(pair)
    if judgement.verdict != "unsure":
        edit.judge(pair, _with_clusters(state, judgement, old))
    elif old:
        edit.judge(pair, None)
    else:
        return
    regroup(edit, pair, anchors(state, [*state.judgements.values(), old] if old else []))


def preview(live: LiveName, judgements: Sequence[Judgement]) -> list[Move]:
    """What these judgements would move if they were applied in order, the largest move first.

    Raises `Rejected` for the first that would be rejected. Nothing is changed.
    """
    state = live.state
    after = Judgements(state.judgements)
    withdrawn = []
    for judgement in judgements:
        check(state, after, judgement)
        if old := after.get(pair := pair_of(*judgement.ids)):
            withdrawn.append(old)
            after.put(pair, None)
        if judgement.verdict != "unsure":
            after.put(pair, judgement)
    ids = {id for judgement in judgements for id in judgement.ids}
    groups = components(live.links, after.values(), state.numbers, ids) if ids else {}
    held = anchors(state, [*after.values(), *withdrawn] if withdrawn else [])
    heirs, moving = succession(state.clusters, groups, held)
    moved: dict[tuple[str, int], list[str]] = {}
    for number in moving:
        moved.setdefault((state.clusters[number], groups[number]), []).append(state.ids[number])
    moves = [Move(tuple(ids), old, heirs.get(group), group) for (old, group), ids in moved.items()]
    return sorted(moves, key=lambda move: -len(move.ids))


def anchors(state: NameState, judgements: Iterable[Judgement]) -> dict[str, int]:
    """For each cluster id that outlasted a merge by `same`, a document that had the id before.

    When such a merge is undone the id goes back with that document, whichever part is larger.
    Of several judgements the last one counts.
    """
    return {
        cluster: state.numbers[id]
        for judgement in judgements
        for id, cluster in zip(judgement.ids, judgement.clusters, strict=False)
        if state.cluster_of(id) == cluster
    }


def _with_clusters(state: NameState, judgement: Judgement, old: Judgement | None) -> Judgement:
    if judgement.verdict != "same":
        return replace(judgement, clusters=())
    if old and old.verdict == "same":
        return replace(judgement, ids=old.ids, clusters=old.clusters)
    first, second = (state.clusters[state.numbers[id]] for id in judgement.ids)
    return replace(judgement, clusters=(first, second) if first != second else ())

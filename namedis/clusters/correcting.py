"""Apply judgements on pairs of documents, or show what they would move."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from namedis.clusters.caches import LiveName
from namedis.clusters.edit import Edit
from namedis.clusters.graph import components
from namedis.clusters.identity import succession
from namedis.clusters.inheritance import Stake, end, uphold
from namedis.clusters.inputs import HalfJudgement, Judgement, Unwatch, Watch, WatchJudgement
from namedis.clusters.judgements import Judgements, origin_of, pair_of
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
    if judgement.verdict != "unsure" or not judgements.ended_by(judgement):
        check_stored(state, judgement.ids)
    if judgement.ids[0] == judgement.ids[1]:
        raise Rejected("invalid_field", "The ids must name two different documents.")
    judgements.check(judgement)


def judge(edit: Edit, judgement: Judgement) -> None:
    """Set or withdraw a judgement that has passed `check`, and regroup what it can affect."""
    state, pair = edit.state, pair_of(*judgement.ids)
    ended = state.judgements.ended_by(judgement)
    for each in ended:
        edit.judge(each, None)
    if judgement.verdict != "unsure":
        edit.judge(pair, _with_clusters(state, judgement, state.judgements.get(pair)))
    elif not ended:
        return
    held = anchors(state, [*state.judgements.values(), *ended.values()] if ended else [])
    regroup(edit, {id for each in (pair, *ended) for id in each if id in state.numbers}, held)


def judge_half(edit: Edit, half: HalfJudgement) -> None:
    """Set or withdraw this name's end of a judgement across names. No cluster changes.

    An `unsure` on the page that has inherited a judgement withdraws it too, as users see only that.
    """
    ties, parts = edit.state.ties, half.key.split("-")
    inherited = [
        each.key
        for each in ties.halves
        if each.origin and each.document == half.document and each.key.startswith(parts[0])
    ]
    ended = {half.key}
    if half.verdict == "unsure" and all(each.key != half.key for each in ties.halves):
        ended.update([key for key in inherited if parts[1] in key or parts[2] in key] or inherited)
    others = tuple(each for each in ties.halves if each.key not in ended)
    edit.tie(replace(ties, halves=others if half.verdict == "unsure" else (*others, half)))


@contextmanager
def following_watches(edit: Edit, given: Watch | Unwatch | WatchJudgement) -> Iterator[None]:
    """After a change to a watch, part its confirmed and dismissed pages, or let them meet."""
    state = edit.state
    before, keepers = {each.ids for each in state.judgements.implied()}, []
    if isinstance(given, WatchJudgement):
        _end_inherited(edit, given)
        keepers = _keepers(edit.live, given)
    yield
    if changed := before ^ {each.ids for each in state.judgements.implied()}:
        regroup(edit, {id for ids in changed for id in ids})
        uphold(edit, keepers, only_for_most=True)
        edit.settle()


def preview(live: LiveName, judgements: Sequence[Judgement]) -> list[Move]:
    """What these judgements would move if they were applied in order, the largest move first.

    Raises `Rejected` for the first that would be rejected. Nothing is changed.
    """
    state = live.state
    after = state.judgements.copy()
    withdrawn = []
    for judgement in judgements:
        check(state, after, judgement)
        for pair, old in after.ended_by(judgement).items():
            withdrawn.append(old)
            after.put(pair, None)
        if judgement.verdict != "unsure":
            after.put(pair_of(*judgement.ids), judgement)
    ids = {id for each in (*judgements, *withdrawn) for id in each.ids if id in state.numbers}
    groups = components(live.links, after.in_force(), state.numbers, ids) if ids else {}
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


def _end_inherited(edit: Edit, given: WatchJudgement) -> None:
    """Withdrawing or reversing a judgement on a watch ends the copies that other pages hold."""
    state, origin = edit.state, origin_of(given.document)
    for old in state.watches[given.watch].judgements:
        if old.origin == origin and old.verdict != given.verdict:
            edit.mention(state.numbers[old.document])
            end(edit, [Stake(old, old.document, ())])


def _keepers(live: LiveName, given: WatchJudgement) -> list[Stake]:
    """If a judgement parts a cluster that is probably the watched person, the confirmed page.

    The weakest link may lie just beside the confirmed page. A cut there would dismiss nearly all
    of the person's pages along with the one that is wrong.
    """
    state, held = live.state, live.state.watches[given.watch]
    cluster = state.clusters[state.numbers[given.document]]
    others = (each for each in held.judgements if each.document != given.document)
    here = [*(each for each in others if state.cluster_of(each.document) == cluster), given]
    if {each.verdict for each in here} != {"same", "different"}:
        return []
    found = live.screening.assess_cluster(cluster, held.watch)
    if found.confidence < 0.5 and (
        any(e.source for e in found.conflicting) or given.verdict == "same"
    ):
        return []
    confirmed = next(each for each in here if each.verdict == "same")
    return [Stake(confirmed, confirmed.document, set(state.members[cluster]))]


def _with_clusters(state: NameState, judgement: Judgement, old: Judgement | None) -> Judgement:
    if judgement.verdict != "same":
        return replace(judgement, clusters=())
    if old:
        return replace(judgement, ids=old.ids, clusters=old.clusters)
    first, second = (state.clusters[state.numbers[id]] for id in judgement.ids)
    return replace(judgement, clusters=(first, second) if first != second else ())

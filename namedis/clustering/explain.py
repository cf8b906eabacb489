"""Why a document is where it is, read from the decisions that put it there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from namedis.clustering.inputs import Judgement
from namedis.clustering.paths import path_to, reach
from namedis.clustering.state import NameState
from namedis.errors import Rejected
from namedis.methods.interface import ACCEPTED, ALSO, Comparison, Index

OVERRULED = "overruled"
_MOST_REASONS = 12
_EVIDENCE = 8


@dataclass(frozen=True, slots=True)
class Reason:
    """One recorded link, with the score and threshold that it had when it was decided."""

    ids: tuple[str, str]
    verdict: str
    """`linked`, `weak`, `also`, `overruled` (by a judgement), or the method's name for a veto."""
    score: float
    threshold: float
    stage: str
    """`online` or `refit`."""
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Explanation:
    """The answer to `why`, for one document or two."""

    name: str
    ids: tuple[str, ...]
    clusters: tuple[str, ...]
    summary: str
    reasons: tuple[Reason, ...]
    """For two documents in one cluster, the chain of links from the first to the second."""
    judgements: tuple[Judgement, ...]
    comparison: Comparison | None = None
    """The two documents side by side under the present model."""


def explain(state: NameState, index: Index, id: str, other: str | None = None) -> Explanation:
    """Explain one document's place, or why two are together or apart."""
    ids = (id,) if other is None or other == id else (id, other)
    for each in ids:
        if each not in state.numbers:
            raise Rejected("unknown_document", f"{state.name!r} has no document {each!r}.")
    clusters = tuple(state.clusters[state.numbers[each]] for each in ids)
    if len(ids) == 1:
        summary, reasons, judgements = _place(state, id)
    elif clusters[0] == clusters[1]:
        summary, reasons, judgements = _together(state, *ids)
    else:
        summary, reasons, judgements = _apart(state, set(clusters))

    def compared(pair: tuple[str, ...]) -> Comparison:
        return compare(state, index, state.numbers[pair[0]], state.numbers[pair[1]])

    shown = tuple(replace(reason, evidence=compared(reason.ids).evidence) for reason in reasons)
    comparison = compared(ids) if len(ids) == 2 else None
    return Explanation(state.name, ids, clusters, summary, shown, tuple(judgements), comparison)


def compare(state: NameState, index: Index, first: int, second: int) -> Comparison:
    """Two documents side by side, with the shared terms whose spelling either has kept."""
    score, threshold, terms, veto = index.compare(first, second)
    (_, one), (_, other) = state.documents.read((first, second))
    words = other.spell(terms) | one.spell(terms)
    evidence = tuple(words[term] for term in terms if term in words)[:_EVIDENCE]
    return Comparison(score, threshold, evidence, veto)


def recorded_links(state: NameState) -> Iterator[Reason]:
    """Every link between two documents that are still held."""
    for number, decision in sorted(state.decisions.items()):
        for other, score, verdict in decision.links:
            if other in state.ids:
                cut = verdict in ACCEPTED and state.clusters[number] != state.clusters[other]
                yield Reason(
                    (state.ids[number], state.ids[other]),
                    OVERRULED if cut else verdict,
                    score,
                    decision.threshold,
                    "refit" if decision.refit else "online",
                )


def closest_calls(state: NameState, limit: int) -> list[Reason]:
    """The unjudged decisions nearest their threshold, for a person to review.

    They are the best miss between each two clusters, and each document's best accepted link.
    """
    settled = {frozenset(map(state.cluster_of, pair)) for pair in state.judgements}
    best: dict[object, Reason] = {}
    for reason in recorded_links(state):
        sides = frozenset(map(state.cluster_of, reason.ids))
        if reason.verdict in ACCEPTED:
            keys: tuple[object, ...] = reason.ids
        else:
            keys = (sides,) if len(sides) == 2 and sides not in settled else ()
        for key in keys:
            if key not in best or reason.score > best[key].score:
                best[key] = reason
    calls = {
        frozenset(reason.ids): reason
        for reason in best.values()
        if reason.ids[1] not in state.judgements.on(reason.ids[0])
    }
    return sorted(calls.values(), key=lambda call: abs(call.score - call.threshold))[:limit]


_Account = tuple[str, list[Reason], list[Judgement]]


def _strongest(reasons: Iterator[Reason]) -> list[Reason]:
    ordered = sorted(
        reasons, key=lambda r: (r.verdict not in ACCEPTED, r.verdict != ALSO, -r.score)
    )
    distinct: dict[frozenset[str], Reason] = {}
    for reason in ordered:
        distinct.setdefault(frozenset(reason.ids), reason)
    return list(distinct.values())[:_MOST_REASONS]


def _place(state: NameState, id: str) -> _Account:
    number = state.numbers[id]
    reasons = _strongest(reason for reason in recorded_links(state) if id in reason.ids)
    size = len(state.members[state.clusters[number]])
    if size == 1 and any(reason.verdict == OVERRULED for reason in reasons):
        summary = "It stands alone: a judgement overrules its links."
    elif size == 1:
        threshold = state.decisions[number].threshold
        summary = f"It stands alone: no link to it was accepted (threshold {threshold:.3g})."
    elif any(reason.verdict in ACCEPTED for reason in reasons):
        summary = f"Its accepted links put it in a cluster of {size}."
    else:
        summary = f"A judgement puts it in a cluster of {size}."
    return summary, reasons, list(state.judgements.on(id).values())


def _together(state: NameState, first: str, second: str) -> _Account:
    ties: dict[str, dict[str, Reason | Judgement]] = {}
    links = [reason for reason in recorded_links(state) if reason.verdict in ACCEPTED]
    joins = [judgement for judgement in state.judgements.values() if judgement.verdict == "same"]
    ordered: list[Reason | Judgement] = [*joins, *sorted(links, key=lambda link: -link.score)]
    for tie in ordered:
        for one, other in (tie.ids, tie.ids[::-1]):
            ties.setdefault(one, {}).setdefault(other, tie)
    path = path_to(second, reach(first, ties.__getitem__))
    chain = [ties[one][other] for one, other in pairwise(path)]
    reasons = [tie for tie in chain if isinstance(tie, Reason)]
    judgements = [tie for tie in chain if isinstance(tie, Judgement)]
    if len(chain) > 1:
        summary = f"They are together through a chain of {len(chain)} steps."
    else:
        summary = f"They are together by a {'direct link' if reasons else 'judgement'}."
    return summary, reasons, judgements


def _apart(state: NameState, clusters: set[str]) -> _Account:
    def between(tie: Reason | Judgement) -> bool:
        return set(map(state.cluster_of, tie.ids)) == clusters

    judgements = list(filter(between, state.judgements.values()))
    cause = (
        "a judgement holds their clusters apart" if judgements else "no accepted link joins them"
    )
    reasons = _strongest(filter(between, recorded_links(state)))
    return f"They are apart: {cause}.", reasons, judgements

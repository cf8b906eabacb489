"""Why a document is where it is, read from the decisions that put it there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Protocol

from namedis.clusters.graph import path_to, reach
from namedis.clusters.inputs import Judgement
from namedis.clusters.state import NameState
from namedis.errors import Rejected
from namedis.evidence.facts.constraints import shared_identifier
from namedis.methods.interface import (
    ACCEPTED,
    ALSO,
    LINKED,
    SHARED_IDENTIFIER,
    Comparison,
    Speller,
)
from namedis.methods.meanings import CONFLICTS, MEANINGS
from namedis.methods.meanings import OVERRULED as OVERRULED

_MOST_REASONS = 12
_EVIDENCE = 8


class Comparer(Protocol):
    """The part of an `Index` that an explanation needs."""

    def compare(self, first: int, second: int, spell: Speller) -> Comparison: ...

    def explain_threshold(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Reason:
    """One recorded link, with the score and threshold that it had when it was decided."""

    ids: tuple[str, str]
    verdict: str
    """`linked`, `copy` and `identifier` are accepted. Any other says why the link is not."""
    score: float
    threshold: float
    stage: str
    """`online` or `refit`."""
    evidence: tuple[str, ...] = ()
    meaning: str = ""
    """The verdict in a sentence. In an `Explanation` it names the fact that joins or parts."""


@dataclass(frozen=True, slots=True)
class Join:
    """Why two clusters are one person, or are not."""

    names: tuple[str, str]
    clusters: tuple[str, str]
    ids: tuple[str, str]
    """A document of each, on which to judge them."""
    joined: bool
    confidence: float
    """The probability that they are one person. Only a judgement gives 0 or 1."""
    evidence: tuple[str, ...]
    """In sentences, the weightiest first."""
    by: str = ""
    """Who judged them, if somebody did."""
    at: int = 0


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
    confidence: float | None = None
    """That of the first document's place."""
    threshold_reason: str = ""
    """How much evidence a link needs under this name at present, and why."""
    joins: tuple[Join, ...] = ()
    """For documents of two clusters: the chain that makes them one person, or why none does."""


def explain(
    state: NameState,
    index: Comparer,
    id: str,
    other: str | None = None,
    confidence: float | None = None,
) -> Explanation:
    """Explain one document's place, or why two are together or apart."""
    ids = (id,) if other is None or other == id else (id, other)
    for each in ids:
        if each not in state.numbers:
            raise Rejected("unknown_document", f"{state.name!r} has no document {each!r}.")
    clusters = tuple(state.clusters[state.numbers[each]] for each in ids)
    comparison = compare(state, index, *(state.numbers[each] for each in ids)) if ids[1:] else None
    if comparison is None:
        reasons, judgements = _place(state, id)
    elif clusters[0] == clusters[1]:
        reasons, judgements = _together(state, *ids)
    else:
        reasons, judgements = _apart(state, set(clusters))
    shown = tuple(_detailed(state, index, reason) for reason in reasons)
    found = Explanation(state.name, ids, clusters, "", shown, tuple(judgements), comparison)
    size = len(state.members[clusters[0]])
    summary = _pair_summary(found, comparison) if comparison else _place_summary(found, size)
    why_threshold = index.explain_threshold()
    return replace(found, summary=summary, confidence=confidence, threshold_reason=why_threshold)


def compare(state: NameState, index: Comparer, first: int, second: int) -> Comparison:
    """Two documents side by side, with the shared terms whose spelling either has kept."""

    def spell(terms: list[int]) -> tuple[str, ...]:
        (_, one), (_, other) = state.documents.read((first, second))
        words = other.spell(terms) | one.spell(terms)
        return tuple(words[term] for term in terms if term in words)[:_EVIDENCE]

    return index.compare(first, second, spell)


def recorded_links(state: NameState) -> Iterator[Reason]:
    """Every link between two documents that are still held."""
    for number, decision in sorted(state.decisions.items()):
        for other, score, verdict in decision.links:
            if other in state.ids:
                cut = verdict in ACCEPTED and state.clusters[number] != state.clusters[other]
                shown = OVERRULED if cut else verdict
                yield Reason(
                    (state.ids[number], state.ids[other]),
                    shown,
                    score,
                    decision.threshold,
                    "refit" if decision.refit else "online",
                    meaning=MEANINGS.get(shown, ""),
                )


def _detailed(state: NameState, index: Comparer, reason: Reason) -> Reason:
    """A link with its shared terms, and the fact behind its verdict."""
    numbers = [state.numbers[id] for id in reason.ids]
    now, meaning = compare(state, index, *numbers), reason.meaning
    if reason.verdict == SHARED_IDENTIFIER:
        facts = (features.packed_facts for _, features in state.documents.read(numbers))
        meaning = f"Both pages give {shared_identifier(*facts) or 'one personal identifier'}."
    elif reason.verdict in CONFLICTS and now.veto:
        meaning = f"They are kept apart because {now.veto}."
    return replace(reason, evidence=now.evidence, meaning=meaning)


_Account = tuple[list[Reason], list[Judgement]]


def _strongest(reasons: Iterator[Reason]) -> list[Reason]:
    ordered = sorted(
        reasons, key=lambda r: (r.verdict not in ACCEPTED, r.verdict != ALSO, -r.score)
    )
    distinct: dict[frozenset[str], Reason] = {}
    for reason in ordered:
        distinct.setdefault(frozenset(reason.ids), reason)
    return list(distinct.values())[:_MOST_REASONS]


def _place(state: NameState, id: str) -> _Account:
    reasons = _strongest(reason for reason in recorded_links(state) if id in reason.ids)
    return reasons, list(state.judgements.on(id).values())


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
    return reasons, judgements


def _apart(state: NameState, clusters: set[str]) -> _Account:
    def between(tie: Reason | Judgement) -> bool:
        return set(map(state.cluster_of, tie.ids)) == clusters

    reasons = _strongest(filter(between, recorded_links(state)))
    return reasons, list(filter(between, state.judgements.in_force()))


def _place_summary(found: Explanation, size: int) -> str:
    reasons = found.reasons
    if size > 1 and any(reason.verdict in ACCEPTED for reason in reasons):
        return f"Its accepted links put it in a cluster of {size}."
    if size > 1:
        return f"A judgement puts it in a cluster of {size}."
    if any(reason.verdict == OVERRULED for reason in reasons):
        return "It stands alone: a judgement overrules its links."
    if not reasons:
        return "It stands alone: it has too little in common with any other document."
    best = max(reasons, key=lambda reason: reason.score)
    scores = f"scores {best.score:.3g} against a threshold of {best.threshold:.3g}"
    return f"It stands alone. Its best link {scores}. {best.meaning}"


def _pair_summary(found: Explanation, comparison: Comparison) -> str:
    if found.clusters[0] != found.clusters[1]:
        judged = "a judgement holds their clusters apart" if found.judgements else ""
        return f"They are apart: {judged or comparison.veto or 'no accepted link joins them'}."
    if (steps := len(found.reasons) + len(found.judgements)) > 1:
        return f"They are together through a chain of {steps} steps."
    if found.reasons and found.reasons[0].verdict != LINKED:
        return f"They are together. {found.reasons[0].meaning}"
    return f"They are together by a {'direct link' if found.reasons else 'judgement'}."

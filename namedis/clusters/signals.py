"""What the stored decisions say about a document's place.

At most five decisions are read, whatever the size of the cluster, and no features.
"""

import heapq
import math
from typing import NamedTuple

from namedis.clusters.caches import LiveName
from namedis.methods.interface import ACCEPTED, COPY, LINKED, Decision, Link

_LINKS = 3
_LEAST_UNIT = 0.01
_NO_LINK = -1.5
_SLOPE = 1 - math.exp(_NO_LINK)
"""With it, a score of 0 under a positive threshold has the strength `_NO_LINK`."""
_STRONGEST = 10.0
"""Log-odds and topic odds have no bound, and may be infinite."""
_PROOF = 3.0
"""The least strength of a link to an original, or by a shared identifier."""


class Signals(NamedTuple):
    """`refitted` chooses the `Weights`, and the others follow their order."""

    refitted: bool
    support: float
    """The `strength` of its third best link in its cluster. A smaller cluster needs fewer."""
    weakest: float
    """That of the weakest of those three that exists."""
    pair: float
    """1 if the cluster has only one other document."""
    rival: float
    """That of its best link that was not followed, at most 0: a runner-up, or a veto."""
    share: float
    """The cluster's share of the name's documents."""
    stability: float
    """This and the next two are the `Decision`'s, or 0 if it records none."""
    typicality: float
    corroboration: float
    crowd: float
    """The log of the name's number of documents."""


def signals(live: LiveName, number: int) -> Signals:
    """The signals of a document that does not stand alone. A copy has those of its original."""
    state = live.state
    cluster, decision = state.clusters[number], state.decisions[number]
    for link in decision.links:
        if link.verdict == COPY and state.clusters.get(link.other) == cluster:
            number, decision = link.other, state.decisions[link.other]
            break
    ties, rival = [], _NO_LINK
    for link in decision.links:
        if link.verdict in ACCEPTED and state.clusters.get(link.other) == cluster:
            ties.append(strength(link, decision.threshold))
        elif link.other in state.clusters:
            rival = max(rival, strength(link, decision.threshold))
    best = sorted(ties or _ties_from_others(live, number), reverse=True)[:_LINKS] or [_NO_LINK]
    size = len(state.members[cluster])
    return Signals(
        refitted=decision.refit,
        support=best[-1] if len(best) >= min(_LINKS, size - 1) else _NO_LINK,
        weakest=best[-1],
        pair=float(size == 2),
        rival=min(rival, 0.0),
        share=size / len(state.clusters),
        stability=decision.stability or 0.0,
        typicality=decision.typicality or 0.0,
        corroboration=decision.corroboration or 0.0,
        crowd=math.log(len(state.clusters)),
    )


def strength(link: Link, threshold: float) -> float:
    """A link's score on one scale for all methods. It is near the log of score / threshold.

    >>> [round(strength(Link(1, score), 0.1), 1) for score in (0.0, 0.1, 0.5)]
    [-1.5, 0.0, 1.4]
    """
    excess = (link.score - threshold) / max(abs(threshold), _LEAST_UNIT)
    found = min(math.log(1 + _SLOPE * max(excess, -1)), _STRONGEST)
    return max(found, _PROOF) if link.verdict != LINKED and link.verdict in ACCEPTED else found


def _ties_from_others(live: LiveName, number: int) -> list[float]:
    """A cluster's first document has no links of its own, so the first few to it stand in."""
    state = live.state
    decisions: list[Decision] = [
        state.decisions[source]
        for source in heapq.nsmallest(_LINKS, live.backlinks.to(number))
        if state.clusters.get(source) == state.clusters[number]
    ]
    return [
        strength(link, decision.threshold)
        for decision in decisions
        for link in decision.links
        if link.other == number and link.verdict in ACCEPTED
    ]

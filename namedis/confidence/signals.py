"""What the stored decisions say about a document's place.

A few decisions are read, whatever the size of the cluster, and no features.
"""

import heapq
import math
from typing import NamedTuple

from namedis.clustering.caches import LiveName
from namedis.clustering.state import NameState
from namedis.methods.interface import ACCEPTED, LINKED, Decision, Link

_LINKS = 3
_NEIGHBOURS = 2
_LEAST_UNIT = 0.01
_STRONGEST = 10.0
"""Log-odds and topic odds have no bound, and may be infinite."""
_PROOF = 3.0
"""A copy or a shared identifier counts as a link of at least twenty times the threshold."""
_NO_LINK = -1.5


class Signals(NamedTuple):
    """In the order of their weights in a `Calibration`. Links are measured by their `strength`."""

    support: float
    """The document's third best link to its cluster, or its last possible one in a smaller one."""
    weakest: float
    """The weakest of those three that exists."""
    neighbours: float
    """The mean support of the two documents that it is most strongly linked to."""
    rival: float
    """Its best link that leads out of the cluster, or that was vetoed."""
    share: float
    """The share of the name's documents that are in its cluster."""
    stability: float
    """The share of the cluster that stayed with it when the refit tried stricter thresholds."""
    provisional: float
    """1 if no refit has placed it yet."""


def signals(live: LiveName, number: int) -> Signals:
    """The signals of a document that does not stand alone."""
    state = live.state
    cluster, decision = state.clusters[number], state.decisions[number]
    size = len(state.members[cluster])
    ties = _ties(state, decision, cluster) or _ties_from_later_documents(live, number, cluster)
    nearby = [
        _support(_ties(state, state.decisions[other], cluster), size)
        for _, other in ties[:_NEIGHBOURS]
    ]
    rivals = [
        strength(link, decision.threshold)
        for link in decision.links
        if link.verdict not in ACCEPTED or state.clusters.get(link.other, cluster) != cluster
    ]
    return Signals(
        support=_support(ties, size),
        weakest=ties[:_LINKS][-1][0] if ties else _NO_LINK,
        neighbours=sum(nearby) / len(nearby) if nearby else _NO_LINK,
        rival=max(rivals, default=_NO_LINK),
        share=size / len(state.clusters),
        stability=decision.stability or 0.0,
        provisional=float(not decision.refit),
    )


def strength(link: Link, threshold: float) -> float:
    """A link's score on one scale for all methods. Mostly it is the log of score / threshold.

    >>> [round(strength(Link(1, score), 0.1), 1) for score in (0.0, 0.1, 0.5)]
    [-1.5, 0.0, 1.4]
    """
    excess = (link.score - threshold) / max(abs(threshold), _LEAST_UNIT)
    found = min(math.log(max(1 + 0.777 * excess, math.exp(_NO_LINK))), _STRONGEST)
    return max(found, _PROOF) if link.verdict != LINKED and link.verdict in ACCEPTED else found


def _ties(state: NameState, decision: Decision, cluster: str) -> list[tuple[float, int]]:
    """The strength and the other end of each accepted link within a cluster, strongest first."""
    ties = [
        (strength(link, decision.threshold), link.other)
        for link in decision.links
        if link.verdict in ACCEPTED and state.clusters.get(link.other) == cluster
    ]
    return sorted(ties, reverse=True)


def _ties_from_later_documents(
    live: LiveName, number: int, cluster: str
) -> list[tuple[float, int]]:
    """A cluster's first document has no links of its own, so those of the next few stand in."""
    state = live.state
    ties = [
        (found, source)
        for source in heapq.nsmallest(_LINKS, live.backlinks.to(number))
        if state.clusters.get(source) == cluster
        for found, other in _ties(state, state.decisions[source], cluster)
        if other == number
    ]
    return sorted(ties, reverse=True)


def _support(ties: list[tuple[float, int]], size: int) -> float:
    needed = min(_LINKS, size - 1)
    return ties[needed - 1][0] if len(ties) >= needed else _NO_LINK

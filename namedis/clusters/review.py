"""The review queue: which two documents a person should judge next.

A call is worth its doubt, the chance that the judgement goes against the clusters as they are,
times the documents that would then move.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import scipy

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import probability
from namedis.clusters.explain import OVERRULED, Reason
from namedis.clusters.signals import signals, strength
from namedis.clusters.state import NameState
from namedis.methods.interface import ACCEPTED, Decision, Link

_LATEST = 10_000
"""Of a larger name only so many documents' decisions are read."""
_MISS_WEIGHTS = (-1.1, 1.6, 0.3)
"""The log-odds that two clusters are one person: a bias, and weights for the strength of their
best link and the log of the number of their links. Fitted on the corpora of docs/accuracy.md."""
_STRONGEST_MISS = 1.0
"""A link far above the threshold is refused only for a good reason, such as a veto."""


@dataclass(frozen=True, slots=True)
class Call:
    """A link to confirm or overturn."""

    reason: Reason
    doubt: float
    documents: int
    """How many would move if it were overturned: those of the smaller side."""

    @property
    def worth(self) -> float:
        return self.doubt * self.documents


class _Recorded(NamedTuple):
    number: int
    link: Link
    decision: Decision


def review_queue(live: LiveName, calibration: Calibration, limit: int) -> list[Call]:
    """The calls that no judgement settles, the worthiest first."""
    state = live.state
    decisions = {n: state.decisions[n] for n in sorted(state.clusters)[-_LATEST:]}
    links = [
        _Recorded(number, link, decision)
        for number, decision in decisions.items()
        for link in decision.links
        if link.other in state.clusters
    ]
    links.sort(key=lambda each: -each.link.score)
    calls = (*_possible_splits(live, calibration, links), *_possible_merges(state, links))
    return heapq.nlargest(limit, calls, key=attrgetter("worth"))


def _possible_splits(
    live: LiveName, calibration: Calibration, links: list[_Recorded]
) -> Iterator[Call]:
    """The links that first join two parts of a cluster, as judgements cut it: strongest first."""
    state = live.state
    parts = scipy.cluster.hierarchy.DisjointSet(state.clusters)
    for judgement in state.judgements.values():
        if judgement.verdict == "same":
            parts.merge(*(state.numbers[id] for id in judgement.ids))
    for recorded in links:
        ends = recorded.number, recorded.link.other
        together = state.clusters[ends[0]] == state.clusters[ends[1]]
        if recorded.link.verdict in ACCEPTED and together and not parts.connected(*ends):
            lesser = min(ends, key=parts.subset_size)
            doubt = 1 - probability(signals(live, lesser), calibration)
            yield Call(_reason(state, recorded), doubt, parts.subset_size(lesser))
            parts.merge(*ends)


def _possible_merges(state: NameState, links: list[_Recorded]) -> Iterator[Call]:
    """The best link between each two clusters that no judgement holds apart."""
    settled = {frozenset(map(state.cluster_of, each.ids)) for each in state.judgements.in_force()}
    between: dict[frozenset[str], list[_Recorded]] = {}
    for recorded in links:
        sides = frozenset((state.clusters[recorded.number], state.clusters[recorded.link.other]))
        if len(sides) == 2 and sides not in settled:
            between.setdefault(sides, []).append(recorded)
    bias, by_strength, by_number = _MISS_WEIGHTS
    for sides, found in between.items():
        best = min(strength(found[0].link, found[0].decision.threshold), _STRONGEST_MISS)
        doubt = 1 / (1 + math.exp(-bias - by_strength * best - by_number * math.log(len(found))))
        yield Call(_reason(state, found[0]), doubt, min(len(state.members[each]) for each in sides))


def _reason(state: NameState, recorded: _Recorded) -> Reason:
    number, (other, score, verdict), decision = recorded
    if verdict in ACCEPTED and state.clusters[number] != state.clusters[other]:
        verdict = OVERRULED
    stage = "refit" if decision.refit else "online"
    return Reason((state.ids[number], state.ids[other]), verdict, score, decision.threshold, stage)

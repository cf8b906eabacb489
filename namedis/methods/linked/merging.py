"""Agglomerate a name's documents, the surest merges first.

A document's affinity to a cluster is a weighted mean of its three best links there. A cluster's
affinity to a larger one is the mean of its members'. So a lone page needs a link or two, while a
cluster of a hundred needs them from much of its membership, and a stray page cannot chain two.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.facts.constraints import SMALL_CLUSTER
from namedis.methods.linked.prior import Prior
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import ClusterTraits, Traits
from namedis.methods.linked.verdicts import FAINT, TELLING

_LEVELS = (16, 8, 4, 2, 1.4, *[1] * 9)
"""Each round merges all that reaches this multiple of the threshold, with no step per merge."""
_STRICTER = 2
_RIVALRY = 0.3
"""The share of a cluster's second affinity that counts against its best. 0.15 scored as well."""

Affinities = NDArray[np.float64]

Indexes = NDArray[np.intp]


@dataclass(frozen=True, slots=True, eq=False)
class Graph:
    """A row stands for a page and all its copies. A row's links are together, best first."""

    rows: NDArray[np.intp]
    """For each document, its row. The first document of a row gave the row its features."""
    pages: list[Traits]
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    scores: NDArray[np.float32]
    conflicts: NDArray[np.bool_]
    """For each link, whether its ends write the name in forms that exclude each other."""
    lists: NDArray[np.bool_]
    """For each row, whether the page lists several namesakes."""
    sharers: list[tuple[int, int]]
    """Pairs of rows that give one personal identifier."""
    prior: Prior


class Grouping:
    """Disjoint sets of rows. A cluster's label is one of its rows."""

    def __init__(self, pages: Sequence[Traits]) -> None:
        self.labels = np.arange(len(pages))
        self.traits = [ClusterTraits(page) for page in pages]
        """Each cluster's, by its label."""
        self._claiming = np.array([bool(page.claims) for page in pages], bool)
        self._occupied = np.array([bool(page.occupations) for page in pages], bool)

    def discounts(self, firsts: Indexes, seconds: Indexes) -> Affinities:
        """For pairs of labels, what the clusters' occupations leave of their affinity."""
        found, traits = np.ones(len(firsts)), self.traits
        for place in np.flatnonzero(self._occupied[firsts] & self._occupied[seconds]).tolist():
            found[place] = traits[firsts.item(place)].discount(traits[seconds.item(place)])
        return found

    def forbidden(self, firsts: Indexes, seconds: Indexes) -> NDArray[np.bool_]:
        """Marks the pairs of labels that have a veto."""
        marks: NDArray[np.bool_] = self._claiming[firsts] & self._claiming[seconds]
        for place in np.flatnonzero(marks).tolist():
            marks[place] = bool(self.traits[firsts.item(place)].veto(self.traits[seconds[place]]))
        return marks

    def join(self, pairs: Sequence[Sequence[int]]) -> list[int]:
        """Merge the clusters of these pairs of rows in turn. Returns the places of those merged."""
        parents, traits, merged = self.labels.tolist(), self.traits, []

        def root(row: int) -> int:
            while (parent := parents[row]) != row:
                parents[row], row = parents[parent], parent
            return row

        for place, pair in enumerate(pairs):
            large, small = root(pair[0]), root(pair[1])
            if large != small and not traits[large].veto(traits[small]):
                if traits[large].pages < traits[small].pages:
                    large, small = small, large
                parents[small] = large
                traits[large].add(traits[small])
                self._claiming[large] |= self._claiming[small]
                self._occupied[large] |= self._occupied[small]
                merged.append(place)
        self.labels = np.array(parents, np.intp)
        while ((higher := self.labels[self.labels]) != self.labels).any():
            self.labels = higher
        return merged

    def slips(self, pages: Sequence[Traits], small: int, large: int) -> list[int]:
        """The one page, if any, whose fact blocks a merge, though the large cluster outvotes it."""
        ours, theirs = self.traits[small], self.traits[large]
        if not 1 < ours.pages <= SMALL_CLUSTER < theirs.pages:
            return []
        kinds = {kind for kind, _ in theirs.claims}
        rows = np.flatnonzero(self.labels == small).tolist()
        against = [row for row in rows if ClusterTraits(pages[row]).veto(theirs)]
        outvoted = len(against) == 1 and any(kind in kinds for kind, _ in pages[against[0]].claims)
        return against if outvoted else []


@dataclass(frozen=True, slots=True, eq=False)
class Partition:
    """The clusters of a graph, and how they came about."""

    labels: Indexes
    """A cluster's label for each document."""
    grouping: Grouping
    spanning: Indexes
    """The links that made the merges."""
    identified: list[tuple[int, int]]
    """The pairs of rows that an identifier merged."""
    stricter: Indexes
    """The rows' labels at twice the threshold."""


def agglomerate(
    graph: Graph, settings: LinkedSettings, threshold: float, check_time: Callable[[], None]
) -> Partition:
    """Merge clusters until no affinity reaches the threshold.

    A page with a slip may have drawn others away from their cluster. Then it is left alone, and
    the merging is done again.
    """
    usable = ~graph.conflicts
    partition, barred = _merged(graph, settings, np.flatnonzero(usable), threshold, check_time)
    if slips := [row for pair in barred for row in partition.grouping.slips(graph.pages, *pair)]:
        usable &= ~np.isin(graph.sources, slips) & ~np.isin(graph.targets, slips)
        partition, _ = _merged(graph, settings, np.flatnonzero(usable), threshold, check_time)
    return partition


def _merged(
    graph: Graph,
    settings: LinkedSettings,
    links: Indexes,
    threshold: float,
    check_time: Callable[[], None],
) -> tuple[Partition, list[list[int]]]:
    """The partition, and the pairs of labels that only a veto holds apart."""
    grouping = Grouping(graph.pages)
    identified = [graph.sharers[place] for place in grouping.join(graph.sharers)]
    spanning, stricter = [links[:0]], grouping.labels
    for level in _LEVELS:
        check_time()
        labels = grouping.labels
        links = links[labels[graph.sources[links]] != labels[graph.targets[links]]]
        usable = links[_usable(graph, labels, links)]
        bar = level * threshold
        ready, affinities = _contenders(graph, settings, grouping, usable, bar)
        ends = np.column_stack([labels[graph.sources[ready]], labels[graph.targets[ready]]])
        forbidden = grouping.forbidden(*ends.T)
        allowed = np.flatnonzero(~forbidden)
        rivalry = 0 if settings.chaining else _RIVALRY
        best = allowed[_clear_choices(ends[allowed, 0], affinities[allowed], rivalry, bar)]
        if len(best):
            spanning.append(ready[best[grouping.join(ends[best].tolist())]])
        elif level == 1:
            break
        if level == _STRICTER:
            stricter = grouping.labels
    labels = grouping.labels
    partition = Partition(
        labels[graph.rows], grouping, np.concatenate(spanning), identified, stricter
    )
    return partition, labels[ends[forbidden & (affinities >= bar)]].tolist()


def _usable(graph: Graph, labels: Indexes, links: Indexes) -> NDArray[np.bool_]:
    """Which links can carry their cluster into the other.

    The smaller cluster moves. A list speaks for its cluster only while that holds nothing but
    lists, and then it can join one other cluster, and be joined by none.
    """
    sources, targets = graph.sources[links], graph.targets[links]
    sizes = np.bincount(labels)[labels]
    only_lists = np.bincount(labels, ~graph.lists)[labels] == 0
    plain = ~graph.lists[sources] & ~graph.lists[targets]
    alike = plain | only_lists[sources] & only_lists[targets]
    usable: NDArray[np.bool_] = alike & (sizes[sources] <= sizes[targets])
    usable |= only_lists[sources] & ~graph.lists[targets]
    return usable


def _clear_choices(movers: Indexes, affinities: Affinities, rivalry: float, bar: float) -> Indexes:
    """Of pairs in falling order of affinity, each mover's first, if it leads its second enough."""
    order = np.argsort(movers, kind="stable")
    starts = _starts(movers[order])
    runners_up = np.append(affinities[order][1:] * ~starts[1:], 0)
    leads = (affinities[order] - rivalry * runners_up)[starts]
    best, leads = order[starts][leads >= bar], leads[leads >= bar]
    surest_first: Indexes = best[np.lexsort((best, -leads))]
    return surest_first


def _contenders(
    graph: Graph, settings: LinkedSettings, grouping: Grouping, links: Indexes, bar: float
) -> tuple[Indexes, Affinities]:
    """The best link and the affinity of each move that a cluster which reaches the bar could make.

    The greatest affinities come first, and faint ones are left out.
    """
    if not len(links):
        return links, np.empty(0)
    labels = grouping.labels
    pairs = labels[graph.sources[links]] * len(labels) + labels[graph.targets[links]]
    # The sort is stable, so within a pair of clusters each document's links stay best first.
    order = np.argsort(pairs, kind="stable")
    links, pairs = links[order], pairs[order]
    scores, new_pair = graph.scores[links], _starts(pairs)
    firsts, pair_of = np.flatnonzero(new_pair), new_pair.cumsum() - 1
    places = np.arange(len(links))
    ranks = places - np.maximum.accumulate(places * (new_pair | _starts(graph.sources[links])))
    shares = np.array([*settings.link_shares, 0]).take(ranks, mode="clip")
    movers = pairs[firsts] // len(labels)
    tops = np.maximum.reduceat(scores, firsts)
    affinities = np.add.reduceat(scores * shares, firsts) / np.bincount(labels)[movers]
    if settings.chaining:
        affinities = tops * settings.link_shares[0]
    elif settings.lists:
        telling = scores >= TELLING * tops[pair_of]
        affinities *= ~_through_one_page(graph, labels, links, firsts, telling)
    near = np.flatnonzero(affinities >= FAINT * bar)
    affinities[near] *= grouping.discounts(movers[near], pairs[firsts[near]] % len(labels))
    strongest = np.flatnonzero(scores == tops[pair_of])
    strongest = links[strongest[_starts(pair_of[strongest])]]
    moving = np.bincount(movers, affinities >= bar)[movers] > 0
    ready = np.flatnonzero(moving & (affinities >= FAINT * bar))
    ready = ready[np.lexsort((strongest[ready], -affinities[ready]))]
    return strongest[ready], affinities[ready]


def _through_one_page(
    graph: Graph, labels: Indexes, links: Indexes, firsts: Indexes, telling: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """For each pair of clusters, whether one page stands at an end of all its telling links.

    Such a page is about both, and must not join them. A cluster of one has no other way to link.
    """
    sizes = np.bincount(labels)[labels]
    alone = np.zeros(len(firsts), bool)
    for ends in (graph.sources[links], graph.targets[links]):
        least = np.minimum.reduceat(np.where(telling, ends, len(labels)), firsts)
        alone |= (least == np.maximum.reduceat(ends * telling, firsts)) & (sizes[least] > 2)
    several: NDArray[np.bool_] = sizes[graph.sources[links[firsts]]] > 1
    return alone & several


def _starts(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Marks the first of each run of equal values."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts

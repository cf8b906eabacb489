"""Decide a whole name afresh, and record each document's reasons."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import MAX_CUES, Features
from namedis.methods.interface import (
    ALSO,
    COPY,
    LINKED,
    SHARED_IDENTIFIER,
    WEAK,
    Context,
    Decision,
    Link,
)
from namedis.methods.linked.graph import NEIGHBOURS, neighbour_graph
from namedis.methods.linked.merging import Graph, Partition, agglomerate
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import ClusterTraits, form_veto
from namedis.methods.linked.verdicts import (
    CERTAIN,
    FAINT,
    LIST_PAGE,
    NAME_FORM,
    UNSUPPORTED,
    refusal,
)

_MOST = {LINKED: 3, ALSO: 4}
"""How many links of a verdict a document keeps, besides those that made a merge. Else one."""
_VERDICTS = (NAME_FORM, LINKED, WEAK, ALSO, LIST_PAGE, UNSUPPORTED)

_NEGLIGIBLE = 0.002
"""A mean link that is added to every page's, so that none is zero."""


def refit(
    settings: LinkedSettings, context: Context, documents: Mapping[int, Features]
) -> dict[int, Decision]:
    """Cluster the documents in the order of their ids, so that their arrival plays no part.

    Arrival only decides which of a page's copies is called the original, as it does online.
    """
    numbers = sorted(documents, key=lambda number: documents[number].id)
    graph = neighbour_graph(settings, context, [documents[number] for number in numbers])
    threshold = graph.prior.threshold(settings)
    partition = agglomerate(graph, settings, threshold, context.check_time)
    rows = dict(zip(numbers, graph.rows.tolist(), strict=True))
    compared, originals = _first_of_rows(rows, numbers), _first_of_rows(rows, sorted(numbers))
    links: dict[int, list[Link]] = {
        number: [] if number == originals[row] else [Link(originals[row], CERTAIN, COPY)]
        for number, row in rows.items()
    }
    for source, target in partition.identified:
        links[compared[source]].append(Link(compared[target], CERTAIN, SHARED_IDENTIFIER))
    for source, target, score, verdict in _shown(graph, partition, settings, threshold):
        if verdict in (NAME_FORM, UNSUPPORTED):
            verdict = _veto(graph, partition, source, target)
        links[compared[source]].append(Link(compared[target], score, verdict))
    lengths = [len(documents[compared[row]].cues) / MAX_CUES for row in range(len(graph.pages))]
    corroboration = np.add(lengths, list(_agreements(graph, partition)))
    columns = stability(partition), typicality(graph, partition), corroboration
    standing = np.column_stack(columns).round(2).tolist()
    return {
        number: Decision(threshold, tuple(links[number]), True, *standing[row])
        for number, row in rows.items()
    }


def _first_of_rows(rows: Mapping[int, int], numbers: Sequence[int]) -> dict[int, int]:
    return {rows[number]: number for number in reversed(numbers)}


def _shown(
    graph: Graph, partition: Partition, settings: LinkedSettings, threshold: float
) -> Iterator[tuple[int, int, float, str]]:
    """The links that made the merges, and each document's best few of every verdict."""
    sources, targets, labels = graph.sources, graph.targets, partition.grouping.labels
    inside, strong = labels[sources] == labels[targets], graph.scores >= threshold
    decisive = graph.scores * settings.link_shares[0] >= threshold
    tests = [
        graph.conflicts & strong,
        inside,
        ~strong,
        graph.lists[sources] & decisive,
        graph.lists[targets],
    ]
    verdicts = np.select(tests, range(len(tests)), len(tests))
    fit = np.where(inside, strong, graph.scores >= FAINT * threshold)
    # Of a document's links to another cluster, the best stands for them all.
    outside = np.flatnonzero(fit & ~inside)
    pairs = sources[outside].astype(np.intp) * len(labels) + labels[targets[outside]]
    fit[outside] = False
    fit[outside[np.unique(pairs, return_index=True)[1]]] = True
    kept = [partition.spanning]
    for code, verdict in enumerate(_VERDICTS):
        found = np.flatnonzero(fit & (verdicts == code))
        ranks = np.arange(len(found)) - sources[found].searchsorted(sources[found])
        kept.append(found[ranks < _MOST.get(verdict, 1)])
    shown = np.unique(np.concatenate(kept))
    names = [_VERDICTS[code] for code in verdicts[shown].tolist()]
    columns = sources[shown].tolist(), targets[shown].tolist(), graph.scores[shown].tolist()
    return zip(*columns, names, strict=True)


def _veto(graph: Graph, partition: Partition, source: int, target: int) -> str:
    """The verdict of a link that reaches the threshold and was not accepted."""
    grouping = partition.grouping
    ours, theirs = (grouping.traits[grouping.labels[row]] for row in (source, target))
    veto = form_veto(graph.pages[source].form, graph.pages[target].form) or ours.veto(theirs)
    return veto.verdict if veto else refusal(ours.discount(theirs))


def _agreements(graph: Graph, partition: Partition) -> Iterator[float]:
    """For each row, how far its facts agree with those of the rest of its cluster."""
    for page, label in zip(graph.pages, partition.grouping.labels.tolist(), strict=True):
        own, cluster = ClusterTraits(page), partition.grouping.traits[label]
        cluster.add(own, -1)
        yield own.agreement(cluster)
        cluster.add(own)


def stability(partition: Partition) -> NDArray[np.float64]:
    """For each row, the share of the rest of its cluster that a stricter threshold left with it."""
    before, now = (
        np.bincount(labels)[labels] - 1
        for labels in (partition.stricter, partition.grouping.labels)
    )
    shares: NDArray[np.float64] = before / np.maximum(now, 1)
    return shares


def typicality(graph: Graph, partition: Partition) -> NDArray[np.float64]:
    """For each row, the log of its mean link in its cluster over the mean of the members'.

    A stranger's page that was drawn in is far less like the members than they are like each other.
    """
    labels = partition.grouping.labels
    sizes, inside = np.bincount(labels)[labels], labels[graph.sources] == labels[graph.targets]
    totals = np.bincount(graph.sources, graph.scores * inside, len(labels))
    means = totals / np.clip(sizes - 1, 1, NEIGHBOURS) + _NEGLIGIBLE
    ratios: NDArray[np.float64] = means * sizes / np.bincount(labels, means)[labels]
    return np.log(ratios)

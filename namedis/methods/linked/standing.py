"""How firmly each page belongs to its cluster after a refit. Its confidence rests on this."""

import numpy as np
from numpy.typing import NDArray

from namedis.methods.linked.graph import NEIGHBOURS, Graph
from namedis.methods.linked.merging import Partition

_NEGLIGIBLE = 0.002
"""A mean link that is added to every page's, so that none is zero."""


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

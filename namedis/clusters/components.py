"""From links and judgements to groups of documents.

`same` joins first. Links then join from the strongest down, except where that would put two
documents that are judged different in one group. So a `different` cuts a cluster at its weakest
place, and the result does not depend on the order in which the judgements came.

Only the judged documents can refuse a link. So each other document is first given to the judged
one that it is most strongly tied to, its *basin*, by one spanning forest. Only the links between
basins are then weighed one by one.
"""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from namedis.clusters.inputs import Judgement
from namedis.clusters.link_table import LinkTable

_Pairs = list[tuple[int, int]]


def components(
    links: LinkTable,
    judgements: Iterable[Judgement],
    numbers: Mapping[str, int],
    around: Collection[str] = (),
) -> dict[int, int]:
    """A group's label for each document, by arrival number. `numbers` gives those of the ids.

    With `around`, only the documents that some chain of links and judgements ties to these ids.
    """
    judged: dict[str, _Pairs] = {"same": [], "different": []}
    for judgement in judgements:
        first, second = (links.rows.get(numbers[id]) for id in judgement.ids)
        if first is not None and second is not None:
            judged[judgement.verdict].append((first, second))
    starts = [links.rows[numbers[id]] for id in around]
    ends = {row for pairs in judged.values() for pair in pairs for row in pair}
    # With no `different`, no link is refused, and the connected components serve as basins.
    seeds = sorted(ends) if judged["different"] else []
    arrivals = links.numbers
    basins, crossings = _basins(links, len(arrivals), seeds)
    same, different = (
        [(int(basins[one]), int(basins[other])) for one, other in pairs]
        for pairs in judged.values()
    )
    labels = _joined(len(arrivals), same + crossings, different)[basins]
    wanted = arrivals > 0
    if around:
        reach = _joined(len(arrivals), same + crossings, [])[basins]
        wanted &= np.isin(reach, reach[starts], kind="table")
    return dict(zip(arrivals[wanted].tolist(), labels[wanted].tolist(), strict=True))


def _basins(links: LinkTable, size: int, seeds: list[int]) -> tuple[NDArray[np.int32], _Pairs]:
    """Each row's basin, and the pairs of basins that a link joins, the strongest first."""
    sources, targets, costs = links.edges()
    # Ties to an extra row, cheaper than any link, keep the seeds in separate trees of the forest.
    ends = np.append(sources, np.full(len(seeds), size)), np.append(targets, np.array(seeds, int))
    graph = csr_array((np.append(costs, np.ones(len(seeds))), ends), shape=(size + 1, size + 1))
    if seeds:
        graph = csr_array(minimum_spanning_tree(graph, overwrite=True))
        graph.data[graph.indptr[size] :] = 0
        graph.eliminate_zeros()
    basins: NDArray[np.int32] = connected_components(graph, directed=False)[1][:size]
    crossing = np.flatnonzero(basins[sources] != basins[targets])
    crossing = crossing[costs[crossing].argsort()]
    pairs = zip(basins[sources[crossing]].tolist(), basins[targets[crossing]].tolist(), strict=True)
    return basins, list(dict.fromkeys(pairs))


def _joined(size: int, pairs: _Pairs, apart: _Pairs) -> NDArray[np.intp]:
    """A label for each basin, after joining the pairs in order wherever `apart` allows it."""
    groups = {basin: [basin] for pair in (*pairs, *apart) for basin in pair}
    enemies: dict[int, list[int]] = {basin: [] for basin in groups}
    for first, second in apart:
        enemies[first].append(second)
        enemies[second].append(first)
    for pair in pairs:
        small, large = sorted(map(groups.__getitem__, pair), key=len)
        if small is not large and not any(groups[enemy] is large for enemy in enemies[small[0]]):
            enemies[large[0]] += enemies[small[0]]
            large += small
            groups.update(dict.fromkeys(small, large))
    labels = np.arange(size + 1)
    labels[list(groups)] = [group[0] for group in groups.values()]
    return labels

"""Every document's links to its nearest neighbours, for the refit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Features
from namedis.methods.interface import Context
from namedis.methods.linked.lookup import Lookup
from namedis.methods.linked.postings import CANDIDATES, Postings
from namedis.methods.linked.prior import PageSample, Prior, id_hash, log_bearers
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import Traits, form_veto
from namedis.methods.linked.vectors import Vectors

NEIGHBOURS = 48
_COMPARED_IN_FULL = 2 * CANDIDATES
_HUB_POWER = 0.5
"""From 0.4 to 0.6 scored alike on the pooled beds."""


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


def neighbour_graph(
    settings: LinkedSettings, context: Context, documents: Sequence[Features]
) -> Graph:
    """Compare each distinct page with its candidates, and keep the best links."""
    lookup, sharers = _recognised(settings, documents, context.check_time)
    originals = [lookup.originals.get(place, place) for place in range(len(documents))]
    firsts, rows = np.unique(np.array(originals, np.intp), return_inverse=True)
    pages = [lookup.traits[place] for place in firsts.tolist()]
    vectors = Vectors(settings, context, len(pages))
    vectors.put(0, (documents[place] for place in firsts.tolist()))
    sample = PageSample(vectors, context.name)
    for row, place in enumerate(firsts.tolist()):
        sample.add(row, id_hash(documents[place].id))
    prior = sample.prior(log_bearers(context))
    vectors.weigh_within_name()
    targets, scores = _neighbours(vectors, len(pages), prior.depth, context.check_time)
    targets, scores = _without_hubs(targets, scores, prior.depth)
    kept = scores > 0
    sources = kept.nonzero()[0].astype(np.int32)
    return Graph(
        rows,
        pages,
        sources,
        targets[kept],
        scores[kept],
        _conflicts(pages, sources, targets[kept]),
        np.array([page.is_list for page in pages], bool),
        [(rows.item(one), rows.item(other)) for one, other in sharers if rows[one] != rows[other]],
        prior,
    )


def _recognised(
    settings: LinkedSettings, documents: Sequence[Features], check_time: Callable[[], None]
) -> tuple[Lookup, list[tuple[int, int]]]:
    """The documents by their places, and the pairs that share an identifier."""
    lookup, sharers = Lookup(), []
    for place, features in enumerate(documents):
        check_time()
        page = Traits.of(features, settings)
        sharers += [(place, other) for other in lookup.sharing_identifier(page)]
        lookup.add(place, page, lookup.original_of(page))
    return lookup, sharers


def _neighbours(
    vectors: Vectors, size: int, depth: float, check_time: Callable[[], None]
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    terms, weights, rows = vectors.terms, vectors.weights, np.arange(size)
    postings = Postings(rows, terms, weights) if size > _COMPARED_IN_FULL else None
    targets = np.zeros((size, NEIGHBOURS), np.int32)
    scores = np.zeros((size, NEIGHBOURS), np.float32)
    for row in range(size):
        check_time()
        if postings:
            others = np.array(postings.around(row, terms[row], weights[row]), np.intp)
        else:
            others = rows[rows != row]
        found = vectors.scores(row, others, depth)
        best = np.argsort(-found, kind="stable")[:NEIGHBOURS]
        targets[row, : len(best)], scores[row, : len(best)] = others[best], found[best]
    return targets, scores


def _without_hubs(
    targets: NDArray[np.int32], scores: NDArray[np.float32], depth: float
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Scale each link by how crowded its ends' neighbourhoods are, against the name's mean.

    In a deep crawl, a page that is somewhat like very many others draws strangers together.
    """
    if not scores.any():
        return targets, scores
    crowding = scores.mean(axis=1)
    factors = ((1 + crowding / crowding.mean()) / 2) ** np.float32(-_HUB_POWER * depth)
    scaled = np.minimum(scores * factors[:, None] * factors[targets], 1)
    order = np.argsort(-scaled, axis=1, kind="stable")
    return np.take_along_axis(targets, order, 1), np.take_along_axis(scaled, order, 1)


def _conflicts(
    pages: Sequence[Traits], sources: NDArray[np.int32], targets: NDArray[np.int32]
) -> NDArray[np.bool_]:
    """Each pair of forms is tested once, however many links it has."""
    codes = {"": 0}
    of_row = np.array([codes.setdefault(page.form, len(codes)) for page in pages], np.intp)
    forms, one, other = list(codes), of_row[sources], of_row[targets]
    conflicts: NDArray[np.bool_] = (one != other) & (one > 0) & (other > 0)
    pairs, places = np.unique(one[conflicts] * len(forms) + other[conflicts], return_inverse=True)
    tested = [form_veto(forms[pair // len(forms)], forms[pair % len(forms)]) for pair in pairs]
    conflicts[conflicts.copy()] = np.array([veto is not None for veto in tested], bool)[places]
    return conflicts

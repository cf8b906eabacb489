"""Every document's links to its nearest neighbours, for the refit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Features
from namedis.methods.interface import Context
from namedis.methods.linked.lookup import Lookup
from namedis.methods.linked.merging import Graph, agglomerate
from namedis.methods.linked.postings import CANDIDATES, Postings
from namedis.methods.linked.prior import PageSample, id_hash, log_bearers
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import Traits, form_veto
from namedis.methods.linked.vectors import Vectors

NEIGHBOURS = 48
_COMPARED_IN_FULL = 2 * CANDIDATES
_CLOSEST, _USUAL_COHESION, _COHESION_POWER = 6, 4, 0.25
"""From 3 to 10 links, and powers from 0.2 to 0.4, scored alike."""


class Neighbours(NamedTuple):
    """A row for each page: its nearest others, and its score with each."""

    targets: NDArray[np.int32]
    scores: NDArray[np.float32]

    def best_first(self) -> "Neighbours":
        order = np.argsort(-self.scores, axis=1, kind="stable")
        targets = np.take_along_axis(self.targets, order, 1)
        return Neighbours(targets, np.take_along_axis(self.scores, order, 1))

    def against_cohesion(self, threshold: float, power: float) -> "Neighbours":
        """Judge a link by those that its target has: the closer they are, the less it counts.

        A much-reported person's pages are all very alike, so one that is only fairly like them is
        more often a namesake's. A page with no close neighbour has no better link to expect.
        """
        cohesion = (1 + self.scores[:, :_CLOSEST].mean(axis=1) / threshold) / _USUAL_COHESION
        scaled = np.minimum(self.scores * (cohesion**-power)[self.targets], 1)
        return self._replace(scores=scaled).best_first()


def neighbour_graph(
    settings: LinkedSettings, context: Context, documents: Sequence[Features]
) -> Graph:
    """Compare each distinct page with its candidates, and keep the best links.

    A large name is clustered once on trial, to learn which terms its bearers have in common. The
    graph does not depend on the threshold in `settings`, so one serves for trying many.
    """
    lookup, sharers = _recognised(settings, documents, context.check_time)
    originals = [lookup.originals.get(place, place) for place in range(len(documents))]
    firsts, rows = np.unique(np.array(originals, np.intp), return_inverse=True)
    pages = [lookup.traits[place] for place in firsts.tolist()]
    lists = np.array([page.is_list for page in pages], bool)
    pairs = [(rows.item(a), rows.item(b)) for a, b in sharers if rows[a] != rows[b]]
    vectors = Vectors(settings, context, len(pages))
    vectors.put(0, (documents[place] for place in firsts.tolist()))
    sample = PageSample(vectors, context.name)
    for row, place in enumerate(firsts.tolist()):
        sample.add(row, id_hash(documents[place].id))
    prior = sample.prior(log_bearers(context))
    usual = prior.threshold(LinkedSettings())

    def graph(near: Neighbours) -> Graph:
        targets, scores = near.against_cohesion(usual, _COHESION_POWER * prior.size)
        sources, targets = (kept := scores > 0).nonzero()[0].astype(np.int32), targets[kept]
        conflicts = _conflicts(pages, sources, targets)
        return Graph(rows, pages, sources, targets, scores[kept], conflicts, lists, pairs, prior)

    if len(pages) <= _COMPARED_IN_FULL:
        return graph(_neighbours(vectors, prior.depth, context.check_time))
    vectors.weigh_within_name()
    near = _neighbours(vectors, prior.depth, context.check_time)
    trial = agglomerate(graph(near), settings, usual, context.check_time)
    vectors.weigh_within_name(trial.grouping.labels)
    return graph(_scored_again(near, vectors, prior.depth, context.check_time))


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


def _neighbours(vectors: Vectors, depth: float, check_time: Callable[[], None]) -> Neighbours:
    terms, weights, rows = vectors.terms, vectors.weights, np.arange(size := len(vectors.terms))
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
    return Neighbours(targets, scores)


def _scored_again(
    near: Neighbours, vectors: Vectors, depth: float, check_time: Callable[[], None]
) -> Neighbours:
    """The same neighbours, under the weights that the vectors have now."""
    scores = np.zeros_like(near.scores)
    for row, count in enumerate(np.count_nonzero(near.scores > 0, axis=1).tolist()):
        check_time()
        scores[row, :count] = vectors.scores(row, near.targets[row, :count].astype(np.intp), depth)
    return near._replace(scores=scores).best_first()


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

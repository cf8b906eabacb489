"""Fit the weights of `linked`'s threshold, to all the corpora and to all but one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import minimize

from benchmarks.accuracy.corpora import FILES, Bed
from namedis.background.model import Model
from namedis.evaluation.measures import Scores, f_measure, score
from namedis.methods.interface import Context
from namedis.methods.linked import LinkedSettings
from namedis.methods.linked.graph import Graph, neighbour_graph
from namedis.methods.linked.merging import agglomerate
from namedis.methods.linked.prior import WEIGHTS, ThresholdWeights
from namedis.names.normal import normalise_name

_PRECISION = 0.6
"""The weight of precision in what is maximised: a merge of strangers is worse than a split."""
_STEP = 1.25
_FACTORS = _STEP ** np.arange(-6, 7)
"""Each name is clustered at these multiples of the power of `_STEP` that is nearest its default
threshold. Multiples of the default itself would draw every fit to the defaults."""
_SHARES = dict.fromkeys(FILES, 1.0) | {"Pages": 2, "Snippets": 2, "Russian, famous": 0.5}
"""How much each corpus counts. Web search is the main use."""
_DERIVED_SHARE = 0.4
_START, _BOUNDS = (0.1, -0.5, 1, -0.5, -1, 0.5, 1), [(0, 1), *[(-5, 5)] * 6]
_SEARCHES = 12
"""The merit has plateaus, on which a single search often stops."""


class Refit(NamedTuple):
    """One labelled name, ready to be refitted at any threshold."""

    graph: Graph
    ids: list[str]
    people: Sequence[frozenset[str]]

    def at(self, threshold: float, settings: LinkedSettings | None = None) -> Scores:
        return score(self.clusters(threshold, settings or LinkedSettings()), self.people)

    def clusters(self, threshold: float, settings: LinkedSettings) -> list[list[str]]:
        partition = agglomerate(self.graph, settings, threshold, lambda: None)
        clusters: dict[int, list[str]] = {}
        for id, label in zip(self.ids, partition.labels.tolist(), strict=True):
            clusters.setdefault(label, []).append(id)
        return list(clusters.values())


class Fit(NamedTuple):
    settings: LinkedSettings = LinkedSettings()
    weights: ThresholdWeights = WEIGHTS

    def scores(self, name: Refit) -> Scores:
        return name.at(name.graph.prior.threshold(*self), self.settings)


def refits(bed: Bed, settings: LinkedSettings, alone: bool = False) -> Iterator[Refit]:
    """A bed's names. With `alone`, each is in a deployment that has seen no other."""
    for labelled in bed.corpus.names:
        name = normalise_name(labelled.name)
        if labelled.people and (documents := sorted(bed.features[name], key=attrgetter("id"))):
            # One name's term counts are never used, so only its census is counted.
            census = bed.model.census
            model = Model(census=Model().census.updated([], [census.share(documents)]))
            context = Context(name, model if alone else bed.model, None)
            graph = neighbour_graph(settings, context, documents)
            yield Refit(graph, [each.id for each in documents], labelled.people)


def source(label: str) -> str:
    """The corpus that a bed was made from. The two Russian beds are of one."""
    return label.partition(",")[0]


class Curves:
    """Each name's merit around its default threshold, from which any weights can be scored."""

    def __init__(self, beds: Mapping[str, Sequence[Refit]]) -> None:
        names = [(label, name) for label, bed in beds.items() for name in bed]
        defaults = np.array([name.graph.prior.threshold(LinkedSettings()) for _, name in names])
        centres = _STEP ** np.round(np.log(defaults) / np.log(_STEP))
        tried = zip(names, np.outer(centres, _FACTORS), strict=True)
        merits = [[_merit(name.at(each)) for each in around] for (_, name), around in tried]
        self._merits = gaussian_filter1d(merits, 0.8, axis=1, mode="nearest")
        self._lowest = np.log(centres * _FACTORS[0] / LinkedSettings().threshold)
        self._terms = np.array([name.graph.prior.terms for _, name in names])
        self._shares = np.array(
            [_SHARES.get(bed, _DERIVED_SHARE) / len(beds[bed]) for bed, _ in names]
        )
        self._sources = np.array([source(label) for label, _ in names])

    def fit(self, without: str = "") -> Fit:
        """The best of several searches. They start near round numbers, not at the defaults."""
        shares = self._shares * (self._sources != without)
        starts = np.random.default_rng(0).uniform(0, 1.5, (_SEARCHES, len(_START))) * _START
        search = partial(minimize, self._loss, args=(shares,), jac=True, bounds=_BOUNDS)
        found = min(map(search, starts), key=attrgetter("fun")).x
        perplexity, *weights = found.round(2).tolist()
        return Fit(replace(LinkedSettings(), perplexity=perplexity), ThresholdWeights(*weights))

    def _loss(
        self, weights: NDArray[np.float64], shares: NDArray[np.float64]
    ) -> tuple[float, NDArray[np.float64]]:
        """The negative mean merit, interpolated between the tried thresholds, and its gradient."""
        step = np.log(_STEP)
        wanted = (self._terms @ weights - self._lowest) / step
        places = wanted.clip(0, len(_FACTORS) - 1.001)
        rows, columns = np.arange(len(places)), places.astype(int)
        rises = self._merits[rows, columns + 1] - self._merits[rows, columns]
        merits = self._merits[rows, columns] + rises * (places - columns)
        slopes = rises * (places == wanted) / step
        return -(merits @ shares) / shares.sum(), -(slopes * shares) @ self._terms / shares.sum()


def _merit(scores: Scores) -> float:
    return f_measure(scores.bcubed_precision, scores.bcubed_recall, _PRECISION)

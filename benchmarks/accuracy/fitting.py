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
from namedis.evaluation.measures import Scores
from namedis.evaluation.trials import Trial
from namedis.evaluation.tuning import merit
from namedis.methods.linked import LinkedSettings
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
_START, _BOUNDS = (0.1, -0.5, 0.5, -2, 0.5, 2), [(0, 1), *[(-5, 5)] * 5]
_SEARCHES = 12
"""The merit has plateaus, on which a single search often stops."""


class Fit(NamedTuple):
    settings: LinkedSettings = LinkedSettings()
    weights: ThresholdWeights = WEIGHTS

    def scores(self, name: Trial) -> Scores:
        return name.at(name.prior.threshold(*self))


def trials_alone(bed: Bed) -> Iterator[Trial]:
    """A bed's names, each in a deployment that has seen no other."""
    for labelled in bed.corpus.names:
        if labelled.people and (documents := bed.features[normalise_name(labelled.name)]):
            # One name's term counts are never used, so only its census is counted.
            model = Model(census=Model().census.updated([], [bed.model.census.share(documents)]))
            yield Trial(labelled, documents, model, LinkedSettings())


def source(label: str) -> str:
    """The corpus that a bed was made from. The two Russian beds are of one."""
    return label.partition(",")[0]


class Curves:
    """Each name's merit around its default threshold, from which any weights can be scored."""

    def __init__(self, beds: Mapping[str, Sequence[Trial]]) -> None:
        names = [(label, name) for label, bed in beds.items() for name in bed]
        defaults = np.array([name.prior.threshold(LinkedSettings()) for _, name in names])
        centres = _STEP ** np.round(np.log(defaults) / np.log(_STEP))
        tried = zip(names, np.outer(centres, _FACTORS), strict=True)
        merits = [
            [merit(name.at(each), _PRECISION) for each in around] for (_, name), around in tried
        ]
        self._merits = gaussian_filter1d(merits, 0.8, axis=1, mode="nearest")
        self._lowest = np.log(centres * _FACTORS[0] / LinkedSettings().threshold)
        self._terms = np.array([name.prior.terms for _, name in names])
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

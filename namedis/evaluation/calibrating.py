"""Fit a method's calibration to labelled documents."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from namedis.calibration import Calibration, Weights
from namedis.clusters.confidence import probability
from namedis.clusters.signals import Signals, signals
from namedis.evaluation.corpus import Corpus
from namedis.evaluation.reliability import Reliability, reliability
from namedis.evaluation.scoring import Extracted, assigned_online, labelled_outcomes
from namedis.evaluation.tuning import deal
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Method

_PULL = 5.0
"""Towards the starting weights, so that a few dozen labels cannot carry them far."""


class Example(NamedTuple):
    """A document's signals, and whether it was placed rightly."""

    name: str
    signals: Signals
    right: bool


def examples_of(corpus: Corpus, features: Extracted, method: Method) -> list[Example]:
    """Cluster a corpus, and take its documents before the refit, and again after it."""
    memory = assigned_online(features, method)
    online = _examples(corpus, memory)
    memory.refit()
    return online + _examples(corpus, memory)


def calibrate(examples: Sequence[Example], start: Calibration) -> Calibration:
    """Fit the weights of both stages."""
    online, refitted = (at_stage(examples, stage) for stage in (False, True))
    return Calibration(_regression(online, start.online), _regression(refitted, start.refitted))


def at_stage(examples: Iterable[Example], refitted: bool) -> list[Example]:
    return [each for each in examples if each.signals.refitted == refitted]


def measured(parts: Sequence[tuple[Sequence[Example], Calibration]]) -> Reliability:
    """The reliability of several sets of examples together, each under its own calibration."""
    confidences = [probability(each.signals, weights) for part, weights in parts for each in part]
    return reliability(confidences, [each.right for part, _ in parts for each in part])


def held_out(examples: Sequence[Example], start: Calibration, folds: int) -> Reliability:
    """The reliability when each fold of names is calibrated on the other folds."""
    names = sorted({each.name for each in examples})
    fold_of = dict(zip(names, deal(names, folds).tolist(), strict=True))
    parts = []
    for fold in set(fold_of.values()):
        own = [each for each in examples if fold_of[each.name] == fold]
        others = [each for each in examples if fold_of[each.name] != fold]
        parts.append((own, calibrate(others, start)))
    return measured(parts)


def _regression(examples: Sequence[Example], start: Weights) -> Weights:
    """Logistic regression, with a Gaussian prior around `start`. A weight of 0 there stays 0."""
    if not examples:
        return start
    inputs = np.array([(1, *example.signals[1:]) for example in examples])
    right, prior = np.array([example.right for example in examples]), np.array(start)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_odds, away = inputs @ weights, weights - prior
        misfit = np.logaddexp(0, log_odds).sum() - log_odds[right].sum()
        slope = inputs.T @ (scipy.special.expit(log_odds) - right)
        return misfit + _PULL * away @ away / 2, slope + _PULL * away

    bounds = [(None, None) if weight else (0, 0) for weight in start]
    weights = scipy.optimize.minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return Weights(*(round(weight, 2) for weight in weights.tolist()))


def _examples(corpus: Corpus, memory: InMemoryClusterer) -> list[Example]:
    found = labelled_outcomes(corpus, memory)
    return [Example(live.state.name, signals(live, number), right) for live, number, right in found]
